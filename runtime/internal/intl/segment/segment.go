// Package segment splits text as Intl.Segmenter does, by UAX 29.
package segment

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
)

// Segment is a grapheme, word or sentence. It starts where the one before it ends.
type Segment struct {
	End      int // in UTF-16 code units
	WordLike bool
}

var errDictionary = errors.New(`granularity "word" is not supported for Chinese, Japanese, Thai, Lao, Khmer or Burmese text, ` +
	`which needs a dictionary; use "grapheme" or "sentence"`)

type iterator interface {
	Next() bool
	Value() string
}

// Split splits text at a granularity: "grapheme", "word" or "sentence".
func Split(text, granularity string) ([]Segment, error) {
	switch granularity {
	case "grapheme":
		return appendSegments(nil, graphemes.FromString(text), false), nil
	case "sentence":
		return appendSegments(nil, sentences.FromString(text), false), nil
	}
	if strings.ContainsFunc(text, needsDictionary) {
		return nil, errDictionary
	}
	// ICU never joins Korean syllables to other letters.
	var segments []Segment
	for korean := false; text != ""; korean = !korean {
		end := strings.IndexFunc(text, func(r rune) bool { return korean != ('가' <= r && r <= '힣') })
		if end < 0 {
			end = len(text)
		}
		segments, text = appendSegments(segments, words.FromString(text[:end]), true), text[end:]
	}
	return segments, nil
}

func appendSegments(segments []Segment, pieces iterator, areWords bool) []Segment {
	end := 0
	if len(segments) > 0 {
		end = segments[len(segments)-1].End
	}
	for pieces.Next() {
		for _, r := range pieces.Value() {
			end += utf16.RuneLen(r)
		}
		segments = append(segments, Segment{end, areWords && isWordLike(pieces.Value())})
	}
	return segments
}

func needsDictionary(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isWordLike(word string) bool {
	return strings.HasPrefix(word, "__") || strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.L, unicode.Nd, unicode.Nl) })
}
