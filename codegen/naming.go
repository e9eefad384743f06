package codegen

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Sizes are rough counts of a model's tokens.
const (
	aliasSize = 5 // type name=…, with its line
	nameSize  = 2
	hugeSize  = 1 << 20 // where counts stop, since they can grow as a power of the nesting
)

func textSize(text string) int { return 1 + len(text)/5 }

// nameShared names the types that are shorter declared once than written at each use, and returns them.
func (table *typeTable) nameShared(roots []*tsType) []*tsType {
	named := make([]bool, len(table.all))
	sizes := make([]int, len(table.all))
	uses := make([]int, len(table.all))
	pays := func(t *tsType) bool {
		// Both factors are at most hugeSize.
		saved := int64(sizes[t.id]) * int64(uses[t.id]-1)
		return uses[t.id] > 0 && (t.kind == recursive || t.is(integer)) || saved > int64(aliasSize+nameSize*uses[t.id])
	}
	measure := func(t *tsType) {
		size := textSize(t.text) + len(t.members)
		for _, f := range t.fields {
			size += 1 + textSize(f.name)
		}
		for part := range t.parts {
			if named[part.id] || part.kind == recursive {
				size += nameSize
			} else {
				size += sizes[part.id]
			}
			size = min(size, hugeSize)
		}
		sizes[t.id] = size
	}
	for _, t := range table.all {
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
			t.name = freeName(typeName(t.hint), taken)
		}
	}
	return shared
}

// typeName makes a name in lowerCamelCase. One with a capital could clash with any of the
// hundreds of types that TypeScript's libraries declare, such as Comment and Location.
func typeName(hint string) string {
	const maxLength = 32
	var name string
	for word := range identifierWords(hint) {
		if len(name) > maxLength || !isIdentifier(word) {
			continue
		}
		if word = strings.ToLower(word); name != "" {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	if name = strings.TrimRightFunc(name[:min(len(name), 2*maxLength)], unicode.IsDigit); name == "" {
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
