// Package number formats numbers and picks their plural forms, as Intl.NumberFormat and Intl.PluralRules do.
package number

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// Decimal is an exact decimal number. Formatting one uses it up: rounding works in place.
type Decimal struct {
	digits   []byte // ASCII, with no zero at either end; empty for zero
	point    int    // how many digits come before the decimal point; may be negative
	negative bool
	infinite bool
	nan      bool
}

// FromFloat returns the shortest decimal that reads back as f, so 1.005 rounds up as it is written.
// It keeps the digits in scratch if they fit.
func FromFloat(f float64, scratch []byte) Decimal {
	d := Decimal{negative: math.Signbit(f), infinite: math.IsInf(f, 0)}
	if math.IsNaN(f) {
		return Decimal{nan: true}
	}
	if d.infinite {
		return d
	}
	text := strconv.AppendFloat(scratch[:0], math.Abs(f), 'e', -1, 64)
	e := bytes.IndexByte(text, 'e')
	exponent, _ := strconv.Atoi(string(text[e+1:]))
	d.digits, d.point = text[:e], exponent+1
	if e > 1 {
		d.digits = append(text[:1], text[2:e]...)
	}
	d.trim()
	return d
}

// Parse reads a decimal literal such as "-12.5e3" without losing digits.
func Parse(text string) (Decimal, bool) {
	d := Decimal{negative: strings.HasPrefix(text, "-")}
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(strings.TrimLeft(text, "+-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, err := strconv.ParseInt(exponent, 10, 32)
	if scaled && err != nil || strings.Trim(whole+fraction, "0123456789") != "" {
		return d, false
	}
	d.digits, d.point = []byte(whole+fraction), len(whole)+int(shift)
	d.trim()
	return d, true
}

// IsNaN reports whether d is not a number.
func (d Decimal) IsNaN() bool { return d.nan }

func (d Decimal) finite() bool { return !d.nan && !d.infinite }
func (d Decimal) zero() bool   { return len(d.digits) == 0 && d.finite() }

// magnitude is the power of ten of the first digit.
func (d Decimal) magnitude() int {
	if len(d.digits) == 0 {
		return 0
	}
	return d.point - 1
}

// digit returns the digit that counts 10 to the given power.
func (d Decimal) digit(power int) int {
	if i := d.point - 1 - power; i >= 0 && i < len(d.digits) {
		return int(d.digits[i] - '0')
	}
	return 0
}

func (d Decimal) fractionDigits() int { return max(0, len(d.digits)-d.point) }

// shift multiplies by a power of ten.
func (d *Decimal) shift(power int) {
	if len(d.digits) > 0 {
		d.point += power
	}
}

func (d *Decimal) trim() {
	for len(d.digits) > 0 && d.digits[0] == '0' {
		d.digits = d.digits[1:]
		d.point--
	}
	for len(d.digits) > 0 && d.digits[len(d.digits)-1] == '0' {
		d.digits = d.digits[:len(d.digits)-1]
	}
	if len(d.digits) == 0 {
		d.point = 0
	}
}

func (d *Decimal) multiply(factor int) {
	carry := 0
	for i := len(d.digits) - 1; i >= 0; i-- {
		carry += int(d.digits[i]-'0') * factor
		d.digits[i], carry = byte('0'+carry%10), carry/10
	}
	head := strconv.AppendInt(nil, int64(carry), 10)
	d.digits, d.point = append(head, d.digits...), d.point+len(head)
	d.trim()
}

// round rounds to a multiple of 10 to the given power.
func (d *Decimal) round(power int, mode string) {
	keep := d.point - power
	if keep >= len(d.digits) || len(d.digits) == 0 {
		return
	}
	away := d.roundsAway(power, mode)
	d.digits = d.digits[:max(keep, 0)]
	if away {
		d.digits = bytes.TrimRight(d.digits, "9")
		if len(d.digits) == 0 {
			d.digits, d.point = append(d.digits, '1'), max(d.point, power)+1
		} else {
			d.digits[len(d.digits)-1]++
		}
	}
	d.trim()
}

// roundsAway decides for a number that has digits below the power.
func (d Decimal) roundsAway(power int, mode string) bool {
	if strings.HasPrefix(mode, "half") {
		next := d.digit(power - 1)
		if tie := next == 5 && len(d.digits) == d.point-power+1; !tie {
			return next >= 5
		}
	}
	switch mode {
	case "ceil", "halfCeil":
		return !d.negative
	case "floor", "halfFloor":
		return d.negative
	case "halfEven":
		return d.digit(power)%2 == 1
	}
	return mode == "expand" || mode == "halfExpand"
}

// Digits says how a number is rounded and padded. Its fields are Intl's options of like names.
type Digits struct {
	MinInteger                     int
	MinFraction, MaxFraction       int
	MinSignificant, MaxSignificant int // 0 when only fraction digits count
	Increment                      int
	Mode                           string
	Priority                       string // "auto" when only one kind of limit counts
	StripIfInteger                 bool
}

// DefaultDigits is how a plain number is rounded.
func DefaultDigits() Digits {
	return Digits{MinInteger: 1, MaxFraction: 3, Increment: 1, Mode: "halfExpand", Priority: "auto"}
}

// apply rounds d, and returns how many fraction digits it is shown with.
func (o *Digits) apply(d *Decimal) (fraction int) {
	significant := o.MaxSignificant > 0
	power := d.magnitude() - o.MaxSignificant + 1
	if o.Priority != "auto" {
		significant = (power <= -o.MaxFraction) == (o.Priority == "morePrecision")
	}
	switch {
	case significant:
		d.round(power, o.Mode)
		fraction = o.MinSignificant - d.magnitude() - 1
	case o.Increment > 1:
		// Every allowed increment divides 10,000, so this division is exact.
		d.multiply(10_000 / o.Increment)
		d.shift(-4)
		d.round(-o.MaxFraction, o.Mode)
		d.multiply(o.Increment)
		fraction = o.MinFraction
	default:
		d.round(-o.MaxFraction, o.Mode)
		fraction = o.MinFraction
	}
	if o.StripIfInteger && d.fractionDigits() == 0 {
		return 0
	}
	return max(fraction, d.fractionDigits())
}
