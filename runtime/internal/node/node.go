// Package node holds the web and Node built-ins that need no authority, such as
// Buffer, URL, crypto and util. They answer as Node does, or throw and say what
// is not supported.
//
// Each is a script in js/ that is compiled when a program first uses it. Work
// that grows with the data is done by Go functions that the script is handed.
package node

import (
	"embed"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Library lists the built-ins.
var Library = &realm.Library{
	Globals: map[string]realm.Loader{
		"AbortController": member("abort", "AbortController"),
		"AbortSignal":     member("abort", "AbortSignal"),
		"Blob":            member("blob", "Blob"),
		"Buffer":          member("buffer", "Buffer"),
		"CustomEvent":     member("event_target", "CustomEvent"),
		"DOMException":    whole("dom_exception"),
		"Event":           member("event_target", "Event"),
		"EventTarget":     member("event_target", "EventTarget"),
		"File":            member("blob", "File"),
		"TextDecoder":     member("text", "TextDecoder"),
		"TextEncoder":     member("text", "TextEncoder"),
		"URL":             member("url", "URL"),
		"URLSearchParams": member("url", "URLSearchParams"),
		"atob":            loadAtob,
		"btoa":            loadBtoa,
		"crypto":          whole("crypto"), // the module has all that the web's object has
		"performance":     member("perf_hooks", "performance"),
		"structuredClone": loadStructuredClone,
	},
	Modules: map[string]realm.Loader{
		"assert":          whole("assert"),
		"assert/strict":   member("assert", "strict"),
		"buffer":          whole("buffer_module"),
		"crypto":          whole("crypto"),
		"events":          whole("events"),
		"path":            whole("path"),
		"path/posix":      whole("path"),
		"perf_hooks":      whole("perf_hooks"),
		"querystring":     whole("querystring"),
		"string_decoder":  whole("string_decoder"),
		"timers":          whole("timers"),
		"timers/promises": member("timers", "promises"),
		"url":             whole("url_module"),
		"util":            whole("util"),
		"util/types":      member("types", "types"),
		"zlib":            whole("zlib"),
	},
}

// natives are the Go functions that a script gets as its second argument.
type natives = map[string]realm.Native

func nativesOf(r *realm.Realm, script string) natives {
	switch script {
	case "buffer":
		return bufferNatives(r)
	case "types":
		return natives{"kind": func(call goja.FunctionCall) goja.Value { return r.ToValue(kindOf(call.Argument(0))) }}
	case "inspect", "layout":
		return inspectNatives(r)
	case "text":
		return textNatives(r)
	case "url", "url_module", "querystring":
		return urlNatives(r)
	case "crypto":
		return cryptoNatives(r)
	case "cipher":
		return cipherNatives(r)
	case "zlib":
		return zlibNatives(r)
	case "perf_hooks":
		return clockNatives(r)
	}
	return nil
}

//go:embed js
var sources embed.FS

var scripts = realm.Scripts{Package: "node", Files: &sources}

// load returns what js/NAME.js exports. A script gets load as its first argument.
func load(r *realm.Realm, name string) goja.Value {
	return scripts.Load(r, name, func() []goja.Value {
		native := r.NewObject()
		for name, function := range nativesOf(r, name) {
			realm.Must(native.Set(name, r.Func(name, 0, function)))
		}
		loadOther := func(call goja.FunctionCall) goja.Value { return load(r, call.Argument(0).String()) }
		return []goja.Value{r.ToValue(loadOther), native}
	})
}

func whole(script string) realm.Loader {
	return func(r *realm.Realm) goja.Value { return load(r, script) }
}

func member(script, name string) realm.Loader {
	return func(r *realm.Realm) goja.Value { return load(r, script).(*goja.Object).Get(name) }
}

// invoke calls a function that a script exports.
func invoke(r *realm.Realm, script, name string, args ...goja.Value) goja.Value {
	function, _ := goja.AssertFunction(member(script, name)(r))
	value, err := function(goja.Undefined(), args...)
	realm.Must(err)
	return value
}

// codedError makes an error with one of Node's codes. Throw it with panic.
func codedError(r *realm.Realm, class, code, format string, args ...any) *goja.Object {
	made := r.Errorf(class, format, args...)
	realm.Must(made.Set("code", code))
	return made
}

// domException makes a DOMException. Throw it with panic.
func domException(r *realm.Realm, name, message string) *goja.Object {
	made, err := r.New(load(r, "dom_exception"), r.ToValue(message), r.ToValue(name))
	realm.Must(err)
	return made
}
