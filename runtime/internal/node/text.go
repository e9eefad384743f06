package node

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/codemode/codemode/runtime/internal/realm"
)

func loadAtob(r *realm.Realm) goja.Value {
	return r.Func("atob", 1, func(call goja.FunctionCall) goja.Value {
		digits := strings.Map(func(c rune) rune {
			if strings.ContainsRune(" \t\n\f\r", c) {
				return -1
			}
			return c
		}, call.Argument(0).String())
		if len(digits)%4 == 0 {
			digits = strings.TrimSuffix(strings.TrimSuffix(digits, "="), "=")
		}
		data, err := base64.RawStdEncoding.DecodeString(digits)
		if err == nil {
			return widen(data, 0xff)
		}
		if _, err := base64.RawStdEncoding.DecodeString(digits + "A"); err == nil {
			panic(domException(r, "InvalidCharacterError", "The string to be decoded is not correctly encoded."))
		}
		panic(domException(r, "InvalidCharacterError", "Invalid character"))
	})
}

func loadBtoa(r *realm.Realm) goja.Value {
	return r.Func("btoa", 1, func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).String()
		data := make([]byte, 0, len(text))
		for _, c := range text {
			if c > 0xff {
				panic(domException(r, "InvalidCharacterError", "Invalid character"))
			}
			data = append(data, byte(c))
		}
		return Text(r, data, "base64")
	})
}

func textNatives(r *realm.Realm) natives {
	return natives{
		"encode": bufferNatives(r)["encode"],
		// decoder gives an encoding's name and a function that decodes a stream of it, or undefined.
		"decoder": func(call goja.FunctionCall) goja.Value {
			charset, err := htmlindex.Get(call.Argument(0).String())
			if err != nil || charset == encoding.Replacement {
				return goja.Undefined()
			}
			name, _ := htmlindex.Name(charset) // every encoding that Get gives has one
			stream := &textStream{charset: charset, decoder: charset.NewDecoder(), fatal: call.Argument(1).ToBoolean()}
			return r.NewArray(name, func(call goja.FunctionCall) goja.Value {
				text, ok := stream.decode(bytesAt(r, call, 0), call.Argument(1).ToBoolean())
				if !ok {
					panic(codedError(r, "TypeError", "ERR_ENCODING_INVALID_ENCODED_DATA", "The encoded data was not valid for encoding %s", name))
				}
				return r.ToValue(string(text))
			})
		},
	}
}

// textStream decodes text that comes in pieces, which may end inside a character.
type textStream struct {
	charset encoding.Encoding
	decoder *encoding.Decoder
	fatal   bool
	pending []byte
}

func (s *textStream) decode(data []byte, last bool) (text []byte, ok bool) {
	if len(s.pending) > 0 {
		data = append(s.pending, data...)
	}
	// No byte gives more than three, and one more character fits beside them.
	text = make([]byte, 3*len(data)+utf8.UTFMax)
	written, read, err := s.decoder.Transform(text, data, last)
	text, s.pending = text[:written], bytes.Clone(data[read:])
	if last {
		s.decoder.Reset()
	}
	if s.fatal && bytes.ContainsRune(text, utf8.RuneError) {
		// The decoder marks a fault with U+FFFD, but the data may really hold one.
		again, _ := s.charset.NewEncoder().Bytes(text)
		return text, bytes.Equal(again, data[:read])
	}
	return text, err == nil || errors.Is(err, transform.ErrShortSrc)
}
