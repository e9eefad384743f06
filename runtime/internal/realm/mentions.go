package realm

import (
	"slices"
	"strings"
)

// mention is work that is put off until code that is about to run holds a word.
type mention struct {
	word    string
	work    func()
	spelled bool // a computed method cannot stand for the word
}

// WhenMentioned puts off work that only matters to code which holds a word, or which calls a method
// by a computed name. A Patch may call it.
func (r *Realm) WhenMentioned(word string, work func()) {
	r.mentions = append(r.mentions, mention{word: word, work: work})
}

// WhenSpelled is WhenMentioned for a word that is no method of a value, such as a global or Object.freeze.
func (r *Realm) WhenSpelled(word string, work func()) {
	r.mentions = append(r.mentions, mention{word: word, work: work, spelled: true})
}

// Expect does the work that some code calls for.
func (r *Realm) Expect(code string) {
	r.expect(func(m mention) bool { return strings.Contains(code, m.word) })
}

// ExpectAnyMethod does the work for code that calls a method by a computed name.
func (r *Realm) ExpectAnyMethod() { r.expect(func(m mention) bool { return !m.spelled }) }

// ExpectAnything does all the work that was put off, for code that has not been seen.
func (r *Realm) ExpectAnything() { r.expect(func(mention) bool { return true }) }

func (r *Realm) expect(isDue func(mention) bool) {
	r.mentions = slices.DeleteFunc(r.mentions, func(m mention) bool {
		due := isDue(m)
		if due {
			m.work()
		}
		return due
	})
}
