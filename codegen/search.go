package codegen

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// The parts of a tool that are searched.
const (
	nameField = iota
	serverField
	descriptionField
	parameterField
	fieldCount
)

// BM25F's settings: the worth of a word in each field, how fast repeats stop counting,
// and how much less a word counts in a long field.
var fieldWeights = [fieldCount]float32{nameField: 3, serverField: 1.5, descriptionField: 1, parameterField: 0.4}

var (
	saturation   float32 = 1.2
	lengthEffect float32 = 0.6
	kinWeight    float32 = 0.5
)

const (
	maxFieldBytes = 16 << 10 // of each text that is indexed
	maxQueryBytes = 2 << 10
)

// An Index ranks tools against a query. It is safe for concurrent use.
type Index struct {
	size       int
	ids        map[string]int32 // of terms
	postings   [][]posting      // by term
	vocabulary []string         // the terms in order
	names      map[string][]int // tools by squashed name, with and without their server's
}

// A posting says how well a term describes a tool, from 0 to 1.
type posting struct {
	tool     int32
	strength float32
}

// NewIndex indexes the names, descriptions and parameters of tools.
func NewIndex(tools []Tool) *Index {
	b := indexer{
		Index:  &Index{size: len(tools), ids: map[string]int32{}, names: map[string][]int{}},
		chunks: map[string][]occurrence{},
	}
	texts := make([][fieldCount][]string, len(tools))
	var average [fieldCount]float32
	for i, tool := range tools {
		texts[i] = [fieldCount][]string{{tool.Name}, {tool.Server}, {tool.Description}, parameterTexts(tool.InputSchema)}
		for f, field := range texts[i] {
			average[f] += fieldLength(field) / float32(len(tools))
		}
		for _, name := range slices.Compact([]string{squash(tool.Name), squash(tool.Server + tool.Name)}) {
			b.names[name] = append(b.names[name], i)
		}
	}
	for i := range tools {
		for f, field := range texts[i] {
			weight := fieldWeights[f] / (1 - lengthEffect + lengthEffect*fieldLength(field)/average[f])
			for _, text := range field {
				b.add(int32(i), text[:min(len(text), maxFieldBytes)], weight)
			}
		}
	}
	for _, postings := range b.postings {
		for i, p := range postings {
			postings[i].strength = p.strength / (p.strength + saturation)
		}
	}
	for text := range b.ids {
		b.vocabulary = append(b.vocabulary, text)
	}
	slices.Sort(b.vocabulary)
	return b.Index
}

func fieldLength(texts []string) float32 {
	length := 1
	for _, text := range texts {
		length += min(len(text), maxFieldBytes)
	}
	return float32(length)
}

// parameterTexts returns the names, descriptions and choices of a tool's arguments.
func parameterTexts(schema []byte) []string {
	if len(schema) > jsonschema.MaxBytes {
		return nil
	}
	var texts []string
	var collect func(key, value gjson.Result) bool
	depth := 0
	collect = func(key, value gjson.Result) bool {
		switch key.Str {
		case "description", "const":
			texts = append(texts, value.Str)
		case "enum":
			texts = append(texts, value.Raw)
		case "properties", "items", "anyOf", "oneOf", "allOf", "":
			if depth++; depth <= 4 && key.Str == "properties" {
				value.ForEach(func(name, property gjson.Result) bool {
					texts = append(texts, name.Str)
					return collect(gjson.Result{}, property)
				})
			} else if depth <= 5 && value.Type == gjson.JSON && key.Str != "properties" {
				value.ForEach(collect)
			}
			depth--
		}
		return true
	}
	gjson.ParseBytes(schema).ForEach(collect)
	return texts
}

type indexer struct {
	*Index
	chunks map[string][]occurrence // saves stemming a word twice
}

type occurrence struct {
	term   int32
	weight float32
}

func (b *indexer) add(tool int32, text string, weight float32) {
	for chunk := range chunks(text) {
		for _, o := range b.occurrences(chunk) {
			postings := b.postings[o.term]
			if last := len(postings) - 1; last >= 0 && postings[last].tool == tool {
				postings[last].strength += weight
			} else {
				b.postings[o.term] = append(postings, posting{tool, weight})
			}
		}
	}
}

func (b *indexer) occurrences(chunk string) []occurrence {
	found, ok := b.chunks[chunk]
	if ok {
		return found
	}
	for _, t := range terms(chunk) {
		id, ok := b.ids[t.text]
		if !ok {
			id = int32(len(b.postings))
			b.ids[strings.Clone(t.text)] = id
			b.postings = append(b.postings, nil)
		}
		found = append(found, occurrence{id, t.weight})
	}
	b.chunks[chunk] = found
	return found
}

// Search returns the positions of at most limit tools, best first. A tool whose name is the query comes first,
// and one that shares nothing with the query is left out. Only the first 2 KiB of a query count.
func (x *Index) Search(query string, limit int) []int {
	query = query[:min(len(query), maxQueryBytes)]
	scores := make([]float32, x.size)
	seen := map[string]bool{}
	for chunk := range chunks(query) {
		for _, t := range terms(chunk) {
			if !seen[t.text] {
				seen[t.text] = true
				x.score(scores, t)
			}
		}
	}
	for _, name := range []string{query, strings.TrimPrefix(query, "tools")} {
		for _, tool := range x.names[squash(name)] {
			scores[tool] += 1000
		}
	}
	return best(scores, limit)
}

func (x *Index) score(scores []float32, t term) {
	id, ok := x.ids[t.text]
	if !ok {
		return
	}
	postings := x.postings[id]
	rarity := float32(math.Log(1 + (float64(x.size-len(postings))+0.5)/(float64(len(postings))+0.5)))
	for _, p := range postings {
		scores[p.tool] += t.weight * rarity * p.strength
	}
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
