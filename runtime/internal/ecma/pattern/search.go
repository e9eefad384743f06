package pattern

import (
	"bytes"
	"unicode/utf8"
)

// search tries each place at which a match can start, and leaves the first in the registers.
func search[U unit](m *Matcher, text []U, pos int, sticky bool) bool {
	if m.joinsUnits && inside(text, pos) {
		pos--
	}
	if sticky || m.anchored {
		return pos <= len(text) && attempt(m, text, pos)
	}
	for ; pos <= len(text); pos++ {
		if pos = nextOpening(&m.opening, text, pos); pos < 0 {
			return false
		}
		if m.joinsUnits && inside(text, pos) {
			continue
		}
		if attempt(m, text, pos) {
			return true
		}
		if m.leadingRun != nil {
			pos, _ = skip(m.leadingRun, text, pos, unbounded)
		}
	}
	return false
}

func attempt[U unit](m *Matcher, text []U, start int) bool {
	for i := range m.registers {
		m.registers[i] = unset
	}
	m.stack = m.stack[:0]
	end := run(m, text, 0, start)
	m.registers[0], m.registers[1] = start, end
	return end >= 0
}

// nextOpening returns the first position from pos at which the text fits the opening, or -1.
func nextOpening[U unit](o *opening, text []U, pos int) int {
	if o.length == 0 {
		return pos
	}
	if ascii, ok := any(text).([]byte); ok && len(o.literal) > 0 {
		found := bytes.Index(ascii[pos:], o.literal)
		if found < 0 {
			return -1
		}
		return pos + found
	}
	// Bit i of fits says that the last i+1 code units fit the opening's first i+1.
	var fits uint
	whole := uint(1) << (o.length - 1)
	for i, c := range text[pos:] {
		fits = (fits*2 + 1) & uint(o.masks[bucket(c)])
		if fits >= whole {
			return pos + i + 1 - o.length
		}
	}
	return -1
}

// skip moves over at most limit characters of a set.
func skip[U unit](set *charTest, text []U, pos, limit int) (end, count int) {
	if set.wide {
		for ; pos < len(text) && count < limit; count++ {
			c, size := rune(text[pos]), 1
			if c >= utf8.RuneSelf {
				c, size = charAt(text, pos, true)
			}
			if !set.has(c) {
				break
			}
			pos += size
		}
		return pos, count
	}
	text = text[pos : pos+min(limit, len(text)-pos)]
	for i, c := range text {
		if !set.has(rune(c)) {
			return pos + i, i
		}
	}
	return pos + len(text), len(text)
}
