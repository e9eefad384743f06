package jsonvm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
)

func (e *encoder) number(n float64) {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		e.out = append(e.out, "null"...)
	} else {
		e.out = e.AppendNumber(e.out, n)
	}
}

// AppendNumber writes a number as JavaScript does.
func (c *Codec) AppendNumber(out []byte, n float64) []byte {
	switch size := math.Abs(n); {
	case size <= maxSafeInteger && n == math.Trunc(n):
		return strconv.AppendInt(out, int64(n), 10)
	case size >= 1e-6 && size < 1e21: // where JavaScript writes no exponent
		return strconv.AppendFloat(out, n, 'f', -1, 64)
	}
	return append(out, c.realm.ToValue(n).String()...)
}

func appendString(out []byte, value goja.String) []byte {
	text := value.String()
	if !strings.Contains(text, "\uFFFD") {
		return appendText(out, text)
	}
	// That may be what UTF-8 made of half a surrogate pair, which must be escaped instead.
	out = append(out, '"')
	start, length := 0, value.Length()
	for i := 0; i < length; i++ {
		unit := rune(value.CharAt(i))
		if !utf16.IsSurrogate(unit) {
			continue
		}
		if i+1 < length && utf16.DecodeRune(unit, rune(value.CharAt(i+1))) != utf8.RuneError {
			i++
			continue
		}
		out = fmt.Appendf(appendEscaped(out, value.Substring(start, i).String()), `\u%04x`, unit)
		start = i + 1
	}
	return append(appendEscaped(out, value.Substring(start, length).String()), '"')
}

func appendText(out []byte, text string) []byte {
	return append(appendEscaped(append(out, '"'), text), '"')
}

func appendEscaped(out []byte, text string) []byte {
	start := 0
	for i := plainRun(text, 0, true); i < len(text); i = plainRun(text, i, true) {
		c := text[i]
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(text[i:]); size > 1 {
				i += size
				continue
			}
		}
		out = append(out, text[start:i]...)
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = utf8.AppendRune(out, utf8.RuneError)
		}
		i++
		start = i
	}
	return append(out, text[start:]...)
}
