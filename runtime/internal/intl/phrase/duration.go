package phrase

import (
	"math/big"
	"slices"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// DurationUnits lists the units of a duration, largest first.
var DurationUnits = [...]string{"year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond"}

// Indexes into DurationUnits.
const (
	Hours   = 4
	Minutes = 5
	Seconds = 6
)

// Amounts is a duration: a whole number of each unit, all of one sign.
type Amounts [len(DurationUnits)]int64

// UnitStyle says how a unit of a duration is shown.
type UnitStyle struct {
	// Style is a unitDisplay, "numeric", "2-digit", or "fractional" for the decimals of a larger unit.
	Style  string
	Always bool // it is shown even if it is zero
}

// OnClock reports whether the unit is part of a text such as "1:05:30.5".
func (u UnitStyle) OnClock() bool {
	return u.Style == "numeric" || u.Style == "2-digit" || u.Style == "fractional"
}

// Duration words durations, as Intl.DurationFormat does.
type Duration struct {
	Locale         cldr.Locale
	Numbering      string
	Style          string
	Separator      string // between the numbers of a clock
	Units          [len(DurationUnits)]UnitStyle
	FractionDigits int // -1 for as many as it takes
	// NewNumber gives a formatter for each amount.
	NewNumber func(number.Options) *number.Format
}

// Append words a duration.
func (d *Duration) Append(out *output.Text, amounts Amounts) {
	var items [][]output.Part
	onClock := false
	for i, unit := range d.Units {
		if unit.Style == "fractional" || !d.shows(i, amounts, onClock) {
			continue
		}
		parts := d.amount(i, amounts, len(items) == 0)
		if onClock {
			separator := output.Part{Type: output.Literal, Value: d.Separator}
			items[len(items)-1] = slices.Concat(items[len(items)-1], []output.Part{separator}, parts)
		} else {
			items = append(items, parts)
		}
		onClock = unit.OnClock()
	}
	texts := make([]string, len(items))
	for i, parts := range items {
		texts[i] = parts[0].Value
	}
	list := List{d.Locale, "unit", d.Style}
	if d.Style == "digital" {
		list.Style = "short"
	}
	list.Append(out, texts, func(i int) {
		for _, part := range items[i] {
			out.Origin = part.Origin
			out.Add(part.Type, part.Value)
		}
		out.Origin = ""
	})
}

func (d *Duration) shows(i int, amounts Amounts, afterClock bool) bool {
	// A clock cannot leave out the minutes between its hours and its seconds.
	if i == Minutes && afterClock && d.shows(Seconds, amounts, false) {
		return true
	}
	value, _ := d.value(i, amounts)
	return d.Units[i].Always || value.Sign() != 0
}

// value returns a unit's amount, with the smaller units that are its decimals.
func (d *Duration) value(i int, amounts Amounts) (value *big.Rat, hasDecimals bool) {
	value, scale := big.NewRat(amounts[i], 1), int64(1)
	for i++; i < len(amounts) && d.Units[i].Style == "fractional"; i++ {
		scale *= 1000
		value.Add(value, big.NewRat(amounts[i], scale))
	}
	return value, scale > 1
}

// amount formats one unit. Only the first that is shown carries the sign.
func (d *Duration) amount(i int, amounts Amounts, first bool) []output.Part {
	options := number.Plain(d.Locale)
	options.Numbering = d.Numbering
	if unit := d.Units[i]; !unit.OnClock() {
		options.Style, options.Unit, options.UnitDisplay = "unit", DurationUnits[i], unit.Style
	} else if options.Grouping = ""; unit.Style == "2-digit" {
		options.MinInteger = 2
	}
	value, hasDecimals := d.value(i, amounts)
	if hasDecimals {
		options.Mode, options.MaxFraction = "trunc", 9
		if d.FractionDigits >= 0 {
			options.MinFraction, options.MaxFraction = d.FractionDigits, d.FractionDigits
		}
	}
	literal := value.Abs(value).FloatString(9)
	if first && slices.Min(amounts[:]) < 0 {
		literal = "-" + literal
	}
	decimal, _ := number.Parse(literal)
	text := output.Text{Origin: DurationUnits[i]}
	d.NewNumber(options).Append(&text, decimal)
	return text.Parts()
}
