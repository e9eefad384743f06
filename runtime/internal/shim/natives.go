package shim

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// natives are the Go functions that the scripts stand on.
type natives struct{ *realm.Realm }

func newNatives(r *realm.Realm) goja.Value {
	n, object := natives{r}, r.NewObject()
	for name, function := range map[string]realm.Native{
		"load":         func(call goja.FunctionCall) goja.Value { return load(r, call.Argument(0).String()) },
		"module":       func(call goja.FunctionCall) goja.Value { return orUndefined(r.Module(call.Argument(0).String())) },
		"exit":         func(call goja.FunctionCall) goja.Value { return realm.Callable(r.Global("exit"))(call) },
		"ask":          n.ask,
		"read":         n.read,
		"start":        n.start,
		"inheritKind":  n.inheritKind,
		"lineSplitter": n.lineSplitter,
	} {
		realm.Must(object.Set(name, r.Func(name, 0, function)))
	}
	realm.Must(object.Set("lastTasks", r.NewArray()))
	return object
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// text returns an argument that is a string, or "".
func text(value goja.Value) string {
	if goja.IsString(value) {
		return value.String()
	}
	return ""
}

// request reads the arguments op and args.
func (n natives) request(call goja.FunctionCall, data goja.Value, encoding string) realm.Request {
	args, err := call.Argument(1).(*goja.Object).MarshalJSON()
	realm.Must(err)
	request := realm.Request{Op: call.Argument(0).String(), Args: args}
	if !goja.IsUndefined(data) {
		request.Data = node.Bytes(n.Realm, data, encoding)
	}
	return request
}

// ask(op, args, data, encoding) waits for a file operation, and returns its value.
func (n natives) ask(call goja.FunctionCall) goja.Value {
	return n.parse(n.askForFile(call, call.Argument(2), text(call.Argument(3))).Value)
}

// read(op, args, encoding) waits for a file's bytes, and returns them as text or a Buffer.
func (n natives) read(call goja.FunctionCall) goja.Value {
	data := n.askForFile(call, goja.Undefined(), "").Data
	if encoding := text(call.Argument(2)); encoding != "" && encoding != "buffer" {
		return node.Text(n.Realm, data, encoding)
	}
	return node.NewBuffer(n.Realm, data)
}

func (n natives) askForFile(call goja.FunctionCall, data goja.Value, encoding string) realm.Answer {
	answer := n.Host.Ask(n.request(call, data, encoding))
	failure := answer.Failure
	if failure == nil {
		return answer
	}
	thrown := n.Error(failure)
	// An fsshim.Error reads "CODE: cause, syscall 'path'".
	if _, rest, ok := strings.Cut(failure.Message, ", "); ok && failure.Code != "" {
		syscall, _, _ := strings.Cut(rest, " ")
		realm.Must(thrown.Set("errno", fsshim.Errno(failure.Code)))
		realm.Must(thrown.Set("syscall", syscall))
		for _, name := range []string{"path", "dest"} {
			if value := call.Argument(1).(*goja.Object).Get(name); value != nil {
				realm.Must(thrown.Set(name, value))
			}
		}
	}
	panic(thrown)
}

// start(op, args, data, done) calls done(error, value, bytes) later, and returns what cancels that.
func (n natives) start(call goja.FunctionCall) goja.Value {
	done := realm.Callable(call.Argument(3))
	cancel := n.Host.Start(n.request(call, call.Argument(2), ""), func(answer realm.Answer) {
		var outcome []goja.Value
		if answer.Failure != nil {
			outcome = []goja.Value{n.Error(answer.Failure)}
		} else {
			outcome = []goja.Value{goja.Null(), n.parse(answer.Value), node.NewBuffer(n.Realm, answer.Data)}
		}
		done(goja.FunctionCall{This: goja.Undefined(), Arguments: outcome})
	})
	return n.ToValue(func(goja.FunctionCall) goja.Value {
		cancel()
		return goja.Undefined()
	})
}

// inheritKind(error, cause) has an error fail a run as its cause would, and returns it.
func (n natives) inheritKind(call goja.FunctionCall) goja.Value {
	if kind := call.Argument(1).(*goja.Object).GetSymbol(realm.FailureKind); kind != nil {
		realm.Must(call.Argument(0).(*goja.Object).DefineDataPropertySymbol(realm.FailureKind, kind, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	return call.Argument(0)
}

func (n natives) parse(encoded []byte) goja.Value {
	if len(encoded) == 0 {
		return goja.Undefined()
	}
	json := n.GlobalObject().Get("JSON").ToObject(n.Runtime)
	return realm.Callable(json.Get("parse"))(goja.FunctionCall{This: json, Arguments: []goja.Value{n.ToValue(string(encoded))}})
}
