// Package text works on strings without having goja convert them to UTF-16.
package text

import (
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// Length counts a string's UTF-16 code units.
func Length(s string) int {
	length := pattern.ASCIIPrefix(s)
	for _, r := range s[length:] {
		if length++; r > 0xFFFF {
			length++
		}
	}
	return length
}

// offset returns the byte at which a number of UTF-16 code units ends, or false if that is inside a character.
func offset(s string, units int) (at int, ok bool) {
	at = pattern.ASCIIPrefix(s[:min(units, len(s))])
	for units -= at; units > 0 && at < len(s); units-- {
		r, size := utf8.DecodeRuneInString(s[at:])
		if at += size; r > 0xFFFF {
			units--
		}
	}
	return at, units >= 0
}

// Compare orders strings by their UTF-16 code units.
func Compare(a, b goja.String) int {
	first, ok := jsonvm.UTF8(a)
	second, also := jsonvm.UTF8(b)
	if order, sure := CompareUTF8(first, second); ok && also && sure {
		return order
	}
	return a.CompareTo(b)
}

// CompareUTF8 is Compare, unless the strings first differ beyond ASCII, where the two orders may too.
func CompareUTF8(a, b string) (order int, sure bool) {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]) - int(b[i]), a[i]|b[i] < utf8.RuneSelf
		}
	}
	return len(a) - len(b), true
}

// Piece returns the code units from start to end, or an absent value if that would cut a character.
func Piece(c *jsonvm.Codec, s string, start, end int) jsonvm.Value {
	if start <= end && end <= len(s) && pattern.ASCIIPrefix(s[:end]) == end {
		return c.Text(s[start:end])
	}
	from, whole := offset(s, start)
	length, alsoWhole := offset(s[from:], max(end-start, 0))
	if !whole || !alsoWhole {
		return jsonvm.Value{}
	}
	return c.Text(s[from : from+length])
}

func trim(s string) string {
	if s == "" || isVisible(s[0]) && isVisible(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, pattern.IsSpace)
}

func isVisible(c byte) bool { return c > ' ' && c < utf8.RuneSelf }

// ReadyToGrow has goja scan a string. To join two that it has not scanned, it copies both.
func ReadyToGrow(boxed goja.Value) goja.Value {
	if s, ok := boxed.(goja.String); ok {
		s.Length()
	}
	return boxed
}
