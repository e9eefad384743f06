package fast

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/dates"
	"github.com/codemode/codemode/runtime/internal/fast/lambda"
	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// shortcutGlobal makes a shortcut from its number. No program can spell it.
const shortcutGlobal = "%shortcut"

// Shortcuts are the functions that one program calls after Rewrite. Each takes
// the receiver of the method that it stands for as its first argument.
type Shortcuts struct {
	realm *realm.Realm
	json  *jsonvm.Codec
	made  []maker
	loops []*lambda.Loop
	mark  *goja.Object
	// setAsked assigns the variable that has a function answer with its captures.
	setAsked realm.Native
}

// maker returns a shortcut in a form that goja takes for an object.
type maker func(*Shortcuts) any

// NewShortcuts readies a realm for a program that Rewrite has changed.
func NewShortcuts(r *realm.Realm, json *jsonvm.Codec) *Shortcuts {
	s := &Shortcuts{realm: r, json: json}
	r.Method(r.GlobalObject(), shortcutGlobal, 0, func(call goja.FunctionCall) goja.Value {
		shortcut := r.ToValue(s.made[call.Argument(0).ToInteger()](s)).(*goja.Object)
		// Its Go name would show in stack traces.
		realm.Must(shortcut.DefineDataProperty("name", r.ToValue(""), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		return shortcut
	})
	return s
}

// carried is a list on its way from one shortcut straight into another, which spares making it one of goja's arrays.
type carried struct {
	goja.Value
	list jsonvm.Value
}

// give boxes a shortcut's result, unless that is a list which feeds a loop.
func (s *Shortcuts) give(result jsonvm.Value, feeds bool) goja.Value {
	if feeds && result.List() != nil {
		return &carried{goja.Undefined(), result}
	}
	return s.json.Box(result)
}

func stringMethod(name string, feeds bool) maker {
	return func(s *Shortcuts) any {
		standard, quick, search := realm.Callable(s.realm.Prototype("String").Get(name)), text.MethodNamed(name), text.SearchNamed(name)
		var arguments [2]jsonvm.Value
		quickly := func(this string, given []goja.Value) jsonvm.Value {
			for i := range given {
				arguments[i] = s.json.Of(given[i])
			}
			if regexp := arguments[0].Object(); len(given) == 1 && regexp != nil && search != nil && feeds {
				if searcher := text.SearcherOf(s.json, regexp); searcher != nil && searcher.AtStart() {
					return search(searcher, this)
				}
			}
			if quick == nil {
				return jsonvm.Value{}
			}
			return quick(s.json, this, arguments[:len(given)])
		}
		return func(call goja.FunctionCall) goja.Value {
			call.This, call.Arguments = call.Arguments[0], call.Arguments[1:]
			if this, ok := jsonvm.UTF8(call.This); ok && len(call.Arguments) <= len(arguments) {
				result := quickly(this, call.Arguments)
				if same, isText := result.UTF8(); isText && same == this { // goja keeps what it has learnt of that.
					return call.This
				} else if !result.IsAbsent() {
					return s.give(result, feeds)
				}
			}
			if goja.IsString(call.This) {
				return standard(call)
			}
			return s.method(call.This, name)(call)
		}
	}
}

// loopCall takes the arguments that every loop's shortcut starts with.
func (s *Shortcuts) loopCall(call goja.FunctionCall) (use lambda.Call, this jsonvm.Value, rest []goja.Value) {
	if this = jsonvm.Held(call.Arguments[0]); this.Object() == nil {
		if given, ok := call.Arguments[0].(*carried); ok {
			this = given.list
		}
	}
	return lambda.Call{Realm: s.realm, JSON: s.json, Read: call.Arguments[1], Assign: call.Arguments[2], Asker: s}, this, call.Arguments[3:]
}

func arrayMethod(name string, loop *lambda.Loop, feeds bool) maker {
	return func(s *Shortcuts) any {
		standard := s.json.ArrayPrototype().Get(name)
		return func(call goja.FunctionCall) goja.Value {
			use, this, rest := s.loopCall(call)
			if array := this.Object(); array == nil || standard.SameAs(array.Get(name)) {
				rest = slices.Clone(rest) // They are on goja's stack, which the callback uses.
				switch result := loop.Method(use, this, rest); {
				case result.IsAbsent():
				case name == "sort" && array != nil:
					return writeBack.Call(s.realm, array, s.json.Box(result), s.realm.ToValue(0))
				default:
					return s.give(result, feeds)
				}
			}
			receiver := s.json.Box(this)
			return s.method(receiver, name)(goja.FunctionCall{This: receiver, Arguments: rest})
		}
	}
}

// forOf does what it can of a loop, and returns what is left for goja to iterate over. view is as lambda.ViewIn gives it.
func forOf(loop *lambda.Loop, view string) maker {
	return func(s *Shortcuts) any {
		return func(call goja.FunctionCall) goja.Value {
			use, this, _ := s.loopCall(call)
			var advance func() jsonvm.Value
			if object := this.Object(); object == nil || len(object.Symbols()) == 0 {
				advance = loop.ForOf(use, this)
			}
			if advance == nil {
				viewed := s.json.Box(this)
				if view == "" {
					return viewed
				}
				return s.method(viewed, view)(goja.FunctionCall{This: viewed})
			}
			item := advance()
			if item.IsAbsent() {
				return s.realm.NewArray()
			}
			over := s.realm.NewObject()
			return leftOver.Call(s.realm, s.json.Box(item), over, s.realm.ToValue(func(goja.FunctionCall) goja.Value {
				return cmp.Or(s.json.Box(advance()), goja.Value(over))
			}))
		}
	}
}

var leftOver = realm.NewScript("loop", `(function* (item, over, advance) {
	for (; item !== over; item = advance()) yield item;
})`)

// repeat does what it can of a for or a while, and returns whether goja has to go on.
func repeat(loop *lambda.Loop) maker {
	return func(s *Shortcuts) any {
		return func(call goja.FunctionCall) goja.Value {
			use, _, _ := s.loopCall(call)
			return s.realm.ToValue(loop.Repeat(use))
		}
	}
}

// newDate is a constructor that takes the class and the value.
func newDate(s *Shortcuts) any {
	return func(call goja.ConstructorCall) *goja.Object {
		made := dates.New(call.Argument(0), call.Argument(1))
		if made == nil {
			var err error
			made, err = s.realm.New(call.Argument(0), call.Argument(1))
			realm.Must(err)
		}
		return made
	}
}

// method looks a method up as goja does. Its errors are in goja's words, which the hints know.
func (s *Shortcuts) method(receiver goja.Value, name string) realm.Native {
	if goja.IsUndefined(receiver) || goja.IsNull(receiver) {
		panic(s.realm.NewTypeError("Cannot read property '%s' of undefined or null", name))
	}
	method := realm.Callable(receiver.ToObject(s.realm.Runtime).Get(name))
	if method == nil && realm.IsPromise(receiver) {
		panic(s.realm.NotAwaited("read '" + name + "'"))
	} else if method == nil {
		panic(s.realm.NewTypeError("Object has no member '%s'", name))
	}
	return method
}
