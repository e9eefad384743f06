package source

import (
	"sort"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// wrapperName names the function around the program until the tree is parsed.
const wrapperName = "__program"

// draft is the text that a parser gets: the code inside an async function, after any helpers.
type draft struct {
	code string
	// origin gives the offset in the model's text that an offset in code came from.
	origin func(offset int) int
	// defaultExport names the variable that holds the default export, if there is one.
	defaultExport string
	lowered       bool // esbuild printed it
}

// edit puts text in the place of the model's text[start:end].
type edit struct {
	start, end int
	text       string
}

// piece is a run of a draft that was copied from the model's text, or that stands for one place in it.
type piece struct {
	at, from int
	copied   bool
}

// wrap makes the draft. With no tokens it takes the code as it stands. asObject has a last
// statement in braces read as an object.
func (c *compiler) wrap(tokens []lexeme, asObject bool) *draft {
	m := readModule(tokens)
	if asObject {
		open := finalObject(tokens)
		m.replace(tokens[open].start, tokens[open].start, ";(")
		end := tokens[closer(tokens, open)].end
		m.replace(end, end, ")")
		sort.SliceStable(m.edits, func(i, j int) bool { return m.edits[i].start < m.edits[j].start })
	}

	var code strings.Builder
	code.Grow(c.end - c.start + 64)
	pieces := make([]piece, 0, 4)
	write := func(text string, from int, copied bool) {
		if text != "" {
			pieces = append(pieces, piece{code.Len(), from, copied})
			code.WriteString(text)
		}
	}
	write(m.helpers(), c.nowhere(), false)
	write("(async function "+wrapperName+"(){\n", c.nowhere(), false)
	if first := tokenAt(tokens, 0); first.kind == js.StringToken && first.text[1:len(first.text)-1] == "use strict" {
		write(`"use strict";`, first.start, false) // hoisted imports would come before it
	}
	for _, hoisted := range m.hoisted {
		write(hoisted.text, hoisted.start, false)
	}
	at := c.start
	for _, e := range m.edits {
		write(c.text[at:e.start], at, true)
		write(e.text, e.start, false)
		at = e.end
	}
	write(c.text[at:c.end], at, true)
	write("\n})", c.end, false)

	return &draft{code: code.String(), defaultExport: m.defaultExport, origin: func(offset int) int {
		p := pieces[max(0, sort.Search(len(pieces), func(i int) bool { return pieces[i].at > offset })-1)]
		if p.copied {
			return p.from + offset - p.at
		}
		return p.from
	}}
}
