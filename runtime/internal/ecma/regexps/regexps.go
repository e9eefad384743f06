// Package regexps puts package pattern behind a program's RegExp.
//
// A regular expression stays one of goja's own objects, with goja's prototype,
// so that everything else still knows it for one. But its pattern is kept in a
// hidden slot, and the prototype's methods are replaced to use that.
package regexps

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Use says what a program does with a literal, which package rewrite works out.
type Use int

const (
	// Shared is set if nothing can tell the literal's objects apart, so that one serves every pass.
	Shared Use = 1 << iota
	// Indexed is set if its matches are only tested, or read by position or by
	// name. They then need no index and input, which cost more than matching.
	Indexed
)

// regexp is the hidden state of a RegExp object.
type regexp struct {
	*pattern.Pattern
	source goja.String
	use    Use
	owner  *engine
}

func (x *regexp) has(flags pattern.Flags) bool { return x.Flags&flags != 0 }

// slot carries Go state as a property's value. A program that digs it out finds an empty object.
type slot[T any] struct {
	goja.Value
	state T
}

var slotKey = goja.NewSymbol("state")

func setState[T any](e *engine, object *goja.Object, state T) {
	realm.Must(object.DefineDataPropertySymbol(slotKey, &slot[T]{e.blank, state}, goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

func stateOf[T any](object *goja.Object) (state T, ok bool) {
	if found, ok := object.GetSymbol(slotKey).(*slot[T]); ok {
		return found.state, true
	}
	return state, false
}

// engine is one realm's RegExp.
type engine struct {
	*realm.Realm
	subjects
	matcher pattern.Matcher
	latest  latestMatch

	constructor, prototype, iteratorPrototype *goja.Object
	exec, blank                               goja.Value
	// newShell makes an object with goja's empty pattern, and describe gives the source and flags that goja has for one.
	newShell, describe realm.Native
}

var bootstrap = realm.NewScript("regexp", `(function () {
	const prototype = Object.getPrototypeOf(/(?:)/);
	const getter = name => Object.getOwnPropertyDescriptor(prototype, name).get;
	const source = getter("source");
	const flags = { g: getter("global"), i: getter("ignoreCase"), m: getter("multiline"), s: getter("dotAll"), u: getter("unicode"), y: getter("sticky") };
	return {
		prototype,
		iterator: Object.getPrototypeOf(Object.getPrototypeOf([].values())),
		newShell: () => /(?:)/,
		describe() {
			let letters = "";
			for (const letter in flags) if (flags[letter].call(this)) letters += letter;
			return [source.call(this), letters];
		},
	};
})`)

// LiteralGlobal is the global that rewritten literals call. No program can spell it.
const LiteralGlobal = "%regexp"

// LoadLiteral takes over RegExp, and returns a function of a literal's source,
// flags and Use. That gives a Shared literal's object, or else a function that makes one.
func LoadLiteral(r *realm.Realm) goja.Value {
	parts := bootstrap.Call(r).(*goja.Object)
	e := &engine{Realm: r, prototype: parts.Get("prototype").(*goja.Object), blank: r.NewObject()}
	e.imported = reflect.TypeOf(r.ToValue("too long for goja to scan at once"))
	e.newShell = realm.Callable(parts.Get("newShell"))
	e.describe = realm.Callable(parts.Get("describe"))
	e.defineConstructor()
	e.defineAccessors()
	e.defineMethods()
	e.defineIterator(parts.Get("iterator").(*goja.Object))

	literal := r.Func("RegExp", 3, func(call goja.FunctionCall) goja.Value {
		x := e.compile(e.toString(call.Argument(0)), call.Argument(1).String())
		if x.use = Use(call.Argument(2).ToInteger()); x.use&Shared != 0 {
			return e.newObject(x)
		}
		return r.ToValue(func(goja.FunctionCall) goja.Value { return e.newObject(x) })
	})
	setState(e, literal, e)
	return literal
}

// LoadConstructor takes over RegExp, and returns the global of that name.
func LoadConstructor(r *realm.Realm) goja.Value {
	e, _ := stateOf[*engine](r.Global(LiteralGlobal).(*goja.Object))
	e.defineLegacyStatics()
	return e.constructor
}

func (e *engine) newObject(x *regexp) *goja.Object {
	object := e.newShell(goja.FunctionCall{This: goja.Undefined()}).(*goja.Object)
	setState(e, object, x)
	return object
}

// regexpOf returns nil for a value that is not a regular expression. It adopts
// one that goja made, from a literal in eval or in a built-in script.
func (e *engine) regexpOf(value goja.Value) *regexp {
	object, ok := value.(*goja.Object)
	if !ok || object.ClassName() != "RegExp" {
		return nil
	}
	x, ok := stateOf[*regexp](object)
	if !ok {
		pair := e.describe(goja.FunctionCall{This: object}).(*goja.Object)
		x = e.compile(e.toString(pair.GetIdx(0)), pair.GetIdx(1).String())
		// A frozen one is described again each time.
		_ = e.Try(func() { setState(e, object, x) })
	}
	return x
}

func (e *engine) compile(source goja.String, flags string) *regexp {
	parsed, err := Parse(source, flags)
	if err != nil {
		panic(e.Errorf("SyntaxError", "%s", err))
	}
	return &regexp{Pattern: parsed, source: source, owner: e}
}

// cache holds the process's patterns, since programs build the same one for every line.
var cache struct {
	sync.Mutex
	patterns map[cacheKey]*pattern.Pattern
	weight   int
}

type cacheKey struct{ source, flags string }

// maxCacheWeight keeps an idle worker small: a character of a pattern takes about 200 bytes.
const maxCacheWeight = 8000

// Parse checks a pattern and its flags. The error has V8's words.
func Parse(source goja.String, flags string) (*pattern.Pattern, error) {
	key := cacheKey{source.String(), flags}
	cache.Lock()
	defer cache.Unlock()
	if found := cache.patterns[key]; found != nil {
		return found, nil
	}
	parsedFlags, ok := pattern.ParseFlags(flags)
	if !ok {
		return nil, fmt.Errorf("Invalid flags supplied to RegExp constructor '%s'", flags) //nolint:staticcheck // V8's words.
	}
	parsed, err := pattern.Parse(copyUnits(source), parsedFlags)
	if err != nil {
		return nil, fmt.Errorf("Invalid regular expression: /%s/%s: %w", source, parsedFlags, err) //nolint:staticcheck // V8's words.
	}
	if cache.patterns == nil || cache.weight > maxCacheWeight && len(cache.patterns) > 8 {
		cache.patterns, cache.weight = map[cacheKey]*pattern.Pattern{}, 0
	}
	// In the key a lone surrogate has become U+FFFD, and would stand for other patterns too.
	if !strings.Contains(key.source, "\uFFFD") {
		cache.patterns[key] = parsed
		cache.weight += source.Length() + 20
	}
	return parsed, nil
}
