package node

import (
	"bytes"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// NewBuffer returns a Buffer that owns data: the program can change it.
func NewBuffer(r *realm.Realm, data []byte) goja.Value {
	return invoke(r, "buffer", "wrap", arrayBuffer(r, data))
}

func arrayBuffer(r *realm.Realm, data []byte) goja.Value {
	if data == nil {
		data = []byte{}
	}
	return r.ToValue(r.NewArrayBuffer(data))
}

func bufferNatives(r *realm.Realm) natives {
	return natives{
		"encodingName": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(encodingName(optional(call.Argument(0))))
		},
		"encode": func(call goja.FunctionCall) goja.Value {
			return arrayBuffer(r, Bytes(r, call.Argument(0), optional(call.Argument(1))))
		},
		"decode": func(call goja.FunctionCall) goja.Value {
			return Text(r, bytesAt(r, call, 0), optional(call.Argument(1)))
		},
		"utf8Length": func(call goja.FunctionCall) goja.Value { return r.ToValue(len(call.Argument(0).String())) },
		"isUtf8":     func(call goja.FunctionCall) goja.Value { return r.ToValue(utf8.Valid(bytesAt(r, call, 0))) },
		"compare": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(bytes.Compare(bytesAt(r, call, 0), bytesAt(r, call, 1)))
		},
		"index": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(bytes.Index(bytesAt(r, call, 0), bytesAt(r, call, 1)))
		},
		"lastIndex": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(bytes.LastIndex(bytesAt(r, call, 0), bytesAt(r, call, 1)))
		},
	}
}
