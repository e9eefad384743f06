package jsonvm

import (
	"unsafe"

	"github.com/dop251/goja"
)

const (
	// cheapToCount is the length up to which finding a position in UTF-8 costs next to nothing.
	cheapToCount = 48
	// fewPositions is more than a program asks of a string that it does not walk through.
	fewPositions = 8
)

// walks holds the strings whose positions were asked for last. Counting from the start of one for each
// of its characters would take the square of its length.
type walks struct {
	recent [4]walk
	turn   int
}

type walk struct {
	text  string
	asked int
	boxed goja.String
}

func (w *walks) find(text string) *walk {
	for i := range w.recent {
		if known := &w.recent[i]; len(known.text) == len(text) && unsafe.StringData(known.text) == unsafe.StringData(text) {
			return known
		}
	}
	return nil
}

// Walked notes that a position in a string is wanted. Once that has happened often, it returns goja's form of the
// string, which is indexed at no cost. Until then it returns nil.
func (c *Codec) Walked(text string) goja.String {
	if len(text) <= cheapToCount {
		return nil
	}
	known := c.walks.find(text)
	if known == nil {
		c.walks.turn++
		known = &c.walks.recent[c.walks.turn%len(c.walks.recent)]
		*known = walk{text: text}
	}
	if known.asked++; known.asked == fewPositions {
		known.boxed = c.realm.ToValue(text).(goja.String)
	}
	return known.boxed
}
