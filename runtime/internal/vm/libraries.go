package vm

import (
	"sync"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/fast"
	"github.com/codemode/codemode/runtime/internal/intl"
	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
	"github.com/codemode/codemode/runtime/internal/source"
)

// libraries lists every set of built-ins.
var libraries = sync.OnceValue(func() []*realm.Library {
	return []*realm.Library{
		ownLibrary(),
		fast.Library,
		intl.Library,
		ecma.Library, // after those whose Patch reads Date
		node.Library,
		shim.Library,
	}
})

// ownLibrary holds the globals that need the event loop or the host.
func ownLibrary() *realm.Library {
	globals := map[string]realm.Loader{
		"tools":   func(r *realm.Realm) goja.Value { return machineOf(r).newNamespace("", []string{"tools"}) },
		"global":  func(r *realm.Realm) goja.Value { return r.GlobalObject() },
		"console": func(r *realm.Realm) goja.Value { return machineOf(r).console() },
	}
	for name, method := range map[string]func(*Machine, goja.FunctionCall) goja.Value{
		"require":        (*Machine).require,
		"text":           (*Machine).text,
		"image":          (*Machine).image,
		"store":          (*Machine).store,
		"load":           (*Machine).load,
		"search":         (*Machine).search,
		"describe":       (*Machine).describe,
		"exit":           (*Machine).exit,
		"setTimeout":     (*Machine).setTimeout,
		"setInterval":    (*Machine).setInterval,
		"setImmediate":   (*Machine).setImmediate,
		"clearTimeout":   (*Machine).clearTimer,
		"clearInterval":  (*Machine).clearTimer,
		"clearImmediate": (*Machine).clearTimer,
		"queueMicrotask": (*Machine).queueMicrotask,

		source.CaughtGlobal: (*Machine).caught,
	} {
		globals[name] = func(r *realm.Realm) goja.Value {
			return r.Func(name, 1, func(call goja.FunctionCall) goja.Value { return method(machineOf(r), call) })
		}
	}
	console := func(r *realm.Realm) goja.Value { return r.Global("console") }
	return &realm.Library{Globals: globals, Modules: map[string]realm.Loader{"console": console}}
}
