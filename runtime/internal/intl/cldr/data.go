// Package cldr holds the locale data, and finds the locale that a language tag asks for.
//
// The data is Unicode's (see LICENSE.unicode). The scripts in generate/ pack it into
// data.bin, as files that are compressed one by one and unpacked on first use.
package cldr

import (
	"compress/flate"
	_ "embed"
	"io"
	"maps"
	"strconv"
	"strings"
	"sync"
)

//go:embed data.bin
var packed string

var sections = sync.OnceValues(func() (index, streams string) {
	end := strings.Index(packed, "\n\n")
	return packed[:end+1], packed[end+2:]
})

// File unpacks a file. It returns "" if there is none of that name.
func File(name string) string {
	index, streams := sections()
	_, entry, found := strings.Cut(index, "\n"+name+" ")
	if !found {
		return ""
	}
	offset, _, _ := strings.Cut(entry, "\n")
	var content strings.Builder
	if _, err := io.Copy(&content, flate.NewReader(strings.NewReader(streams[Int(offset):]))); err != nil {
		panic("cldr: data.bin is damaged: " + err.Error())
	}
	return content.String()
}

// Table maps dotted keys to text. It is shared, and must not be changed.
type Table map[string]string

var tables sync.Map // by file name

// Shared returns a table that belongs to no locale.
func Shared(name string) Table { return load(name, func() Table { return nil }) }

// load reads a file of lines "key TAB value" over what the table inherits.
func load(name string, inherited func() Table) Table {
	if table, ok := tables.Load(name); ok {
		return table.(Table)
	}
	content, parent := File(name), inherited()
	table := parent
	if content != "" {
		table = make(Table, len(parent)+strings.Count(content, "\n"))
		maps.Copy(table, parent)
	}
	for line := range strings.Lines(content) {
		key, value, _ := strings.Cut(line[:len(line)-1], "\t")
		if value == "" {
			delete(table, key)
		} else {
			table[key] = value
		}
	}
	tables.Store(name, table)
	return table
}

// Under returns the entries whose keys start with prefix, keyed by the rest.
func (t Table) Under(prefix string) Table {
	found := Table{}
	for key, value := range t {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			found[rest] = value
		}
	}
	return found
}

// Int reads a number in the data. A missing value is 0.
func Int(value string) int {
	n, _ := strconv.Atoi(value)
	return n
}

// Fill puts values in the places {0} and {1} of a pattern.
func Fill(pattern string, values ...string) string {
	var text strings.Builder
	Expand(pattern, func(literal string) { text.WriteString(literal) }, func(i int) { text.WriteString(values[i]) })
	return text.String()
}

// Expand walks a pattern such as "{0} and {1}" in order.
func Expand(pattern string, literal func(string), place func(index int)) {
	for {
		before, after, found := strings.Cut(pattern, "{")
		literal(before)
		if !found {
			return
		}
		place(int(after[0] - '0'))
		pattern = after[2:]
	}
}
