package jsonvm

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxDataDepth bounds the nesting of what leaves the VM. The MCP SDK takes no more.
const maxDataDepth = 900

var mapType = reflect.TypeFor[[][2]any]()

// Encode returns a value as JSON for a tool or the model, or nil for one that
// has none, such as undefined. It throws into the program, also at a promise.
func (c *Codec) Encode(value goja.Value) []byte {
	encoded, _ := c.encodeData(value, data)
	return encoded
}

// EncodeAwaited is Encode with each promise standing for its value. If some
// have none yet, it returns those instead.
func (c *Codec) EncodeAwaited(value goja.Value) ([]byte, []*goja.Promise) {
	return c.encodeData(value, awaited)
}

func (c *Codec) encodeData(value goja.Value, mode mode) ([]byte, []*goja.Promise) {
	e := c.encoder(mode)
	defer e.release()
	if !e.member(nil, "", -1, value) || e.pending != nil {
		return nil, e.pending
	}
	e.checkSize()
	if cap(e.out) > maxKeptBuffer {
		return e.out, nil
	}
	return bytes.Clone(e.out), nil
}

func (e *encoder) checkSize() {
	var message string
	switch {
	case len(e.open) > maxDataDepth:
		message = fmt.Sprintf("the value is nested more than %d levels deep; flatten it", maxDataDepth)
	case len(e.out) > wire.MaxData:
		message = fmt.Sprintf("the value takes more than %d MiB as JSON; pass on less of it", wire.MaxData>>20)
	default:
		return
	}
	panic(e.realm.Error(&realm.Failure{Kind: "limit", Message: message}))
}

func (e *encoder) promise(promise *goja.Promise, key string) bool {
	if e.mode != awaited {
		what := "the value"
		if key != "" {
			what = "'" + key + "'"
		}
		panic(e.realm.NewTypeError("%s is a promise: await it before you pass it on", what))
	}
	switch promise.State() {
	case goja.PromiseStateFulfilled:
		return e.member(nil, key, -1, promise.Result())
	case goja.PromiseStateRejected:
		panic(promise.Result())
	}
	e.pending = append(e.pending, promise)
	return e.value(goja.Null(), key)
}

// beyondJSON writes an object that JSON.stringify would leave empty, and reports whether it was one.
func (e *encoder) beyondJSON(object *goja.Object) bool {
	switch {
	case object.ClassName() == "Error":
		keys := slices.DeleteFunc(object.Keys(), func(key string) bool {
			return key == "name" || key == "message" || key == "cause" || key == "errors"
		})
		e.properties(object, slices.Concat([]string{"name", "message"}, keys, []string{"cause", "errors"}))
	case object.ClassName() == "RegExp":
		e.out = appendText(e.out, object.String())
	case object.ExportType() == mapType && e.textKeyed(object):
		e.out = append(e.out, '{')
		e.eachEntry(object, func(key, value goja.Value) { e.property(object, key.String(), value) })
		e.close('}')
	case object.GetSymbol(goja.SymToStringTag) != nil && object.GetSymbol(goja.SymIterator) != nil && object.GetIdx(0) == nil:
		// A Set, an iterator, a Map with other keys. The program's own classes have no tag, and a typed array loses nothing.
		e.out = append(e.out, '[')
		for i, item := range e.drain(object) {
			e.item(object, int64(i), item)
		}
		e.close(']')
	default:
		return false
	}
	return true
}

func (e *encoder) drain(iterable *goja.Object) []goja.Value {
	items := e.drained[iterable]
	e.realm.ForOf(iterable, func(item goja.Value) bool {
		items = append(items, item)
		return true
	})
	if e.mode == awaited && realm.IsFunction(iterable.Get("next")) {
		if e.drained == nil {
			e.drained = map[*goja.Object][]goja.Value{}
		}
		e.drained[iterable] = items
	}
	return items
}

func (e *encoder) textKeyed(entries *goja.Object) bool {
	all := true
	e.eachEntry(entries, func(key, _ goja.Value) { all = all && goja.IsString(key) })
	return all
}

func (e *encoder) eachEntry(entries *goja.Object, visit func(key, value goja.Value)) {
	e.realm.ForOf(entries, func(entry goja.Value) bool {
		pair := entry.ToObject(e.realm.Runtime)
		visit(orUndefined(pair.GetIdx(0)), orUndefined(pair.GetIdx(1)))
		return true
	})
}
