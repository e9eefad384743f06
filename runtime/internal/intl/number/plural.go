package number

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// other is the plural category that every language has.
const other = "other"

// Plurals are a locale's plural rules, as UTS 35 defines them.
type Plurals struct {
	rules []pluralRule
	table cldr.Table
}

type pluralRule struct {
	category string
	anyOf    [][]relation // each holds if all its relations do
}

// relation is a test such as "i % 10 != 2..4,9".
type relation struct {
	operand byte
	modulus int
	negated bool
	ranges  [][2]int
}

// NewPlurals returns the rules of a kind, which is "cardinal" or "ordinal".
func NewPlurals(locale cldr.Locale, kind string) *Plurals {
	p := &Plurals{table: locale.Table("number")}
	// Rules can overlap for a number with an exponent, and ICU tries them in this order.
	for _, category := range []string{"few", "many", "one", "two", "zero"} {
		source := p.table[kind+"."+category]
		if source == "" {
			continue
		}
		rule := pluralRule{category: category}
		for alternative := range strings.SplitSeq(source, " or ") {
			var all []relation
			for test := range strings.SplitSeq(alternative, " and ") {
				all = append(all, parseRelation(strings.Fields(test)))
			}
			rule.anyOf = append(rule.anyOf, all)
		}
		p.rules = append(p.rules, rule)
	}
	return p
}

func parseRelation(words []string) relation {
	r := relation{operand: words[0][0], negated: words[len(words)-2] == "!="}
	if words[1] == "%" {
		r.modulus = cldr.Int(words[2])
	}
	for span := range strings.SplitSeq(words[len(words)-1], ",") {
		low, high, _ := strings.Cut(span, "..")
		r.ranges = append(r.ranges, [2]int{cldr.Int(low), cldr.Int(cmp.Or(high, low))})
	}
	return r
}

// Categories lists the categories that the rules can give.
func (p *Plurals) Categories() []string {
	return slices.DeleteFunc([]string{"zero", "one", "two", "few", "many", other}, func(category string) bool {
		return category != other && !slices.ContainsFunc(p.rules, func(rule pluralRule) bool { return rule.category == category })
	})
}

// Select returns the category of d as format would show it.
func (p *Plurals) Select(format *Format, d Decimal) string { return p.of(format.round(d).unscaled()) }

// Range returns the category of a range from those of its ends.
func (p *Plurals) Range(start, end string) string {
	return cmp.Or(p.table["range."+start+"."+end], other)
}

func (p *Plurals) of(n rounded) string {
	if !n.finite() {
		return other
	}
	fails := func(r relation) bool { return !r.holds(n) }
	for _, rule := range p.rules {
		for _, all := range rule.anyOf {
			if !slices.ContainsFunc(all, fails) {
				return rule.category
			}
		}
	}
	return other
}

// holds computes with floats, as ICU does, which shows in numbers of more than 15 digits.
func (r relation) holds(n rounded) bool {
	if r.operand == 'n' && n.fractionDigits() > 0 {
		return r.negated
	}
	value := n.operand(r.operand)
	if r.modulus > 0 {
		value = math.Mod(value, float64(r.modulus))
	}
	return r.negated != slices.ContainsFunc(r.ranges, func(span [2]int) bool { return float64(span[0]) <= value && value <= float64(span[1]) })
}

func (n rounded) operand(letter byte) float64 {
	switch letter {
	case 'n', 'i':
		if letter == 'n' && n.magnitude() >= 18 {
			whole, _ := strconv.ParseFloat("0."+string(n.digits)+"e"+strconv.Itoa(n.point), 64)
			return whole
		}
		return float64(n.integer(n.magnitude(), 0))
	case 'v':
		return float64(n.fraction)
	case 'w':
		return float64(n.fractionDigits())
	case 'f':
		return float64(n.integer(-1, -n.fraction))
	case 't':
		return float64(n.integer(-1, -n.fractionDigits()))
	}
	return float64(n.exponent)
}

// integer reads the digits from one power of ten down to another. Like ICU, it keeps the last 18.
func (d Decimal) integer(high, low int) int {
	value := 0
	for power := min(high, low+17); power >= low; power-- {
		value = value*10 + d.digit(power)
	}
	return value
}
