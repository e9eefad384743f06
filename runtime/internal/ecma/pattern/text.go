package pattern

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Text is a subject: UTF-16 code units, or bytes if Units is nil. Positions in it count those.
type Text struct {
	Bytes []byte
	Units []uint16
	// IsUTF8 is set if the bytes are not all ASCII. Each of their characters is then one code unit in UTF-16.
	IsUTF8 bool
}

// Bytes views a string whose bytes each count as a character.
func Bytes(s string) Text { return Text{Bytes: unsafe.Slice(unsafe.StringData(s), len(s))} }

// UTF8 views a string as UTF-8. It returns false if the string is not that, or if UTF-16 would need a surrogate pair.
func UTF8(s string) (text Text, ok bool) {
	text = Bytes(s)
	for i := ASCIIPrefix(s); i < len(s); i += ASCIIPrefix(s[i:]) {
		for text.IsUTF8 = true; i < len(s) && s[i] >= utf8.RuneSelf; {
			_, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || size == utf8.UTFMax {
				return text, false
			}
			i += size
		}
	}
	return text, true
}

// ASCIIPrefix returns the length of the ASCII that a string starts with.
func ASCIIPrefix(s string) (length int) {
	for data := Bytes(s).Bytes; length+8 <= len(data) && binary.LittleEndian.Uint64(data[length:])&0x8080808080808080 == 0; {
		length += 8
	}
	for length < len(s) && s[length] < utf8.RuneSelf {
		length++
	}
	return length
}

// Len is the position of the text's end.
func (t *Text) Len() int { return len(t.Bytes) + len(t.Units) }

// Index turns a position into the number of UTF-16 code units before it.
func (t *Text) Index(pos int) int {
	if t.IsUTF8 {
		return utf8.RuneCount(t.Bytes[:pos])
	}
	return pos
}

// After returns the position that follows the character at pos.
func (p *Pattern) After(text *Text, pos int) int {
	for pos++; text.IsUTF8 && inside(text.Bytes, pos) || p.Flags.IsUnicode() && inside(text.Units, pos); {
		pos++
	}
	return pos
}

type unit interface{ byte | uint16 }

func isByte[U unit]() bool { return unsafe.Sizeof(U(0)) == 1 }

func isLead(c rune) bool  { return 0xD800 <= c && c < 0xDC00 }
func isTrail(c rune) bool { return 0xDC00 <= c && c < 0xE000 }

// inside reports whether a position is within a character of several units.
func inside[U unit](text []U, pos int) bool {
	if isByte[U]() {
		return pos < len(text) && !utf8.RuneStart(byte(text[pos]))
	}
	return 0 < pos && pos < len(text) && isTrail(rune(text[pos])) && isLead(rune(text[pos-1]))
}

// charAt returns one unit, or with whole the character that starts there.
func charAt[U unit](text []U, pos int, whole bool) (c rune, size int) {
	switch c = rune(text[pos]); {
	case c < utf8.RuneSelf || !whole:
	case isByte[U]():
		return utf8.DecodeRune(any(text).([]byte)[pos:])
	case inside(text, pos+1):
		return utf16.DecodeRune(c, rune(text[pos+1])), 2
	}
	return c, 1
}

func charBefore[U unit](text []U, pos int, whole bool) (c rune, size int) {
	start := pos - 1
	for whole && inside(text, start) {
		start--
	}
	return charAt(text[:pos], start, whole)
}
