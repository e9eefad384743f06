// Package dates makes Date read, set and print times as V8 does. The objects stay goja's own.
package dates

import (
	"fmt"
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// A native constructor could not return a string when it is called without new.
var constructor = realm.NewScript("date", `(function (Native, timeOf, parse) {
	const { getTime } = Native.prototype;
	function Date(...parts) {
		if (!new.target) return new Native().toString();
		let value = parts[0];
		if (parts.length === 0) value = Native.now();
		else if (parts.length > 1) value = timeOf(...parts);
		else if (value instanceof Native) value = getTime.call(value);
		else if (typeof value === "object" && value !== null) value = toPrimitive(value);
		if (typeof value === "string") value = parse(value);
		return new.target === Date ? new Native(value) : Reflect.construct(Native, [value], new.target);
	}
	function toPrimitive(object) {
		if (object[Symbol.toPrimitive]) return object[Symbol.toPrimitive]("default");
		return Native.prototype[Symbol.toPrimitive].call(object, "number");
	}
	const method = value => ({ value, writable: true, configurable: true });
	Native.prototype.constructor = Date;
	return Object.defineProperties(Date, {
		length: { value: 7 },
		prototype: { value: Native.prototype, writable: false },
		now: method(Native.now),
		parse: method(parse),
		UTC: method(Native.UTC),
	});
})`)

// Patch changes the prototype of goja's Date, and returns the constructor that takes its place.
func Patch(r *realm.Realm, native *goja.Object) goja.Value {
	prototype := native.Get("prototype").(*goja.Object)
	d := dates{r, realm.Callable(prototype.Get("getTime")), realm.Callable(prototype.Get("setTime"))}

	for _, s := range []struct {
		name        string
		first, last field
	}{
		{"setFullYear", year, day},
		{"setMonth", month, day},
		{"setDate", day, day},
		{"setHours", hour, millisecond},
		{"setMinutes", minute, millisecond},
		{"setSeconds", second, millisecond},
		{"setMilliseconds", millisecond, millisecond},
	} {
		r.Method(prototype, s.name, int(s.last-s.first+1), d.setter(s.first, s.last))
	}
	r.Method(prototype, "toString", 0, d.reader("Invalid Date", func(t time.Time) any { return t.Format("Mon Jan 02 2006 ") + timeText(t) }))
	r.Method(prototype, "toTimeString", 0, d.reader("Invalid Date", func(t time.Time) any { return timeText(t) }))
	r.Method(prototype, "getTimezoneOffset", 0, d.reader(math.NaN(), func(t time.Time) any {
		_, offset := t.Zone()
		return -offset / 60
	}))

	timeOf := func(call goja.FunctionCall) goja.Value {
		parts := fields{day: 1}
		parts.read(year, millisecond, call)
		if whole := math.Trunc(parts[year]); 0 <= whole && whole <= 99 {
			parts[year] = 1900 + whole
		}
		return r.ToValue(fromLocal(parts.milliseconds(), time.Local))
	}
	parse := r.Func("parse", 1, func(call goja.FunctionCall) goja.Value {
		return r.ToValue(Parse(call.Argument(0).String(), time.Local))
	})
	date := constructor.Call(r, native, r.ToValue(timeOf), parse).(*goja.Object)
	construct, _ := goja.AssertConstructor(native)
	realm.Must(date.DefineDataPropertySymbol(quickKey, r.ToValue(func(call goja.FunctionCall) goja.Value {
		value := call.Argument(0)
		if goja.IsString(value) {
			value = r.ToValue(Parse(value.String(), time.Local))
		}
		if call.This != date || !goja.IsNumber(value) {
			return goja.Undefined()
		}
		made, err := construct(nil, value)
		realm.Must(err)
		return made
	}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return date
}

var quickKey = goja.NewSymbol("new")

// New is `new class(value)` without the constructor's script, for Date itself and a string or a number. Otherwise it returns nil.
func New(class, value goja.Value) *goja.Object {
	if object, ok := class.(*goja.Object); ok {
		if quick := realm.Callable(object.GetSymbol(quickKey)); quick != nil {
			made, _ := quick(goja.FunctionCall{This: class, Arguments: []goja.Value{value}}).(*goja.Object)
			return made
		}
	}
	return nil
}

type dates struct {
	realm            *realm.Realm
	getTime, setTime realm.Native
}

func (d dates) timeOf(date goja.Value) (t time.Time, valid bool) {
	value := d.getTime(goja.FunctionCall{This: date})
	return time.UnixMilli(value.ToInteger()), !goja.IsNaN(value)
}

func (d dates) reader(ifInvalid any, read func(time.Time) any) realm.Native {
	return func(call goja.FunctionCall) goja.Value {
		if t, valid := d.timeOf(call.This); valid {
			return d.realm.ToValue(read(t))
		}
		return d.realm.ToValue(ifInvalid)
	}
}

func (d dates) setter(first, last field) realm.Native {
	return func(call goja.FunctionCall) goja.Value {
		parts := fields{year: math.NaN(), day: 1}
		if t, valid := d.timeOf(call.This); valid {
			parts = fieldsOf(t)
		}
		parts.read(first, last, call)
		value := d.realm.ToValue(fromLocal(parts.milliseconds(), time.Local))
		return d.setTime(goja.FunctionCall{This: call.This, Arguments: []goja.Value{value}})
	}
}

// read takes the first field from the call, and the others up to last if they are given.
func (f *fields) read(first, last field, call goja.FunctionCall) {
	for i := 0; i == 0 || i < len(call.Arguments) && first+field(i) <= last; i++ {
		f[first+field(i)] = call.Argument(i).ToFloat()
	}
}

func timeText(t time.Time) string {
	return fmt.Sprintf("%s (%s)", t.Format("15:04:05 GMT-0700"), intl.ZoneName(t))
}
