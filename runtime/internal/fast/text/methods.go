package text

import (
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

type value = jsonvm.Value

// Method is a string method for its usual arguments. For any others it returns an absent value, and goja's is called.
type Method func(c *jsonvm.Codec, s string, arguments []value) value

// MethodNamed returns nil for a method that is always goja's.
func MethodNamed(name string) Method {
	switch name {
	case "trim":
		return func(c *jsonvm.Codec, s string, _ []value) value { return c.Text(trim(s)) }
	case "trimStart":
		return func(c *jsonvm.Codec, s string, _ []value) value {
			return c.Text(strings.TrimLeftFunc(s, pattern.IsSpace))
		}
	case "trimEnd":
		return func(c *jsonvm.Codec, s string, _ []value) value {
			return c.Text(strings.TrimRightFunc(s, pattern.IsSpace))
		}
	case "charCodeAt", "codePointAt":
		return code(name == "codePointAt")
	case "charAt":
		return charAt
	case "padStart", "padEnd":
		return pad(name == "padStart")
	case "toLowerCase":
		return ofASCII(strings.ToLower)
	case "toUpperCase":
		return ofASCII(strings.ToUpper)
	case "includes":
		return test(strings.Contains)
	case "startsWith":
		return test(strings.HasPrefix)
	case "endsWith":
		return test(strings.HasSuffix)
	case "indexOf":
		return index(strings.Index)
	case "lastIndexOf":
		return index(strings.LastIndex)
	case "slice":
		return cut(true)
	case "substring":
		return cut(false)
	case "split":
		return split
	case "replace":
		return replace(1)
	case "replaceAll":
		return replace(-1)
	case "localeCompare":
		return compareEqual
	}
	return nil
}

func ofASCII(change func(string) string) Method {
	return func(c *jsonvm.Codec, s string, _ []value) value {
		if pattern.ASCIIPrefix(s) < len(s) {
			return value{}
		}
		return c.Text(change(s))
	}
}

// needle returns a call's only argument, if that is a string which matches the same in UTF-8.
func needle(arguments []value) (text string, ok bool) {
	if len(arguments) != 1 {
		return "", false
	}
	if text, ok = arguments[0].Text(); !ok {
		if wide := arguments[0].Other(); arguments[0].IsString() && wide != nil {
			text, ok = wide.String(), true
		}
	}
	// Half a surrogate pair becomes this, and so does a byte that is not UTF-8.
	return text, ok && (pattern.ASCIIPrefix(text) == len(text) || !strings.ContainsRune(text, '\uFFFD'))
}

func test(holds func(s, needle string) bool) Method {
	return func(_ *jsonvm.Codec, s string, arguments []value) value {
		if needle, ok := needle(arguments); ok {
			return jsonvm.Boolean(holds(s, needle))
		}
		return value{}
	}
}

// isCounted reports whether to count from a string's start. One that is long or much used is left to goja, which converts it once.
func isCounted(c *jsonvm.Codec, s string) bool {
	return len(s) <= jsonvm.ShortText && c.Walked(s) == nil
}

func index(find func(s, needle string) int) Method {
	return func(c *jsonvm.Codec, s string, arguments []value) value {
		needle, ok := needle(arguments)
		if !ok || !isCounted(c, s) {
			return value{}
		}
		at := find(s, needle)
		if at > 0 {
			at = Length(s[:at])
		}
		return jsonvm.Number(float64(at))
	}
}

// position returns a call's only argument, if that may be an index in s.
func position(c *jsonvm.Codec, s string, arguments []value) (index int, ok bool) {
	if len(arguments) != 1 || !isCounted(c, s) {
		return 0, false
	}
	n, ok := arguments[0].Number()
	return int(n), ok && 0 <= n && n < float64(len(s)) && n == math.Trunc(n)
}

func charAt(c *jsonvm.Codec, s string, arguments []value) value {
	if index, ok := position(c, s, arguments); ok {
		return Piece(c, s, index, index+1)
	}
	return value{}
}

// code is charCodeAt, or with wholePoint codePointAt.
func code(wholePoint bool) Method {
	return func(c *jsonvm.Codec, s string, arguments []value) value {
		index, ok := position(c, s, arguments)
		if !ok {
			return value{}
		}
		at, whole := offset(s, index)
		if !whole || at == len(s) {
			return value{}
		}
		r, _ := utf8.DecodeRuneInString(s[at:])
		if r > 0xFFFF && !wholePoint {
			r, _ = utf16.EncodeRune(r)
		}
		return jsonvm.Number(float64(r))
	}
}

func pad(atStart bool) Method {
	return func(c *jsonvm.Codec, s string, arguments []value) value {
		filler := " "
		if len(arguments) > 1 {
			filler, _ = arguments[1].Text()
		}
		if len(arguments) == 0 || len(filler) != 1 || !isCounted(c, s) {
			return value{}
		}
		width, ok := arguments[0].Number()
		if !ok || !(math.Abs(width) <= jsonvm.ShortText) {
			return value{}
		}
		padding := strings.Repeat(filler, max(int(width)-Length(s), 0))
		if atStart {
			return c.Text(padding + s)
		}
		return c.Text(s + padding)
	}
}

func cut(fromEnd bool) Method {
	return func(c *jsonvm.Codec, s string, arguments []value) value {
		if !isCounted(c, s) {
			return value{}
		}
		start, end, ok := Range(arguments, Length(s), fromEnd)
		if !ok || end < start && !fromEnd {
			return value{}
		}
		return Piece(c, s, start, end)
	}
}

// Range reads the arguments of slice, if they are whole numbers. Without fromEnd, a negative one means 0.
func Range(arguments []value, length int, fromEnd bool) (start, end int, ok bool) {
	bounds := [2]int{0, length}
	for i, argument := range arguments[:min(len(arguments), len(bounds))] {
		n, isNumber := argument.Number()
		if !isNumber || n != math.Trunc(n) {
			return 0, 0, false
		}
		if n < 0 && fromEnd {
			n += float64(length)
		}
		bounds[i] = int(min(max(n, 0), float64(length)))
	}
	return bounds[0], bounds[1], true
}

func split(c *jsonvm.Codec, s string, arguments []value) value {
	separator, ok := needle(arguments)
	if !ok || separator == "" {
		return value{}
	}
	pieces := make([]value, 0, strings.Count(s, separator)+1)
	for piece := range strings.SplitSeq(s, separator) {
		pieces = append(pieces, c.Text(piece))
	}
	return jsonvm.NewList(pieces)
}

func replace(most int) Method {
	return func(c *jsonvm.Codec, s string, arguments []value) value {
		if len(arguments) != 2 {
			return value{}
		}
		old, ok := needle(arguments[:1])
		replacement, also := needle(arguments[1:])
		if !ok || !also || old == "" || strings.Contains(replacement, "$") {
			return value{}
		}
		return c.Text(strings.Replace(s, old, replacement, most))
	}
}

// compareEqual knows that a string equals itself in any collation. Most comparisons in a sort by group are such.
func compareEqual(_ *jsonvm.Codec, s string, arguments []value) value {
	if other, ok := needle(arguments); ok && other == s {
		return jsonvm.Number(0)
	}
	return value{}
}
