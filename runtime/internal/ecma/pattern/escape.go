package pattern

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	if reference := p.backreference(); reference != nil {
		reference.kind, reference.flags = nodeBackreference, p.flags
		p.references = append(p.references, reference)
		return reference
	}
	if members, ok := p.classEscape(); ok {
		return p.classNode(members)
	}
	return p.literal(p.charEscape(false))
}

func (p *parser) backreference() *node {
	start := p.pos
	if c := p.peek(0); '1' <= c && c <= '9' {
		if number := p.decimal(); number <= p.groupCount {
			return &node{group: number}
		}
		p.require(!p.flags.IsUnicode(), "Invalid escape")
		p.pos = start
	} else if (p.hasNames || p.flags.IsUnicode()) && p.eat("k") {
		p.require(p.eat("<"), "Invalid named reference")
		return &node{name: p.groupName()}
	}
	return nil
}

// classEscape reads the letter of \d, \s, \w, \p{…} or one of their opposites.
func (p *parser) classEscape() (members class, ok bool) {
	c := p.peek(0)
	if !isOneOf(c, "dDsSwW") && (!isOneOf(c, "pP") || !p.flags.IsUnicode()) {
		return class{}, false
	}
	p.pos++
	switch unicode.ToLower(c) {
	case 'd':
		members.chars = digits
	case 's':
		members.chars = spaces
	case 'w':
		members.chars = p.wordChars()
	default:
		return p.property(c == 'P'), true
	}
	if unicode.IsUpper(c) {
		members.chars = members.chars.complement()
	}
	return members, true
}

func (p *parser) property(negated bool) class {
	p.require(p.eat("{"), "Invalid property name")
	start := p.pos
	for wordChars.has(p.peek(0)) || p.at("=") {
		p.pos++
	}
	members, ok := lookUpProperty(string(p.text[start:p.pos]))
	allowsStrings := p.flags&UnicodeSets != 0 && !negated
	p.require(ok && p.eat("}") && (allowsStrings || !members.mayHoldStrings), "Invalid property name")
	if negated {
		// With v, cases are joined before the set is turned round; with u, after.
		if p.flags&UnicodeSets != 0 {
			members.chars = p.fold(members.chars)
		}
		members.chars = members.chars.complement()
	}
	members.chars = p.fold(members.chars)
	return members
}

// charEscape reads an escape that stands for one character.
func (p *parser) charEscape(inClass bool) rune {
	strict := p.flags.IsUnicode()
	c := p.next()
	p.require(c != endOfPattern, `\ at end of pattern`)
	if i := strings.IndexRune("fnrtvb", c); i >= 0 {
		return rune("\f\n\r\t\v\b"[i])
	}
	switch c {
	case 'c':
		letter := p.peek(0)
		if 'a' <= letter|0x20 && letter|0x20 <= 'z' || inClass && !strict && wordChars.has(letter) {
			return p.next() % 32
		}
		p.require(!strict, "Invalid Unicode escape")
		p.pos--
		return '\\'
	case '0', '1', '2', '3', '4', '5', '6', '7':
		p.require(!strict || c == '0' && !digits.has(p.peek(0)), "Invalid decimal escape")
		value := c - '0'
		for count := 1; count < 3 && value < 32 && isOneOf(p.peek(0), "01234567"); count++ {
			value = value*8 + p.next() - '0'
		}
		return value
	case 'x':
		if value, ok := p.hex(2); ok {
			return value
		}
	case 'u':
		if value, ok := p.unicodeEscape(strict); ok {
			return value
		}
		p.require(!strict, "Invalid Unicode escape")
	case 'k':
		p.require(!p.hasNames, "Invalid escape")
	}
	escapable := isOneOf(c, `^$\.*+?()[]{}|/`) || inClass && c == '-' ||
		inClass && p.flags&UnicodeSets != 0 && isOneOf(c, "&!#%,:;<=>@`~")
	p.require(escapable || !strict, "Invalid escape")
	return c
}

// unicodeEscape reads what follows \u.
func (p *parser) unicodeEscape(isUnicode bool) (rune, bool) {
	if isUnicode && p.eat("{") {
		value, ok := p.hex(1)
		for ok && !p.eat("}") {
			var digit rune
			digit, ok = p.hex(1)
			value = value*16 + digit
			ok = ok && value <= unicode.MaxRune
		}
		return value, ok
	}
	value, ok := p.hex(4)
	if end := p.pos; ok && isUnicode && isLead(value) && p.eat(`\u`) {
		if trail, ok := p.hex(4); ok && isTrail(trail) {
			return utf16.DecodeRune(value, trail), true
		}
		p.pos = end
	}
	return value, ok
}

// hex reads so many digits, or else nothing.
func (p *parser) hex(count int) (rune, bool) {
	var value rune
	for i := range count {
		digit := strings.IndexRune("0123456789abcdef", unicode.ToLower(p.peek(i)))
		if digit < 0 {
			return 0, false
		}
		value = value*16 + rune(digit)
	}
	p.pos += count
	return value, true
}
