package jsonvm

import (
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
	// maxInterned is the length of the statuses, kinds and keys that rows repeat.
	maxInterned = 16
)

type interned struct {
	text  string
	value goja.Value
}

// string decodes what stands between a string's quotes. With own, the value keeps none of raw alive.
func (c *Codec) string(raw string, hasEscapes, own bool) goja.Value {
	if hasEscapes {
		return c.unescape(raw)
	}
	var slot *interned
	if len(raw) <= maxInterned {
		hash := uint32(len(raw))
		for i := range len(raw) {
			hash = hash*31 + uint32(raw[i])
		}
		if slot = &c.interns[hash%uint32(len(c.interns))]; slot.text == raw && slot.value != nil {
			return slot.value
		}
	}
	if own {
		raw = strings.Clone(raw)
	}
	value := c.realm.ToValue(raw)
	if slot != nil {
		*slot = interned{raw, value}
	}
	return value
}

func (c *Codec) unescape(raw string) goja.Value {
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
		return c.realm.ToValue(text)
	}
	wide.WriteUTF8String(text)
	return wide.String()
}

func hex4(text string) rune {
	return hexDigit(text[0])<<12 | hexDigit(text[1])<<8 | hexDigit(text[2])<<4 | hexDigit(text[3])
}

func (c *Codec) number(raw string) goja.Value {
	digits := strings.TrimPrefix(raw, "-")
	var magnitude int64
	integer := raw != "-0" && len(digits) <= maxBigIntDigits
	for i := 0; integer && i < len(digits); i++ {
		integer = isDigit(digits[i])
		magnitude = min(magnitude*10+int64(digits[i]-'0'), maxSafeInteger+1)
	}
	switch {
	case !integer:
		f, _ := strconv.ParseFloat(raw, 64) // Out of range gives an infinity, as in Node.
		return c.realm.ToValue(f)
	case magnitude > maxSafeInteger:
		n, _ := new(big.Int).SetString(raw, 10)
		return c.realm.ToValue(n)
	case raw[0] == '-':
		return c.realm.ToValue(-magnitude)
	}
	return c.realm.ToValue(magnitude)
}
