package collation

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// learnASCII notes the primary of each ASCII character that is one plain element wherever it stands
// among other ASCII, with its caseWeight in place of the tertiary. The others stay zero.
func (c *Collator) learnASCII() {
	for r := range rune(utf8.RuneSelf) {
		contracts := slices.ContainsFunc(c.table.mappings(r), func(m mapping) bool { return m.rest != "" && m.rest[0] < utf8.RuneSelf })
		c.elements[0] = c.weigh(c.elements[0][:0], string(r))
		if e := c.elements[0]; !contracts && len(e) == 1 && e[0].secondary == commonWeight {
			c.ascii[r] = element{primary: e[0].primary, tertiary: uint16(c.caseWeight(e[0]))}
		}
	}
}

// compareASCII decides without a buffer, if the strings are plain ASCII up to the first letters that differ.
func (c *Collator) compareASCII(a, b string) (order int, ok bool) {
	for len(a) > 0 && len(b) > 0 {
		if (a[0] | b[0]) >= utf8.RuneSelf {
			return 0, false
		}
		x, y := c.ascii[a[0]], c.ascii[b[0]]
		if x.primary == 0 || y.primary == 0 {
			if !c.Numeric || !isDigit(a[0]) || !isDigit(b[0]) {
				return 0, false
			}
			var m, n string
			m, a = cutNumber(a)
			n, b = cutNumber(b)
			if m != n {
				return cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n)), startsPlain(a) && startsPlain(b)
			}
			continue
		}
		a, b = a[1:], b[1:]
		if x.primary != y.primary {
			// An accent that follows could make another letter of either.
			return cmp.Compare(x.primary, y.primary), startsPlain(a) && startsPlain(b)
		}
		if order == 0 && x.tertiary != y.tertiary {
			order = cmp.Compare(x.tertiary, y.tertiary)
		}
	}
	if rest := cmp.Or(a, b); rest != "" {
		return cmp.Compare(len(a), len(b)), startsPlain(rest) && c.ascii[rest[0]].primary != 0
	}
	return order, true
}

func startsPlain(s string) bool { return s == "" || s[0] < utf8.RuneSelf }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber splits off the digits that s starts with, less leading zeros.
func cutNumber(s string) (digits, rest string) {
	s = strings.TrimLeft(s, "0")
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return s[:end], s[end:]
}
