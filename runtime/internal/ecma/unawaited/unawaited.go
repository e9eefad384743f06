// Package unawaited holds the checks that package source puts where a promise would pass for its result:
// a promise is truthy, has no keys and equals nothing, so no guard on the promise itself could notice.
package unawaited

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// The globals that a program's tree calls. No program can spell them.
const (
	// ValueGlobal takes a value, and returns it unless it is a promise.
	ValueGlobal = "%result"
	// CallbackGlobal takes a callback and the name of the array method that needs its results at once.
	// It returns a callback that throws where the first gives a promise.
	CallbackGlobal = "%callback"
)

// LoadValue makes ValueGlobal.
func LoadValue(r *realm.Realm) goja.Value {
	return r.Func("", 1, func(call goja.FunctionCall) goja.Value {
		if realm.IsPromise(call.Argument(0)) {
			panic(r.NewTypeError("this call gives a promise, not its result: put await before it"))
		}
		return call.Argument(0)
	})
}

// LoadCallback makes CallbackGlobal.
func LoadCallback(r *realm.Realm) goja.Value {
	return r.Func("", 2, func(outer goja.FunctionCall) goja.Value {
		callback, method := realm.Callable(outer.Argument(0)), outer.Argument(1).String()
		if callback == nil {
			return outer.Argument(0)
		}
		return r.Func("", 1, func(call goja.FunctionCall) goja.Value {
			result := callback(call)
			// A package's method of the same name may wait. An array's or an iterator's passes an index.
			ofList := goja.IsNumber(call.Argument(1)) || method == "sort" || method == "toSorted"
			if ofList && realm.IsPromise(result) {
				panic(r.NewTypeError("%s gets promises here, and does not wait for them. Get the results first: await Promise.all(list.map(…))", method))
			}
			return result
		})
	})
}
