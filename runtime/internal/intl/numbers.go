package intl

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

func (b *binding) numberFormat(options number.Options) *number.Format {
	return b.numbers.get(options, func(options number.Options) *number.Format {
		format, err := number.New(options)
		b.check(err)
		return format
	})
}

func (o options) numberFormat(w *wish) *number.Format {
	n := number.Options{Locale: w.Locale, Numbering: w.numbering(o), Style: o.choice("style", "decimal", "percent", "currency", "unit")}
	o.readCurrency(&n)
	o.readUnit(&n)
	o.readNotation(&n)
	n.Grouping = o.grouping(n.Notation)
	n.SignDisplay = o.choice("signDisplay", "auto", "never", "always", "exceptZero", "negative")
	if n.SignDisplay == "never" && n.CurrencySign != "" {
		n.CurrencySign = "standard"
	}
	return o.binding.numberFormat(n)
}

func (o options) readCurrency(n *number.Options) {
	code, given := o.text("currency")
	notLetter := func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }
	if given && (len(code) != 3 || strings.ContainsFunc(code, notLetter)) {
		panic(o.Errorf("RangeError", `Invalid currency code : %s; use three letters, such as "USD"`, code))
	}
	display := o.choice("currencyDisplay", "symbol", "narrowSymbol", "code", "name")
	sign := o.choice("currencySign", "standard", "accounting")
	if n.Style != "currency" {
		return
	}
	if !given {
		panic(o.Errorf("TypeError", "Currency code is required with currency style."))
	}
	n.Currency, n.CurrencyDisplay, n.CurrencySign = strings.ToUpper(code), display, sign
}

func (o options) readUnit(n *number.Options) {
	unit, given := o.text("unit")
	if given && !number.IsUnit(unit) {
		panic(o.Errorf("RangeError", `Invalid unit argument for %s '%s'; use one of these, or two joined by "-per-": %s`,
			o.owner, unit, strings.Join(number.Units(), ", ")))
	}
	display := o.choice("unitDisplay", "short", "narrow", "long")
	if n.Style != "unit" {
		return
	}
	if !given {
		panic(o.Errorf("TypeError", "Unit is required with unit style."))
	}
	n.Unit, n.UnitDisplay = unit, display
}

func (o options) readNotation(n *number.Options) {
	n.Notation = o.choice("notation", "standard", "scientific", "engineering", "compact")
	least, most := 0, 3
	switch {
	case n.Style == "currency" && n.Notation == "standard":
		least = number.CurrencyDigits(n.Currency)
		most = least
	case n.Style == "percent":
		most = 0
	}
	n.Digits = o.digits(least, most, n.Notation == "compact")
	if display := o.choice("compactDisplay", "short", "long"); n.Notation == "compact" {
		n.CompactDisplay = display
	}
}

// digits follows SetNumberFormatDigitOptions in ECMA-402. least and most are the style's fraction digits.
func (o options) digits(least, most int, compact bool) number.Digits {
	d := number.Digits{
		MinInteger: orElse(o.integer("minimumIntegerDigits", 1, 21), 1),
		Increment:  orElse(o.integer("roundingIncrement", 1, 5000), 1),
		Mode: o.choice("roundingMode",
			"halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"),
		Priority:       o.choice("roundingPriority", "auto", "morePrecision", "lessPrecision"),
		StripIfInteger: o.choice("trailingZeroDisplay", "auto", "stripIfInteger") != "auto",
	}
	if !slices.Contains([]int{1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000}, d.Increment) {
		panic(o.outOfRange("roundingIncrement", strconv.Itoa(d.Increment), "1, 2, 5, 10, 20, 25, 50, 100 and so on up to 5000"))
	}
	both := d.Priority != "auto"
	minSignificant := o.integer("minimumSignificantDigits", 1, 21)
	maxSignificant := o.integer("maximumSignificantDigits", max(minSignificant, 1), 21)
	if both || minSignificant != unset || maxSignificant != unset {
		d.MinSignificant, d.MaxSignificant = orElse(minSignificant, 1), orElse(maxSignificant, 21)
	}
	if both || d.MaxSignificant == 0 {
		minFraction := o.integer("minimumFractionDigits", 0, 100)
		maxFraction := o.integer("maximumFractionDigits", max(minFraction, 0), 100)
		if compact && !both && minFraction == unset && maxFraction == unset {
			d.MinSignificant, d.MaxSignificant, d.Priority = 1, 2, "morePrecision"
		} else {
			d.MaxFraction = orElse(maxFraction, max(most, minFraction))
			d.MinFraction = orElse(minFraction, min(least, d.MaxFraction))
		}
	}
	if d.Increment != 1 && d.MaxSignificant != 0 {
		panic(o.Errorf("TypeError", "roundingIncrement works only with fraction digits, not with significant digits or a roundingPriority"))
	}
	if d.Increment != 1 && d.MinFraction != d.MaxFraction {
		panic(o.Errorf("RangeError", "maximumFractionDigits value is out of range. With roundingIncrement it must equal minimumFractionDigits"))
	}
	return d
}

func (o options) grouping(notation string) string {
	usual := "auto"
	if notation == "compact" {
		usual = "min2"
	}
	switch value := o.get("useGrouping"); {
	case value == nil:
		return usual
	case !value.ToBoolean():
		return ""
	case value.StrictEquals(o.ToValue(true)):
		return "always"
	case value.String() == "true" || value.String() == "false":
		return usual
	}
	return o.choice("useGrouping", "auto", "always", "min2")
}

// decimal reads a value to format. A BigInt or a string keeps all its digits.
func (b *binding) decimal(value goja.Value, scratch []byte) number.Decimal {
	if goja.IsNumber(value) {
		return number.FromFloat(value.ToFloat(), scratch)
	}
	if !goja.IsString(value) && !goja.IsBigInt(value) {
		value = value.ToNumber()
	}
	if goja.IsBigInt(value) {
		exact, _ := number.Parse(value.String())
		return exact
	}
	nearest := value.ToFloat()
	if goja.IsString(value) && nearest != 0 && !math.IsNaN(nearest) && !math.IsInf(nearest, 0) {
		if exact, ok := number.Parse(strings.TrimSpace(value.String())); ok {
			return exact
		}
	}
	return number.FromFloat(nearest, scratch)
}

func (b *binding) numberToLocaleString(call goja.FunctionCall) goja.Value {
	value := call.This
	if wrapper, ok := value.(*goja.Object); ok {
		switch inner := wrapper.Export().(type) {
		case int64, float64, *big.Int:
			value = b.ToValue(inner)
		}
	}
	if !goja.IsNumber(value) && !goja.IsBigInt(value) {
		panic(b.Errorf("TypeError", "Number.prototype.toLocaleString requires that 'this' be a Number"))
	}
	format, plain := b.plainNumber, len(call.Arguments) == 0
	if format == nil || !plain {
		format = b.options("Number.prototype.toLocaleString", call.Argument(1)).numberFormat(b.wish(call.Argument(0)))
	}
	if plain {
		b.plainNumber = format
	}
	format.Append(&b.text, b.decimal(value, b.digits[:]))
	return b.takeText()
}

// rangeEnds returns the two arguments of a method for ranges.
func (b *binding) rangeEnds(call goja.FunctionCall) (from, to goja.Value) {
	from, to = call.Argument(0), call.Argument(1)
	if goja.IsUndefined(from) || goja.IsUndefined(to) {
		panic(b.Errorf("TypeError", "A range needs a start and an end, and neither may be undefined"))
	}
	return from, to
}

func (b *binding) numberRange(call goja.FunctionCall) (from, to number.Decimal) {
	start, end := b.rangeEnds(call)
	if from, to = b.decimal(start, nil), b.decimal(end, nil); from.IsNaN() || to.IsNaN() {
		panic(b.Errorf("RangeError", "A range cannot start or end with NaN"))
	}
	return from, to
}

// localized is a formatter with the wish that it was made for.
type localized[T any] struct {
	wish   *wish
	format T
}

func (b *binding) defineNumberFormat(intl *goja.Object) {
	type state = localized[*number.Format]
	c := newService(b, intl, "NumberFormat", func(w *wish, o options) state { return state{w, o.numberFormat(w)} }, func(s state, r record) {
		f := s.format
		r.numbering(s.wish, f)
		r.set("style", f.Style)
		r.set("currency", f.Currency)
		r.set("currencyDisplay", f.CurrencyDisplay)
		r.set("currencySign", f.CurrencySign)
		r.set("unit", f.Unit)
		r.set("unitDisplay", f.UnitDisplay)
		r.digitLimits(f.Digits)
		r.always("useGrouping", false)
		r.set("useGrouping", f.Grouping)
		r.set("notation", f.Notation)
		r.set("compactDisplay", f.CompactDisplay)
		r.set("signDisplay", f.SignDisplay)
		r.rounding(f.Digits)
	})
	c.formatMethods(c.boundMethod, "format", 1, "", func(s state, call goja.FunctionCall, out *output.Text) {
		s.format.Append(out, b.decimal(call.Argument(0), b.digits[:]))
	})
	c.formatMethods(c.method, "formatRange", 2, "source", func(s state, call goja.FunctionCall, out *output.Text) {
		from, to := b.numberRange(call)
		s.format.AppendRange(out, from, to)
	})
}

func (r record) numbering(w *wish, f *number.Format) {
	r.set("locale", w.tag("nu", f.System.Name))
	r.set("numberingSystem", f.System.Name)
}

func (r record) digitLimits(d number.Digits) {
	r.always("minimumIntegerDigits", d.MinInteger)
	if d.MaxSignificant == 0 || d.Priority != "auto" {
		r.always("minimumFractionDigits", d.MinFraction)
		r.always("maximumFractionDigits", d.MaxFraction)
	}
	if d.MaxSignificant != 0 {
		r.always("minimumSignificantDigits", d.MinSignificant)
		r.always("maximumSignificantDigits", d.MaxSignificant)
	}
}

func (r record) rounding(d number.Digits) {
	r.always("roundingIncrement", d.Increment)
	r.set("roundingMode", d.Mode)
	r.set("roundingPriority", d.Priority)
	r.set("trailingZeroDisplay", map[bool]string{false: "auto", true: "stripIfInteger"}[d.StripIfInteger])
}

type pluralRules struct {
	wish   *wish
	kind   string
	rules  *number.Plurals
	format *number.Format
}

func (b *binding) definePluralRules(intl *goja.Object) {
	c := newService(b, intl, "PluralRules", func(w *wish, o options) pluralRules {
		kind, n := o.choice("type", "cardinal", "ordinal"), number.Plain(w.Locale)
		o.readNotation(&n)
		return pluralRules{w, kind, number.NewPlurals(w.Locale, kind), b.numberFormat(n)}
	}, func(p pluralRules, r record) {
		r.set("locale", p.wish.knownTo("PluralRules").Tag)
		r.set("type", p.kind)
		r.set("notation", p.format.Notation)
		r.set("compactDisplay", p.format.CompactDisplay)
		limits := p.format.Digits
		limits.Priority = "auto" // V8 reports one kind of limit only
		r.digitLimits(limits)
		r.always("pluralCategories", arrayOf(b, p.rules.Categories()))
		r.rounding(p.format.Digits)
	})
	c.method("select", 1, func(p pluralRules, call goja.FunctionCall) goja.Value {
		return b.ToValue(p.rules.Select(p.format, number.FromFloat(call.Argument(0).ToFloat(), b.digits[:])))
	})
	c.method("selectRange", 2, func(p pluralRules, call goja.FunctionCall) goja.Value {
		from, to := b.numberRange(call)
		return b.ToValue(p.rules.Range(p.rules.Select(p.format, from), p.rules.Select(p.format, to)))
	})
}
