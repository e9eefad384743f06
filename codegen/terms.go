package codegen

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// chunks yields the runs of letters and digits in text. All else that search does to text it does to one chunk
// at a time, so an index can do it once for each distinct chunk.
func chunks(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		if r < utf8.RuneSelf {
			return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
		}
		return !isWordRune(r) && !unicode.IsMark(r)
	})
}

// isUnspaced reports whether r belongs to a script in which spaces do not mark where a word's stem ends.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// A term is something to match on, with the share of a word that it stands for.
type term struct {
	text   string
	weight float32
}

const (
	maxWordBytes    = 40
	stopWordWeight  = 0.1 // enough to tell scroll_up from scroll_down
	characterWeight = 0.3
)

// terms returns the stems of a chunk's words, and for CJK text its characters and their pairs.
func terms(chunk string) []term {
	var found []term
	runes := []rune(fold(chunk))
	for len(runes) > 0 {
		unspaced := isUnspaced(runes[0])
		end := 1
		for end < len(runes) && isUnspaced(runes[end]) == unspaced {
			end++
		}
		if unspaced {
			for i := range end {
				found = append(found, term{string(runes[i]), characterWeight})
				if i > 0 {
					found = append(found, term{string(runes[i-1 : i+1]), 1})
				}
			}
		} else {
			found = appendStems(found, string(runes[:end]))
		}
		runes = runes[end:]
	}
	return found
}

func appendStems(found []term, run string) []term {
	count := 0
	for word := range identifierWords(run) {
		found = appendStem(found, word)
		count++
	}
	// GitHub must match github.
	if count > 1 {
		found = appendStem(found, run)
	}
	return found
}

func appendStem(found []term, word string) []term {
	switch word = strings.ToLower(word); {
	case len(word) > maxWordBytes:
		return found
	case english.IsStopWord(word):
		return append(found, term{word, stopWordWeight})
	}
	return append(found, term{english.Stem(word, true), 1})
}

// fold drops accents, and makes full-width letters plain.
func fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}
