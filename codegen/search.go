package codegen

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/codemode/codemode/codegen/internal/thesaurus"
)

// What a match is worth beside one on the query's own word.
const (
	kinWeight    = 0.5
	typoWeight   = 0.7
	serverWeight = 0.3 // of the mean score of a server's tools: a query often tells the subject better than the tool
	nameBonus    = 1e4
)

const (
	maxQueryBytes = 2 << 10
	minKinBytes   = 4 // of the shorter word
	minTypoBytes  = 5
	maxKin        = 16  // for one word of a query
	maxScanned    = 400 // words of the vocabulary, for one word of a query
)

// Search returns the positions of at most limit tools, best first. A tool whose name is the query comes first,
// and one that has nothing to do with any word of it is left out. Only the first 2 KiB of a query count.
func (x *Index) Search(query string, limit int) []int {
	query = query[:min(len(query), maxQueryBytes)]
	scores, scratch := make([]float32, len(x.servers)), make([]float32, len(x.servers))
	seen := map[string]bool{}
	for chunk := range chunks(query) {
		for _, t := range terms(chunk) {
			if !seen[t.text] {
				seen[t.text] = true
				x.score(scores, scratch, t)
			}
		}
	}
	totals := make([]float32, len(x.serverSizes))
	for tool, server := range x.servers {
		totals[server] += scores[tool]
	}
	for tool, server := range x.servers {
		if scores[tool] > 0 {
			scores[tool] += serverWeight * totals[server] / x.serverSizes[server]
		}
	}
	// The name may be written as a program would call it.
	for _, tool := range x.names[squash(strings.TrimPrefix(query, "tools."))] {
		scores[tool] += nameBonus
	}
	return best(scores, limit)
}

// score adds to each tool the most that it gets from any one match of a term. gained is all zero before and after.
func (x *Index) score(scores, gained []float32, t term) {
	// A rare relative must not count for more than the word that was asked for.
	ceiling := float32(math.MaxFloat32)
	if id, ok := x.ids[t.text]; ok {
		ceiling = x.rarity(id)
	}
	for _, m := range x.matches(t) {
		worth := m.weight * min(x.rarity(m.term), ceiling)
		for _, p := range x.postings[m.term] {
			if gain := worth*p.strength - gained[p.tool]; gain > 0 {
				scores[p.tool] += gain
				gained[p.tool] += gain
			}
		}
	}
	clear(gained)
}

func (x *Index) rarity(term int32) float32 {
	count := float64(len(x.postings[term]))
	return float32(math.Log(1 + (float64(len(x.servers))-count+0.5)/(count+0.5)))
}

// matches returns the indexed terms that a term of a query finds: itself, its other forms or else what it may be
// a misspelling of, and words of like meaning.
func (x *Index) matches(t term) []occurrence {
	var found []occurrence
	if id, ok := x.ids[t.text]; ok {
		found = append(found, occurrence{id, t.weight})
	}
	if t.weight < 1 || !isIdentifier(t.text) {
		return found
	}
	if len(t.text) >= minKinBytes {
		found = x.appendSpellings(found, t)
	}
	for word, nearness := range thesaurus.Related(t.text) {
		if id, ok := x.ids[word]; ok {
			found = append(found, occurrence{id, nearness})
		}
	}
	return found
}

func (x *Index) appendSpellings(found []occurrence, t term) []occurrence {
	for _, word := range x.startingWith(t.text[:minKinBytes]) {
		if word != t.text && areKin(word, t.text) && len(found) < maxKin {
			found = append(found, occurrence{x.ids[word], kinWeight})
		}
	}
	if len(found) > 0 || len(t.text) < minTypoBytes {
		return found
	}
	for _, word := range x.startingWith(t.text[:2]) {
		if gap := len(word) - len(t.text); gap*gap <= 1 && levenshtein.ComputeDistance(word, t.text) == 1 && len(found) < maxKin {
			found = append(found, occurrence{x.ids[word], typoWeight})
		}
	}
	return found
}

func (x *Index) startingWith(prefix string) []string {
	start, _ := slices.BinarySearch(x.vocabulary, prefix)
	count, _ := slices.BinarySearch(x.vocabulary[start:], prefix+"\xff")
	return x.vocabulary[start : start+min(count, maxScanned)]
}

// areKin reports whether two stems may be forms of one word that the stemmer keeps apart:
// repo and repositori, or analyz and analysi.
func areKin(a, b string) bool {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	left := min(len(a), len(b)) - shared
	return left == 0 || shared >= 5 && left == 1 || shared >= 6
}

// best returns the positions of the highest scores above zero. Of equal ones, the earlier comes first.
func best(scores []float32, limit int) []int {
	if limit <= 0 {
		return nil
	}
	var top []int
	var floor float32
	trim := func() {
		slices.SortFunc(top, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
		top = top[:min(len(top), limit)]
	}
	for i, score := range scores {
		if score <= floor {
			continue
		}
		if top = append(top, i); len(top)/2 >= limit {
			trim()
			floor = scores[top[limit-1]]
		}
	}
	trim()
	return top
}
