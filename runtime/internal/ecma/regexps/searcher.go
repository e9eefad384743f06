package regexps

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
)

// Searcher searches Go strings with a regular expression, and gives positions in their bytes.
type Searcher struct{ job job }

// SearcherOf returns nil unless an object is a regular expression that has no more state than a lastIndex of 0, and
// whose methods are the standard ones.
func SearcherOf(object *goja.Object) *Searcher {
	x, ok := stateOf[*regexp](object)
	if !ok || x.has(pattern.Sticky) || object.Prototype() != x.owner.prototype || len(object.GetOwnPropertyNames()) > 1 ||
		len(object.Symbols()) > 0 || object.Get("lastIndex").ToBoolean() {
		return nil
	}
	return &Searcher{job{engine: x.owner, regexp: x, object: object}}
}

// IsGlobal reports whether the regular expression has the flag g.
func (s *Searcher) IsGlobal() bool { return s.job.has(pattern.Global) }

// IsIndexed reports whether the program cannot tell a match from a plain array of its groups.
func (s *Searcher) IsIndexed() bool { return s.job.use&Indexed != 0 && !s.job.HasNames }

// Read sets the string to search, or returns false if it cannot be searched as it is.
func (s *Searcher) Read(text string) (ok bool) {
	s.job.utf8 = text
	s.job.text, ok = pattern.UTF8(text)
	return ok && (!s.job.text.IsUTF8 || s.job.ReadsUTF8())
}

// First returns the start and the end of each group of the first match, or nil. The next search overwrites them.
func (s *Searcher) First() []int { return s.job.find(0, false) }

// Matches yields each match as First gives it.
func (s *Searcher) Matches(yield func(groups []int) bool) { s.job.everyMatch(yield) }

// Parts yields the start and the end of each part that split gives. They are negative for a group that took no part.
func (s *Searcher) Parts(yield func(start, end int) bool) { s.job.parts(yield) }
