package regexps

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/realm"
)

func (j *job) replace(replacement goja.Value) goja.Value {
	function := realm.Callable(replacement)
	isFunction := function != nil
	var template goja.String
	if !isFunction {
		template = j.toString(replacement)
	}
	// A function may use the matcher itself, so every match is found first.
	matches := make([]int, 0, 32)
	if j.has(pattern.Global) {
		j.read(!isFunction)
		for groups := range j.everyMatch {
			matches = append(matches, groups...)
		}
	} else {
		matches = append(matches, j.findNext()...)
	}
	if len(matches) == 0 {
		return j.value
	}
	var pieces []piece
	if !isFunction {
		pieces = j.parseTemplate(template, make([]piece, 0, 8))
	}
	out := joiner{subject: &j.subject, inUTF8: j.utf8 != ""}
	if out.inUTF8 {
		out.utf8.Grow(len(j.utf8))
	} else {
		out.units.Grow(j.text.Len())
	}
	copied := 0
	for groups := range slices.Chunk(matches, 2*len(j.Names)) {
		out.copy(copied, groups[0])
		copied = groups[1]
		if isFunction {
			out.add(j.callReplacer(function, groups))
		}
		for _, p := range pieces {
			out.addPiece(p, groups)
		}
	}
	out.copy(copied, j.text.Len())
	if out.inUTF8 {
		return j.ToValue(out.utf8.String())
	}
	return out.units.String()
}

// joiner builds a replacement. From a UTF-8 subject it builds UTF-8, until it is given a string that is not.
type joiner struct {
	subject *subject
	inUTF8  bool
	utf8    strings.Builder
	units   goja.StringBuilder
}

func (out *joiner) copy(start, end int) {
	switch s := out.subject; {
	case out.inUTF8:
		out.utf8.WriteString(s.utf8[start:end])
	case s.utf8 != "":
		out.units.WriteUTF8String(s.utf8[start:end])
	default:
		out.units.WriteSubstring(s.value, start, end)
	}
}

func (out *joiner) add(text goja.String) {
	if out.inUTF8 {
		if converted := text.String(); !strings.Contains(converted, "\uFFFD") { // as half a surrogate pair becomes
			out.utf8.WriteString(converted)
			return
		}
		out.inUTF8 = false
		out.units.WriteUTF8String(out.utf8.String())
	}
	out.units.WriteString(text)
}

func (j *job) callReplacer(function realm.Native, groups []int) goja.String {
	items := j.appendGroups(make([]any, 0, 16), groups)
	args := make([]goja.Value, len(items), len(items)+3)
	for i, item := range items {
		args[i] = item.(goja.Value)
	}
	args = append(args, j.ToValue(j.text.Index(groups[0])), j.value)
	if j.HasNames {
		args = append(args, j.byName(groups, items))
	}
	return j.toString(function(goja.FunctionCall{This: goja.Undefined(), Arguments: args}))
}

// piece is a part of a replacement: a group's number, or one of the constants below.
type piece struct {
	group int
	text  goja.String
}

const (
	plainText = -1 - iota
	textBefore
	textAfter
)

func (out *joiner) addPiece(p piece, groups []int) {
	switch {
	case p.group == plainText:
		out.add(p.text)
	case p.group == textBefore:
		out.copy(0, groups[0])
	case p.group == textAfter:
		out.copy(groups[1], out.subject.text.Len())
	case groups[2*p.group] >= 0:
		out.copy(groups[2*p.group], groups[2*p.group+1])
	}
}

func (j *job) parseTemplate(template goja.String, pieces []piece) []piece {
	start, length := 0, template.Length()
	for i := 0; i+1 < length; i++ {
		if template.CharAt(i) != '$' {
			continue
		}
		extended, end := j.appendReference(append(pieces, piece{plainText, template.Substring(start, i)}), template, i+1)
		if end > 0 {
			pieces, start, i = extended, end, end-1
		}
	}
	if start > 0 {
		template = template.Substring(start, length)
	}
	return append(pieces, piece{plainText, template})
}

// appendReference reads what follows a dollar sign. The end is 0 if that is plain text.
func (j *job) appendReference(pieces []piece, template goja.String, pos int) (_ []piece, end int) {
	switch template.CharAt(pos) {
	case '$':
		return append(pieces, piece{plainText, template.Substring(pos, pos+1)}), pos + 1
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
