package jsonvm

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	maxSafeInteger = 1<<53 - 1
	// maxBigIntDigits keeps parsing linear. A longer integer is Infinity, as in Node.
	maxBigIntDigits = 4000
	// maxInterned is the length of a word.
	maxInterned = 16
)

type interned struct {
	text  string
	value goja.Value
}

// intern boxes a string. Rows repeat their statuses, kinds and keys, which then share one box.
func (c *Codec) intern(text string) goja.Value {
	if len(text) > maxInterned {
		if known := c.walks.find(text); known != nil && known.boxed != nil {
			return known.boxed
		}
		return c.realm.ToValue(text)
	}
	slot := c.internSlot(text)
	if slot.text != text || slot.value == nil {
		*slot = interned{text, c.realm.ToValue(text)}
	}
	return slot.value
}

func (c *Codec) internSlot(text string) *interned {
	hash := uint32(len(text))
	for i := range len(text) {
		hash = hash*31 + uint32(text[i])
	}
	return &c.interns[hash%uint32(len(c.interns))]
}

// string decodes what stands between a string's quotes. With own, the value keeps none of raw alive.
func (c *Codec) string(raw string, hasEscapes, own bool) Value {
	switch {
	case hasEscapes:
		return c.unescape(raw)
	case own && len(raw) <= maxInterned && c.internSlot(raw).text == raw:
		return c.Text(c.internSlot(raw).text)
	case own:
		return c.Text(strings.Clone(raw))
	}
	return c.Text(raw)
}

func (c *Codec) unescape(raw string) Value {
	out := make([]byte, 0, len(raw))
	var wide *goja.StringBuilder // Only UTF-16 can hold half of a surrogate pair.
	for {
		i := strings.IndexByte(raw, '\\')
		if i < 0 {
			break
		}
		out, raw = append(out, raw[:i]...), raw[i:]
		if raw[1] != 'u' {
			out, raw = append(out, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, raw[1])]), raw[2:]
			continue
		}
		r := hex4(raw[2:])
		raw = raw[6:]
		if utf16.IsSurrogate(r) && strings.HasPrefix(raw, `\u`) {
			if pair := utf16.DecodeRune(r, hex4(raw[2:])); pair != utf8.RuneError {
				r, raw = pair, raw[6:]
			}
		}
		if !utf16.IsSurrogate(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		if wide == nil {
			wide = new(goja.StringBuilder)
		}
		wide.WriteUTF8String(string(out))
		wide.WriteString(goja.StringFromUTF16([]uint16{uint16(r)}))
		out = out[:0]
	}
	text := wire.String(append(out, raw...))
	if wide == nil {
		return c.Text(text)
	}
	wide.WriteUTF8String(text)
	return Value{ref: wide.String()}
}

func hex4(text string) rune {
	return hexDigit(text[0])<<12 | hexDigit(text[1])<<8 | hexDigit(text[2])<<4 | hexDigit(text[3])
}

// Digits reads a string that is nothing but digits, and too short to lose any.
func Digits(text string) (n float64, ok bool) {
	if len(text) == 0 || len(text) > 15 {
		return 0, false
	}
	var whole int64
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		whole = 10*whole + int64(text[i]-'0')
	}
	return float64(whole), true
}

func (c *Codec) number(raw string) Value {
	if n, ok := Digits(raw); ok {
		return Number(n)
	}
	n, _ := strconv.ParseFloat(raw, 64) // Out of range gives an infinity, as in Node.
	if math.Abs(n) > maxSafeInteger && len(raw) <= maxBigIntDigits {
		if integer, ok := new(big.Int).SetString(raw, 10); ok {
			return Value{ref: c.realm.ToValue(integer)}
		}
	}
	return Number(n)
}
