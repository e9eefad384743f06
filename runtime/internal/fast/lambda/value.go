// Package lambda runs the callbacks of array methods without goja's interpreter,
// where they only compute: rows.filter(r => r.status === "paid") and the like.
//
// Such a callback has no effects, so it can be run twice. That is what keeps this
// package small and right. It handles the usual values only, and at anything
// else, an error included, it gives up and goja does the whole call again.
package lambda

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// value is a JavaScript value. A number needs no allocation until it leaves.
type value struct {
	boxed    goja.Value // may be nil for a number
	number   float64
	isNumber bool
}

// expression is compiled code.
type expression func(*frame) value

// frame holds the variables of a callback, and of the callbacks inside it.
type frame struct {
	*realm.Realm
	json    *jsonvm.Codec
	slots   []value
	yes, no value
	arrays  *goja.Object // Array.prototype
	// These two are looked up at the first Date.
	dates   *goja.Object
	getTime realm.Native
}

var (
	undefined = value{boxed: goja.Undefined()}
	// skipped is the rest of an optional chain that has ended early.
	skipped = value{boxed: goja.NewSymbol("skipped")}
)

// giveUp leaves the call to goja. It is thrown as a program's value would be, so one catch takes both.
func giveUp() { panic(skipped.boxed) }

func number(n float64) value { return value{number: n, isNumber: true} }

// of takes nil, as a missing property gives it, for undefined.
func of(boxed goja.Value) value {
	switch {
	case boxed == nil:
		return undefined
	case goja.IsNumber(boxed):
		return value{boxed, boxed.ToFloat(), true}
	}
	return value{boxed: boxed}
}

func (f *frame) box(v value) goja.Value {
	if v.boxed == nil {
		return f.ToValue(v.number)
	}
	return v.boxed
}

func (f *frame) boolean(b bool) value {
	if b {
		return f.yes
	}
	return f.no
}

func (v value) truthy() bool {
	if v.isNumber {
		return v.number > 0 || v.number < 0
	}
	return v.boxed.ToBoolean()
}

func (v value) nullish() bool {
	return !v.isNumber && (goja.IsUndefined(v.boxed) || goja.IsNull(v.boxed))
}

func (v value) isSkipped() bool {
	symbol, ok := v.boxed.(*goja.Symbol)
	return ok && symbol == skipped.boxed
}

// primitive gives up at a value whose conversion may run code or throw.
func (v value) primitive() value {
	switch v.boxed.(type) {
	case nil:
	case *goja.Object, *goja.Symbol:
		giveUp()
	default:
		if !v.isNumber && goja.IsBigInt(v.boxed) {
			giveUp()
		}
	}
	return v
}

func (v value) toNumber() float64 {
	if v.isNumber {
		return v.number
	}
	return v.primitive().boxed.ToFloat()
}

func (f *frame) toText(v value) goja.String {
	if text, ok := v.boxed.(goja.String); ok {
		return text
	}
	return f.ToValue(f.box(v.primitive()).String()).(goja.String)
}

func (v value) object() *goja.Object {
	object, ok := v.boxed.(*goja.Object)
	if !ok {
		giveUp()
	}
	return object
}

// array returns an array that is no subclass's, and its length.
func (f *frame) array(v value) (*goja.Object, int64) {
	array := v.object()
	if array.ClassName() != "Array" || array.Prototype() != f.arrays {
		giveUp()
	}
	return array, array.Get("length").ToInteger()
}

// item gives up at a hole.
func item(array *goja.Object, index int64) value {
	boxed := array.GetIdx(index)
	if boxed == nil {
		giveUp()
	}
	return of(boxed)
}
