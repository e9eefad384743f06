// Package shim is the VM's side of what the operator can allow: fs and what
// goes with it (os, process, stream, readline), fetch, and npm packages.
//
// Nothing here has any authority. Each effect is a request, which the host
// judges as if it came from an enemy. The scripts in js/ are compiled on first use.
package shim

import (
	"embed"
	"path"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Library lists the built-ins.
var Library = &realm.Library{
	Globals: map[string]realm.Loader{
		"process":    export("process", "process"),
		"__dirname":  func(r *realm.Realm) goja.Value { return r.ToValue(workingDir(r)) },
		"__filename": func(r *realm.Realm) goja.Value { return r.ToValue(path.Join(workingDir(r), "program.js")) },
		"fetch":      export("fetch", "fetch"),
		"Request":    export("fetch", "Request"),
		"Response":   export("fetch", "Response"),
		"Headers":    export("headers", "Headers"),
		"FormData":   export("headers", "FormData"),
	},
	Modules: map[string]realm.Loader{
		"fs":                export("fs", ""),
		"fs/promises":       export("fs_promises", ""),
		"os":                export("os", ""),
		"process":           export("process", "process"),
		"readline":          export("readline", ""),
		"readline/promises": export("readline", ""),
		"stream":            export("stream", "module"),
		"stream/consumers":  export("stream", "consumers"),
		"stream/promises":   export("stream", "promises"),
	},
}

func workingDir(r *realm.Realm) string {
	return realm.Callable(export("common", "cwd")(r))(goja.FunctionCall{This: goja.Undefined()}).String()
}

//go:embed js
var sources embed.FS

var scripts = realm.Scripts{Package: "shim", Files: &sources}

// export loads a member of what a script returns, or all of it for "".
func export(script, member string) realm.Loader {
	return func(r *realm.Realm) goja.Value {
		exports := load(r, script)
		if member == "" {
			return exports
		}
		return exports.(*goja.Object).Get(member)
	}
}

// load runs js/NAME.js, once in a realm, with load itself and the natives as its arguments.
func load(r *realm.Realm, name string) goja.Value {
	return scripts.Load(r, name, func() []goja.Value {
		native := r.Private("shim", newNatives).(*goja.Object)
		return []goja.Value{native.Get("load"), native}
	})
}

// Finish does what the scripts have put off until a run has ended well, such as
// completing a file that the program never closed. It may throw.
func Finish(r *realm.Realm) {
	native, used := r.Private("shim", func(*realm.Realm) goja.Value { return goja.Undefined() }).(*goja.Object)
	if !used {
		return
	}
	// The last goes first, as a stream must be emptied before its file is completed.
	tasks := native.Get("lastTasks").(*goja.Object)
	for pop := realm.Callable(tasks.Get("pop")); tasks.Get("length").ToInteger() > 0; {
		realm.Callable(pop(goja.FunctionCall{This: tasks}))(goja.FunctionCall{This: goja.Undefined()})
	}
}
