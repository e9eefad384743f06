package pattern

import (
	"cmp"
	"slices"
)

// class is what brackets or a class escape stand for. Other cases are already in chars.
type class struct {
	chars charset
	// strings holds the members that are not one character long, which only the v flag allows.
	strings [][]rune
	// mayHoldStrings goes by how the class is written, whatever is left in it.
	mayHoldStrings bool
}

// classNode matches the longest member first.
func (p *parser) classNode(members class) *node {
	options := []*node{{kind: nodeChar, chars: members.chars}}
	for _, text := range members.strings {
		option := &node{kind: nodeSequence}
		for _, c := range text {
			option.parts = append(option.parts, p.literal(c))
		}
		options = append(options, option)
	}
	length := func(option *node) int {
		if option.kind == nodeChar {
			return 1
		}
		return len(option.parts)
	}
	slices.SortStableFunc(options, func(a, b *node) int { return cmp.Compare(length(b), length(a)) })
	return join(nodeChoice, options)
}

// class reads what follows an opening bracket.
func (p *parser) class() class {
	defer p.descend()()
	negated := p.eat("^")
	var members class
	if p.flags&UnicodeSets != 0 {
		members = p.setExpression()
	} else {
		members.chars = p.classRanges()
	}
	if negated {
		p.require(!members.mayHoldStrings, "Negated character class may contain strings")
		members.chars = members.chars.complement()
	}
	return members
}

// classRanges reads the inside of a class without the v flag.
func (p *parser) classRanges() charset {
	var written []span
	var escapes charset
	atom := func() (c rune, isChar bool) {
		p.require(p.peek(0) != endOfPattern, "Unterminated character class")
		if c = p.next(); c == '\\' {
			if members, ok := p.classEscape(); ok {
				escapes = escapes.union(members.chars)
				return 0, false
			}
			c = p.charEscape(true)
		}
		written = append(written, span{c, c})
		return c, true
	}
	for !p.eat("]") {
		first, firstIsChar := atom()
		if p.at("-]") || !p.eat("-") {
			continue
		}
		if last, lastIsChar := atom(); firstIsChar && lastIsChar {
			p.require(first <= last, "Range out of order in character class")
			written = append(written, span{first, last})
		} else {
			p.require(!p.flags.IsUnicode(), "Invalid character class")
			written = append(written, span{'-', '-'})
		}
	}
	return p.fold(charsetOf(written...)).union(escapes)
}

// setExpression reads the inside of a class with the v flag.
func (p *parser) setExpression() class {
	if p.eat("]") {
		return class{}
	}
	result, isRange := p.setOperand()
	operator := ""
	if p.at("--") || p.at("&&") {
		operator = string(p.text[p.pos : p.pos+2])
	}
	for !p.eat("]") {
		p.require(p.peek(0) != endOfPattern, "Unterminated character class")
		p.require(p.eat(operator) && (operator != "" || !p.at("--") && !p.at("&&")), "Invalid set operation in character class")
		p.require(operator != "&&" || !p.at("&"), "Invalid character in character class")
		operand, operandIsRange := p.setOperand()
		p.require(operator == "" || !isRange && !operandIsRange, "Invalid set operation in character class")
		inOperand := func(text []rune) bool {
			return slices.ContainsFunc(operand.strings, func(other []rune) bool { return p.sameText(text, other) })
		}
		switch operator {
		case "--":
			result.chars = result.chars.minus(operand.chars)
			result.strings = slices.DeleteFunc(result.strings, inOperand)
		case "&&":
			result.chars = result.chars.intersect(operand.chars)
			result.strings = slices.DeleteFunc(result.strings, func(text []rune) bool { return !inOperand(text) })
			result.mayHoldStrings = result.mayHoldStrings && operand.mayHoldStrings
		default:
			result.chars = result.chars.union(operand.chars)
			result.strings = append(result.strings, operand.strings...)
			result.mayHoldStrings = result.mayHoldStrings || operand.mayHoldStrings
		}
	}
	return result
}

func (p *parser) sameText(a, b []rune) bool {
	return slices.EqualFunc(a, b, func(x, y rune) bool { return x == y || p.flags&IgnoreCase != 0 && sameLetter(x, y, true) })
}

func (p *parser) setOperand() (operand class, isRange bool) {
	switch {
	case p.eat("["):
		return p.class(), false
	case p.eat(`\q{`):
		return p.quotedStrings(), false
	case p.eat(`\`):
		if members, ok := p.classEscape(); ok {
			return members, false
		}
		p.pos--
	}
	first := p.setChar()
	last := first
	if isRange = !p.at("--") && p.eat("-"); isRange {
		last = p.setChar()
		p.require(first <= last, "Range out of order in character class")
	}
	return class{chars: p.fold(charset{first, last + 1})}, isRange
}

func (p *parser) setChar() rune {
	c := p.next()
	p.require(c != endOfPattern, "Unterminated character class")
	if c == '\\' {
		return p.charEscape(true)
	}
	p.require(!isOneOf(c, "()[]{}/-|"), "Invalid character in character class")
	p.require(c != p.peek(0) || !isOneOf(c, "&!#$%*+,.:;<=>?@^`~"), "Invalid set operation in character class")
	return c
}

// quotedStrings reads the rest of \q{one|two}.
func (p *parser) quotedStrings() class {
	var members class
	for more := true; more; more = p.next() == '|' {
		var text []rune
		for !isOneOf(p.peek(0), "|}") {
			text = append(text, p.setChar())
		}
		if len(text) == 1 {
			members.chars = members.chars.union(p.literal(text[0]).chars)
		} else {
			members.strings = append(members.strings, text)
			members.mayHoldStrings = true
		}
	}
	return members
}
