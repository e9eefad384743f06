package number

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// Options are Intl.NumberFormat's, checked and with their defaults filled in. They can be compared.
// Those that do not apply to the style or notation are empty.
type Options struct {
	Locale                                  cldr.Locale
	Numbering                               string
	Style                                   string
	Currency, CurrencyDisplay, CurrencySign string
	Unit, UnitDisplay                       string
	Notation, CompactDisplay                string
	Grouping                                string // "always", "auto", "min2" or ""
	SignDisplay                             string
	Digits
}

// Plain returns the options of a formatter that was given none.
func Plain(locale cldr.Locale) Options {
	return Options{Locale: locale, Style: "decimal", Notation: "standard", Grouping: "auto", SignDisplay: "auto", Digits: DefaultDigits()}
}

// Format formats numbers. It is not safe for concurrent use.
type Format struct {
	Options
	System System

	pattern        *pattern
	compact        []map[string]*pattern // by magnitude and plural category
	plurals        *Plurals
	named          bool // the name of a unit or currency goes around the number
	decimal, group string
	currency       string
	minGrouping    int
	frames         map[frameKey]frame
	names          map[string]string // by plural category
}

// New makes a formatter.
func New(options Options) (*Format, error) {
	system, err := NewSystem(options.Locale, options.Numbering)
	if err != nil {
		return nil, err
	}
	f := &Format{
		Options: options, System: system, plurals: NewPlurals(options.Locale, "cardinal"),
		decimal: system.Symbol("decimal"), group: system.Symbol("group"),
		frames: map[frameKey]frame{}, names: map[string]string{},
	}
	source, compactStyle := system.Symbol("pattern.decimal"), f.CompactDisplay
	switch {
	case f.Style == "currency":
		f.decimal = cmp.Or(f.ofCurrency("decimal"), system.Symbol("currencyDecimal"), f.decimal)
		f.group = cmp.Or(f.ofCurrency("group"), system.Symbol("currencyGroup"), f.group)
		if f.named = f.CurrencyDisplay == "name"; !f.named {
			f.currency = currencySymbol(f.Locale, f.Currency, f.CurrencyDisplay)
			source = cmp.Or(f.ofCurrency(f.CurrencySign), system.Symbol("pattern."+f.CurrencySign))
			compactStyle = "currency"
		}
	case (f.Style == "percent" || f.Unit == "percent") && f.UnitDisplay != "long" && f.Notation != "compact":
		source = system.Symbol("pattern.percent")
	default:
		f.named = f.Style != "decimal"
	}
	f.pattern = parsePattern(source)
	if f.Notation == "compact" {
		f.loadCompact(compactStyle)
	}
	f.minGrouping = 1
	switch f.Grouping {
	case "auto":
		f.minGrouping = cldr.Int(system.table["minimumGrouping"])
	case "min2":
		f.minGrouping = 2
	}
	return f, nil
}

// ofCurrency returns a pattern or a separator that the currency has of its own. Failing that, ICU takes
// the one that the region's currency has, if the tag names a region.
func (f *Format) ofCurrency(key string) string {
	if own := f.System.table[f.Currency+"."+key]; own != "" || f.Locale.Tag == f.Locale.Language() {
		return own
	}
	return f.System.table["local."+key]
}

func (f *Format) loadCompact(style string) {
	patterns := f.System.table.Under(f.System.Name + "." + style + ".")
	if len(patterns) == 0 {
		patterns = f.System.table.Under("latn." + style + ".")
	}
	for key, source := range patterns {
		digits, category, _ := strings.Cut(key, ".")
		magnitude := cldr.Int(digits)
		for len(f.compact) <= magnitude {
			f.compact = append(f.compact, map[string]*pattern{})
		}
		// "0" says that the locale has no short form of this size.
		f.compact[magnitude][category] = nil
		if source != "0" {
			f.compact[magnitude][category] = parsePattern(source)
		}
	}
}

// rounded is a number as it is shown: the digits, times 10 to the exponent.
type rounded struct {
	Decimal
	fraction int // digits after the point
	exponent int
}

// unscaled moves the exponent back into the digits, for plural rules.
func (n rounded) unscaled() rounded {
	n.shift(n.exponent)
	if n.exponent != 0 {
		n.fraction = max(n.fraction-n.exponent, n.fractionDigits())
	}
	return n
}

func (f *Format) round(d Decimal) rounded {
	n := rounded{Decimal: d}
	if !d.finite() {
		return n
	}
	if f.Style == "percent" {
		n.shift(2)
	}
	magnitude := n.magnitude()
	n.exponent = f.exponentFor(magnitude)
	n.shift(-n.exponent)
	n.fraction = f.apply(&n.Decimal)
	// Rounding can carry into the next size, as 999,999 does into "1M".
	if carried := n.magnitude() + n.exponent; carried > magnitude && !n.zero() && f.exponentFor(carried) != n.exponent {
		n.shift(n.exponent - f.exponentFor(carried))
		n.exponent = f.exponentFor(carried)
		n.fraction = f.apply(&n.Decimal)
	}
	return n
}

func (f *Format) exponentFor(magnitude int) int {
	switch f.Notation {
	case "scientific":
		return magnitude
	case "engineering":
		return magnitude - (magnitude%3+3)%3
	case "compact":
		magnitude = min(magnitude, len(f.compact)-1)
		if magnitude >= 0 && f.compact[magnitude][other] != nil {
			return magnitude - f.compact[magnitude][other].zeros + 1
		}
	}
	return 0
}

func (f *Format) patternFor(n rounded) *pattern {
	magnitude := min(n.magnitude()+n.exponent, len(f.compact)-1)
	if magnitude < 0 || !n.finite() {
		return f.pattern
	}
	forms := f.compact[magnitude]
	if exactlyOne := forms["1"]; exactlyOne != nil && n.point == 1 && string(n.digits) == "1" && !n.negative {
		return exactlyOne
	}
	n.exponent = 0
	form, ok := forms[f.plurals.of(n)]
	if !ok {
		form = forms[other]
	}
	return cmp.Or(form, f.pattern)
}

func (f *Format) signOf(n rounded) string {
	zero := n.zero() || n.nan
	switch {
	case f.SignDisplay == "never", zero && (f.SignDisplay == "exceptZero" || f.SignDisplay == "negative"):
		return ""
	case n.negative:
		return "-"
	case f.SignDisplay == "always" || f.SignDisplay == "exceptZero":
		return "+"
	}
	return ""
}

// frame is the signs, symbols and compact words around the digits.
type frame struct {
	prefix, suffix []output.Part
	bare           bool // it stands for the number, and no digits are shown
}

type frameKey struct {
	pattern *pattern
	signs   string
}

func (f *Format) frameFor(n rounded, mark string) frame {
	key := frameKey{f.patternFor(n), mark + f.signOf(n)}
	made, ok := f.frames[key]
	if !ok {
		signed, isCompact := key.pattern.signed(key.signs), key.pattern != f.pattern
		made = frame{f.spell(signed.prefix, isCompact), f.spell(signed.suffix, isCompact), key.pattern.zeros == 0}
		f.frames[key] = made
	}
	return made
}

func (f *Format) spell(tokens []token, isCompact bool) []output.Part {
	var text output.Text
	for _, t := range tokens {
		switch {
		case t.symbol == '-':
			text.Trimmed("minusSign", f.System.Symbol("minusSign"))
		case t.symbol == '+':
			text.Trimmed("plusSign", f.System.Symbol("plusSign"))
		case t.symbol == '~':
			text.Trimmed("approximatelySign", f.System.Symbol("approximatelySign"))
		case t.symbol == '%' && f.Style == "unit":
			text.Trimmed("unit", f.System.Symbol("percentSign"))
		case t.symbol == '%':
			text.Trimmed("percentSign", f.System.Symbol("percentSign"))
		case t.symbol == '¤':
			text.Trimmed("currency", f.currency)
		case isCompact:
			text.Trimmed("compact", t.text)
		default:
			text.Literal(t.text)
		}
	}
	return text.Parts()
}

// Append formats d.
func (f *Format) Append(out *output.Text, d Decimal) {
	category := f.nameCategory(d) // before rounding changes d's digits
	f.appendMarked(out, f.round(d), category, "")
}

// Category returns the plural category of d as it would be shown.
func (f *Format) Category(d Decimal) string { return f.plurals.Select(f, d) }

// nameCategory chooses the form of the unit's or currency's name. ICU does so before it makes a number compact.
func (f *Format) nameCategory(d Decimal) string {
	if !f.named {
		return ""
	}
	d.digits = slices.Clone(d.digits) // rounding changes them
	if f.Notation != "compact" || !d.finite() {
		return f.Category(d)
	}
	if f.Style == "percent" {
		d.shift(2)
	}
	n := rounded{Decimal: d}
	n.fraction = f.apply(&n.Decimal)
	return f.plurals.of(n)
}

func (f *Format) appendMarked(out *output.Text, n rounded, category, mark string) {
	if !f.named {
		f.appendFramed(out, f.frameFor(n, mark), n)
		return
	}
	f.appendNamed(out, category, func() { f.appendFramed(out, f.frameFor(n, mark), n) })
}

func (f *Format) appendNamed(out *output.Text, category string, number func()) {
	pattern, ok := f.names[category]
	if !ok {
		pattern = f.namePattern(category)
		f.names[category] = pattern
	}
	kind := "unit"
	if f.Style == "currency" {
		kind = "currency"
	}
	cldr.Expand(pattern, func(name string) { out.Trimmed(kind, name) }, func(int) { number() })
}

func (f *Format) appendFramed(out *output.Text, around frame, n rounded) {
	f.appendPrefix(out, around, n)
	if !around.bare {
		f.appendNumber(out, n)
	}
	f.appendSuffix(out, around, n)
}

// currencySpace keeps a currency's letters apart from the digits.
const currencySpace = "\u00a0"

func (f *Format) needsSpace(edge rune) bool {
	zero, _ := utf8.DecodeRuneInString(f.System.Digits[0])
	return !unicode.IsSymbol(edge) && !unicode.IsSpace(edge) && unicode.IsDigit(zero)
}

func (f *Format) appendPrefix(out *output.Text, around frame, n rounded) {
	for _, part := range around.prefix {
		out.Add(part.Type, part.Value)
	}
	if last := len(around.prefix) - 1; last >= 0 && around.prefix[last].Type == "currency" && n.finite() {
		if edge, _ := utf8.DecodeLastRuneInString(f.currency); f.needsSpace(edge) {
			out.Literal(currencySpace)
		}
	}
}

func (f *Format) appendSuffix(out *output.Text, around frame, n rounded) {
	if len(around.suffix) > 0 && around.suffix[0].Type == "currency" && n.finite() {
		if edge, _ := utf8.DecodeRuneInString(f.currency); f.needsSpace(edge) {
			out.Literal(currencySpace)
		}
	}
	for _, part := range around.suffix {
		out.Add(part.Type, part.Value)
	}
}

func (f *Format) appendNumber(out *output.Text, n rounded) {
	switch {
	case n.nan:
		out.Add("nan", f.System.Symbol("nan"))
		return
	case n.infinite:
		out.Add("infinity", f.System.Symbol("infinity"))
		return
	}
	length := max(n.point, f.MinInteger)
	group, higher := f.pattern.group, f.pattern.higherGroup
	grouped := f.Grouping != "" && group > 0 && length >= group+f.minGrouping
	out.Begin("integer")
	for power := length - 1; power >= 0; power-- {
		out.Write(f.System.Digits[n.digit(power)])
		if grouped && power >= group && (power-group)%higher == 0 {
			out.Add("group", f.group)
			out.Begin("integer")
		}
	}
	if n.fraction > 0 {
		out.Add("decimal", f.decimal)
		out.Begin("fraction")
		for power := -1; power >= -n.fraction; power-- {
			out.Write(f.System.Digits[n.digit(power)])
		}
	}
	if f.hasExponent() {
		out.Trimmed("exponentSeparator", f.System.Symbol("exponential"))
		if n.exponent < 0 {
			out.Trimmed("exponentMinusSign", f.System.Symbol("minusSign"))
		}
		out.Begin("exponentInteger")
		for _, digit := range strconv.Itoa(max(n.exponent, -n.exponent)) {
			out.Write(f.System.Digits[digit-'0'])
		}
	}
}

func (f *Format) hasExponent() bool { return f.Notation == "scientific" || f.Notation == "engineering" }
