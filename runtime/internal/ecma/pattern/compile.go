package pattern

import (
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	opChar          opcode = iota // a character of set
	opCharBehind                  // the same, leftwards
	opRun                         // min to max characters of set, as many as will do
	opLazyRun                     // the same, as few as will do
	opFork                        // go to target, and to other if that fails
	opJump                        // go to target
	opSave                        // note the position in register
	opClear                       // unset the registers from register up to other
	opLoop                        // by the passes in register: to the body, to target, or to the fork between them
	opCount                       // add a pass to register
	opProgress                    // fail if a pass that began at register was empty, and the count in other has reached min
	opLook                        // try the code that follows without moving, then go to target
	opBackreference               // the text of the group that starts at register
	opStart
	opEnd
	opBoundary
	opMatch
)

// instruction is one step of a program. Each opcode uses a few of the fields.
type instruction struct {
	op              opcode
	flags           Flags
	negated, behind bool
	// keepsAll marks a run that gains nothing by giving characters back.
	keepsAll bool

	target, other int
	register      int
	min, max      int
	set           *charTest
	// next is what can come first at a fork's target, or after a run. otherNext is the same for other.
	next, otherNext *outlook
}

// charTest is a charset made quick to ask.
type charTest struct {
	ascii [utf8.RuneSelf]bool
	// allFrom saves the search in a set such as [^"] or the dot, which has every character from there on.
	allFrom rune
	// wide is set if a member can take several units.
	wide    bool
	chars   charset
	buckets buckets
}

func (t *charTest) has(c rune) bool {
	if uint32(c) < utf8.RuneSelf {
		return t.ascii[c]
	}
	return t.hasBeyond(c)
}

// hasBeyond stands apart so that the compiler puts has into the matcher's loops.
//
//go:noinline
func (t *charTest) hasBeyond(c rune) bool { return c >= t.allFrom || t.chars.has(c) }

func (t *charTest) holds(c rune, _ int) bool { return t.has(c) }

// program is a compiled pattern. Its first registers hold the start and end of each group.
type program struct {
	code          []instruction
	registerCount int
	isUnicode     bool
	// isUTF8 says that the program is for such text, and joinsUnits that a character there can take several units.
	isUTF8, joinsUnits bool
	opening
}

type compiler struct {
	*program
	names []string
	tests map[rune]*charTest // for single characters, which come again and again
}

func compile(p *Pattern, root *node, hasReferences, isUTF8 bool) *program {
	c := compiler{
		program: &program{registerCount: 2 * len(p.Names), isUnicode: p.Flags.IsUnicode(), isUTF8: isUTF8, joinsUnits: isUTF8 || p.Flags.IsUnicode()},
		names:   p.Names,
		tests:   map[rune]*charTest{},
	}
	c.node(root, false)
	c.emit(instruction{op: opMatch})
	c.predict(root, hasReferences)
	return c.program
}

func (c *compiler) emit(in instruction) (pc int) {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

func (c *compiler) newRegister() int {
	c.registerCount++
	return c.registerCount - 1
}

func (c *compiler) test(chars charset) *charTest {
	isSingle := chars.size() == 1
	if isSingle && c.tests[chars[0]] != nil {
		return c.tests[chars[0]]
	}
	t := &charTest{chars: chars, buckets: c.bucketsOf(chars)}
	for char := range chars.all {
		if char >= utf8.RuneSelf {
			break
		}
		t.ascii[char] = true
	}
	if t.allFrom = charLimit; chars.has(charLimit - 1) {
		t.allFrom = chars[len(chars)-2]
	}
	t.wide = !chars.isASCII() && (c.isUTF8 || c.isUnicode && len(chars.intersect(wideChars)) > 0)
	if isSingle {
		c.tests[chars[0]] = t
	}
	return t
}

func (c *compiler) node(n *node, behind bool) {
	switch n.kind {
	case nodeChar:
		op := opChar
		if behind {
			op = opCharBehind
		}
		c.emit(instruction{op: op, set: c.test(n.chars)})
	case nodeSequence:
		for i := range n.parts {
			if behind {
				i = len(n.parts) - 1 - i
			}
			c.node(n.parts[i], behind)
		}
	case nodeChoice:
		c.choice(n.parts, behind)
	case nodeGroup:
		first, second := 2*n.group, 2*n.group+1
		if behind {
			first, second = second, first
		}
		c.emit(instruction{op: opSave, register: first})
		c.node(n.parts[0], behind)
		c.emit(instruction{op: opSave, register: second})
	case nodeRepeat:
		c.repeat(n, behind)
	case nodeLook:
		look := c.emit(instruction{op: opLook, negated: n.negated})
		c.node(n.parts[0], n.behind)
		c.emit(instruction{op: opMatch})
		c.code[look].target = len(c.code)
	case nodeBackreference:
		// Of the groups that share a name at most one is set, and the others match nothing.
		for group, name := range c.names {
			if n.name == "" && group == n.group || n.name != "" && name == n.name {
				c.emit(instruction{op: opBackreference, register: 2 * group, flags: n.flags, behind: behind})
			}
		}
	case nodeStart:
		c.emit(instruction{op: opStart, flags: n.flags})
	case nodeEnd:
		c.emit(instruction{op: opEnd, flags: n.flags})
	case nodeBoundary:
		c.emit(instruction{op: opBoundary, set: c.test(n.chars), negated: n.negated})
	}
}

// choice halves the options at each fork, so that the forks' outlooks can pass
// over most of a long list at once.
func (c *compiler) choice(options []*node, behind bool) {
	if len(options) == 1 {
		c.node(options[0], behind)
		return
	}
	fork := c.emit(instruction{op: opFork, target: len(c.code) + 1})
	c.choice(options[:len(options)/2], behind)
	jump := c.emit(instruction{op: opJump})
	c.code[fork].other = len(c.code)
	c.choice(options[len(options)/2:], behind)
	c.code[jump].target = len(c.code)
}

func (c *compiler) repeat(n *node, behind bool) {
	body := n.parts[0]
	if body.kind == nodeChar && !behind {
		op := opRun
		if n.lazy {
			op = opLazyRun
		}
		c.emit(instruction{op: op, set: c.test(body.chars), min: n.min, max: n.max})
		return
	}
	mayBeEmpty := body.mayBeEmpty()
	counter, entry := -1, -1
	switch {
	case n.min == 0 && (n.max == 1 || n.max == unbounded):
	case n.min == 1 && n.max == unbounded && !mayBeEmpty:
		entry = c.emit(instruction{op: opJump, target: len(c.code) + 2})
	default:
		counter = c.newRegister()
		c.emit(instruction{op: opClear, register: counter, other: counter + 1})
	}
	top := len(c.code)
	if counter >= 0 {
		c.emit(instruction{op: opLoop, register: counter, min: n.min, max: n.max})
	}
	fork := c.emit(instruction{op: opFork})
	progress := instruction{op: opProgress, other: counter, min: n.min}
	if mayBeEmpty {
		progress.register = c.newRegister()
		c.emit(instruction{op: opSave, register: progress.register})
	}
	if n.group < n.groupEnd {
		c.emit(instruction{op: opClear, register: 2 * n.group, other: 2 * n.groupEnd})
	}
	c.node(body, behind)
	if mayBeEmpty {
		c.emit(progress)
	}
	if counter >= 0 {
		c.emit(instruction{op: opCount, register: counter})
	}
	if counter >= 0 || entry >= 0 || n.max != 1 {
		c.emit(instruction{op: opJump, target: top})
	}
	enter, leave := fork+1, len(c.code)
	if counter >= 0 {
		c.code[top].target = leave
	}
	if n.lazy {
		enter, leave = leave, enter
	}
	c.code[fork].target, c.code[fork].other = enter, leave
}

func (n *node) mayBeEmpty() bool {
	switch n.kind {
	case nodeChar:
		return false
	case nodeChoice:
		return slices.ContainsFunc(n.parts, (*node).mayBeEmpty)
	case nodeSequence, nodeGroup:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.mayBeEmpty() })
	case nodeRepeat:
		return n.min == 0 || n.parts[0].mayBeEmpty()
	}
	return true
}
