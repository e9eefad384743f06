package codegen

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Sizes are rough counts of a model's tokens.
const (
	aliasSize    = 2 // type …=…, with its line
	groupSize    = 6
	groupUseSize = 2
	minNamedSize = 6       // a type this small reads better than any name for it
	hugeSize     = 1 << 20 // where counts stop, since they can grow as a power of the nesting
)

const maxNameWords = 2

func wordCount(name string) (count int) {
	for range identifierWords(name) {
		count++
	}
	return count
}

func (t *tsType) nameSize() int { return 1 + max(wordCount(t.hint), 1) }

// ownSize leaves out the parts of t.
func (t *tsType) ownSize() int {
	switch {
	case t.isNote():
		return 2 + len(t.text)/5
	case t.kind == plain && isIdentifier(t.text):
		return 1
	case t.kind == plain:
		return 1 + len(t.text)/6
	}
	size := len(t.members)
	for _, f := range t.fields {
		size += 1 + wordCount(f.name)
	}
	return size
}

// suggest records a key that t is used under.
func (t *tsType) suggest(key string) {
	const maxKeys = 16
	if t.kind != plain && key != "" && len(t.keys) < maxKeys {
		t.keys = append(t.keys, key)
	}
	if t.isNote() {
		t.members[0].suggest(key)
	}
}

// define records the name that a schema gives t. A short type, such as string[], is bound to be used for other things too.
func (t *tsType) define(name string) {
	if k := t.bare().kind; t.hint == "" && k != plain && k != array {
		t.hint = lastWords(name, maxNameWords+1)
	}
}

// hintFromKeys returns the key that most uses have, or else the words that all share. A name taken from
// just one of its uses would mislead at the others.
func (t *tsType) hintFromKeys() string {
	counts := map[string]int{}
	for _, key := range t.keys {
		if counts[key]++; 2*counts[key] > len(t.keys) {
			return key
		}
	}
	var shared string
	if len(t.keys) > 0 {
		for word := range identifierWords(t.keys[0]) {
			lacks := func(key string) bool { return !slices.Contains(wordStems(key), wordStems(word)[0]) }
			if !slices.ContainsFunc(t.keys, lacks) {
				shared += " " + word
			}
		}
	}
	return shared
}

// lastWords returns the end of a phrase in lowerCamelCase. In English, that is the part that says what a thing is.
func lastWords(phrase string, count int) string {
	const maxWordBytes = 20
	words := slices.DeleteFunc(slices.Collect(identifierWords(phrase)), func(word string) bool {
		return len(word) > maxWordBytes || !isIdentifier(word)
	})
	var name string
	for _, word := range words[max(len(words)-count, 0):] {
		if word = strings.ToLower(word); name != "" {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	return strings.TrimRightFunc(name, unicode.IsDigit)
}

// nameShared names the types that are shorter declared once than written at each use, and returns them.
func (table *typeTable) nameShared(roots []*tsType) []*tsType {
	named := make([]bool, len(table.all))
	sizes := make([]int, len(table.all))
	uses := make([]int, len(table.all))
	pays := func(t *tsType) bool {
		// TypeScript finds type a=number|[a[]?] circular, unless the tuple has a name of its own.
		if t.kind == recursive || t.kind == tuple && t.holdsRecursive || t.is(integer) || t.isGroup {
			return uses[t.id] > 0
		}
		saved := int64(sizes[t.id]) * int64(uses[t.id]-1)
		return sizes[t.id] >= minNamedSize && saved > int64(aliasSize+t.nameSize()*(uses[t.id]+1))
	}
	measure := func(t *tsType) {
		size := t.ownSize()
		for part := range t.parts {
			if named[part.id] && !part.is(integer) || part.kind == recursive || part.isGroup {
				size += part.nameSize()
			} else {
				size += sizes[part.id]
			}
			size = min(size, hugeSize)
		}
		sizes[t.id] = size
	}
	for _, t := range table.all {
		if t.hint == "" {
			t.hint = lastWords(t.hintFromKeys(), maxNameWords)
		}
		measure(t)
		if t.kind == recursive {
			uses[t.id]++
			uses[t.body.id]++
		}
	}
	for _, t := range roots {
		uses[t.id]++
	}
	// From the outside in: the parts of a named type are written once, however often it is used.
	for _, t := range slices.Backward(table.all) {
		times := uses[t.id]
		if named[t.id] = pays(t); named[t.id] {
			times = 1
		}
		for part := range t.parts {
			uses[part.id] = min(uses[part.id]+times, hugeSize)
		}
	}
	// From the inside out: a type may no longer be worth a name now that its parts have theirs.
	var shared []*tsType
	for _, t := range table.all {
		measure(t)
		if named[t.id] = named[t.id] && pays(t); named[t.id] {
			shared = append(shared, t)
		}
	}
	taken := map[string]int{}
	for _, t := range shared {
		t.name = integer
		if !t.is(integer) {
			t.name = freeName(t.typeName(), taken)
		}
	}
	return shared
}

// typeName makes a name in lowerCamelCase. One with a capital could clash with any of the
// hundreds of types that TypeScript's libraries declare, such as Comment and Location.
func (t *tsType) typeName() string {
	name := t.hint
	switch k := t.bare().kind; {
	case name != "":
	case k == union:
		return "choice"
	case k == array || k == tuple:
		return "list"
	case k == plain:
		return "value"
	default:
		return "shape"
	}
	if strings.Contains(reservedWords, " "+name+" ") {
		return name + "Type"
	}
	return name
}

// freeName numbers the second and later uses of a name, which ends in no digit itself.
func freeName(name string, taken map[string]int) string {
	if taken[name]++; taken[name] > 1 {
		return name + strconv.Itoa(taken[name])
	}
	return name
}

// reservedWords cannot name a type, or mean something else where a type is read.
const reservedWords = " abstract any as asserts await bigint boolean break case catch class const continue debugger" +
	" declare default delete do else enum export extends false finally for function globalThis if implements import in" +
	" infer instanceof int interface intrinsic is keyof let never new null number object package private protected" +
	" public readonly return satisfies static string super switch symbol this throw true try type typeof undefined" +
	" unique unknown var void while with yield "
