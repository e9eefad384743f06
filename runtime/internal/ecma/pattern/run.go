package pattern

import "unicode/utf8"

// unset is in a register that holds no position. A counter starts from it too.
const unset = -1

// frame is something to do when a match fails: by the instruction at pc, take
// a fork's other way or change a run's length, or else restore a register.
type frame struct {
	pc  int32
	pos int32 // or the register's value
	// bound is the least end of a run, or how many more characters a lazy one may take.
	bound int32 // or the register
}

const (
	restoreRegister = -1
	// lookBarrier lies under a lookaround's frames, so that the stack is not empty there.
	lookBarrier = -2
)

func (m *Matcher) push(pc, pos, bound int) {
	m.stack = append(m.stack, frame{int32(pc), int32(pos), int32(bound)})
}

func (m *Matcher) set(register, value int) {
	// With an empty stack there is no way back, and nothing to restore for.
	if len(m.stack) > 0 && m.registers[register] != value {
		m.push(restoreRegister, m.registers[register], register)
	}
	m.registers[register] = value
}

func (m *Matcher) passes(counter int) int { return m.registers[counter] - unset }

// run matches from pc up to an opMatch, and returns the position there, or -1.
func run[U unit](m *Matcher, text []U, pc, pos int) int {
	code, base := m.code, len(m.stack)
	for {
		in := &code[pc]
		pc++
		ok := true
		switch in.op {
		case opChar:
			// Words in a pattern are rows of these.
			for pos < len(text) && text[pos] < utf8.RuneSelf && code[pc].op == opChar && in.set.ascii[text[pos]] {
				in, pc, pos = &code[pc], pc+1, pos+1
			}
			if ok = pos < len(text); ok {
				c, size := rune(text[pos]), 1
				if in.set.wide {
					c, size = charAt(text, pos, true)
				}
				ok = in.set.has(c)
				pos += size
			}
		case opCharBehind:
			if ok = pos > 0; ok {
				c, size := charBefore(text, pos, in.set.wide)
				ok = in.set.has(c)
				pos -= size
			}
		case opRun:
			start, count := pos, 0
			pos, count = skip(in.set, text, pos, in.max)
			if ok = count >= in.min; count > in.min && !in.keepsAll {
				least := start + in.min
				if in.set.wide {
					least, _ = skip(in.set, text, start, in.min)
				}
				m.push(pc-1, pos, least)
			}
		case opLazyRun:
			var count int
			pos, count = skip(in.set, text, pos, in.min)
			if ok = count == in.min; ok && in.max > in.min {
				m.push(pc-1, pos, in.max-in.min)
			}
		case opFork:
			first, second := allows(in.next, text, pos), allows(in.otherNext, text, pos)
			if first && second {
				m.push(pc-1, pos, 0)
			}
			if ok, pc = first || second, in.other; first {
				pc = in.target
			}
		case opJump:
			pc = in.target
		case opSave:
			m.set(in.register, pos)
		case opClear:
			for register := in.register; register < in.other; register++ {
				m.set(register, unset)
			}
		case opLoop:
			if passes := m.passes(in.register); passes < in.min {
				pc++
			} else if passes >= in.max {
				pc = in.target
			}
		case opCount:
			m.set(in.register, m.registers[in.register]+1)
		case opProgress:
			ok = pos != m.registers[in.register] || in.other >= 0 && m.passes(in.other) < in.min
		case opLook:
			ok = look(m, text, pc, pos) != in.negated
			pc = in.target
		case opBackreference:
			pos, ok = repeatGroup(m, in, text, pos)
		case opStart:
			ok = pos == 0 || in.flags&Multiline != 0 && isLineEnding(charBefore(text, pos, m.isUTF8))
		case opEnd:
			ok = pos == len(text) || in.flags&Multiline != 0 && isLineEnding(charAt(text, pos, m.isUTF8))
		case opBoundary:
			before := pos > 0 && in.set.holds(charBefore(text, pos, in.set.wide))
			after := pos < len(text) && in.set.holds(charAt(text, pos, in.set.wide))
			ok = (before != after) != in.negated
		case opMatch:
			return pos
		}
		if !ok {
			if len(m.stack) == base {
				return -1
			}
			if pc, pos = backtrack(m, text, base); pc < 0 {
				return -1
			}
		}
	}
}

func isLineEnding(c rune, _ int) bool { return (c <= '\r' || c >= 0x2028) && lineEndings.has(c) }

// backtrack returns the latest way above base that has not been tried, or a negative pc.
func backtrack[U unit](m *Matcher, text []U, base int) (pc, pos int) {
	for len(m.stack) > base {
		top := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		pc, pos, bound := int(top.pc), int(top.pos), int(top.bound)
		if pc == restoreRegister {
			m.registers[bound] = pos
			continue
		}
		switch in := &m.code[pc]; in.op {
		case opFork:
			return in.other, pos
		case opRun:
			for pos--; pos >= bound; pos-- {
				if allows(in.next, text, pos) && (!in.set.wide || !inside(text, pos)) {
					m.push(pc, pos, bound)
					return pc + 1, pos
				}
			}
		case opLazyRun:
			for bound > 0 && pos < len(text) {
				c, size := rune(text[pos]), 1
				if in.set.wide {
					c, size = charAt(text, pos, true)
				}
				if !in.set.has(c) {
					break
				}
				if pos, bound = pos+size, bound-1; allows(in.next, text, pos) {
					m.push(pc, pos, bound)
					return pc + 1, pos
				}
			}
		}
	}
	return -1, 0
}

// look matches a lookaround's body. It keeps the groups that the body set, but
// none of its other ways. A negative lookaround then fails, which unsets them.
func look[U unit](m *Matcher, text []U, pc, pos int) bool {
	base := len(m.stack)
	m.push(lookBarrier, 0, 0)
	matched := run(m, text, pc, pos) >= 0
	kept := m.stack[:base]
	for _, f := range m.stack[base:] {
		if f.pc == restoreRegister {
			kept = append(kept, f)
		}
	}
	m.stack = kept
	return matched
}

// repeatGroup matches a backreference.
func repeatGroup[U unit](m *Matcher, in *instruction, text []U, pos int) (next int, ok bool) {
	start, end := m.registers[in.register], m.registers[in.register+1]
	if start == unset || end == unset {
		return pos, true
	}
	from, to := pos, pos+end-start
	next = to
	if in.behind {
		from, to = pos-(end-start), pos
		next = from
	}
	if from < 0 || to > len(text) || m.isUnicode && inside(text, next) {
		return 0, false
	}
	for i := 0; i < end-start; {
		want, size := charAt(text, start+i, m.isUnicode)
		got, _ := charAt(text, from+i, m.isUnicode)
		if got != want && (in.flags&IgnoreCase == 0 || !sameLetter(got, want, m.isUnicode)) {
			return 0, false
		}
		i += size
	}
	return next, true
}
