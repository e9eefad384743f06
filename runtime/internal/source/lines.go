package source

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lines converts between byte offsets and positions in logarithmic time, however long a line is.
// Lines end where JavaScript ends them, and columns count UTF-16 units.
type lines struct {
	starts    []int
	uncounted []int // offsets of the bytes that add nothing to a column
	size      int
}

func newLines(text string) *lines {
	l := &lines{starts: make([]int, 1, strings.Count(text, "\n")+1), size: len(text)}
	for at, r := range text {
		size := utf8.RuneLen(r)
		for i := 1 + size/4; i < size; i++ {
			l.uncounted = append(l.uncounted, at+i)
		}
		if r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[at:], "\r\n") {
			l.starts = append(l.starts, at+size)
		}
	}
	return l
}

// units counts the UTF-16 units before an offset.
func (l *lines) units(offset int) int { return offset - sort.SearchInts(l.uncounted, offset) }

// position counts both from 1.
func (l *lines) position(offset int) (line, column int) {
	line = sort.SearchInts(l.starts, offset+1)
	return line, l.units(offset) - l.units(l.starts[line-1]) + 1
}

// offset is the inverse of position.
func (l *lines) offset(line, column int) int {
	start := l.starts[min(line, len(l.starts))-1]
	units := l.units(start) + column
	return start + sort.Search(l.size-start, func(i int) bool { return l.units(start+i+1) >= units })
}

// wordAt returns the name or the integer that starts at an offset.
func wordAt(text string, offset int) string {
	text = text[offset:]
	if end := strings.IndexFunc(text, func(r rune) bool {
		return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}); end >= 0 {
		return text[:end]
	}
	return text
}
