package pattern

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

type nodeKind uint8

const (
	nodeChar nodeKind = iota // one character of a set
	nodeSequence
	nodeChoice
	nodeGroup
	nodeRepeat
	nodeLook
	nodeBackreference
	nodeStart
	nodeEnd
	nodeBoundary
)

const unbounded = math.MaxInt32

// node is a part of a parsed pattern. Each kind uses a few of the fields.
type node struct {
	kind  nodeKind
	flags Flags // those in force at this place
	chars charset
	parts []*node

	group, groupEnd int    // a group's number; for a repeat, the numbers inside it
	name            string // the group that a backreference names
	min, max        int

	lazy, negated, behind bool
}

// maxNesting bounds the recursion of the parser, the compiler and the matcher.
const maxNesting = 1000

// syntaxError has the words that V8 uses. The parser panics with it.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

const endOfPattern = -1

type parser struct {
	text  []rune // code points with the u or v flag, else code units
	pos   int
	flags Flags
	depth int

	// A backreference may come before its group, so these two are found first.
	groupCount int
	hasNames   bool

	names      []string // by group number
	takenNames []string // those that a group at this place may not have
	references []*node
}

func parse(source []uint16, flags Flags) (root *node, p *parser, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			err = failure
		default:
			panic(failure)
		}
	}()
	p = &parser{flags: flags, names: []string{""}}
	for i := 0; i < len(source); {
		c, size := charAt(source, i, flags.IsUnicode())
		p.text = append(p.text, c)
		i += size
	}
	p.surveyGroups()
	root = p.choice()
	p.require(p.peek(0) == endOfPattern, "Unmatched ')'")
	for _, reference := range p.references {
		p.require(reference.name == "" || slices.Contains(p.names, reference.name), "Invalid named capture referenced")
	}
	return root, p, nil
}

func (p *parser) surveyGroups() {
	for classDepth := 0; p.pos < len(p.text); {
		switch c := p.next(); {
		case c == '\\':
			p.next()
		case c == '[' && (classDepth == 0 || p.flags&UnicodeSets != 0):
			classDepth++
		case c == ']' && classDepth > 0:
			classDepth--
		case c != '(' || classDepth > 0:
		case p.peek(0) != '?':
			p.groupCount++
		case p.peek(1) == '<' && !isOneOf(p.peek(2), "=!"):
			p.groupCount++
			p.hasNames = true
		}
	}
	p.pos = 0
}

func (p *parser) peek(ahead int) rune {
	if p.pos+ahead >= len(p.text) {
		return endOfPattern
	}
	return p.text[p.pos+ahead]
}

func (p *parser) next() rune {
	p.pos++
	return p.peek(-1)
}

func (p *parser) at(text string) bool {
	for i, c := range text {
		if p.peek(i) != c {
			return false
		}
	}
	return true
}

func (p *parser) eat(text string) bool {
	if !p.at(text) {
		return false
	}
	p.pos += len(text)
	return true
}

func (p *parser) require(condition bool, otherwise syntaxError) {
	if !condition {
		panic(otherwise)
	}
}

func (p *parser) descend() (ascend func()) {
	p.depth++
	p.require(p.depth <= maxNesting, "Regular expression too large")
	return func() { p.depth-- }
}

func isOneOf(c rune, chars string) bool { return c > 0 && strings.ContainsRune(chars, c) }

func (p *parser) choice() *node {
	defer p.descend()()
	var options []*node
	var named []string
	outer := len(p.takenNames)
	for more := true; more; more = p.eat("|") {
		var terms []*node
		for p.peek(0) != endOfPattern && !isOneOf(p.peek(0), "|)") {
			terms = append(terms, p.term())
		}
		options = append(options, join(nodeSequence, terms))
		// Two options may use the same name, since only one of them can match.
		named = append(named, p.takenNames[outer:]...)
		p.takenNames = p.takenNames[:outer]
	}
	p.takenNames = append(p.takenNames, named...)
	return join(nodeChoice, options)
}

// join makes a sequence or a choice. A choice of single characters becomes one
// set, so that repeating it needs no memory.
func join(kind nodeKind, parts []*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	if kind == nodeChoice && !slices.ContainsFunc(parts, func(n *node) bool { return n.kind != nodeChar }) {
		var spans []span
		for _, part := range parts {
			spans = append(spans, part.chars.spans()...)
		}
		return &node{kind: nodeChar, chars: charsetOf(spans...)}
	}
	return &node{kind: kind, parts: parts}
}

func (p *parser) term() *node {
	switch {
	case p.eat("^"):
		return &node{kind: nodeStart, flags: p.flags}
	case p.eat("$"):
		return &node{kind: nodeEnd, flags: p.flags}
	case p.eat(`\b`), p.eat(`\B`):
		return &node{kind: nodeBoundary, chars: p.wordChars(), negated: p.peek(-1) == 'B'}
	}
	firstGroup := len(p.names)
	neverRepeats := p.at("(?<=") || p.at("(?<!") || p.flags.IsUnicode() && (p.at("(?=") || p.at("(?!"))
	atom := p.atom()
	least, most, ok := p.quantifier()
	if !ok {
		return atom
	}
	p.require(!neverRepeats, "Invalid quantifier")
	return &node{
		kind: nodeRepeat, parts: []*node{atom}, min: least, max: most, lazy: p.eat("?"),
		group: firstGroup, groupEnd: len(p.names),
	}
}

func (p *parser) quantifier() (least, most int, ok bool) {
	switch {
	case p.eat("*"):
		return 0, unbounded, true
	case p.eat("+"):
		return 1, unbounded, true
	case p.eat("?"):
		return 0, 1, true
	case p.at("{"):
		least, most, ok = p.interval()
		p.require(ok || !p.flags.IsUnicode(), "Incomplete quantifier")
		p.require(!ok || least <= most, "numbers out of order in {} quantifier")
	}
	return least, most, ok
}

// interval reads {n}, {n,} or {n,m}, or else nothing.
func (p *parser) interval() (least, most int, ok bool) {
	start := p.pos
	if p.eat("{") && digits.has(p.peek(0)) {
		least = p.decimal()
		most = least
		if p.eat(",") {
			most = unbounded
			if digits.has(p.peek(0)) {
				most = p.decimal()
			}
		}
		if p.eat("}") {
			return least, most, true
		}
	}
	p.pos = start
	return 0, 0, false
}

func (p *parser) decimal() int {
	var value int64
	for digits.has(p.peek(0)) {
		value = min(value*10+int64(p.next()-'0'), unbounded)
	}
	return int(value)
}

func (p *parser) atom() *node {
	_, _, isInterval := p.interval()
	c := p.next()
	p.require(!isInterval && !isOneOf(c, "*+?"), "Nothing to repeat")
	switch c {
	case '.':
		if p.flags&DotAll != 0 {
			return &node{kind: nodeChar, chars: everything}
		}
		return &node{kind: nodeChar, chars: lineEndings.complement()}
	case '(':
		return p.group()
	case '[':
		return p.classNode(p.class())
	case '\\':
		return p.escape()
	case '{':
		p.require(!p.flags.IsUnicode(), "Nothing to repeat")
	case '}', ']':
		p.require(!p.flags.IsUnicode(), "Lone quantifier brackets")
	}
	return p.literal(c)
}

func (p *parser) literal(c rune) *node {
	return &node{kind: nodeChar, chars: p.fold(charset{c, c + 1})}
}

func (p *parser) fold(chars charset) charset {
	if p.flags&IgnoreCase == 0 {
		return chars
	}
	return chars.withOtherCases(p.flags.IsUnicode())
}

// wordChars holds two more with the i and u flags: the long s and the kelvin sign.
func (p *parser) wordChars() charset {
	if p.flags.IsUnicode() {
		return p.fold(wordChars)
	}
	return wordChars
}

func (p *parser) group() *node {
	var group *node
	switch {
	case p.eat("?="), p.eat("?!"), p.eat("?<="), p.eat("?<!"):
		group = &node{kind: nodeLook, negated: p.peek(-1) == '!', behind: p.peek(-2) == '<'}
	case p.eat("?<"):
		name := p.groupName()
		p.require(!slices.Contains(p.takenNames, name), "Duplicate capture group name")
		p.takenNames = append(p.takenNames, name)
		group = p.capture(name)
	case p.eat("?"):
		defer func(outer Flags) { p.flags = outer }(p.flags)
		p.modifiers()
	default:
		group = p.capture("")
	}
	body := p.choice()
	p.require(p.eat(")"), "Unterminated group")
	if group == nil {
		return body
	}
	group.parts = []*node{body}
	return group
}

func (p *parser) capture(name string) *node {
	p.names = append(p.names, name)
	return &node{kind: nodeGroup, group: len(p.names) - 1}
}

// modifiers reads the "i-ms:" of a group, which may be the colon alone.
func (p *parser) modifiers() {
	var seen Flags
	removing := false
	for !p.eat(":") {
		c := p.next()
		if c == '-' {
			p.require(!removing, "Multiple dashes in flag group")
			removing = true
			continue
		}
		p.require(isOneOf(c, "ims"), "Invalid group")
		flag := flagFor(c)
		p.require(seen&flag == 0, "Repeated flag in flag group")
		seen |= flag
		if removing {
			p.flags &^= flag
		} else {
			p.flags |= flag
		}
	}
	p.require(seen != 0 || !removing, "Invalid flag group")
}

// groupName reads up to and including the closing angle bracket.
func (p *parser) groupName() string {
	var name []rune
	for len(name) == 0 || !p.eat(">") {
		c := p.next()
		if c == '\\' && p.eat("u") {
			var ok bool
			c, ok = p.unicodeEscape(true)
			p.require(ok, "Invalid Unicode escape")
		} else if isLead(c) && isTrail(p.peek(0)) {
			c = utf16.DecodeRune(c, p.next())
		}
		valid := isOneOf(c, "$_") || unicode.In(c, unicode.L, unicode.Nl, unicode.Other_ID_Start) ||
			len(name) > 0 && (isOneOf(c, "\u200C\u200D") ||
				unicode.In(c, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue))
		p.require(valid, "Invalid capture group name")
		name = append(name, c)
	}
	return string(name)
}
