package vm

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const defaultSearchLimit = 10

func (m *Machine) text(call goja.FunctionCall) goja.Value {
	encoded := m.json.Encode(call.Argument(0))
	if len(call.Arguments) > 1 || encoded == nil {
		for _, value := range call.Arguments {
			m.tools.guard.refuseIfCall(value, "pass it on")
		}
		encoded = m.json.Encode(m.realm.ToValue(node.Format(m.realm, call.Arguments)))
	}
	m.send(wire.Frame{Kind: wire.Text, Data: encoded})
	return goja.Undefined()
}

func (m *Machine) image(call goja.FunctionCall) goja.Value {
	value := call.Argument(0)
	m.tools.guard.refuseIfCall(value, "pass it on")
	var images []output.Image
	if object, ok := value.(*goja.Object); ok && object.Get("byteLength") != nil {
		images = output.ImageFile(node.Bytes(m.realm, value, ""))
	} else {
		images = output.ImagesIn(m.json.Encode(value))
	}
	if len(images) == 0 {
		panic(m.realm.NewTypeError(`image() takes a tool's {type: "image", data, mimeType} block, a data: URL, or an image file's bytes`))
	}
	for _, image := range images {
		m.send(wire.Frame{Kind: wire.Image, Op: image.MIMEType, Data: image.Data})
	}
	return goja.Undefined()
}

func (m *Machine) store(call goja.FunctionCall) goja.Value {
	m.ask(wire.OpStore, m.textArgument(call, "store(key, value)"), m.json.Encode(call.Argument(1)))
	return goja.Undefined()
}

func (m *Machine) load(call goja.FunctionCall) goja.Value {
	return m.decoded(m.ask(wire.OpLoad, m.textArgument(call, "load(key)"), nil))
}

func (m *Machine) search(call goja.FunctionCall) goja.Value {
	search := wire.Search{Limit: defaultSearchLimit}
	options := call.Argument(1)
	if object, ok := call.Argument(0).(*goja.Object); ok && object.Get("query") != nil {
		search.Query, options = object.Get("query").String(), object // as the MCP tool takes it
	} else {
		search.Query = m.textArgument(call, "search(query, {limit})")
	}
	if object, ok := options.(*goja.Object); ok {
		options = object.Get("limit")
	}
	if options != nil && goja.IsNumber(options) {
		search.Limit = int(min(options.ToInteger(), 1<<20))
	}
	return m.decoded(m.ask(wire.OpSearch, search, nil))
}

func (m *Machine) describe(call goja.FunctionCall) goja.Value {
	return m.decoded(m.ask(wire.OpDescribe, m.textArgument(call, "describe(name)"), nil))
}

// exitStatus ends a program at once.
type exitStatus int64

func (s exitStatus) Error() string { return fmt.Sprintf("the program exited with code %d", int64(s)) }

func (m *Machine) exit(call goja.FunctionCall) goja.Value {
	m.realm.Interrupt(exitStatus(call.Argument(0).ToInteger()))
	return goja.Undefined()
}

func (m *Machine) textArgument(call goja.FunctionCall, usage string) string {
	if !goja.IsString(call.Argument(0)) && !goja.IsNumber(call.Argument(0)) {
		panic(m.realm.NewTypeError("the first argument of %s must be a string", usage))
	}
	return call.Argument(0).String()
}

// decoded returns the value of the host's JSON, or undefined for none.
func (m *Machine) decoded(encoded []byte) goja.Value {
	if encoded == nil {
		return goja.Undefined()
	}
	value, err := m.json.Decode(wire.String(encoded))
	if err != nil {
		panic(m.realm.Error(&realm.Failure{Message: "the stored value is damaged: " + err.Error()}))
	}
	return value
}
