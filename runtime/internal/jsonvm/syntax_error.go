package jsonvm

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SyntaxError is why text is not JSON, in V8's words.
type SyntaxError struct {
	TooDeep bool

	text     string
	at       int
	expected string // empty where no value can start
}

func (e *SyntaxError) Error() string {
	if e.TooDeep {
		return fmt.Sprintf("JSON is nested more than %d levels deep", maxDepth)
	}
	before, after := e.text[:min(e.at, len(e.text))], e.text[min(e.at, len(e.text)):]
	switch {
	case e.expected != "":
		lineStart := strings.LastIndexByte(before, '\n') + 1
		return fmt.Sprintf("%s at position %d (line %d column %d)",
			e.expected, utf16Len(before), strings.Count(before, "\n")+1, utf16Len(before[lineStart:])+1)
	case after == "":
		return "Unexpected end of JSON input"
	case e.text == "undefined" || e.text == "NaN" || e.text == "Infinity":
		return fmt.Sprintf("%q is not valid JSON", e.text)
	}
	const context, shortText = 10, 20
	token, _ := utf8.DecodeRuneInString(after)
	open, end := `"`, `"`
	if len(e.text) > shortText && len(before) >= context {
		open, before = `..."`, before[len(before)-context:]
	}
	if len(e.text) > shortText && len(after) > context {
		after, end = after[:context], `"...`
	}
	return fmt.Sprintf("Unexpected token '%c', %s%s%s is not valid JSON", token, open, strings.ToValidUTF8(before+after, ""), end)
}

func utf16Len(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
