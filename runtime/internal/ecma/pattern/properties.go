package pattern

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"strconv"
	"strings"
	"sync"
)

// Go's own tables are two versions of Unicode behind Node's, and lack the
// emoji properties and script extensions. properties.mjs describes the format.
//
//go:embed properties.txt.gz
var packedProperties []byte

// properties maps each name of a property to its data, which is still text.
var properties = sync.OnceValue(func() map[string]string {
	reader, err := gzip.NewReader(bytes.NewReader(packedProperties))
	if err != nil {
		panic(err)
	}
	var text strings.Builder
	if _, err := io.Copy(&text, reader); err != nil {
		panic(err)
	}
	byName := map[string]string{}
	for line := range strings.SplitSeq(text.String(), "\n") {
		names, data, _ := strings.Cut(line, "\t")
		for name := range strings.FieldsSeq(names) {
			byName[name] = data
		}
	}
	return byName
})

// lookUpProperty returns what \p{name} stands for.
func lookUpProperty(name string) (class, bool) {
	if kind, value, ok := strings.Cut(name, "="); ok {
		switch kind {
		case "General_Category":
			name = "gc=" + value
		case "Script":
			name = "sc=" + value
		case "Script_Extensions":
			name = "scx=" + value
		}
	}
	data, ok := properties()[name]
	if !ok {
		data, ok = properties()["gc="+name]
	}
	steps, sequences, _ := strings.Cut(data, "\t")
	var found class
	var boundary rune
	for step := range strings.FieldsSeq(steps) {
		length, _ := strconv.ParseInt(step, 36, 32)
		boundary += rune(length)
		found.chars = append(found.chars, boundary)
	}
	for sequence := range strings.FieldsSeq(sequences) {
		found.strings = append(found.strings, []rune(sequence))
		found.mayHoldStrings = true
	}
	return found, ok
}
