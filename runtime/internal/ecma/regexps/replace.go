package regexps

import (
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

func (j job) replace(replacement goja.Value) goja.Value {
	function := realm.Callable(replacement)
	isFunction := function != nil
	var template goja.String
	if !isFunction {
		template = j.toString(replacement)
	}
	// A function may use the matcher itself, so every match is found first.
	matches := make([]int, 0, 32)
	if j.has(pattern.Global) {
		for groups := range j.everyMatch {
			matches = append(matches, groups...)
		}
	} else {
		matches = append(matches, j.findNext()...)
	}
	if len(matches) == 0 {
		return j.subject
	}
	var pieces []piece
	if !isFunction {
		pieces = j.parseTemplate(template, make([]piece, 0, 8))
	}
	var out goja.StringBuilder
	out.Grow(j.subject.Length())
	copied := 0
	for groups := range slices.Chunk(matches, 2*len(j.Names)) {
		out.WriteSubstring(j.subject, copied, groups[0])
		copied = groups[1]
		if isFunction {
			out.WriteString(j.callReplacer(function, groups))
		}
		for _, p := range pieces {
			j.writePiece(&out, p, template, groups)
		}
	}
	out.WriteSubstring(j.subject, copied, j.subject.Length())
	return out.String()
}

func (j job) callReplacer(function realm.Native, groups []int) goja.String {
	items := j.appendGroups(make([]any, 0, 16), groups, 0)
	args := make([]goja.Value, len(items), len(items)+3)
	for i, item := range items {
		args[i] = item.(goja.Value)
	}
	args = append(args, j.ToValue(groups[0]), j.subject)
	if j.HasNames {
		args = append(args, j.byName(groups, items))
	}
	return j.toString(function(goja.FunctionCall{This: goja.Undefined(), Arguments: args}))
}

// piece is a part of a replacement: a group's number, or one of the constants below.
type piece struct{ group, start, end int }

const (
	plainText = -1 - iota // the template from start to end
	textBefore
	textAfter
)

func (j job) writePiece(out *goja.StringBuilder, p piece, template goja.String, groups []int) {
	switch {
	case p.group == plainText:
		out.WriteSubstring(template, p.start, p.end)
	case p.group == textBefore:
		out.WriteSubstring(j.subject, 0, groups[0])
	case p.group == textAfter:
		out.WriteSubstring(j.subject, groups[1], j.subject.Length())
	case groups[2*p.group] >= 0:
		out.WriteSubstring(j.subject, groups[2*p.group], groups[2*p.group+1])
	}
}

func (j job) parseTemplate(template goja.String, pieces []piece) []piece {
	start, length := 0, template.Length()
	for i := 0; i+1 < length; i++ {
		if template.CharAt(i) != '$' {
			continue
		}
		extended, end := j.appendReference(append(pieces, piece{plainText, start, i}), template, i+1)
		if end > 0 {
			pieces, start, i = extended, end, end-1
		}
	}
	return append(pieces, piece{plainText, start, length})
}

// appendReference reads what follows a dollar sign. The end is 0 if that is plain text.
func (j job) appendReference(pieces []piece, template goja.String, pos int) (_ []piece, end int) {
	switch template.CharAt(pos) {
	case '$':
		return append(pieces, piece{plainText, pos, pos + 1}), pos + 1
	case '&':
		return append(pieces, piece{group: 0}), pos + 1
	case '`':
		return append(pieces, piece{group: textBefore}), pos + 1
	case '\'':
		return append(pieces, piece{group: textAfter}), pos + 1
	case '<':
		rest := copyUnits(template)[pos+1:]
		length := slices.Index(rest, '>')
		if length < 0 || !j.HasNames {
			return pieces, 0
		}
		wanted := string(utf16.Decode(rest[:length]))
		for number, name := range j.Names {
			if name == wanted && name != "" {
				pieces = append(pieces, piece{group: number})
			}
		}
		return pieces, pos + length + 2
	}
	// Two digits count only if there is such a group.
	number, group := 0, 0
	for i := pos; i < min(pos+2, template.Length()) && template.CharAt(i)-'0' <= 9; i++ {
		if number = number*10 + int(template.CharAt(i)-'0'); 0 < number && number < len(j.Names) {
			group, end = number, i+1
		}
	}
	return append(pieces, piece{group: group}), end
}
