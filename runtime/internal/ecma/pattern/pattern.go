// Package pattern compiles and matches JavaScript's regular expressions.
//
// It reads a program's strings where they lie, as UTF-8 or as UTF-16 code
// units. regexp2, which goja uses, needs each subject copied to runes and
// lacks the v flag; Go's regexp lacks lookaround and backreferences.
package pattern

import (
	"slices"
	"strings"
	"sync"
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

	// Each program is compiled on first use: most of a package's patterns never run.
	// forUTF8 is nil if there are backreferences: a letter's cases may differ in length there.
	program, forUTF8 func() *program
}

// Parse checks a pattern. The error gives the cause in V8's words.
func Parse(source []uint16, flags Flags) (*Pattern, error) {
	root, parsed, err := parse(source, flags)
	if err != nil {
		return nil, err
	}
	p := &Pattern{Flags: flags, Names: parsed.names, HasNames: parsed.hasNames}
	hasReferences := len(parsed.references) > 0
	p.program = sync.OnceValue(func() *program { return compile(p, root, hasReferences, false) })
	if !hasReferences {
		p.forUTF8 = sync.OnceValue(func() *program { return compile(p, root, false, true) })
	}
	return p, nil
}

// ReadsUTF8 reports whether the pattern can search a Text that IsUTF8.
func (p *Pattern) ReadsUTF8() bool { return p.forUTF8 != nil }

// Matcher holds the memory that matching needs, for use again. The zero value works.
type Matcher struct {
	*program
	registers []int
	stack     []frame
}

// Find returns the first match that starts at from or, unless sticky, later:
// the start and end of each group, negative for one that took no part. It
// returns nil if there is none. The next call overwrites the result.
func (m *Matcher) Find(p *Pattern, text *Text, from int, sticky bool) []int {
	if text.IsUTF8 {
		m.program = p.forUTF8()
	} else {
		m.program = p.program()
	}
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
