package realm

import (
	"reflect"

	"github.com/dop251/goja"
)

var nativeType = reflect.TypeFor[Native]()

// IsFunction reports whether a value can be called.
func IsFunction(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		return false
	}
	_, ok = goja.AssertFunction(object)
	return ok
}

// IsPromise reports whether a value is a promise, and not just a thenable.
func IsPromise(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && object.ExportType() == reflect.TypeFor[*goja.Promise]()
}

// Callable returns a function in the form that is cheapest to call from a
// Native, where a throw may pass as a panic. It returns nil for any other value.
func Callable(value goja.Value) Native {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil
	}
	if object.ExportType() == nativeType {
		return object.Export().(Native)
	}
	function, ok := goja.AssertFunction(object) // a proxy, perhaps
	if !ok {
		return nil
	}
	return func(call goja.FunctionCall) goja.Value {
		result, err := function(call.This, call.Arguments...)
		Must(err)
		return result
	}
}
