package source

import (
	"bytes"
	"io"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// lexeme is a token with its place in the text.
type lexeme struct {
	kind       js.TokenType
	text       string
	start, end int
	depth      int  // brackets around it; a bracket is outside itself
	newline    bool // it is the first on its line
	operand    bool // it can end an expression
}

// maxLexErrors bounds the lexer's errors, because it takes each one's position from the start of the text.
const maxLexErrors = 30

// lex yields the tokens and comments of text[start:end], and reports whether it reached the end.
// A keyword after a dot is given as an identifier.
func lex(text string, start, end int, yield func(lexeme) bool) bool {
	// The lexer does not know decorators. Any prefix operator will do in their place.
	input := parse.NewInputBytes(bytes.ReplaceAll([]byte(text[start:end]), []byte("@"), []byte("~")))
	lexer := js.NewLexer(input)
	var previous lexeme
	var heads []bool // for each open bracket, whether a statement follows it, as in if (…)
	newline, failures := true, 0
	for at := start; at < end; {
		kind, _ := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && (!previous.operand || previous.kind == js.CloseBraceToken) {
			kind, _ = lexer.RegExp()
		}
		if kind == js.ErrorToken {
			if failures++; failures > maxLexErrors {
				return false
			}
			if lexer.Err() == io.EOF { //nolint:errorlint // the lexer returns io.EOF itself
				break
			}
			input.Skip()
		}
		t := lexeme{kind: kind, start: at, end: min(start+input.Offset(), end), depth: len(heads), newline: newline}
		t.text, at = text[t.start:t.end], t.end
		switch kind {
		case js.WhitespaceToken:
			continue
		case js.LineTerminatorToken:
			newline = true
			continue
		case js.CommentToken, js.CommentLineTerminatorToken:
			newline = newline || kind == js.CommentLineTerminatorToken
			if !yield(t) {
				return false
			}
			continue
		}
		if js.IsIdentifierName(kind) && (previous.kind == js.DotToken || previous.kind == js.OptChainToken) {
			t.kind = js.IdentifierToken
		}
		t.operand = endsExpression(t, previous)
		if closes(kind) && len(heads) > 0 {
			t.depth--
			t.operand = t.operand && !heads[t.depth]
			heads = heads[:t.depth]
		}
		if opens(kind) {
			heads = append(heads, kind == js.OpenParenToken && previous.is(js.IfToken, js.WhileToken, js.ForToken, js.WithToken))
		}
		if !yield(t) {
			return false
		}
		previous, newline = t, false
	}
	return true
}

func (t lexeme) is(kinds ...js.TokenType) bool { return slices.Contains(kinds, t.kind) }

func opens(kind js.TokenType) bool {
	return kind == js.OpenParenToken || kind == js.OpenBracketToken || kind == js.OpenBraceToken ||
		kind == js.TemplateStartToken || kind == js.TemplateMiddleToken
}

func closes(kind js.TokenType) bool {
	return kind == js.CloseParenToken || kind == js.CloseBracketToken || kind == js.CloseBraceToken ||
		kind == js.TemplateMiddleToken || kind == js.TemplateEndToken
}

func endsExpression(t, previous lexeme) bool {
	switch t.kind {
	case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.StringToken, js.TemplateToken, js.TemplateEndToken,
		js.RegExpToken, js.PrivateIdentifierToken, js.ThisToken, js.TrueToken, js.FalseToken, js.NullToken:
		return true
	case js.IncrToken, js.DecrToken, js.NotToken: // postfix, or TypeScript's x!
		return previous.operand && !t.newline
	}
	return js.IsIdentifier(t.kind) || js.IsNumeric(t.kind)
}

// scan returns the code's tokens without comments, and whether they are all there.
func (c *compiler) scan() (tokens []lexeme, complete bool) {
	complete = lex(c.text, c.start, c.end, func(t lexeme) bool {
		if !t.is(js.CommentToken, js.CommentLineTerminatorToken) {
			tokens = append(tokens, t)
		}
		return true
	})
	return tokens, complete
}

// tokenAt returns an error token for a place outside the list.
func tokenAt(tokens []lexeme, i int) lexeme {
	if i < 0 || i >= len(tokens) {
		return lexeme{}
	}
	return tokens[i]
}

// startsStatement reports whether a word or a brace at i can be the first token of a statement.
func startsStatement(tokens []lexeme, i int) bool {
	before := tokenAt(tokens, i-1)
	return i == 0 || before.is(js.SemicolonToken, js.CloseBraceToken) || before.operand && tokens[i].newline
}

// closer returns the index of the bracket that closes the one at i, or len(tokens).
func closer(tokens []lexeme, i int) int {
	end := i + 1
	for end < len(tokens) && tokens[end].depth > tokens[i].depth {
		end++
	}
	return end
}

// hasTypeArguments finds f<T>(x), which JavaScript would silently read as two comparisons.
func hasTypeArguments(tokens []lexeme) bool {
	opened := false
	for i, t := range tokens {
		before, after := tokenAt(tokens, i-1), tokenAt(tokens, i+1)
		switch {
		case t.kind == js.LtToken && js.IsIdentifier(before.kind) && before.end == t.start:
			opened = true
		case opened && t.is(js.GtToken, js.GtGtToken, js.GtGtGtToken) && after.kind == js.OpenParenToken && after.start == t.end:
			return true
		}
	}
	return false
}

// finalObject returns the index of the brace that opens a last statement such as { a, b }, which
// JavaScript reads as a block, or -1.
func finalObject(tokens []lexeme) int {
	last := len(tokens) - 1
	if tokenAt(tokens, last).kind == js.SemicolonToken {
		last--
	}
	if t := tokenAt(tokens, last); t.kind != js.CloseBraceToken || t.depth > 0 {
		return -1
	}
	open := last - 1
	for open >= 0 && tokens[open].depth > 0 {
		open--
	}
	if tokenAt(tokens, open).kind != js.OpenBraceToken || !startsStatement(tokens, open) {
		return -1
	}
	if tokens[open+1].kind == js.EllipsisToken || tokenAt(tokens, open+2).is(js.ColonToken, js.CommaToken, js.CloseBraceToken) {
		return open
	}
	return -1
}

// tooDeep finds where tokens may nest too deep for esbuild, which has no limit of its own. It
// counts brackets and the operators and keywords since the start of each open expression. That
// overstates the depth of the tree, so it allows a multiple of MaxDepth.
func tooDeep(tokens []lexeme) (offset int, found bool) {
	type level struct{ outer, operators, angles int }
	levels := []level{{}}
	for i, t := range tokens {
		levels = levels[:min(len(levels), t.depth+1)]
		l := &levels[len(levels)-1]
		word := js.IsIdentifierName(t.kind) && !t.is(js.ElseToken, js.InToken, js.InstanceofToken, js.AsToken)
		switch {
		case (word || t.kind == js.OpenBraceToken) && startsStatement(tokens, i):
			l.operators, l.angles = 0, 0
		case t.is(js.CommaToken, js.TemplateMiddleToken):
			l.operators = 0
		case t.kind == js.LtToken: // type arguments nest across commas
			l.angles++
		case t.kind == js.GtToken && l.angles > 0:
			l.angles--
		case t.kind == js.SemicolonToken && tokenAt(tokens, i+1).kind != js.ElseToken:
			l.operators, l.angles = 0, 0
		case !t.operand || js.IsIdentifier(t.kind) && tokenAt(tokens, i-1).operand:
			l.operators++
		}
		depth := l.outer + l.operators + l.angles
		if depth > 4*MaxDepth || t.depth > MaxDepth {
			return t.start, true
		}
		if opens(t.kind) {
			levels = append(levels, level{outer: depth})
		}
	}
	return 0, false
}
