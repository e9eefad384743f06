package intl

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/datetime"
	"github.com/codemode/codemode/runtime/internal/intl/output"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// dateUse says what a caller formats. It gets its defaults unless the options name a field of a kind that it takes.
type dateUse struct{ takesDate, takesTime, defaultDate, defaultTime bool }

var (
	dateOnly    = dateUse{takesDate: true, defaultDate: true}
	timeOnly    = dateUse{takesTime: true, defaultTime: true}
	dateOrTime  = dateUse{takesDate: true, takesTime: true, defaultDate: true}
	dateAndTime = dateUse{takesDate: true, takesTime: true, defaultDate: true, defaultTime: true}
)

func (o options) hourCycle() string { return o.oneOf("hourCycle", "", "h11", "h12", "h23", "h24") }

func (o options) dateFormat(w *wish, use dateUse) *datetime.Format {
	d := datetime.Options{Locale: w.Locale, Calendar: w.keyword("ca", o.identifier("calendar")), Numbering: w.numbering(o)}
	o.readHourCycle(w, &d)
	var zoneGiven bool
	if d.Zone, zoneGiven = o.text("timeZone"); zoneGiven && d.Zone == "" {
		o.check(datetime.InvalidZoneError(""))
	}
	for i, component := range datetime.Components() {
		if i != datetime.FractionalSecondDigits {
			d.Components[i] = o.oneOf(component.Name, "", component.Values...)
		} else if digits := o.integer(component.Name, 1, 3); digits != unset {
			d.Components[i] = strconv.Itoa(digits)
		}
	}
	d.DateStyle = o.oneOf("dateStyle", "", "full", "long", "medium", "short")
	d.TimeStyle = o.oneOf("timeStyle", "", "full", "long", "medium", "short")
	if d.DateStyle == "" && d.TimeStyle == "" {
		use.addDefaults(&d)
	} else {
		o.checkStyles(&d, use)
	}
	return o.dates.get(d, func(d datetime.Options) *datetime.Format {
		format, err := datetime.New(d)
		o.check(err)
		return format
	})
}

func (o options) readHourCycle(w *wish, d *datetime.Options) {
	twelve := o.flag("hour12")
	d.HourCycle = o.hourCycle()
	switch {
	case twelve == "false":
		d.HourCycle = "h23"
	case twelve == "true" && w.Region == "JP":
		d.HourCycle = "h11" // Japan counts from 0 o'clock
	case twelve == "true":
		d.HourCycle = "h12"
	}
	inTag := w.keywords["hc"]
	if !datetime.IsHourCycle(inTag) {
		return
	}
	if d.HourCycle != "" && d.HourCycle != inTag { // Node takes some of each
		panic(o.Errorf("RangeError", "the locale asks for the hour cycle %s, and the options for %s; leave out -u-hc-%[1]s", inTag, d.HourCycle))
	}
	d.HourCycle, d.HourCycleInTag, d.Hour12Given = inTag, true, twelve != ""
}

func (u dateUse) addDefaults(d *datetime.Options) {
	c := &d.Components
	hasDate := cmp.Or(c[datetime.Weekday], c[datetime.Year], c[datetime.Month], c[datetime.Day]) != ""
	hasTime := cmp.Or(c[datetime.DayPeriod:datetime.TimeZoneName]...) != ""
	if u.takesDate && hasDate || u.takesTime && hasTime {
		return
	}
	if u.defaultDate {
		c[datetime.Year], c[datetime.Month], c[datetime.Day] = "numeric", "numeric", "numeric"
	}
	if u.defaultTime {
		d.DefaultTime = true
		c[datetime.Hour], c[datetime.Minute], c[datetime.Second] = "numeric", "numeric", "numeric"
	}
}

func (o options) checkStyles(d *datetime.Options, use dateUse) {
	if i := slices.IndexFunc(d.Components[:], func(value string) bool { return value != "" }); i >= 0 {
		panic(o.Errorf("TypeError", "Invalid option : %s cannot be used with dateStyle or timeStyle; name each field instead", datetime.Components()[i].Name))
	}
	if d.TimeStyle != "" && !use.takesTime {
		panic(o.Errorf("TypeError", "Invalid option : timeStyle; use toLocaleString"))
	}
	if d.DateStyle != "" && !use.takesDate {
		panic(o.Errorf("TypeError", "Invalid option : dateStyle; use toLocaleString"))
	}
}

func (b *binding) dateMethod(name string, use dateUse) realm.Native {
	return func(call goja.FunctionCall) goja.Value {
		date, ok := call.This.(*goja.Object)
		if !ok || date.ClassName() != "Date" {
			panic(b.Errorf("TypeError", "Method Date.prototype.%s called on incompatible receiver", name))
		}
		t, valid := date.Export().(time.Time)
		if !valid {
			return b.ToValue("Invalid Date")
		}
		b.options(name, call.Argument(1)).dateFormat(b.wish(call.Argument(0)), use).Append(&b.text, t)
		return b.takeText()
	}
}

// instant reads a value to format: a Date, milliseconds, or undefined for now.
func (b *binding) instant(value goja.Value) time.Time {
	const furthest = 8.64e15
	if goja.IsUndefined(value) {
		return b.Host.Now()
	}
	milliseconds := value.ToFloat()
	if !(math.Abs(milliseconds) <= furthest) {
		if goja.IsString(value) {
			panic(b.Errorf("RangeError", "Invalid time value: pass new Date(text), not the text"))
		}
		panic(b.Errorf("RangeError", "Invalid time value"))
	}
	return time.UnixMilli(int64(milliseconds))
}

type dateFormat = localized[*datetime.Format]

func (b *binding) defineDateTimeFormat(intl *goja.Object) {
	create := func(w *wish, o options) dateFormat { return dateFormat{w, o.dateFormat(w, dateOrTime)} }
	c := newService(b, intl, "DateTimeFormat", create, resolvedDateOptions)
	c.formatMethods(c.boundMethod, "format", 1, "", func(d dateFormat, call goja.FunctionCall, out *output.Text) {
		d.format.Append(out, b.instant(call.Argument(0)))
	})
	c.formatMethods(c.method, "formatRange", 2, "source", func(d dateFormat, call goja.FunctionCall, out *output.Text) {
		from, to := b.rangeEnds(call)
		d.format.AppendRange(out, b.instant(from), b.instant(to))
	})
}

func resolvedDateOptions(d dateFormat, r record) {
	f, cycleInTag := d.format, ""
	if f.HourCycleInTag && !f.Hour12Given {
		cycleInTag = f.HourCycle
	}
	r.set("locale", d.wish.tag("ca", "gregory", "hc", cycleInTag, "nu", f.System.Name))
	r.set("calendar", "gregory")
	r.set("numberingSystem", f.System.Name)
	r.set("timeZone", f.TimeZone.ID)
	shown, hasHour := f.Shown()
	if hasHour {
		r.set("hourCycle", f.HourCycle)
		r.always("hour12", f.HourCycle == "h11" || f.HourCycle == "h12")
	}
	r.set("dateStyle", f.DateStyle)
	r.set("timeStyle", f.TimeStyle)
	if f.DateStyle != "" || f.TimeStyle != "" {
		return
	}
	for i, component := range datetime.Components() {
		if i == datetime.FractionalSecondDigits && shown[i] != "" {
			r.always(component.Name, cldr.Int(shown[i]))
		} else {
			r.set(component.Name, shown[i])
		}
	}
}
