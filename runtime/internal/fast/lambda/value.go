package lambda

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// value is never Held. It is absent only as the rest of an optional chain that has ended early.
type value = jsonvm.Value

// expression is compiled code.
type expression func(*frame) value

// of takes nil, as a missing property gives it, for undefined.
func (f *frame) of(boxed goja.Value) value { return orUndefined(f.Of(boxed)) }

func orUndefined(v value) value {
	if v.IsAbsent() {
		return jsonvm.Undefined()
	}
	return v
}

func integer(n int) value { return jsonvm.Number(float64(n)) }

func isObject(v value) bool { return v.Record() != nil || v.List() != nil || v.Object() != nil }

// primitive boxes a value, and gives up at one whose conversion may run code or throw.
func (f *frame) primitive(v value) goja.Value {
	if _, isSymbol := v.Other().(*goja.Symbol); isSymbol || isObject(v) || goja.IsBigInt(v.Other()) {
		giveUp()
	}
	return f.Box(v)
}

func (f *frame) toNumber(v value) float64 {
	if n, ok := v.Number(); ok {
		return n
	}
	if s, ok := v.Text(); ok {
		if n, ok := jsonvm.Digits(s); ok {
			return n
		}
	}
	return f.primitive(v).ToFloat()
}

// timeOrNumber also takes a Date, as every operator but + does.
func (f *frame) timeOrNumber(v value) float64 {
	if n, ok := v.Number(); ok {
		return n
	}
	date := v.Object()
	if date == nil {
		return f.toNumber(v)
	}
	if f.getTime == nil {
		f.dates = f.realm.Prototype("Date")
		f.getTime = callable(f.dates.Get("getTime"))
	}
	if date.Prototype() != f.dates {
		giveUp()
	}
	return f.getTime(goja.FunctionCall{This: date}).ToFloat()
}

// appendText adds a value to the string being built. It gives up at half a surrogate pair, which UTF-8 cannot hold.
func (f *frame) appendText(v value) {
	if s, ok := v.UTF8(); ok {
		f.bytes = append(f.bytes, s...)
	} else if n, ok := v.Number(); ok {
		f.bytes = f.AppendNumber(f.bytes, n)
	} else if s := f.primitive(v).String(); jsonvm.MayBeInexact(s) {
		giveUp()
	} else {
		f.bytes = append(f.bytes, s...)
	}
}

// popText returns the string that has been built above floor.
func (f *frame) popText(floor int) value {
	built := string(f.bytes[floor:])
	f.bytes = f.bytes[:floor]
	return f.Text(built)
}

func (f *frame) toText(v value) value {
	if v.IsString() {
		return v
	}
	floor := len(f.bytes)
	f.appendText(v)
	return f.popText(floor)
}

func (f *frame) keyOf(v value) string {
	if key, ok := v.UTF8(); ok {
		return key
	}
	floor := len(f.bytes)
	f.appendText(v)
	key, _ := f.popText(floor).UTF8()
	return key
}

// exactText returns a string that no other string has the UTF-8 of.
func exactText(v value) (s string, ok bool) {
	if s, ok = v.Text(); !ok && v.IsString() {
		s, ok = v.Other().String(), true
	}
	return s, ok && !jsonvm.MayBeInexact(s)
}

// concatenate is + where one side is a string.
func (f *frame) concatenate(a, b value) value {
	// goja joins long strings without a copy, so that adding to one in a loop takes linear time.
	const worthCopying = 128
	isShort := func(v value) bool {
		s, ok := v.Text()
		return ok && len(s) <= worthCopying || !v.IsString()
	}
	if !isShort(a) || !isShort(b) {
		return f.Of(text.ReadyToGrow(f.Box(f.toText(a))).(goja.String).Concat(f.Box(f.toText(b)).(goja.String)))
	}
	floor := len(f.bytes)
	f.appendText(a)
	f.appendText(b)
	return f.popText(floor)
}

// compareStrings orders two strings.
func (f *frame) compareStrings(a, b value) int {
	first, ok := a.Text()
	second, also := b.Text()
	if order, sure := text.CompareUTF8(first, second); ok && also && sure {
		return order
	}
	return text.Compare(f.Box(a).(goja.String), f.Box(b).(goja.String))
}

func typeOf(v value) string {
	_, isNumber := v.Number()
	_, isSymbol := v.Other().(*goja.Symbol)
	switch {
	case isNumber:
		return "number"
	case v.IsString():
		return "string"
	case v.IsBoolean():
		return "boolean"
	case v.IsUndefined():
		return "undefined"
	case isSymbol:
		return "symbol"
	case goja.IsBigInt(v.Other()):
		return "bigint"
	case realm.IsFunction(v.Other()):
		return "function"
	}
	return "object"
}

// isPlain reports whether an object inherits nothing but Object's own members.
func (f *frame) isPlain(object *goja.Object) bool {
	prototype := object.Prototype()
	return prototype == f.objects || prototype == nil
}

// isArray reports whether an object is an array, and no subclass's.
func isArray(json *jsonvm.Codec, object *goja.Object) bool {
	return object != nil && object.Prototype() == json.ArrayPrototype() && object.ClassName() == "Array"
}

func (f *frame) isArray(object *goja.Object) bool { return isArray(f.Codec, object) }

// list returns a value's list. For one of goja's arrays, which is no subclass's, it fills in view.
func (f *frame) list(v value, view *jsonvm.List) *jsonvm.List {
	if list := v.List(); list != nil {
		return list
	}
	if !f.isArray(v.Object()) {
		giveUp()
	}
	*view = jsonvm.ListOf(v.Object())
	return view
}

// listIn returns nil for a value that is no array, or a subclass's.
func listIn(json *jsonvm.Codec, v value) *jsonvm.List {
	if object := v.Object(); isArray(json, object) {
		return new(jsonvm.ListOf(object))
	}
	return v.List()
}

// item gives up at a hole.
func (f *frame) item(list *jsonvm.List, index int) value {
	stored := list.Stored(index)
	if stored.IsAbsent() {
		giveUp()
	}
	return f.Lighten(stored)
}

// pushMembers puts a plain object's own members, whose values may be Held, on the frame's stack.
func (f *frame) pushMembers(from value) {
	if record := from.Record(); record != nil {
		f.members = record.AppendMembers(f.members)
		return
	}
	object := from.Object()
	if object == nil || !f.isPlain(object) || len(object.Symbols()) > 0 {
		giveUp()
	}
	f.flushTableOf(object)
	floor := len(f.members)
	f.members = jsonvm.AppendMembers(f.members, object)
	for _, each := range f.members[floor:] {
		if jsonvm.MayBeInexact(each.Key) {
			giveUp()
		}
	}
}

// popObject returns the object that has been built above floor.
func (f *frame) popObject(builder *jsonvm.Builder, floor int) value {
	built := builder.Build(f.Codec, f.members[floor:])
	f.members = f.members[:floor]
	return built
}
