package realm

import (
	"embed"
	"fmt"
	"sync"

	"github.com/dop251/goja"
)

// Native is a function that a program can call. It throws by panicking with a goja.Value.
type Native = func(goja.FunctionCall) goja.Value

// Must throws err, if there is one, into the program. It is for errors that
// come out of the VM.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Func makes a function with a name and a length of its own: goja would name it after its Go symbol.
func (r *Realm) Func(name string, length int, native Native) *goja.Object {
	function := r.ToValue(native).(*goja.Object)
	Must(function.DefineDataProperty("name", r.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	if length != 0 {
		Must(function.DefineDataProperty("length", r.ToValue(length), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	return function
}

// Method gives an object a method that, like the standard ones, is not enumerable.
func (r *Realm) Method(object *goja.Object, name string, length int, native Native) {
	Must(object.DefineDataProperty(name, r.Func(name, length, native), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// Prototype returns the prototype of a standard constructor. Call it from a
// Patch, before the program can replace the constructor.
func (r *Realm) Prototype(constructor string) *goja.Object {
	return r.Get(constructor).(*goja.Object).Get("prototype").(*goja.Object)
}

// NotAwaited makes the error for a promise that is used as if it were its value.
func (r *Realm) NotAwaited(use string) *goja.Object {
	return r.NewTypeError("this is a promise: await it before you %s", use)
}

// Errorf makes an error of a standard class, such as "RangeError". Throw it with panic.
// Never use NewGoError: it hands the Go value to the program.
func (r *Realm) Errorf(class, format string, args ...any) *goja.Object {
	made, err := r.New(r.Get(class), r.ToValue(fmt.Sprintf(format, args...)))
	Must(err)
	return made
}

// FailureKind marks an error with the kind that a run fails with if nothing catches it.
var FailureKind = goja.NewSymbol("kind")

// Error makes the error that a program sees for a host's failure.
func (r *Realm) Error(failure *Failure) *goja.Object {
	made := r.Errorf("Error", "%s", failure.Message)
	if failure.Code != "" {
		Must(made.Set("code", failure.Code))
	}
	if failure.Kind != "" {
		Must(made.DefineDataPropertySymbol(FailureKind, r.ToValue(failure.Kind), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	return made
}

// Script is a built-in written in JavaScript: a function expression that is
// compiled once in a process, on first use.
type Script struct{ compiled func() *goja.Program }

// NewScript declares a script. Its name shows in stack traces.
func NewScript(name, function string) Script {
	return Script{sync.OnceValue(func() *goja.Program { return goja.MustCompile("node:"+name, function, true) })}
}

// Call calls the script's function in a realm.
func (s Script) Call(r *Realm, args ...goja.Value) goja.Value {
	value, err := r.RunProgram(s.compiled())
	Must(err)
	function, _ := goja.AssertFunction(value)
	value, err = function(goja.Undefined(), args...)
	Must(err)
	return value
}

// Scripts is a package's folder js, in which each file is a Script.
type Scripts struct {
	Package string
	Files   *embed.FS
	read    sync.Map // of name to Script
}

// Load returns what js/NAME.js gives. It runs once in a realm, with the arguments that are made for it then.
func (s *Scripts) Load(r *Realm, name string, arguments func() []goja.Value) goja.Value {
	return r.Private(s.Package+"/"+name, func(r *Realm) goja.Value {
		script, known := s.read.Load(name)
		if !known {
			text, err := s.Files.ReadFile("js/" + name + ".js")
			Must(err)
			script, _ = s.read.LoadOrStore(name, NewScript(name, string(text)))
		}
		return script.(Script).Call(r, arguments()...)
	})
}
