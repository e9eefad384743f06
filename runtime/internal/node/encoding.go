package node

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/unicode"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// encodingName gives the usual name of one of Buffer's encodings, or "" if there is none.
func encodingName(name string) string {
	switch name = strings.ToLower(name); name {
	case "", "utf8", "utf-8":
		return "utf8"
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return "utf16le"
	case "latin1", "binary":
		return "latin1"
	case "ascii", "base64", "base64url", "hex":
		return name
	}
	return ""
}

func unknownEncoding(r *realm.Realm, name string) *goja.Object {
	return codedError(r, "TypeError", "ERR_UNKNOWN_ENCODING", "Unknown encoding: %s", name)
}

// Bytes returns the bytes of a string in an encoding ("" is UTF-8), or those of
// a Buffer, typed array, DataView or ArrayBuffer, which it does not copy. For
// any other value it throws.
func Bytes(r *realm.Realm, value goja.Value, encoding string) []byte {
	if text, ok := value.(goja.String); ok {
		return encode(r, text, encoding)
	}
	switch kindOf(value) {
	case "TypedArray", "ArrayBuffer":
	default:
		invoke(r, "errors", "checkBytes", value, r.ToValue("data"))
	}
	var data []byte
	realm.Must(r.ExportTo(value, &data))
	return data
}

func bytesAt(r *realm.Realm, call goja.FunctionCall, index int) []byte {
	return Bytes(r, call.Argument(index), "")
}

func encode(r *realm.Realm, text goja.String, encoding string) []byte {
	switch encodingName(encoding) {
	case "utf8":
		return []byte(text.String())
	case "base64", "base64url":
		return decodeBase64(text.String())
	case "hex":
		// Node keeps the bytes before the first fault, as DecodeString does.
		data, _ := hex.DecodeString(text.String())
		return data
	case "latin1", "ascii":
		data := make([]byte, text.Length())
		for i := range data {
			data[i] = byte(text.CharAt(i))
		}
		return data
	case "utf16le":
		data := make([]byte, 0, 2*text.Length())
		for i := range text.Length() {
			data = binary.LittleEndian.AppendUint16(data, text.CharAt(i))
		}
		return data
	}
	panic(unknownEncoding(r, encoding))
}

// decodeBase64 is as forgiving as Buffer: it takes both alphabets, skips other
// characters and stops at the padding.
func decodeBase64(text string) []byte {
	text, _, _ = strings.Cut(text, "=")
	if data, err := base64.RawStdEncoding.DecodeString(text); err == nil {
		return data
	}
	digits := strings.Map(func(c rune) rune {
		switch {
		case c == '-':
			return '+'
		case c == '_':
			return '/'
		case c == '+', c == '/', '0' <= c && c <= '9', 'A' <= c && c <= 'Z', 'a' <= c && c <= 'z':
			return c
		}
		return -1
	}, text)
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1] // six bits make no byte
	}
	data, _ := base64.RawStdEncoding.DecodeString(digits)
	return data
}

// Text returns bytes as a string in an encoding ("" is UTF-8), as Buffer's toString does.
func Text(r *realm.Realm, data []byte, encoding string) goja.Value {
	switch encodingName(encoding) {
	case "utf8":
		if !utf8.Valid(data) {
			data, _ = unicode.UTF8.NewDecoder().Bytes(data) // replaces faults, and never fails
		}
		return r.ToValue(string(data))
	case "base64":
		return r.ToValue(base64.StdEncoding.EncodeToString(data))
	case "base64url":
		return r.ToValue(base64.RawURLEncoding.EncodeToString(data))
	case "hex":
		return r.ToValue(hex.EncodeToString(data))
	case "latin1":
		return widen(data, 0xff)
	case "ascii":
		return widen(data, 0x7f)
	case "utf16le":
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return goja.StringFromUTF16(units)
	}
	panic(unknownEncoding(r, encoding))
}

func widen(data []byte, mask byte) goja.String {
	units := make([]uint16, len(data))
	for i, b := range data {
		units[i] = uint16(b & mask)
	}
	return goja.StringFromUTF16(units)
}

// optional returns an argument as a string, or "" if it is undefined or null.
func optional(value goja.Value) string {
	if goja.IsUndefined(value) || goja.IsNull(value) {
		return ""
	}
	return value.String()
}
