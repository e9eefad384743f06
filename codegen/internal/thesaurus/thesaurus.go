// Package thesaurus gives the English words that are near in meaning to a word, so that a search for "picture"
// finds a tool that says "image". Its table is made from WordNet 3.1, © Princeton University, by generate.go,
// and from nothing else. WORDNET-LICENSE has the terms.
package thesaurus

import (
	_ "embed"
	"iter"
	"sort"
	"strings"
)

// table has a line for each stem, in order: the stem, then its relatives, each with a last digit that gives
// its nearness in tenths. It is searched where it lies, so it costs no time at start and no private memory.
//
//go:embed related.txt
var table string

// Related yields the stems that are near to a Porter2 stem, each with its nearness, which is below 1.
func Related(stem string) iter.Seq2[string, float32] {
	return func(yield func(string, float32) bool) {
		key := stem + " "
		at := sort.Search(len(table), func(i int) bool { return lineAt(i) >= key })
		relatives, found := strings.CutPrefix(lineAt(at), key)
		if !found {
			return
		}
		for relative := range strings.FieldsSeq(relatives) {
			last := len(relative) - 1
			if !yield(relative[:last], float32(relative[last]-'0')/10) {
				return
			}
		}
	}
}

// lineAt returns the line that holds the byte at i.
func lineAt(i int) string {
	line, _, _ := strings.Cut(table[strings.LastIndexByte(table[:i], '\n')+1:], "\n")
	return line
}
