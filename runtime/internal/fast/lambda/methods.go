package lambda

import (
	"math"
	"slices"
	"strconv"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// listMethod is an array's method that takes no callback. It returns an absent value to leave the call to goja's.
type listMethod func(f *frame, this value, arguments []value) value

func listMethodNamed(name string) listMethod {
	switch name {
	case "includes":
		x := new(lookup)
		return func(f *frame, this value, arguments []value) value {
			if at, ok := x.indexOf(f, this, arguments).Number(); ok {
				return jsonvm.Boolean(at >= 0)
			}
			return value{}
		}
	case "indexOf":
		return new(lookup).indexOf
	case "join":
		return (*frame).join
	case "concat":
		return (*frame).concat
	case "at":
		return (*frame).at
	case "slice":
		return (*frame).slice
	}
	return nil
}

func (x *lookup) indexOf(f *frame, this value, arguments []value) value {
	var view jsonvm.List
	list := f.list(this, &view)
	if len(arguments) != 1 {
		return value{}
	}
	if places, ok := x.places(f, this, list, func() value { return arguments[0] }); ok && len(places) > 0 {
		return integer(places[0])
	} else if ok {
		return integer(-1)
	}
	// goja is quicker through its own arrays, and knows how the two methods differ about NaN.
	if list.Array() != nil || isObject(arguments[0]) || !f.StrictlyEqual(arguments[0], arguments[0]) {
		return value{}
	}
	for i := range list.Len() {
		if f.StrictlyEqual(f.item(list, i), arguments[0]) {
			return integer(i)
		}
	}
	return integer(-1)
}

func (f *frame) join(this value, arguments []value) value {
	var view jsonvm.List
	list, separator, floor := f.list(this, &view), f.Text(","), len(f.bytes)
	if len(arguments) > 0 && !arguments[0].IsUndefined() {
		separator = f.toText(arguments[0])
	}
	for i := range list.Len() {
		if i > 0 {
			f.appendText(separator)
		}
		if item := f.item(list, i); !item.IsNullish() {
			f.appendText(item)
		}
	}
	return f.popText(floor)
}

func (f *frame) at(this value, arguments []value) value {
	var view jsonvm.List
	list := f.list(this, &view)
	if len(arguments) != 1 {
		return value{}
	}
	at, ok := arguments[0].Number()
	if !ok || at != math.Trunc(at) || math.Abs(at) > math.MaxInt32 {
		return value{}
	}
	if at < 0 {
		at += float64(list.Len())
	}
	if at < 0 {
		return jsonvm.Undefined()
	}
	return orUndefined(f.Lighten(list.Stored(int(at))))
}

func (f *frame) slice(this value, arguments []value) value {
	var view jsonvm.List
	list := f.list(this, &view)
	start, end, ok := text.Range(arguments, list.Len(), true)
	if !ok || list.IsSparse() {
		return value{}
	}
	items := make([]value, 0, max(end-start, 0))
	for i := start; i < end; i++ {
		items = append(items, list.Stored(i))
	}
	return jsonvm.NewList(items)
}

func (f *frame) concat(this value, arguments []value) value {
	var items []value
	add := func(part value) {
		if object := part.Object(); part.List() == nil && object == nil {
			items = append(items, part)
			return
		}
		var view jsonvm.List
		list := f.list(part, &view)
		if list.IsSparse() {
			giveUp()
		}
		items = slices.Grow(items, list.Len()+len(arguments))
		for i := range list.Len() {
			items = append(items, list.Stored(i))
		}
	}
	add(this)
	for _, each := range arguments {
		add(each)
	}
	return jsonvm.NewList(items)
}

// toFixed is the method of numbers, for the sizes of prices and shares.
func (f *frame) toFixed(this value, arguments []value) value {
	n, ok := this.Number()
	if !ok || len(arguments) != 1 || !(math.Abs(n) < 1e9) {
		return value{}
	}
	places, ok := index(arguments[0])
	if !ok || places > 4 {
		return value{}
	}
	// Go rounds an exact half to even, and JavaScript away from zero. JavaScript gives -0 no sign.
	if n == 0 {
		n = 0
	} else if halves := math.Abs(n) * float64(int(2)<<places); halves == math.Trunc(halves) && int64(halves)%2 == 1 {
		n = math.Nextafter(n, 2*n)
	}
	floor := len(f.bytes)
	f.bytes = strconv.AppendFloat(f.bytes, n, 'f', places, 64)
	return f.popText(floor)
}
