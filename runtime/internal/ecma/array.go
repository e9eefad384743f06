package ecma

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// longArray is the length from which splice is the quicker way to shift.
const longArray = 24

func patchArray(r *realm.Realm) {
	array := r.Get("Array").(*goja.Object)
	r.Method(array, "fromAsync", 1, func(call goja.FunctionCall) goja.Value {
		return apply(load(r, "from_async"), call.This, call.Arguments...)
	})

	// goja's shift and unshift move each element as a property, which makes a
	// long queue take minutes. Its splice moves them all as one block of memory.
	prototype := array.Get("prototype").(*goja.Object)
	shift, unshift, splice := prototype.Get("shift"), prototype.Get("unshift"), prototype.Get("splice")
	isLong := func(value goja.Value) bool {
		object, ok := value.(*goja.Object)
		return ok && object.ClassName() == "Array" && object.Prototype() == prototype && object.Get("length").ToInteger() >= longArray
	}
	r.Method(prototype, "shift", 0, func(call goja.FunctionCall) goja.Value {
		if !isLong(call.This) {
			return apply(shift, call.This)
		}
		if first := apply(splice, call.This, r.ToValue(0), r.ToValue(1)).(*goja.Object).GetIdx(0); first != nil {
			return first
		}
		return goja.Undefined()
	})
	r.Method(prototype, "unshift", 1, func(call goja.FunctionCall) goja.Value {
		if !isLong(call.This) {
			return apply(unshift, call.This, call.Arguments...)
		}
		apply(splice, call.This, append([]goja.Value{r.ToValue(0), r.ToValue(0)}, call.Arguments...)...)
		return call.This.(*goja.Object).Get("length")
	})
}

func apply(function, this goja.Value, args ...goja.Value) goja.Value {
	return realm.Callable(function)(goja.FunctionCall{This: this, Arguments: args})
}

// boundCopyWithin ends the source early enough: goja would write past the end of a subarray, into the array around it.
var boundCopyWithin = realm.NewScript("array", `(function () {
	const prototype = Object.getPrototypeOf(Uint8Array.prototype), stock = prototype.copyWithin;
	const place = (value, length) => {
		const index = Math.trunc(value) || 0;
		return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
	};
	prototype.copyWithin = {
		copyWithin(target, start, end = this.length) {
			const to = place(target, this.length), from = place(start, this.length);
			return stock.call(this, to, from, Math.min(place(end, this.length), from + this.length - to));
		},
	}.copyWithin;
})`)
