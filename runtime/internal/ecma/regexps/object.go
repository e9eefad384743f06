package regexps

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

func (e *engine) defineConstructor() {
	original := e.prototype.Get("constructor").(*goja.Object)
	e.constructor = e.ToValue(func(call goja.ConstructorCall) *goja.Object {
		source, flags := call.Argument(0), call.Argument(1)
		if call.NewTarget == nil && goja.IsUndefined(flags) && e.regexpOf(source) != nil {
			return source.(*goja.Object)
		}
		object := e.newObject(e.fromArguments(source, flags))
		if call.NewTarget != nil && call.NewTarget != e.constructor {
			realm.Must(object.SetPrototype(call.This.Prototype()))
		}
		return object
	}).(*goja.Object)
	for _, name := range []string{"name", "length", "prototype", "escape"} {
		realm.Must(e.constructor.DefineDataProperty(name, original.Get(name), goja.FLAG_NOT_SET, goja.FLAG_NOT_SET, goja.FLAG_FALSE))
	}
	species := e.ToValue(func(call goja.FunctionCall) goja.Value { return call.This })
	realm.Must(e.constructor.DefineAccessorPropertySymbol(goja.SymSpecies, species, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	realm.Must(e.prototype.Set("constructor", e.constructor))
}

func (e *engine) fromArguments(source, flags goja.Value) *regexp {
	letters := ""
	if model := e.regexpOf(source); model != nil {
		source, letters = model.source, model.Flags.String()
	} else if goja.IsUndefined(source) {
		source = e.ToValue("")
	}
	text := e.toString(source)
	if !goja.IsUndefined(flags) {
		letters = e.toString(flags).String()
	}
	return e.compile(text, letters)
}

func (e *engine) getter(object *goja.Object, name string, get realm.Native) {
	realm.Must(object.DefineAccessorProperty(name, e.ToValue(get), nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (e *engine) receiver(call goja.FunctionCall, member string) *regexp {
	x := e.regexpOf(call.This)
	if x == nil {
		panic(e.NewTypeError("RegExp.prototype.%s was called on something that is not a regular expression", member))
	}
	return x
}

func (e *engine) defineAccessors() {
	define := func(name string, ofPrototype any, read func(*regexp) any) {
		e.getter(e.prototype, name, func(call goja.FunctionCall) goja.Value {
			if call.This == e.prototype {
				return e.ToValue(ofPrototype)
			}
			return e.ToValue(read(e.receiver(call, name)))
		})
	}
	// These are in the order of the flags' bits.
	for bit, name := range []string{"hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"} {
		define(name, goja.Undefined(), func(x *regexp) any { return x.has(1 << bit) })
	}
	define("flags", "", func(x *regexp) any { return x.Flags.String() })
	define("source", "(?:)", func(x *regexp) any { return escapeSource(x.source) })

	e.Method(e.prototype, "toString", 0, func(call goja.FunctionCall) goja.Value {
		var text goja.StringBuilder
		for _, part := range []string{"source", "flags"} {
			text.WriteRune('/')
			text.WriteString(e.toString(property(call.This.ToObject(e.Runtime), part)))
		}
		return text.String()
	})
	e.Method(e.prototype, "compile", 2, func(call goja.FunctionCall) goja.Value {
		e.receiver(call, "compile")
		object := call.This.(*goja.Object)
		setState(e, object, e.fromArguments(call.Argument(0), call.Argument(1)))
		setLastIndex(object, 0)
		return object
	})
}

func property(object *goja.Object, name string) goja.Value {
	if value := object.Get(name); value != nil {
		return value
	}
	return goja.Undefined()
}

var lineEndingEscapes = map[uint16]string{'\n': "n", '\r': "r", 0x2028: "u2028", 0x2029: "u2029"}

// escapeSource writes a pattern so that it can stand between slashes.
func escapeSource(source goja.String) goja.String {
	var text goja.StringBuilder
	if source.Length() == 0 {
		text.WriteUTF8String("(?:)")
	}
	inClass, escaped := false, false
	for _, c := range copyUnits(source) {
		spelling, isLineEnding := lineEndingEscapes[c]
		if !escaped && (isLineEnding || c == '/' && !inClass) {
			text.WriteRune('\\')
		}
		if isLineEnding {
			text.WriteUTF8String(spelling)
		} else {
			text.WriteRune(rune(c))
		}
		if !escaped && (c == '[' || c == ']') {
			inClass = c == '['
		}
		escaped = !escaped && c == '\\'
	}
	return text.String()
}

// latestMatch is enough to find the latest match again, for RegExp.$1 and its kin.
type latestMatch struct {
	pattern *pattern.Pattern
	subject subject
	from    int
}

func (e *engine) defineLegacyStatics() {
	define := func(cut func(groups []int, length int) (start, end int), names ...string) {
		for _, name := range names {
			e.getter(e.constructor, name, func(goja.FunctionCall) goja.Value {
				if latest := e.latest; latest.pattern != nil {
					groups := e.matcher.Find(latest.pattern, &latest.subject.text, latest.from, false)
					if start, end := cut(groups, latest.subject.text.Len()); start >= 0 {
						return e.piece(&latest.subject, start, end)
					}
				}
				return e.ToValue("")
			})
		}
	}
	group := func(groups []int, number int) (int, int) {
		if number == 0 || 2*number >= len(groups) {
			return -1, -1
		}
		return groups[2*number], groups[2*number+1]
	}
	for number := 1; number <= 9; number++ {
		define(func(groups []int, _ int) (int, int) { return group(groups, number) }, "$"+strconv.Itoa(number))
	}
	define(func(groups []int, _ int) (int, int) { return group(groups, len(groups)/2-1) }, "lastParen", "$+")
	define(func(groups []int, _ int) (int, int) { return groups[0], groups[1] }, "lastMatch", "$&")
	define(func(groups []int, _ int) (int, int) { return 0, groups[0] }, "leftContext", "$`")
	define(func(groups []int, length int) (int, int) { return groups[1], length }, "rightContext", "$'")
	define(func(_ []int, length int) (int, int) { return 0, length }, "input", "$_")
}
