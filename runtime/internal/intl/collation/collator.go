// Package collation compares strings as Intl.Collator does, by the Unicode Collation Algorithm.
//
// x/text/collate would give other answers than Node: its tables end at Unicode 6.2, and it cannot
// ignore punctuation, put upper case first or put a locale's own script first.
package collation

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// Options are Intl.Collator's, checked. They can be compared. New fills in the empty ones from the locale.
type Options struct {
	Locale            cldr.Locale
	Usage             string
	Collation         string
	Sensitivity       string
	CaseFirst         string
	Numeric           bool
	IgnorePunctuation string // "true" or "false"
}

// Collator compares strings. It is not safe for concurrent use.
type Collator struct {
	Options

	table       *table
	ascii       [utf8.RuneSelf]element
	backwards   bool   // accents count from the end, as in Canadian French
	variableTop uint32 // the last primary that is ignored
	zero        uint32 // the primary of "0"
	text        []byte
	decomposer  norm.Iter
	elements    [2][]element
}

// New makes a collator.
func New(options Options) (*Collator, error) {
	c, settings := &Collator{Options: options}, options.Locale.Table("collations")
	if c.Usage == "search" {
		c.Collation = "search"
	}
	tailoring := settings[c.Collation]
	switch tailoring {
	case "":
		tailoring, c.Collation = settings["default"], settings["default.name"]
	case "unsupported":
		return nil, fmt.Errorf("collation %q is not supported; leave it out, or use phonebk for de, trad for es, or pinyin or stroke for zh", c.Collation)
	}
	if c.CaseFirst == "" && settings[tailoring+".upperFirst"] != "" {
		c.CaseFirst = "upper"
	}
	if c.IgnorePunctuation == "" && settings[tailoring+".shifted"] != "" {
		c.IgnorePunctuation = "true"
	}
	if c.IgnorePunctuation == "true" {
		c.variableTop = uint32(cldr.Int(settings[tailoring+".variableTop"]))
	}
	c.backwards = settings[tailoring+".backwards"] != ""
	c.table = newTable(tailoring, settings[tailoring+".reorder"])
	c.zero = c.table.reorder(c.table.mappings('0')[0].elements[0].primary)
	c.learnASCII()
	return c, nil
}

// Names lists the collations that a locale offers beside its default.
func Names(locale cldr.Locale) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(locale.Table("collations"))), func(key string) bool {
		return key == "default" || key == "search" || strings.Contains(key, ".")
	})
}

// Compare returns -1, 0 or 1.
func (c *Collator) Compare(a, b string) int {
	if order, ok := c.compareASCII(a, b); ok {
		return order
	}
	return c.compareAny(a, b)
}

func (c *Collator) compareAny(a, b string) int {
	x, y := c.weigh(c.elements[0][:0], a), c.weigh(c.elements[1][:0], b)
	c.elements = [2][]element{x, y}
	if order := compareLevel(x, y, func(e element) uint32 { return e.primary }); order != 0 {
		return order
	}
	if c.Sensitivity == "accent" || c.Sensitivity == "variant" {
		if order := c.compareAccents(x, y); order != 0 {
			return order
		}
	}
	return compareLevel(x, y, c.caseWeight)
}

func (c *Collator) compareAccents(x, y []element) int {
	if c.backwards {
		slices.Reverse(x)
		slices.Reverse(y)
		defer slices.Reverse(x)
		defer slices.Reverse(y)
	}
	return compareLevel(x, y, func(e element) uint32 { return uint32(e.secondary) })
}

// caseWeight is an element's weight at the last level, which the options shape.
func (c *Collator) caseWeight(e element) uint32 {
	letterCase := uint32(e.tertiary & caseBits)
	if c.CaseFirst == "upper" {
		letterCase = caseBits - letterCase
	}
	switch {
	case c.Sensitivity == "case" && e.primary != 0:
		return letterCase + 1
	case c.Sensitivity != "variant" || e.tertiary == 0:
		return 0
	case c.CaseFirst == "upper" || c.CaseFirst == "lower":
		return letterCase | uint32(e.tertiary&formBits)
	}
	return uint32(e.tertiary & formBits)
}

func compareLevel(x, y []element, weight func(element) uint32) int {
	for {
		var a, b uint32
		for ; a == 0 && len(x) > 0; x = x[1:] {
			a = weight(x[0])
		}
		for ; b == 0 && len(y) > 0; y = y[1:] {
			b = weight(y[0])
		}
		if a != b || a == 0 {
			return cmp.Compare(a, b)
		}
	}
}

// weigh appends the collation elements of s.
func (c *Collator) weigh(elements []element, s string) []element {
	c.text = c.text[:0]
	for c.decomposer.InitString(norm.NFD, s); !c.decomposer.Done(); {
		c.text = append(c.text, c.decomposer.Next()...)
	}
	ignoring := false // accents are ignored along with the punctuation that they sit on
	for text := c.text; len(text) > 0; {
		r, size := utf8.DecodeRune(text)
		if c.Numeric && unicode.IsDigit(r) {
			elements, text = c.weighNumber(elements, text)
			ignoring = false
			continue
		}
		mappings := c.table.mappings(r)
		if text = text[size:]; mappings == nil {
			mappings = []mapping{{elements: []element{{unassigned + uint32(r), commonWeight, commonWeight}}}}
		}
		match := mappings[0]
		if len(mappings) > 1 {
			match, text = contract(mappings, text)
		}
		for _, e := range match.elements {
			if e.primary != 0 {
				ignoring = e.primary <= c.variableTop
				e.primary = c.table.reorder(e.primary)
			}
			if !ignoring {
				elements = append(elements, e)
			}
		}
	}
	return elements
}

// contract finds the longest mapping that text goes on with, and takes its characters out of text.
func contract(mappings []mapping, text []byte) (mapping, []byte) {
	var match mapping
	for _, m := range mappings {
		if len(m.rest) <= len(text) && m.rest == string(text[:len(m.rest)]) {
			match = m
		}
	}
	text = text[len(match.rest):]
	// A contraction reaches over accents of a lower class, as "â" does over the dot in "ậ".
	for at, skippedClass := 0, uint8(0); at < len(text); {
		accent := norm.NFD.Properties(text[at:])
		if accent.CCC() == 0 {
			break
		}
		size := accent.Size()
		longer := slices.IndexFunc(mappings, func(m mapping) bool { return m.rest == match.rest+string(text[at:at+size]) })
		if longer < 0 || accent.CCC() <= skippedClass {
			at, skippedClass = at+size, accent.CCC()
			continue
		}
		copy(text[size:], text[:at])
		match, text = mappings[longer], text[size:]
	}
	return match, text
}

// weighNumber weighs the digits that text starts with by their value: first how many count, then each.
func (c *Collator) weighNumber(elements []element, text []byte) ([]element, []byte) {
	rest := bytes.TrimLeftFunc(text, unicode.IsDigit)
	elements = append(elements, element{c.zero - 1, commonWeight, commonWeight}, element{primary: 1, secondary: commonWeight, tertiary: commonWeight})
	count := len(elements) - 1
	for text = text[:len(text)-len(rest)]; len(text) > 0; {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		// Every script's digits run from 0 to 9 in a row.
		value := uint32(0)
		for unicode.IsDigit(r - rune(value) - 1) {
			value++
		}
		if value %= 10; value > 0 || elements[count].primary > 1 {
			elements[count].primary++
			elements = append(elements, element{value + 1, commonWeight, commonWeight})
		}
	}
	return elements, rest
}
