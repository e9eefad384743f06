// Package lambda runs simple loops over arrays without goja's interpreter:
// rows.filter(r => r.status === "paid"), or a for-of that adds up totals.
//
// It handles the usual values only. At anything else, an error included, it
// gives up and goja does the work again, which is what keeps this package small
// and right. So a callback has no effects, or else those of the current item are
// undone and goja goes on from that item.
package lambda

import (
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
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
	result  value // of a return statement
	// undos holds what takes back the effects of the current item.
	undos   []func()
	objects *goja.Object // Object.prototype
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

// keyOf gives up at half a surrogate pair, which a Go string cannot hold.
func (f *frame) keyOf(v value) string {
	if key, ok := text.UTF8(v.boxed); ok {
		return key
	}
	key := f.toText(v).String()
	if strings.ContainsRune(key, utf8.RuneError) {
		giveUp()
	}
	return key
}

// global gives up if a variable with a global's name is the program's own.
func (f *frame) global(name *ast.Identifier, object *goja.Object) *goja.Object {
	if !object.SameAs(f.GlobalObject().Get(name.Name.String())) {
		giveUp()
	}
	return object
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
