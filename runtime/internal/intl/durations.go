package intl

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/output"
	"github.com/codemode/codemode/runtime/internal/intl/phrase"
)

type durationFormat = localized[*phrase.Duration]

func (b *binding) defineDurationFormat(intl *goja.Object) {
	c := newService(b, intl, "DurationFormat", b.newDurationFormat, resolvedDurationOptions)
	c.formatMethods(c.method, "format", 1, "unit", func(d durationFormat, call goja.FunctionCall, out *output.Text) {
		d.format.Append(out, b.amounts(call.Argument(0)))
	})
}

func (b *binding) newDurationFormat(w *wish, o options) durationFormat {
	system := o.plainNumbers(w, "halfExpand").System
	d := &phrase.Duration{
		Locale: w.Locale, Numbering: system.Name, Separator: system.Symbol("timeSeparator"), NewNumber: b.numberFormat,
		Style: o.choice("style", "short", "long", "narrow", "digital"), FractionDigits: o.integer("fractionalDigits", 0, 9),
	}
	var larger phrase.UnitStyle
	for i := range d.Units {
		d.Units[i] = o.unitStyle(i, d.Style, larger)
		larger = d.Units[i]
	}
	return durationFormat{w, d}
}

// unitStyle follows GetDurationUnitOptions in ECMA-402.
func (o options) unitStyle(i int, base string, larger phrase.UnitStyle) phrase.UnitStyle {
	name, allowed := phrase.DurationUnits[i]+"s", []string{"long", "short", "narrow"}
	if i >= phrase.Hours {
		allowed = append(allowed, "numeric")
	}
	onDial := i >= phrase.Hours && i <= phrase.Seconds
	if onDial {
		allowed = append(allowed, "2-digit")
	}
	unit := phrase.UnitStyle{Style: o.oneOf(name, "", allowed...), Always: true}
	switch {
	case unit.Style != "":
	case larger.OnClock() || base == "digital" && i >= phrase.Hours:
		unit = phrase.UnitStyle{Style: "numeric", Always: onDial}
	case base == "digital":
		unit = phrase.UnitStyle{Style: "short"}
	default:
		unit = phrase.UnitStyle{Style: base}
	}
	if unit.Style == "numeric" && i > phrase.Seconds {
		unit = phrase.UnitStyle{Style: "fractional"}
	}
	if display := o.oneOf(name+"Display", "", "auto", "always"); display != "" {
		unit.Always = display == "always"
	}
	if larger.OnClock() && !unit.OnClock() || unit.Style == "fractional" && unit.Always {
		panic(o.Errorf("RangeError", `After a numeric unit, %s must be "numeric" too, and units below a second cannot be displayed "always"`, name))
	}
	if larger.OnClock() && onDial {
		unit.Style = "2-digit"
	}
	return unit
}

func resolvedDurationOptions(d durationFormat, r record) {
	r.set("locale", d.wish.tag("nu", d.format.Numbering))
	r.set("numberingSystem", d.format.Numbering)
	r.set("style", d.format.Style)
	for i, unit := range d.format.Units {
		if unit.Style == "fractional" {
			unit.Style = "numeric"
		}
		r.set(phrase.DurationUnits[i]+"s", unit.Style)
		r.set(phrase.DurationUnits[i]+"sDisplay", map[bool]string{false: "auto", true: "always"}[unit.Always])
	}
	if d.format.FractionDigits != unset {
		r.always("fractionalDigits", d.format.FractionDigits)
	}
}

func (b *binding) amounts(value goja.Value) (amounts phrase.Amounts) {
	object, _ := value.(*goja.Object)
	fields, empty := options{binding: b, object: object}, true
	for i, unit := range phrase.DurationUnits {
		field := fields.get(unit + "s")
		if field == nil {
			continue
		}
		amount := field.ToFloat()
		if amount != math.Trunc(amount) || math.Abs(amount) >= 1<<63 {
			panic(b.Errorf("RangeError", "The %ss of a duration must be a whole number, not %s", unit, field))
		}
		amounts[i], empty = int64(amount), false
	}
	if empty {
		panic(b.Errorf("TypeError", "A duration is an object such as { hours: 1, minutes: 30 }"))
	}
	if slices.Min(amounts[:]) < 0 && slices.Max(amounts[:]) > 0 {
		panic(b.Errorf("RangeError", "The fields of a duration must all have the same sign"))
	}
	return amounts
}
