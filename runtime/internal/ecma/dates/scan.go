package dates

import (
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
)

type tokenKind uint8

const (
	end tokenKind = iota
	number
	word
	mark // one of : - + . )
	space
	noise // anything else, or a remark in parentheses
)

type token struct {
	kind  tokenKind
	text  string
	value int // of a number's first nine digits after any zeros
}

// scanner reads a date's text with one token of lookahead.
type scanner struct {
	token
	rest string
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// isLetter takes in all that comes after the digits and their punctuation, as V8 does.
func isLetter(c rune) bool { return c >= 'A' && !pattern.IsSpace(c) }

// take returns the current token and moves on.
func (s *scanner) take() token {
	taken := s.token
	c, size := utf8.DecodeRuneInString(s.rest)
	s.token = token{kind: noise}
	switch {
	case size == 0 || c == 0:
		s.kind, size = end, 0
	case isDigit(c):
		s.kind = number
		for size = 0; size < len(s.rest) && isDigit(rune(s.rest[size])); size++ {
			if s.value < 1e8 {
				s.value = s.value*10 + int(s.rest[size]-'0')
			}
		}
	case c == ':' || c == '-' || c == '+' || c == '.' || c == ')':
		s.kind = mark
	case isLetter(c):
		s.kind, size = word, len(s.rest)-len(strings.TrimLeftFunc(s.rest, isLetter))
	case pattern.IsSpace(c):
		s.kind = space
	case c == '(':
		for depth := 1; depth > 0 && size < len(s.rest) && s.rest[size] != 0; size++ {
			switch s.rest[size] {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
	}
	s.text, s.rest = s.rest[:size], s.rest[size:]
	return taken
}

// skip takes the current token if it is the given mark.
func (s *scanner) skip(text string) bool {
	if s.text != text {
		return false
	}
	s.take()
	return true
}

// digits takes the current token if it is a number of that length and in that range.
func (s *scanner) digits(length, least, most int) (value int, ok bool) {
	if s.kind != number || len(s.text) != length || s.value < least || s.value > most {
		return 0, false
	}
	return s.take().value, true
}

func (t token) is(lowerCase string) bool {
	return t.kind == word && strings.EqualFold(t.text, lowerCase)
}

// sign is 0 for a token that is neither + nor -.
func (t token) sign() int {
	switch t.text {
	case "+":
		return 1
	case "-":
		return -1
	}
	return 0
}

// fraction reads a number as the digits after a second's decimal point.
func (t token) fraction() (milliseconds int) {
	milliseconds = t.value
	for length := len(t.text); length < 3; length++ {
		milliseconds *= 10
	}
	for length := min(len(t.text), 9); length > 3; length-- {
		milliseconds /= 10
	}
	return milliseconds
}
