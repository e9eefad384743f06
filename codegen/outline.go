package codegen

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// outline writes t on one line, without comments or names. If that takes more than maxBytes, it shortens long
// lists of choices and keeps as many levels as fit; if one level is too long, as many fields as fit.
func outline(t *tsType, maxBytes int) string {
	const fewChoices = 12
	write := func(levels, choices int) *outliner {
		o := &outliner{levels: levels, choices: choices, maxBytes: maxBytes}
		o.write(t, union)
		return o
	}
	if whole := write(maxHeight, math.MaxInt); !whole.overflowed {
		return whole.String()
	}
	best := write(1, fewChoices)
	for levels := 2; best.cut && levels <= maxHeight; levels++ {
		deeper := write(levels, fewChoices)
		if deeper.overflowed {
			break
		}
		best = deeper
	}
	return best.String()
}

type outliner struct {
	strings.Builder
	levels     int // of objects and arrays, still to write
	choices    int // to write of each union
	maxBytes   int
	open       []*tsType // the recursive types being written
	cut        bool      // a level was left out
	overflowed bool      // members were left out
}

// full reports whether the text is too long for a list to go on.
func (o *outliner) full() bool {
	o.overflowed = o.overflowed || o.Len() > o.maxBytes
	return o.overflowed
}

func (o *outliner) leaveOut(count int) { fmt.Fprintf(o, " /* and %d more */", count) }

func (o *outliner) write(t *tsType, within kind) {
	if t = t.bare(); t.kind != plain && o.full() {
		o.WriteString(anyValue)
		return
	}
	if t.needsParentheses(within) {
		o.WriteByte('(')
		defer o.WriteByte(')')
	}
	switch t.kind {
	case recursive:
		if slices.Contains(o.open, t) {
			o.WriteString(anyValue)
			return
		}
		o.open = append(o.open, t)
		o.write(t.body, within)
		o.open = o.open[:len(o.open)-1]
	case union, intersection:
		for i, m := range t.members {
			if i >= o.choices || i > 0 && o.full() {
				o.leaveOut(len(t.members) - i)
				break
			}
			if i > 0 {
				o.WriteString(" " + t.operator() + " ")
			}
			o.write(m, t.kind)
		}
	case array:
		o.write(t.members[0], array)
		o.WriteString("[]")
	case tuple, object:
		o.container(t)
	default:
		if t.is(integer) {
			o.WriteString("number")
		} else {
			o.WriteString(t.text)
		}
	}
}

func (o *outliner) container(t *tsType) {
	if o.levels == 0 {
		o.cut = true
		if t.kind == tuple {
			o.WriteString(anyValue + "[]")
		} else {
			o.WriteString(anyObject)
		}
		return
	}
	o.levels--
	defer func() { o.levels++ }()
	if t.kind == tuple {
		shown := *t
		if len(t.fields) > o.maxBytes/8 {
			shown.fields, shown.rest = t.fields[:o.maxBytes/8+1], &tsType{text: anyValue}
		}
		writeTuple(&o.Builder, &shown, ", ", o.write)
		return
	}
	o.WriteByte('{')
	separator := ""
	for i, f := range t.fields {
		if o.full() {
			o.leaveOut(len(t.fields) - i)
			break
		}
		o.WriteString(separator + f.key() + ": ")
		o.write(f.value, union)
		separator = "; "
	}
	if t.rest != nil {
		o.WriteString(separator + "[key: string]: ")
		o.write(t.rest, union)
	}
	o.WriteByte('}')
}
