package realm

import (
	"slices"
	"strings"
)

// mention is work that is put off until code that is about to run holds a word.
type mention struct {
	word string
	work func()
}

// WhenMentioned puts off work that only matters to code which holds a word. A Patch may call it.
func (r *Realm) WhenMentioned(word string, work func()) {
	r.mentions = append(r.mentions, mention{word, work})
}

// Expect does the work that some code calls for.
func (r *Realm) Expect(code string) {
	r.mentions = slices.DeleteFunc(r.mentions, func(m mention) bool {
		due := strings.Contains(code, m.word)
		if due {
			m.work()
		}
		return due
	})
}

// ExpectAnything does all the work that was put off, for code that has not been seen.
func (r *Realm) ExpectAnything() {
	for _, m := range r.mentions {
		m.work()
	}
	r.mentions = nil
}
