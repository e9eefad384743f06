package jsonvm

import (
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// mode says what the JSON is for.
type mode int

const (
	// standard follows JSON.stringify.
	standard mode = iota
	// data is for a tool or the model. It also writes what JSON.stringify would lose, such as a Map's entries.
	data
	// awaited is data in which a promise stands for its value.
	awaited
)

// maxKeptBuffer bounds the output buffer that waits for the next encoding.
const maxKeptBuffer = 1 << 20

var (
	promiseType = reflect.TypeFor[*goja.Promise]()
	proxyType   = reflect.TypeFor[goja.Proxy]()
	bigIntType  = reflect.TypeFor[*big.Int]()
)

type encoder struct {
	*Codec
	mode mode
	out  []byte
	open []any // the containers being written

	indent   string
	replacer realm.Native
	only     []string // the keys to write, or nil for all

	// direct is isDirect's answer, once that is known.
	direct, knowsDirect bool

	pending []*goja.Promise
}

func (c *Codec) encoder(mode mode) *encoder {
	e := c.spare
	if c.spare = nil; e == nil { // A toJSON may start another encoding.
		e = new(encoder)
	}
	*e = encoder{Codec: c, mode: mode, out: e.out[:0], open: e.open[:0]}
	return e
}

// isDirect reports whether nothing asks to see each value, so that light ones need no boxing.
func (e *encoder) isDirect() bool {
	if !e.knowsDirect {
		e.direct, e.knowsDirect = e.replacer == nil && e.only == nil && e.arrays.Get("toJSON") == nil, true
	}
	return e.direct
}

func (e *encoder) release() {
	if cap(e.out) <= maxKeptBuffer {
		e.spare = e
	}
}

// member writes holder[key], or holder[index] when that is not negative. It
// returns false, having written nothing, for a value that JSON leaves out.
func (e *encoder) member(holder *goja.Object, key string, index int64, value goja.Value) bool {
	name := func() goja.Value {
		if index >= 0 {
			return e.realm.ToValue(strconv.FormatInt(index, 10))
		}
		return e.intern(key)
	}
	var converts *goja.Object
	if object, ok := value.(*goja.Object); ok {
		if e.mode != standard && object.ExportType() == promiseType {
			return e.promise(object.Export().(*goja.Promise), key)
		}
		converts = object
	} else if goja.IsBigInt(value) {
		converts = value.ToObject(e.realm.Runtime)
	}
	if converts != nil {
		if toJSON := realm.Callable(converts.Get("toJSON")); toJSON != nil {
			value = toJSON(goja.FunctionCall{This: value, Arguments: []goja.Value{name()}})
		}
	}
	if e.replacer != nil {
		value = e.replacer(goja.FunctionCall{This: holder, Arguments: []goja.Value{name(), value}})
	}
	return e.value(value, key)
}

func (e *encoder) value(value goja.Value, key string) bool {
	switch value := value.(type) {
	case goja.String:
		e.out = appendString(e.out, value)
	case *goja.Object:
		return e.object(value, key)
	case *goja.Symbol:
		return false
	default:
		switch {
		case goja.IsNumber(value):
			e.number(value.ToFloat())
		case goja.IsUndefined(value):
			return false
		default: // null, a boolean or a BigInt
			e.out = append(e.out, value.String()...)
		}
	}
	return true
}

func (e *encoder) object(object *goja.Object, key string) bool {
	exported := object.ExportType()
	switch class := object.ClassName(); {
	case exported == recordType:
	case class == "Number" || class == "String":
		return e.value(unbox(object), key)
	case class == "Boolean" || exported == bigIntType:
		return e.value(e.realm.ToValue(object.Export()), key)
	case class == "RawJSON":
		e.out = append(e.out, object.Get("rawJSON").String()...)
		return true
	case realm.IsFunction(object):
		return false
	}

	r := e.recordOf(object)
	isSmallRecord := r != nil && r.large == nil
	if isSmallRecord && e.isDirect() {
		e.record(r, key)
		return true
	}
	e.enter(object, key)
	switch {
	case isSmallRecord && e.only == nil:
		e.properties(object, r.Keys())
	case isArray(object):
		e.items(object)
	case e.mode != standard && e.beyondJSON(object):
	case e.only != nil:
		e.properties(object, e.only)
	default:
		e.ownProperties(object)
	}
	e.leave()
	return true
}

// enter opens a container, which is nil if it cannot hold itself.
func (e *encoder) enter(container any, key string) {
	if container != nil && slices.Contains(e.open, container) {
		if key != "" {
			key = "\n    --- property '" + key + "' closes the circle"
		}
		panic(e.realm.NewTypeError("Converting circular structure to JSON%s", key))
	}
	if e.mode != standard {
		e.checkSize()
	} else if len(e.open) == maxDepth {
		panic(e.realm.Errorf("RangeError", "Maximum call stack size exceeded"))
	}
	e.open = append(e.open, container)
}

func (e *encoder) leave() { e.open = e.open[:len(e.open)-1] }

// isArray is Array.isArray.
func isArray(object *goja.Object) bool {
	for object != nil && object.ExportType() == proxyType {
		object = object.Export().(goja.Proxy).Target()
	}
	return object != nil && object.ClassName() == "Array"
}

func (e *encoder) items(array *goja.Object) {
	e.out = append(e.out, '[')
	for i := range array.Get("length").ToInteger() {
		e.item(array, i, orUndefined(array.GetIdx(i)))
	}
	e.close(']')
}

func (e *encoder) item(holder *goja.Object, index int64, value goja.Value) {
	e.separate()
	if !e.member(holder, "", index, value) {
		e.out = append(e.out, "null"...)
	}
}

func (e *encoder) properties(object *goja.Object, keys []string) {
	e.out = append(e.out, '{')
	for _, key := range keys {
		e.property(object, key, orUndefined(object.Get(key)))
	}
	e.close('}')
}

func (e *encoder) ownProperties(object *goja.Object) {
	if keys := object.Keys(); !slices.ContainsFunc(keys, MayBeInexact) {
		e.properties(object, keys)
		return
	}
	e.out = append(e.out, '{')
	e.eachEntry(entriesOf.Call(e.realm, object).(*goja.Object), func(key, value goja.Value) {
		before := len(e.out)
		e.separate()
		e.out = appendString(e.out, key.(goja.String))
		if e.colon(); !e.member(object, key.String(), -1, value) {
			e.out = e.out[:before]
		}
	})
	e.close('}')
}

var entriesOf = realm.NewScript("json", "(object => Object.entries(object))")

func (e *encoder) property(holder *goja.Object, key string, value goja.Value) {
	before := len(e.out)
	if e.key(key); !e.member(holder, key, -1, value) {
		e.out = e.out[:before]
	}
}

func (e *encoder) key(key string) {
	e.separate()
	e.out = appendText(e.out, key)
	e.colon()
}

func (e *encoder) colon() {
	if e.out = append(e.out, ':'); e.indent != "" {
		e.out = append(e.out, ' ')
	}
}

// isEmpty reports whether the open container has no member yet: no value ends in an opening bracket.
func (e *encoder) isEmpty() bool {
	last := e.out[len(e.out)-1]
	return last == '{' || last == '['
}

func (e *encoder) separate() {
	if !e.isEmpty() {
		e.out = append(e.out, ',')
	}
	if e.mode != standard {
		e.checkSize()
	}
	e.newline(len(e.open))
}

func (e *encoder) close(bracket byte) {
	if !e.isEmpty() {
		e.newline(len(e.open) - 1)
	}
	e.out = append(e.out, bracket)
}

func (e *encoder) newline(depth int) {
	if e.indent == "" {
		return
	}
	e.out = append(e.out, '\n')
	for range depth {
		e.out = append(e.out, e.indent...)
	}
}
