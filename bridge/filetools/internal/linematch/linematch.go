// Package linematch finds the lines of a text that a regular expression matches.
//
// It reads patterns with package regexp/syntax and answers as package regexp
// does. That package runs no DFA, and is tens of times slower than grep on a
// pattern that does not start with a literal.
package linematch

import (
	"bytes"
	"errors"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const maxInstructions = 5000

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	program *syntax.Prog
	literal []byte // stands in every match; may be empty
}

// Compile reads a pattern in RE2's syntax.
func Compile(text string, ignoreCase bool) (*Pattern, error) {
	flags := syntax.Perl
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(text, flags)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	if len(program.Inst) > maxInstructions {
		return nil, errors.New("the pattern is too large")
	}
	for _, instruction := range program.Inst {
		if instruction.Op == syntax.InstRune1 && instruction.Rune[0] == '\n' {
			return nil, errors.New("lines are matched one at a time, so a line break can never match")
		}
	}
	return &Pattern{program, []byte(requiredLiteral(tree))}, nil
}

// requiredLiteral returns the longest text that it can see in every match.
func requiredLiteral(tree *syntax.Regexp) string {
	var longest string
	switch tree.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches bytes that are not UTF-8.
		if text := string(tree.Rune); tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			longest = text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := requiredLiteral(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// Matcher searches for one pattern, and gets faster with use. It is not safe for concurrent use.
type Matcher struct {
	literal []byte
	rare    int // the index of the byte of literal that is searched for
	dfa     *dfa
}

// NewMatcher makes a matcher for the pattern.
func (p *Pattern) NewMatcher() *Matcher {
	m := &Matcher{literal: p.literal, dfa: newDFA(p.program)}
	// bytes.Index stops at each occurrence of its first byte, so start it at a rare one.
	const common = "vkygbwmfhpucdlsronia\tte " // the most common last
	for i, c := range p.literal[:max(0, len(p.literal)-1)] {
		if strings.IndexByte(common, c) < strings.IndexByte(common, p.literal[m.rare]) {
			m.rare = i
		}
	}
	return m
}

// Next returns the bounds of the first line of text that matches, with its line
// end. The pattern does not see a line's "\n" or "\r\n".
func (m *Matcher) Next(text []byte) (start, end int, ok bool) {
	if len(m.literal) == 0 {
		at := m.dfa.scan(text)
		if at < 0 {
			return 0, 0, false
		}
		start, end = lineAround(text, at)
		return start, end, true
	}
	for from := 0; ; {
		at := bytes.Index(text[from:], m.literal[m.rare:])
		if at < 0 {
			return 0, 0, false
		}
		at += from
		if !bytes.HasSuffix(text[:at], m.literal[:m.rare]) {
			from = at + 1
			continue
		}
		if start, end = lineAround(text, at); m.dfa.scan(text[start:end]) >= 0 {
			return start, end, true
		}
		from = end
	}
}

func lineAround(text []byte, at int) (start, end int) {
	start = bytes.LastIndexByte(text[:at], '\n') + 1
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return start, at + length + 1
	}
	return start, len(text)
}
