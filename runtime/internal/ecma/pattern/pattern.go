// Package pattern compiles and matches JavaScript's regular expressions.
//
// It reads a program's strings where they lie, as ASCII bytes or UTF-16 code
// units. regexp2, which goja uses, needs each subject copied to runes and
// lacks the v flag; Go's regexp lacks lookaround and backreferences.
package pattern

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// Flags is a set of the letters after a regular expression.
type Flags uint8

// The flags, in the order of flagLetters.
const (
	HasIndices Flags = 1 << iota
	Global
	IgnoreCase
	Multiline
	DotAll
	Unicode
	UnicodeSets
	Sticky
)

const flagLetters = "dgimsuvy"

func flagFor(letter rune) Flags {
	if i := strings.IndexRune(flagLetters, letter); i >= 0 {
		return 1 << i
	}
	return 0
}

// ParseFlags refuses an unknown letter, a repeated one, and u beside v.
func ParseFlags(letters string) (flags Flags, ok bool) {
	for _, letter := range letters {
		flag := flagFor(letter)
		if flag == 0 || flags&flag != 0 {
			return 0, false
		}
		flags |= flag
	}
	return flags, flags&(Unicode|UnicodeSets) != Unicode|UnicodeSets
}

func (f Flags) String() string {
	return strings.Map(func(letter rune) rune {
		if f&flagFor(letter) == 0 {
			return -1
		}
		return letter
	}, flagLetters)
}

// IsUnicode reports whether a surrogate pair counts as one character.
func (f Flags) IsUnicode() bool { return f&(Unicode|UnicodeSets) != 0 }

// Pattern is a regular expression. It is safe for concurrent use.
type Pattern struct {
	Flags Flags
	// Names has an entry for each group, the whole match first: its name, or "".
	Names []string
	// HasNames reports whether any group has a name.
	HasNames bool

	// program is compiled on first use: most of a package's patterns never run.
	program func() *program
}

// Parse checks a pattern. The error gives the cause in V8's words.
func Parse(source []uint16, flags Flags) (*Pattern, error) {
	root, parsed, err := parse(source, flags)
	if err != nil {
		return nil, err
	}
	p := &Pattern{Flags: flags, Names: parsed.names, HasNames: parsed.hasNames}
	hasReferences := len(parsed.references) > 0
	p.program = sync.OnceValue(func() *program { return compile(p, root, hasReferences) })
	return p, nil
}

// SeesOnlyASCII reports whether the pattern matches somewhere in a text just
// when it does in the text's UTF-8 bytes.
func (p *Pattern) SeesOnlyASCII() bool { return p.program().seesOnlyASCII }

// Text is a subject: UTF-16 code units, or ASCII bytes if Units is nil.
type Text struct {
	Bytes []byte
	Units []uint16
}

// Len counts code units.
func (t Text) Len() int { return len(t.Bytes) + len(t.Units) }

// After returns the position that follows the character at pos.
func (p *Pattern) After(text Text, pos int) int {
	if p.Flags.IsUnicode() && splitsPair(text.Units, pos+1) {
		return pos + 2
	}
	return pos + 1
}

// Matcher holds the memory that matching needs, for use again. The zero value works.
type Matcher struct {
	*program
	registers []int
	stack     []frame
}

// Find returns the first match that starts at from or, unless sticky, later:
// the start and end of each group, negative for one that took no part. It
// returns nil if there is none. The next call overwrites the result.
func (m *Matcher) Find(p *Pattern, text Text, from int, sticky bool) []int {
	m.program = p.program()
	m.registers = slices.Grow(m.registers[:0], m.registerCount)[:m.registerCount]
	var found bool
	if text.Units != nil {
		found = search(m, text.Units, from, sticky)
	} else {
		found = search(m, text.Bytes, from, sticky)
	}
	if !found {
		return nil
	}
	return m.registers[:2*len(p.Names)]
}

type unit interface{ byte | uint16 }

func isLead(c rune) bool  { return 0xD800 <= c && c < 0xDC00 }
func isTrail(c rune) bool { return 0xDC00 <= c && c < 0xE000 }

func splitsPair[U unit](text []U, pos int) bool {
	return 0 < pos && pos < len(text) && isTrail(rune(text[pos])) && isLead(rune(text[pos-1]))
}

func charAt[U unit](text []U, pos int, joinPairs bool) (c rune, size int) {
	if joinPairs && splitsPair(text, pos+1) {
		return utf16.DecodeRune(rune(text[pos]), rune(text[pos+1])), 2
	}
	return rune(text[pos]), 1
}

func charBefore[U unit](text []U, pos int, joinPairs bool) (c rune, size int) {
	if joinPairs && splitsPair(text, pos-1) {
		return utf16.DecodeRune(rune(text[pos-2]), rune(text[pos-1])), 2
	}
	return rune(text[pos-1]), 1
}
