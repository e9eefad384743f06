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

// loopCall takes the arguments that every loop's shortcut starts with. List is nil for what is no object.
func (s *Shortcuts) loopCall(call goja.FunctionCall) (_ lambda.Call, rest []goja.Value) {
	list, _ := call.Arguments[0].(*goja.Object)
	return lambda.Call{Realm: s.realm, JSON: s.json, List: list, Read: call.Arguments[1], Assign: call.Arguments[2]}, call.Arguments[3:]
}

func arrayMethod(name string, loop *lambda.Loop) maker {
	return func(s *Shortcuts) any {
		standard := s.realm.NewArray().Get(name)
		return func(call goja.FunctionCall) goja.Value {
			use, rest := s.loopCall(call)
			if use.List != nil && standard.SameAs(use.List.Get(name)) {
				if result := s.runMethod(name, loop, use, rest); result != nil {
					return result
				}
			}
			return s.method(call.Arguments[0], name)(goja.FunctionCall{This: call.Arguments[0], Arguments: rest})
		}
	}
}

// runMethod returns nil to leave the whole call to goja.
func (s *Shortcuts) runMethod(name string, loop *lambda.Loop, use lambda.Call, arguments []goja.Value) goja.Value {
	if name != "forEach" && name != "reduce" {
		result := loop.Whole(use)
		if result != nil && name == "sort" {
			return writeBack.Call(s.realm, use.List, result, s.realm.ToValue(0))
		}
		return result
	}
	total := goja.Undefined()
	if name == "reduce" {
		if len(arguments) < 2 {
			return nil
		}
		total = arguments[1]
	}
	length := use.List.Get("length")
	next, total := loop.Rounds(use, total, false)
	switch {
	case next < 0:
		return total
	case next == 0:
		return nil
	}
	return goOn.Call(s.realm, use.List, s.realm.ToValue(next), length, arguments[0], s.realm.ToValue(name == "reduce"), total)
}

// goOn is the rest of a forEach or a reduce.
var goOn = realm.NewScript("loop", `(function (list, i, length, callback, reduces, total) {
	for (; i < length; i++) {
		if (!(i in list)) continue;
		if (reduces) total = callback(total, list[i], i, list);
		else callback(list[i], i, list);
	}
	return total;
})`)

// forOf does what it can of a loop, and returns what is left for goja to iterate over.
func forOf(loop *lambda.Loop) maker {
	return func(s *Shortcuts) any {
		standard := s.realm.NewArray().GetSymbol(goja.SymIterator)
		return func(call goja.FunctionCall) goja.Value {
			use, _ := s.loopCall(call)
			if use.List == nil || !standard.SameAs(use.List.GetSymbol(goja.SymIterator)) {
				return call.Arguments[0]
			}
			switch next, _ := loop.Rounds(use, goja.Undefined(), true); {
			case next < 0:
				return s.realm.NewArray()
			case next > 0:
				return from.Call(s.realm, use.List, s.realm.ToValue(next))
			}
			return use.List
		}
	}
}

var from = realm.NewScript("loop", `((list, index) => {
	const rest = list.values();
	while (index-- > 0) rest.next();
	return rest;
})`)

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
