package schema

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

func (c *checker) checkString(n *jsonschema.Node, text string) verdict {
	result := passes
	// Servers differ on whether a format binds and on what it allows, so it never refuses.
	if n.Format != "" {
		result = unsure
	}
	if n.Length != (jsonschema.Range{}) {
		if !c.spend(len(text)) {
			return unsure
		}
		length := utf8.RuneCountInString(text)
		result = min(result, c.checkCount(n.Length, length, length, "character"))
	}
	if n.Pattern != "" {
		matched := c.match(n.Pattern, text)
		if matched == fails {
			return c.fault("must match /%s/, got %s", clipped(n.Pattern), quoted(text))
		}
		result = min(result, matched)
	}
	return result
}

// checkCount checks a count that is known to lie from least to most.
func (c *checker) checkCount(r jsonschema.Range, least, most int, unit string) verdict {
	switch {
	case most < r.Min:
		return c.fault("must have at least %s, got %d", counted{r.Min, unit}, most)
	case r.Bounded && least > r.Max:
		return c.fault("must have at most %s, got %d", counted{r.Max, unit}, least)
	case least < r.Min || r.Bounded && most > r.Max:
		return unsure
	}
	return passes
}

// A pattern is a regular expression as Go runs it, in time linear in the text.
type pattern struct {
	compiled *regexp.Regexp // nil if Go lacks its syntax or would read it otherwise
	hasClass bool           // \w, \d, \s, \b or a dot, which outside printable ASCII differ from one language to the next
	size     int            // a bound on the steps for each byte of text
}

func compilePattern(source string) *pattern {
	p := &pattern{size: len(source)}
	var translated strings.Builder
	for i := 0; i < len(source); i++ {
		rest := source[i:]
		switch {
		case strings.HasPrefix(rest, `\u`) && len(rest) >= 6 && !strings.ContainsAny(rest[2:3], "{dD"):
			translated.WriteString(`\x{` + rest[2:6] + `}`)
			i += 5
		case rest[0] == '\\' && len(rest) > 1:
			if strings.ContainsAny(rest[1:2], "AzQECa") {
				return p
			}
			p.hasClass = p.hasClass || strings.ContainsAny(rest[1:2], "wWdDsSbB")
			translated.WriteString(rest[:2])
			i++
		case strings.HasPrefix(rest, "[]"), strings.HasPrefix(rest, "[^]"), strings.HasPrefix(rest, "[:"), strings.HasPrefix(rest, "{,"):
			return p
		default:
			p.hasClass = p.hasClass || rest[0] == '.'
			translated.WriteByte(rest[0])
		}
	}
	p.compiled, _ = regexp.Compile(translated.String()) // lookarounds and backreferences are left to the server
	return p
}

func (c *checker) match(source, text string) verdict {
	cached, ok := c.schema.patterns.Load(source)
	if !ok {
		cached, _ = c.schema.patterns.LoadOrStore(source, compilePattern(source))
	}
	p := cached.(*pattern)
	if p.compiled == nil || !c.spend(len(text)*(1+p.size/8)) {
		return unsure
	}
	if p.hasClass && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || r == '\v' || r == '\r' }) {
		return unsure
	}
	return verdictOf(p.compiled.MatchString(text))
}

func (c *checker) checkNumber(n *jsonschema.Node, v jsonschema.Value) verdict {
	if low := n.Minimum; low != nil {
		if order := compareNumbers(v, low.Value); order < 0 || order == 0 && low.Exclusive {
			return c.outOfRange(n, v)
		}
	}
	if high := n.Maximum; high != nil {
		if order := compareNumbers(v, high.Value); order > 0 || order == 0 && high.Exclusive {
			return c.outOfRange(n, v)
		}
	}
	if n.MultipleOf == nil {
		return passes
	}
	if number, step := exact(v), exact(n.MultipleOf.Value); number != nil && step != nil && number.Quo(number, step).IsInt() {
		return passes
	}
	// 0.1 + 0.2 is not quite a multiple of 0.1, and validators that divide floats take it for one.
	quotient := v.Num / n.MultipleOf.Num
	if math.Abs(quotient-math.Round(quotient)) > 1e-6 {
		return c.fault("must be a multiple of %s, got %s", n.MultipleOf.Raw, clipped(v.Raw))
	}
	return unsure
}

// compareNumbers looks at the digits of integers that are too large for a float to tell apart.
func compareNumbers(a, b jsonschema.Value) int {
	if a.Num == b.Num && math.Abs(a.Num) >= 1<<53 {
		if x, y := exact(a), exact(b); x != nil && y != nil {
			return x.Cmp(y)
		}
	}
	return cmp.Compare(a.Num, b.Num)
}

// exact returns nil for a number whose digits would take long to work out, such as 1e999999.
func exact(v jsonschema.Value) *big.Rat {
	if len(v.Raw) > 100 || math.IsInf(v.Num, 0) || v.Num == 0 && strings.ContainsAny(v.Raw, "eE") {
		return nil
	}
	number, _ := new(big.Rat).SetString(v.Raw)
	return number
}

// equal compares as JSON Schema does: 1 is 1.0, and the order of keys does not matter.
func (c *checker) equal(v value, other jsonschema.Value) verdict {
	switch {
	case v.isUnknown():
		return unsure
	case v.Type != other.Type || v.Type == gjson.JSON && v.IsArray() != other.IsArray():
		return fails
	case v.Type == gjson.Number:
		return verdictOf(compareNumbers(v.Value, other) == 0)
	case v.Type != gjson.JSON:
		return verdictOf(v.Str == other.Str)
	case v.mask != nil:
		return unsure
	}
	a, b := c.canonical(v.Value, 0), c.canonical(other, 0)
	if c.budget < 0 {
		return unsure
	}
	return verdictOf(a == b)
}
