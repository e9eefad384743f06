package pattern

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// charset is a set of code points, as the rising positions at which membership
// flips: {'a', 'z'+1} holds the small letters. It is never changed in place.
type charset []rune

const charLimit = unicode.MaxRune + 1

var (
	digits      = charset{'0', '9' + 1}
	wordChars   = charset{'0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	lineEndings = charset{'\n', '\n' + 1, '\r', '\r' + 1, 0x2028, 0x202A}
	everything  = charset{0, charLimit}
	spaces      = charset{
		'\t', '\r' + 1, ' ', ' ' + 1, 0xA0, 0xA1, 0x1680, 0x1681, 0x2000, 0x200B, 0x2028, 0x202A,
		0x202F, 0x2030, 0x205F, 0x2060, 0x3000, 0x3001, 0xFEFF, 0xFF00,
	}
	// wideChars take two code units, or are half of something that does.
	wideChars = charset{0xD800, 0xE000, 0x10000, charLimit}
)

// IsSpace reports whether JavaScript counts c as white space or a line ending.
func IsSpace(c rune) bool { return spaces.has(c) }

// span is a range of code points that includes both of its ends.
type span struct{ first, last rune }

func charsetOf(spans ...span) charset {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var set charset
	for _, s := range spans {
		if end := len(set) - 1; end > 0 && s.first <= set[end] {
			set[end] = max(set[end], s.last+1)
		} else {
			set = append(set, s.first, s.last+1)
		}
	}
	return set
}

func (s charset) spans() []span {
	spans := make([]span, len(s)/2)
	for i := range spans {
		spans[i] = span{s[2*i], s[2*i+1] - 1}
	}
	return spans
}

func (s charset) has(c rune) bool {
	flips, _ := slices.BinarySearch(s, c+1)
	return flips%2 == 1
}

func (s charset) size() int {
	size := 0
	for i := 0; i < len(s); i += 2 {
		size += int(s[i+1] - s[i])
	}
	return size
}

func (s charset) all(yield func(rune) bool) {
	for i := 0; i < len(s); i += 2 {
		for c := s[i]; c < s[i+1]; c++ {
			if !yield(c) {
				return
			}
		}
	}
}

func (s charset) isASCII() bool { return len(s) == 0 || s[len(s)-1] <= utf8.RuneSelf }

func (s charset) union(other charset) charset {
	return charsetOf(append(s.spans(), other.spans()...)...)
}

func (s charset) minus(other charset) charset { return s.complement().union(other).complement() }

func (s charset) intersect(other charset) charset { return s.minus(other.complement()) }

func (s charset) complement() charset {
	flipped := slices.Concat(charset{0}, s, charset{charLimit})
	if len(s) > 0 && s[len(s)-1] == charLimit {
		flipped = flipped[:len(flipped)-2]
	}
	if len(s) > 0 && s[0] == 0 {
		flipped = flipped[2:]
	}
	return flipped
}

// withOtherCases adds each character that the i flag takes for a member.
func (s charset) withOtherCases(isUnicode bool) charset {
	spans := s.spans()
	addCases := func(c rune) {
		for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
			if !s.has(other) && sameLetter(c, other, isUnicode) {
				spans = append(spans, span{other, other})
			}
		}
	}
	candidates := s
	if s.size() > 1000 {
		candidates = s.intersect(casedBlocks)
	}
	for c := range candidates.all {
		addCases(c)
	}
	return charsetOf(spans...)
}

// casedBlocks covers every character that has another case.
var casedBlocks = charset{
	'A', 0x590, 0x10A0, 0x1100, 0x13A0, 0x1400, 0x1C80, 0x2200, 0x24B6, 0x24EA, 0x2C00, 0x2D30,
	0xA640, 0xA800, 0xAB50, 0xABC0, 0xFB00, 0xFB07, 0xFF21, 0xFF5B, 0x10400, 0x105C0, 0x10C80, 0x10D90,
	0x118A0, 0x118E0, 0x16E40, 0x16EE0, 0x1E900, 0x1E944,
}

// sameLetter reports whether the i flag takes a for b.
func sameLetter(a, b rune, isUnicode bool) bool {
	if !isUnicode {
		return legacyUpper(a) == legacyUpper(b)
	}
	for other := unicode.SimpleFold(a); other != b; other = unicode.SimpleFold(other) {
		if other == a {
			return false
		}
	}
	return true
}

// legacyUpper is the form in which characters are compared without the u flag.
// Those whose capital is in ASCII, or has two letters, stay as they are.
func legacyUpper(c rune) rune {
	upper := unicode.ToUpper(c)
	if c >= utf8.RuneSelf && upper < utf8.RuneSelf || unicode.IsTitle(upper) {
		return c
	}
	return upper
}
