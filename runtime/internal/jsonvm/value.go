package jsonvm

import (
	"math"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
)

// ShortText bounds the strings that a Value holds as UTF-8. A longer one is goja's, which keeps its UTF-16 form
// for the next use.
const ShortText = 1024

// Value is a JavaScript value that goja need not have seen. A number or a short string takes no allocation, and a
// Record or a List gets its goja object only when it is boxed. The zero Value is absent, as a missing member is.
type Value struct {
	// ref is a tag, the bytes of a text, a *Record, a *List, or else a goja.Value.
	ref any
	// bits is a number, a boolean, or a text's length.
	bits uint64
}

type (
	numberTag    struct{}
	booleanTag   struct{}
	nullTag      struct{}
	undefinedTag struct{}
)

// Undefined returns undefined.
func Undefined() Value { return Value{ref: undefinedTag{}} }

// Null returns null.
func Null() Value { return Value{ref: nullTag{}} }

// Number returns a number.
func Number(n float64) Value { return Value{numberTag{}, math.Float64bits(n)} }

// Boolean returns true or false.
func Boolean(b bool) Value {
	if b {
		return Value{booleanTag{}, 1}
	}
	return Value{ref: booleanTag{}}
}

// Text returns a string.
func (c *Codec) Text(text string) Value {
	if len(text) > ShortText {
		return Value{ref: c.realm.ToValue(text)}
	}
	return Value{unsafe.StringData(text), uint64(len(text))}
}

// IsAbsent reports whether v is the zero Value.
func (v Value) IsAbsent() bool { return v.ref == nil }

// IsUndefined reports whether v is undefined.
func (v Value) IsUndefined() bool {
	_, is := v.ref.(undefinedTag)
	return is
}

// IsNullish reports whether v is null or undefined.
func (v Value) IsNullish() bool {
	_, is := v.ref.(nullTag)
	return is || v.IsUndefined()
}

// IsBoolean reports whether v is true or false.
func (v Value) IsBoolean() bool {
	_, is := v.ref.(booleanTag)
	return is
}

// Number returns v if it is a number.
func (v Value) Number() (n float64, ok bool) {
	_, ok = v.ref.(numberTag)
	return math.Float64frombits(v.bits), ok
}

// Text returns v if it is a short string in UTF-8.
func (v Value) Text() (text string, ok bool) {
	if data, ok := v.ref.(*byte); ok {
		return unsafe.String(data, v.bits), true
	}
	return "", false
}

// UTF8 is Text for a string of any length.
func (v Value) UTF8() (text string, ok bool) {
	if text, ok = v.Text(); ok {
		return text, true
	}
	return UTF8(v.Other())
}

// IsString reports whether v is a string of any form.
func (v Value) IsString() bool {
	switch v.ref.(type) {
	case *byte, goja.String:
		return true
	}
	return false
}

// Record returns v if it is a record, or else nil.
func (v Value) Record() *Record {
	r, _ := v.ref.(*Record)
	return r
}

// List returns v if it is a list, or else nil.
func (v Value) List() *List {
	l, _ := v.ref.(*List)
	return l
}

// Object returns v if it is one of goja's own objects, or else nil.
func (v Value) Object() *goja.Object {
	object, _ := v.ref.(*goja.Object)
	return object
}

// Other returns v if it has no form but goja's, or else nil.
func (v Value) Other() goja.Value {
	other, _ := v.ref.(goja.Value)
	return other
}

// Truthy is what an if statement makes of v.
func (v Value) Truthy() bool {
	switch v.ref.(type) {
	case booleanTag, *byte:
		return v.bits != 0
	case numberTag:
		n := math.Float64frombits(v.bits)
		return n > 0 || n < 0
	case nullTag, undefinedTag:
		return false
	}
	other := v.Other()
	return other == nil || other.ToBoolean()
}

// StrictlyEqual is ===.
func (c *Codec) StrictlyEqual(a, b Value) bool {
	if first, ok := a.Number(); ok {
		second, ok := b.Number()
		return ok && first == second
	}
	if first, ok := a.Text(); ok {
		if second, ok := b.Text(); ok {
			return first == second
		}
	}
	if a.Other() == nil && b.Other() == nil {
		return a == b
	}
	return !a.IsNullish() && !b.IsNullish() && c.Box(a).StrictEquals(c.Box(b))
}

// Of returns the lightest form of a value. It takes nil for absent.
func (c *Codec) Of(boxed goja.Value) Value {
	switch object, isObject := boxed.(*goja.Object); {
	case isObject:
		if r := c.recordOf(object); r != nil {
			return Value{ref: r}
		}
	case boxed == nil:
		return Value{}
	case goja.IsNumber(boxed):
		return Number(boxed.ToFloat())
	default:
		if text, ok := UTF8(boxed); ok && len(text) <= ShortText {
			return c.Text(text)
		} else if _, isString := boxed.(goja.String); !isString {
			return c.constant(boxed)
		}
	}
	return Value{ref: boxed}
}

func (c *Codec) constant(boxed goja.Value) Value {
	switch {
	case goja.IsUndefined(boxed):
		return Undefined()
	case goja.IsNull(boxed):
		return Null()
	case boxed == c.yes || boxed == c.no:
		return Boolean(boxed == c.yes)
	}
	return Value{ref: boxed}
}

// Held wraps a value as it is, so that boxing it again costs nothing. Records and lists store such values, and
// Lighten those that they give out.
func Held(boxed goja.Value) Value { return Value{ref: boxed} }

// Lighten returns the lightest form of a value that may be Held.
func (c *Codec) Lighten(v Value) Value {
	switch held := v.ref.(type) {
	case numberTag, *byte, *Record:
	case *goja.Object:
		if r := c.recordOf(held); r != nil {
			return Value{ref: r}
		}
	case goja.Value:
		return c.Of(held)
	}
	return v
}

// Box returns a value in goja's form, or nil for an absent one.
func (c *Codec) Box(v Value) goja.Value {
	switch ref := v.ref.(type) {
	case numberTag:
		return c.realm.ToValue(math.Float64frombits(v.bits))
	case *byte:
		return c.intern(unsafe.String(ref, v.bits))
	case *Record:
		return ref.box()
	case *List:
		return ref.box(c)
	case booleanTag:
		if v.bits != 0 {
			return c.yes
		}
		return c.no
	case nullTag:
		return goja.Null()
	case undefinedTag:
		return goja.Undefined()
	}
	return v.Other()
}

// MayBeInexact reports whether a text may stand for more than one string. Half a surrogate pair, and a byte that is
// not UTF-8, both become U+FFFD.
func MayBeInexact(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// stringTypes are goja's types of string that hold their text as Go does: ASCII, and text that came from Go.
var stringTypes = sync.OnceValues(func() (ascii, imported reflect.Type) {
	vm := goja.New()
	return reflect.TypeOf(vm.ToValue("a")), reflect.TypeOf(vm.ToValue("é"))
})

// UTF8 returns a string's text, if that takes no conversion.
func UTF8(boxed goja.Value) (text string, ok bool) {
	ascii, imported := stringTypes()
	if is := reflect.TypeOf(boxed); is != imported && is != ascii {
		return "", false
	}
	return boxed.String(), true
}
