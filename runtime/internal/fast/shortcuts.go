package fast

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/dates"
	"github.com/codemode/codemode/runtime/internal/fast/lambda"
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
}

// maker returns a shortcut in a form that goja takes for a function.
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

func stringMethod(name string) maker {
	return func(s *Shortcuts) any {
		ofStrings := realm.Callable(s.realm.Prototype("String").Get(name))
		return func(call goja.FunctionCall) goja.Value {
			if call.This, call.Arguments = call.Arguments[0], call.Arguments[1:]; goja.IsString(call.This) {
				return ofStrings(call)
			}
			return s.method(call.This, name)(call)
		}
	}
}

// arrayMethod's second argument reads the variables that the callback captures.
func arrayMethod(name string, loop *lambda.Loop) maker {
	return func(s *Shortcuts) any {
		standard := s.realm.NewArray().Get(name)
		return func(call goja.FunctionCall) goja.Value {
			captured := call.Arguments[1]
			call.This, call.Arguments = call.Arguments[0], call.Arguments[2:]
			if list, ok := call.This.(*goja.Object); ok && standard.SameAs(list.Get(name)) {
				switch result := loop.Run(s.realm, s.json, list, captured, call.Arguments[1:]); {
				case result == nil:
				case name == "sort":
					return writeBack.Call(s.realm, list, result, s.realm.ToValue(0))
				default:
					return result
				}
			}
			return s.method(call.This, name)(call)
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
	if method == nil {
		panic(s.realm.NewTypeError("Object has no member '%s'", name))
	}
	return method
}
