package linematch

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A state is named by where its row starts in dfa.table.
const (
	rowSize   = 256
	lineStart = 0
	matched   = -1
	unknown   = -2

	// Past these, what has been learnt is dropped: some patterns have too many states to keep.
	maxStates    = 2000
	maxWideSteps = 50_000

	// edge stands for the character before a line's first, and after its last.
	edge = -1
)

// dfa is a deterministic automaton whose states are made as the text needs them.
type dfa struct {
	program    *syntax.Prog
	assertions syntax.EmptyOp // all that the program uses

	table  []int32            // the steps on ASCII characters
	wide   map[wideStep]int32 // the steps on others
	states []state
	ids    map[string]int32
}

type state struct {
	waiting  []uint32 // instructions that the last character led to
	previous rune     // stands for all characters that the assertions cannot tell from it
}

type wideStep struct {
	from int32
	on   rune
}

func newDFA(program *syntax.Prog) *dfa {
	d := &dfa{program: program}
	for _, instruction := range program.Inst {
		if instruction.Op == syntax.InstEmptyWidth {
			d.assertions |= syntax.EmptyOp(instruction.Arg)
		}
	}
	d.forget()
	return d
}

func (d *dfa) forget() {
	d.table, d.states = d.table[:0], nil
	d.wide, d.ids = map[wideStep]int32{}, map[string]int32{}
	d.intern(state{previous: d.standIn(edge)})
}

// scan returns an index in the first line that matches, or -1.
func (d *dfa) scan(text []byte) int {
	current := int32(lineStart)
	for i := 0; ; {
		if current, i = follow(d.table, current, text, i); i == len(text) {
			break
		}
		next, size := d.learn(current, text[i:])
		if next == matched {
			return i
		}
		current, i = next, i+size
	}
	if last := len(text) - 1; last >= 0 && text[last] != '\n' {
		if next, _ := d.learn(current, []byte{'\n'}); next == matched {
			return last
		}
	}
	return -1
}

// follow takes the steps that the table knows, and stops before a match.
func follow(table []int32, current int32, text []byte, i int) (int32, int) {
	for i < len(text) {
		// Most bytes leave the state as it is. Skipping those does not wait for each load in turn.
		row := (*[rowSize]int32)(table[current:])
		for i < len(text)-1 && row[text[i]] == current {
			i++
		}
		next := row[text[i]]
		if next < 0 {
			break
		}
		current = next
		i++
	}
	return current, i
}

// learn takes the step on the first character of text, and remembers it.
func (d *dfa) learn(from int32, text []byte) (next int32, size int) {
	if len(d.states) >= maxStates || len(d.wide) >= maxWideSteps {
		kept := d.states[from/rowSize]
		d.forget()
		from = d.intern(kept)
	}
	c, size := utf8.DecodeRune(text)
	switch {
	case c == '\r' && (len(text) == 1 || text[1] == '\n'):
		return from, 1
	case c == '\r' || c >= utf8.RuneSelf: // these never enter the table, so that they always come here
		next, ok := d.wide[wideStep{from, c}]
		if !ok {
			next = d.step(from, c)
			d.wide[wideStep{from, c}] = next
		}
		return next, size
	}
	if next = d.table[from+c]; next == unknown {
		next = d.step(from, c)
		d.table[from+c] = next
	}
	return next, size
}

// step runs the program on one character, from all places at once.
func (d *dfa) step(from int32, c rune) int32 {
	if c == '\n' {
		c = edge
	}
	here := d.states[from/rowSize]
	holds := syntax.EmptyOpContext(here.previous, c)
	seen := make([]bool, len(d.program.Inst))
	pending := append(slices.Clone(here.waiting), uint32(d.program.Start)) // a match may start anywhere
	var waiting []uint32
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &d.program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^holds == 0 {
				pending = append(pending, instruction.Out)
			}
		default:
			if c != edge && instruction.MatchRune(c) {
				waiting = append(waiting, instruction.Out)
			}
		}
	}
	slices.Sort(waiting)
	return d.intern(state{slices.Compact(waiting), d.standIn(c)})
}

func (d *dfa) standIn(c rune) rune {
	switch {
	case c == edge && d.assertions&(syntax.EmptyBeginLine|syntax.EmptyBeginText) != 0:
		return edge
	case syntax.IsWordChar(c) && d.assertions&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0:
		return 'a'
	}
	return ' '
}

func (d *dfa) intern(s state) int32 {
	key := []byte{byte(s.previous)}
	for _, at := range s.waiting {
		key = binary.AppendUvarint(key, uint64(at))
	}
	id, ok := d.ids[string(key)]
	if !ok {
		id = int32(len(d.table))
		d.ids[string(key)], d.states = id, append(d.states, s)
		d.table = append(d.table, slices.Repeat([]int32{unknown}, rowSize)...)
	}
	return id
}
