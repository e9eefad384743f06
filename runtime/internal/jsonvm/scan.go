package jsonvm

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// maxDepth bounds nesting, which Go's stack pays for.
	maxDepth = 10_000
	// maxRecordKeys bounds the objects in which a linear search finds a key sooner than a map.
	maxRecordKeys = 48
)

// node locates one value in the text. A tape lists them in document order, so
// a container's descendants follow it.
type node struct {
	key   uint32 // where a member's name starts, past its quote
	start uint32
	// extent is where a scalar ends, or how many nodes a container spans, itself included.
	extent  uint32
	keyLen  uint8 // of a regular object's member
	members uint8 // of a regular object
	flags   uint8
}

const (
	container = 1 << iota
	// escaped marks a string that has escapes.
	escaped
	// irregular marks an object whose keys cannot be searched as they stand in
	// the text: too many, too long, escaped, repeated, or integers, which JavaScript orders first.
	irregular
)

// span is the distance to the node's next sibling.
func (n *node) span() int {
	if n.flags&container != 0 {
		return int(n.extent)
	}
	return 1
}

// isFree reports whether the node is a scalar that decodes without an allocation.
func (n *node) isFree() bool { return n.flags == 0 && n.extent-n.start <= ShortText }

// isCheap reports whether the node is a short scalar, such as a number or a word.
func (n *node) isCheap() bool { return n.flags == 0 && n.extent-n.start <= maxInterned }

// scanner checks JSON text and builds its tape. Each method takes a position
// and returns the one after what it read, or -1 with err set.
type scanner struct {
	text string
	tape []node
	err  *SyntaxError
}

func (s *scanner) fail(at int, expected string) int {
	s.err = &SyntaxError{text: s.text, at: at, expected: expected}
	return -1
}

// byteAt returns 0, which is valid nowhere, past the end.
func (s *scanner) byteAt(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) space(i int) int {
	for uint(i) < uint(len(s.text)) {
		if c := s.text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			break
		}
		i++
	}
	return i
}

func (s *scanner) document() {
	if i := s.value(s.space(0), node{}, 0); i >= 0 && s.space(i) < len(s.text) {
		s.fail(s.space(i), "Unexpected non-whitespace character after JSON")
	}
}

func (s *scanner) value(i int, n node, depth int) int {
	n.start = uint32(i)
	switch c := s.byteAt(i); c {
	case '"':
		i, n.flags = s.string(i + 1)
	case '{', '[':
		if depth == maxDepth {
			s.err = &SyntaxError{TooDeep: true}
			return -1
		}
		self := len(s.tape)
		n.flags = container
		s.tape = append(s.tape, n)
		if c == '{' {
			i = s.object(i+1, self, depth+1)
		} else {
			i = s.array(i+1, depth+1)
		}
		s.tape[self].extent = uint32(len(s.tape) - self)
		return i
	case 't':
		i = s.word(i, "true")
	case 'f':
		i = s.word(i, "false")
	case 'n':
		i = s.word(i, "null")
	default:
		i = s.number(i)
	}
	n.extent = uint32(i)
	s.tape = append(s.tape, n)
	return i
}

func (s *scanner) array(i, depth int) int {
	if i = s.space(i); s.byteAt(i) == ']' {
		return i + 1
	}
	for {
		if i = s.value(i, node{}, depth); i < 0 {
			return i
		}
		switch i = s.space(i); s.byteAt(i) {
		case ',':
			i = s.space(i + 1)
		case ']':
			return i + 1
		default:
			return s.fail(i, "Expected ',' or ']' after array element in JSON")
		}
	}
}

func (s *scanner) object(i, self, depth int) int {
	if i = s.space(i); s.byteAt(i) == '}' {
		return i + 1
	}
	var seen uint64 // one bit for each key's hash: most keys need no search for a twin
	regular := true
	for members := 1; ; members++ {
		if s.byteAt(i) != '"' {
			if members == 1 {
				return s.fail(i, "Expected property name or '}' in JSON")
			}
			return s.fail(i, "Expected double-quoted property name in JSON")
		}
		start := i + 1
		end, flags := s.string(start)
		if end < 0 {
			return end
		}
		key := s.text[start : end-1]
		if regular {
			first, last := s.text[start], s.text[end-2] // the quotes, for an empty key
			bit := uint64(1) << ((uint(first)*7 + uint(last)*3 + uint(len(key))*11) & 63)
			regular = flags == 0 && fitsRecord(key, members) && (seen&bit == 0 || !s.hasKey(self, key))
			seen |= bit
		}
		if i = s.space(end); s.byteAt(i) != ':' {
			return s.fail(i, "Expected ':' after property name in JSON")
		}
		if i = s.value(s.space(i+1), node{key: uint32(start), keyLen: uint8(len(key))}, depth); i < 0 {
			return i
		}
		switch i = s.space(i); s.byteAt(i) {
		case ',':
			i = s.space(i + 1)
		case '}':
			if s.tape[self].members = uint8(members); !regular {
				s.tape[self].flags |= irregular
			}
			return i + 1
		default:
			return s.fail(i, "Expected ',' or '}' after property value in JSON")
		}
	}
}

// fitsRecord reports whether a record can have a key as its member number count.
func fitsRecord(key string, count int) bool {
	return count <= maxRecordKeys && len(key) <= math.MaxUint8 && (key == "" || !isDigit(key[0]))
}

// hasKey reports whether the object being scanned already has a member of that name.
func (s *scanner) hasKey(self int, key string) bool {
	for at := self + 1; at < len(s.tape); at += s.tape[at].span() {
		if n := &s.tape[at]; s.text[n.key:n.key+uint32(n.keyLen)] == key {
			return true
		}
	}
	return false
}

// string starts past the opening quote.
func (s *scanner) string(i int) (end int, flags uint8) {
	for {
		i = plainRun(s.text, i, false)
		switch c := s.byteAt(i); {
		case c == '"':
			return i + 1, flags
		case c == '\\':
			flags = escaped
			if i = s.escape(i + 1); i < 0 {
				return i, 0
			}
		case i == len(s.text):
			return s.fail(i, "Unterminated string in JSON"), 0
		default:
			return s.fail(i, "Bad control character in string literal in JSON"), 0
		}
	}
}

func (s *scanner) escape(i int) int {
	switch s.byteAt(i) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		for digit := i + 1; digit <= i+4; digit++ {
			if hexDigit(s.byteAt(digit)) < 0 {
				return s.fail(digit, "Bad Unicode escape in JSON")
			}
		}
		return i + 5
	}
	return s.fail(i, "Bad escaped character in JSON")
}

// plainRun returns where the next quote, backslash or control character is,
// or with stopAtUnicode the next byte that is not ASCII. It reads a word at a time.
func plainRun(text string, i int, stopAtUnicode bool) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var unicode uint64
	if stopAtUnicode {
		unicode = highs
	}
	for data := wire.Bytes(text); i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		special := ((word - ones*' ') | ((word ^ (ones * '"')) - ones) | ((word ^ ones*'\\') - ones)) &^ word & highs
		if special |= word & unicode; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	for ; i < len(text); i++ {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c&byte(unicode) != 0 {
			break
		}
	}
	return i
}

func (s *scanner) word(i int, word string) int {
	for k := range len(word) {
		if s.byteAt(i+k) != word[k] {
			return s.fail(i+k, "")
		}
	}
	return i + len(word)
}

func (s *scanner) number(i int) int {
	missing := ""
	if s.byteAt(i) == '-' {
		i, missing = i+1, "No number after minus sign in JSON"
	}
	if s.byteAt(i) == '0' {
		i++
	} else {
		i = s.digits(i, missing)
	}
	if s.byteAt(i) == '.' {
		i = s.digits(i+1, "Unterminated fractional number in JSON")
	}
	if s.byteAt(i)|0x20 == 'e' {
		if i++; s.byteAt(i) == '+' || s.byteAt(i) == '-' {
			i++
		}
		i = s.digits(i, "Exponent part is missing a number in JSON")
	}
	return i
}

func (s *scanner) digits(i int, missing string) int {
	if !isDigit(s.byteAt(i)) {
		return s.fail(i, missing)
	}
	for i++; isDigit(s.byteAt(i)); i++ {
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

func hexDigit(c byte) rune {
	switch {
	case isDigit(c):
		return rune(c - '0')
	case (c|0x20)-'a' < 6:
		return rune((c|0x20)-'a') + 10
	}
	return -1
}
