package number

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// System is a numbering system, as one locale writes it.
type System struct {
	Name   string
	Digits [10]string

	table cldr.Table
}

// SystemNames lists the numbering systems.
func SystemNames() []string { return slices.Sorted(maps.Keys(cldr.Shared("digits"))) }

// NewSystem returns the named system. If there is none of that name, it returns the locale's own.
func NewSystem(locale cldr.Locale, name string) (System, error) {
	s := System{Name: name, table: locale.Table("number")}
	if name == "" || cldr.Shared("digits")[name] == "" {
		s.Name = s.table["numbering"]
	}
	// These two have separators of their own, which only the locales that use them carry.
	if (name == "arab" || name == "arabext") && s.table[name+".decimal"] == "" {
		return s, fmt.Errorf("numberingSystem %q is not supported in locale %q; use %q, or a locale that writes these digits, such as ar-EG or fa",
			name, locale.Tag, s.table["numbering"])
	}
	digits := "0123456789"
	if s.Name != "latn" {
		digits = cldr.Shared("digits")[s.Name]
	}
	copy(s.Digits[:], strings.Split(digits, ""))
	return s, nil
}

// Symbol returns a symbol or pattern of the system, such as "decimal".
func (s *System) Symbol(key string) string {
	return cmp.Or(s.table[s.Name+"."+key], s.table["foreign."+key], s.table["latn."+key])
}

// pattern is a CLDR number pattern such as "¤#,##0.00;(¤#,##0.00)".
type pattern struct {
	positive, negative affixes
	hasNegative        bool
	zeros              int // 0 if the pattern shows no number, as French "mille"
	group, higherGroup int // digits in the last group and in the others
}

// affixes is what stands before and after the digits.
type affixes struct{ prefix, suffix []token }

// token is literal text, or one of the symbols - + % ¤.
type token struct {
	symbol rune
	text   string
}

func parsePattern(source string) *pattern {
	positive, negative, hasNegative := strings.Cut(source, ";")
	p := &pattern{hasNegative: hasNegative}
	var body string
	p.positive, body = parseAffixes(positive)
	p.negative, _ = parseAffixes(negative)
	integer, _, _ := strings.Cut(body, ".")
	p.zeros = strings.Count(integer, "0")
	if groups := strings.Split(integer, ","); len(groups) > 1 {
		p.group = len(groups[len(groups)-1])
		p.higherGroup = p.group
		if len(groups) > 2 {
			p.higherGroup = len(groups[len(groups)-2])
		}
	}
	return p
}

func parseAffixes(source string) (a affixes, body string) {
	tokens, quoted := &a.prefix, false
	for _, r := range source {
		switch {
		case r == '\'':
			quoted = !quoted
		case !quoted && strings.ContainsRune("#0,.", r):
			body += string(r)
			tokens = &a.suffix
		case !quoted && strings.ContainsRune("-+%¤", r):
			*tokens = append(*tokens, token{symbol: r})
		case len(*tokens) > 0 && (*tokens)[len(*tokens)-1].symbol == 0:
			(*tokens)[len(*tokens)-1].text += string(r)
		default:
			*tokens = append(*tokens, token{text: string(r)})
		}
	}
	return a, body
}

func (a affixes) hasMinus() bool {
	return slices.Contains(a.prefix, token{symbol: '-'}) || slices.Contains(a.suffix, token{symbol: '-'})
}

// signed returns the affixes for a number that shows the given signs: "", "-" or "+", after a "~" if it is approximate.
func (p *pattern) signed(signs string) affixes {
	if signs == "" {
		return p.positive
	}
	chosen := p.negative
	if !p.hasNegative || !strings.HasSuffix(signs, "-") && !p.negative.hasMinus() {
		chosen = affixes{append([]token{{symbol: '-'}}, p.positive.prefix...), p.positive.suffix}
	}
	replace := func(tokens []token) (replaced []token) {
		for _, t := range tokens {
			if t.symbol != '-' {
				replaced = append(replaced, t)
				continue
			}
			for _, sign := range signs {
				replaced = append(replaced, token{symbol: sign})
			}
		}
		return replaced
	}
	return affixes{replace(chosen.prefix), replace(chosen.suffix)}
}
