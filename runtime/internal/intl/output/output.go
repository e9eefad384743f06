// Package output collects formatted text, together with the parts that formatToParts reports.
package output

import (
	"strings"
	"unicode"
)

// Literal is the type of text that belongs to no field.
const Literal = "literal"

// The sources of the parts of a range.
const (
	Shared     = "shared"
	StartRange = "startRange"
	EndRange   = "endRange"
)

// Part is a stretch of formatted text.
type Part struct {
	Type, Value string
	Origin      string // the end of a range, or the unit, that the part belongs to
}

// Text is formatted text. The zero value is ready to use.
type Text struct {
	// Origin is given to the parts that are begun from now on.
	Origin string

	bytes []byte
	marks []mark
}

type mark struct {
	kind, origin string
	start        int
}

// Reset empties the text and keeps its memory.
func (t *Text) Reset() { t.Origin, t.bytes, t.marks = "", t.bytes[:0], t.marks[:0] }

// Begin starts a part.
func (t *Text) Begin(kind string) { t.marks = append(t.marks, mark{kind, t.Origin, len(t.bytes)}) }

// Write adds to the current part.
func (t *Text) Write(text string) { t.bytes = append(t.bytes, text...) }

// Add adds a whole part.
func (t *Text) Add(kind, text string) {
	t.Begin(kind)
	t.Write(text)
}

// Literal adds text that belongs to no field.
func (t *Text) Literal(text string) {
	if text != "" {
		t.Add(Literal, text)
	}
}

// Trimmed adds a part, but leaves the spaces and direction marks around it as literals.
func (t *Text) Trimmed(kind, text string) {
	rest := strings.TrimLeftFunc(text, isPadding)
	core := strings.TrimRightFunc(rest, isPadding)
	t.Literal(text[:len(text)-len(rest)])
	if core != "" {
		t.Add(kind, core)
	}
	t.Literal(rest[len(core):])
}

func isPadding(r rune) bool {
	return r == ' ' || r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Bidi_Control)
}

func (t *Text) String() string { return string(t.bytes) }

// Parts returns the parts, with neighbouring literals joined.
func (t *Text) Parts() []Part {
	var parts []Part
	text := t.String()
	for i, m := range t.marks {
		value := text[m.start:]
		if i+1 < len(t.marks) {
			value = text[m.start:t.marks[i+1].start]
		}
		if last := len(parts) - 1; m.kind == Literal && last >= 0 && parts[last].Type == Literal && parts[last].Origin == m.origin {
			parts[last].Value += value
		} else {
			parts = append(parts, Part{m.kind, value, m.origin})
		}
	}
	return parts
}
