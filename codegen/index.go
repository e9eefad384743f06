package codegen

import (
	"maps"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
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

// fieldWeights gives the worth of a word in each field.
var fieldWeights = [fieldCount]float32{nameField: 3, serverField: 3, descriptionField: 1, parameterField: 0.4}

const (
	saturation     = 1.8      // BM25's k1: how slowly repeats of a word stop counting
	lengthEffect   = 0.6      // BM25's b: how much less a word counts in a long field
	compoundWeight = 1.5      // of a word inside a name that is written without breaks
	maxFieldBytes  = 16 << 10 // of each text that is indexed
)

// An Index ranks tools against a query with BM25F. It is safe for concurrent use.
type Index struct {
	servers     []int32 // of each tool, as positions in serverSizes
	serverSizes []float32
	ids         map[string]int32 // of terms
	postings    [][]posting      // by term
	vocabulary  []string         // the terms in order
	names       map[string][]int // tools by squashed name, with and without their server's
}

// A posting says how well a term describes a tool, from 0 to 1.
type posting struct {
	tool     int32
	strength float32
}

// NewIndex indexes the names, descriptions and parameters of tools.
func NewIndex(tools []Tool) *Index {
	b := indexer{
		Index:  &Index{ids: map[string]int32{}, names: map[string][]int{}},
		chunks: map[string][]occurrence{},
	}
	texts := make([][fieldCount][]string, len(tools))
	var total, filled [fieldCount]float32
	for i, tool := range tools {
		texts[i] = [fieldCount][]string{{tool.Name}, {tool.Server}, {tool.Description}, parameterTexts(tool.InputSchema)}
		for f, field := range texts[i] {
			if length := fieldLength(field); length > 0 {
				total[f] += length
				filled[f]++
			}
		}
		for _, name := range slices.Compact([]string{squash(tool.Name), squash(tool.Server + tool.Name)}) {
			b.names[name] = append(b.names[name], i)
		}
	}
	for i := range tools {
		for f, field := range texts[i] {
			weight := fieldWeights[f] / (1 - lengthEffect + lengthEffect*fieldLength(field)*filled[f]/max(total[f], 1))
			for _, text := range field {
				b.add(int32(i), text[:min(len(text), maxFieldBytes)], weight)
			}
		}
	}
	for i, tool := range tools {
		b.addCompounds(int32(i), tool.Name)
	}
	for _, postings := range b.postings {
		for i, p := range postings {
			postings[i].strength = p.strength / (p.strength + saturation)
		}
	}
	b.vocabulary = slices.Sorted(maps.Keys(b.ids))
	servers, members := groupByServer(tools)
	b.servers = make([]int32, len(tools))
	for i, server := range servers {
		b.serverSizes = append(b.serverSizes, float32(len(members[server])))
		for _, tool := range members[server] {
			b.servers[tool] = int32(i)
		}
	}
	return b.Index
}

func fieldLength(texts []string) float32 {
	length := 0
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

// addCompounds indexes the words inside a name that is written without breaks, such as airquality.
// A word is what the catalog uses as one elsewhere.
func (b *indexer) addCompounds(tool int32, name string) {
	for word := range identifierWords(name) {
		if len(word) < 7 || len(word) > maxWordBytes || !isIdentifier(word) {
			continue
		}
		word = strings.ToLower(word)
		if len(b.postings[b.ids[english.Stem(word, true)]]) > 2 {
			continue
		}
		for start := 0; start+minKinBytes <= len(word); start++ {
			for end := len(word); end >= start+minKinBytes; end-- {
				found := b.chunks[word[start:end]]
				if end-start < len(word) && len(found) == 1 && found[0].weight == 1 {
					b.postings[found[0].term] = insertPosting(b.postings[found[0].term], posting{tool, compoundWeight})
					start = end - 1
					break
				}
			}
		}
	}
}

func insertPosting(postings []posting, p posting) []posting {
	i, found := slices.BinarySearchFunc(postings, p, func(a, b posting) int { return int(a.tool - b.tool) })
	if found {
		postings[i].strength += p.strength
		return postings
	}
	return slices.Insert(postings, i, p)
}
