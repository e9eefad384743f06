// Package ecma makes the language's own library in goja answer as Node's does.
// Programs that run with it go through package rewrite.
package ecma

import (
	"embed"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/dates"
	"github.com/codemode/codemode/runtime/internal/ecma/exact"
	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
	"github.com/codemode/codemode/runtime/internal/ecma/unawaited"
	"github.com/codemode/codemode/runtime/internal/realm"
)

//go:embed js
var sources embed.FS

var scripts = realm.Scripts{Package: "ecma", Files: &sources}

// load returns what js/NAME.js gives.
func load(r *realm.Realm, name string) goja.Value {
	return scripts.Load(r, name, func() []goja.Value { return nil })
}

// Library fills goja's gaps. List it after the libraries whose Patch reads Date,
// or each run will pay for the changes to it.
var Library = &realm.Library{
	Globals: map[string]realm.Loader{
		regexps.LiteralGlobal: regexps.LoadLiteral,
		exact.PowerGlobal:     exact.LoadPower,

		unawaited.ValueGlobal:    unawaited.LoadValue,
		unawaited.CallbackGlobal: unawaited.LoadCallback,

		rewrite.AsyncGeneratorGlobal: func(r *realm.Realm) goja.Value { return load(r, "async_generator") },

		"Temporal": loadTemporal,

		"DisposableStack":      member("disposal", "DisposableStack"),
		"AsyncDisposableStack": member("disposal", "AsyncDisposableStack"),
		"SuppressedError":      member("disposal", "SuppressedError"),

		"WeakRef":              member("weak", "WeakRef"),
		"FinalizationRegistry": member("weak", "FinalizationRegistry"),
	},
	Patch: func(r *realm.Realm) {
		// Built-ins do with goja's own RegExp and Math, so only code that names them pays.
		r.WhenSpelled("RegExp", func() {
			onFirstUse(r, "RegExp", func(r *realm.Realm, _ *goja.Object) goja.Value { return regexps.LoadConstructor(r) })
		})
		r.WhenSpelled("Math", func() { onFirstUse(r, "Math", exact.PatchMath) })
		onFirstUse(r, "Date", dates.Patch)
		onFirstUse(r, "Symbol", patchSymbol)
		patchArray(r)
		onFirstUse(r, "Error", patchError)
		r.WhenMentioned("copyWithin", func() { boundCopyWithin.Call(r) })
		onFirstUse(r, "Promise", patchPromise)
	},
}

// member loads one of several globals that a script makes together.
func member(script, name string) realm.Loader {
	return func(r *realm.Realm) goja.Value { return load(r, script).(*goja.Object).Get(name) }
}

// onFirstUse has patch give the value of one of goja's globals when that is first read.
func onFirstUse(r *realm.Realm, name string, patch func(r *realm.Realm, original *goja.Object) goja.Value) {
	global := r.GlobalObject()
	original := global.Get(name).(*goja.Object)
	var value goja.Value
	settle := func() {
		// It fails if the program has frozen the global object, and the accessor then stays.
		_ = global.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	}
	// One function is both getter and setter, since making it is most of the cost.
	accessor := r.ToValue(func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) > 0 {
			value = call.Arguments[0]
		} else if value == nil {
			value = original // for the patch itself to read
			value = patch(r, original)
		}
		settle()
		return value
	})
	realm.Must(global.DefineAccessorProperty(name, accessor, accessor, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func loadTemporal(r *realm.Realm) goja.Value {
	return r.ToValue(r.NewProxy(r.NewObject(), &goja.ProxyTrapConfig{
		Get: func(*goja.Object, string, goja.Value) goja.Value {
			panic(r.NewTypeError("Temporal is not supported: use Date, and Intl.DateTimeFormat for time zones"))
		},
	}))
}

// The well-known symbols that goja lacks.
var (
	symDispose      = goja.NewSymbol("Symbol.dispose")
	symAsyncDispose = goja.NewSymbol("Symbol.asyncDispose")
)

func patchSymbol(r *realm.Realm, symbol *goja.Object) goja.Value {
	realm.Must(symbol.DefineDataProperty("dispose", symDispose, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	realm.Must(symbol.DefineDataProperty("asyncDispose", symAsyncDispose, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	dispose := r.Func("[Symbol.dispose]", 0, func(call goja.FunctionCall) goja.Value {
		if finish := call.This.ToObject(r.Runtime).Get("return"); realm.IsFunction(finish) {
			apply(finish, call.This)
		}
		return goja.Undefined()
	})
	realm.Must(r.Prototype("Iterator").DefineDataPropertySymbol(symDispose, dispose, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return symbol
}

func patchError(r *realm.Realm, class *goja.Object) goja.Value {
	realm.Must(class.Set("stackTraceLimit", 10))
	r.Method(class, "captureStackTrace", 2, func(call goja.FunctionCall) goja.Value {
		target, ok := call.Argument(0).(*goja.Object)
		if !ok {
			panic(r.NewTypeError("Invalid argument %s", call.Argument(0)))
		}
		heading := apply(class.Get("prototype").(*goja.Object).Get("toString"), target)
		_, frames, _ := strings.Cut(r.Errorf("Error", "").Get("stack").String(), "\n")
		realm.Must(target.DefineDataProperty("stack", r.ToValue(heading.String()+"\n"+frames), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		return goja.Undefined()
	})
	return class
}

// nameRejections gives the error of Promise.any the message that goja leaves out.
var nameRejections = realm.NewScript("promise", `(stock => ({
	any(promises) {
		return stock.call(this, promises).catch(error => {
			if (error instanceof AggregateError && !Object.hasOwn(error, "message")) {
				Object.defineProperty(error, "message", { value: "All promises were rejected", writable: true, configurable: true });
			}
			throw error;
		});
	},
}).any)`)

func patchPromise(r *realm.Realm, class *goja.Object) goja.Value {
	stock := class.Get("any")
	r.Method(class, "any", 1, func(call goja.FunctionCall) goja.Value {
		return realm.Callable(nameRejections.Call(r, stock))(call)
	})
	return class
}
