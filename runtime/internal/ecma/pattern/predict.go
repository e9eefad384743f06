package pattern

import (
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// This file works out which characters can come next at a place in a program,
// so that the matcher can leave out attempts that must fail. A prediction may
// allow too much, never too little.

// buckets is a rough set of code units: exact for ASCII, hashed for the rest.
type buckets [4]uint64

func bucket[U unit](c U) byte {
	if c < utf8.RuneSelf {
		return byte(c)
	}
	return byte(c) | 0x80
}

// bucketsOf gives the units that the characters of a set start with.
func (p *program) bucketsOf(chars charset) buckets {
	var b buckets
	seen := 0
	for c := range chars.all {
		if c >= utf8.RuneSelf {
			if seen++; seen > 128 {
				b[2], b[3] = ^uint64(0), ^uint64(0)
				break
			}
		}
		if p.isUTF8 {
			c = rune(string(c)[0])
		} else if c > 0xFFFF {
			c, _ = utf16.EncodeRune(c)
		}
		i := bucket(uint16(c))
		b[i/64] |= 1 << (i % 64)
	}
	return b
}

func (b *buckets) has(i byte) bool { return b[i/64]&(1<<(i%64)) != 0 }

func (b *buckets) add(other *buckets) {
	for i := range b {
		b[i] |= other[i]
	}
}

func (b *buckets) overlaps(other *buckets) bool {
	return b[0]&other[0]|b[1]&other[1]|b[2]&other[2]|b[3]&other[3] != 0
}

func (b *buckets) all(yield func(byte) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(byte(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// outlook is what can come next. A nil outlook allows anything.
type outlook struct {
	buckets
	end bool // of the text
}

func allows[U unit](o *outlook, text []U, pos int) bool {
	if o == nil {
		return true
	}
	if pos >= len(text) {
		return o.end
	}
	return o.has(bucket(text[pos]))
}

// place is an instruction, and for a run the characters that it has taken.
type place struct{ pc, taken int }

// explorer follows all the ways through a program at once.
type explorer struct {
	*program
	visited []int // the last round in which each instruction was reached
	round   int
	// budget bounds the work for one pattern, past which nothing is predicted.
	budget int
}

// explore returns what can come first at any of the places, and the places
// after that character. It uses up its argument.
func (e *explorer) explore(places []place) (first *outlook, after []place) {
	e.round++
	first = &outlook{}
	for len(places) > 0 {
		at := places[len(places)-1]
		places = places[:len(places)-1]
		if at.taken == 0 {
			if e.visited[at.pc] == e.round {
				continue
			}
			e.visited[at.pc] = e.round
		}
		if e.budget--; e.budget < 0 {
			return nil, nil
		}
		in, next := &e.code[at.pc], place{pc: at.pc + 1}
		switch in.op {
		case opChar, opRun, opLazyRun:
			first.add(&in.set.buckets)
			if in.op != opChar && at.taken >= in.min {
				places = append(places, next)
			}
			switch {
			case in.set.wide:
				// Nothing is known of the next code unit, as at the program's end.
				after = append(after, place{pc: len(e.code) - 1})
			case in.op == opChar:
				after = append(after, next)
			case at.taken < in.max:
				after = append(after, place{at.pc, at.taken + 1})
			}
		case opFork:
			places = append(places, place{pc: in.target}, place{pc: in.other})
		case opJump, opLook:
			places = append(places, place{pc: in.target})
		case opEnd:
			first.end = true
			if in.flags&Multiline != 0 {
				endings := e.bucketsOf(lineEndings)
				first.add(&endings)
				after = append(after, place{pc: len(e.code) - 1})
			}
		case opMatch, opBackreference, opCharBehind:
			return nil, nil
		default:
			places = append(places, next)
		}
	}
	return first, after
}

func (e *explorer) outlookAt(pc int) *outlook {
	first, _ := e.explore([]place{{pc: pc}})
	return first
}

// opening is what is known of how every match begins.
type opening struct {
	anchored bool // at the start of the text
	// masks has, for each bucket, bit i set if it can be at offset i < length.
	masks  [256]uint8
	length int
	// literal is the ASCII text that comes first.
	literal []byte
	// leadingRun is the set of an unbounded run that comes first. If an attempt
	// fails, so does each that starts inside the same run.
	leadingRun *charTest
}

func (p *program) predict(root *node, hasReferences bool) {
	e := explorer{program: p, visited: make([]int, len(p.code)), budget: 10_000 + 50*len(p.code)}
	p.anchored = root.isAnchored()
	for places := []place{{}}; p.length < 8; p.length++ {
		var first *outlook
		if first, places = e.explore(places); first == nil || first.end {
			break
		}
		count, last := 0, byte(0)
		for last = range first.all {
			p.masks[last] |= 1 << p.length
			count++
		}
		if count == 1 && last < utf8.RuneSelf && len(p.literal) == p.length {
			p.literal = append(p.literal, last)
		}
	}
	for pc := range p.code {
		switch in := &p.code[pc]; in.op {
		case opFork:
			in.next, in.otherNext = e.outlookAt(in.target), e.outlookAt(in.other)
		case opRun, opLazyRun:
			in.next = e.outlookAt(pc + 1)
			in.keepsAll = in.next != nil && !in.next.overlaps(&in.set.buckets)
		}
	}
	first := &p.code[slices.IndexFunc(p.code, func(in instruction) bool { return in.op != opSave })]
	if (first.op == opRun || first.op == opLazyRun) && first.max == unbounded && !hasReferences {
		p.leadingRun = first.set
	}
}

func (n *node) isAnchored() bool {
	switch n.kind {
	case nodeStart:
		return n.flags&Multiline == 0
	case nodeSequence, nodeGroup:
		return len(n.parts) > 0 && n.parts[0].isAnchored()
	case nodeChoice:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.isAnchored() })
	}
	return false
}
