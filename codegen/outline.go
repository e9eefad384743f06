package codegen

import (
	"fmt"
	"slices"
	"strings"
)

// outline writes t on one line, without comments or names. If that takes more than maxBytes, it keeps as many
// levels as fit; if one level is too long, as many members of each list as fit.
func outline(t *tsType, maxBytes int) string {
	var best string
	for levels := 1; levels <= maxHeight; levels++ {
		o := outliner{levels: levels, maxBytes: maxBytes}
		o.write(t, union)
		if o.overflowed && levels > 1 {
			break
		}
		if best = o.String(); o.overflowed || !o.cut {
			break
		}
	}
	return best
}

type outliner struct {
	strings.Builder
	levels     int // of objects and arrays, still to write
	maxBytes   int
	open       []*tsType // the recursive types being written
	cut        bool      // a level was left out
	overflowed bool      // members were left out
}

// full ends a list early, once the text is too long.
func (o *outliner) full(left int) bool {
	if o.Len() <= o.maxBytes {
		return false
	}
	o.overflowed = true
	fmt.Fprintf(o, " /* and %d more */", left)
	return true
}

func (o *outliner) write(t *tsType, within kind) {
	t = t.bare()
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
			if i > 0 && o.full(len(t.members)-i) {
				break
			} else if i > 0 {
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
	if o.levels == 0 || o.Len() > o.maxBytes {
		o.cut = true
		o.overflowed = o.overflowed || o.levels > 0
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
		writeTuple(&o.Builder, t, ", ", o.write)
		return
	}
	o.WriteByte('{')
	separator := ""
	for i, f := range t.fields {
		if o.full(len(t.fields) - i) {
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
