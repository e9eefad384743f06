package regexps

import (
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
)

// Searcher searches Go strings with a regular expression, and gives positions in their bytes.
type Searcher struct {
	job job
	// index and offset are the same place in the string, in code units and in bytes.
	index, offset int
}

// SearcherOf returns nil unless an object is a regular expression that is not sticky, and whose methods are the standard ones.
func SearcherOf(object *goja.Object) *Searcher {
	x, ok := stateOf[*regexp](object)
	if !ok || x.has(pattern.Sticky) || object.Prototype() != x.owner.prototype || len(object.GetOwnPropertyNames()) > 1 ||
		len(object.Symbols()) > 0 {
		return nil
	}
	return &Searcher{job: job{engine: x.owner, regexp: x, object: object}}
}

// IsLike reports whether two searchers are of one object with one pattern.
func (s *Searcher) IsLike(other *Searcher) bool {
	return s.job.object == other.job.object && s.job.regexp == other.job.regexp
}

// IsGlobal reports whether the regular expression has the flag g.
func (s *Searcher) IsGlobal() bool { return s.job.has(pattern.Global) }

// AtStart reports whether lastIndex is 0. Every method but Step takes that for granted.
func (s *Searcher) AtStart() bool { return !s.job.object.Get("lastIndex").ToBoolean() }

// IsIndexed reports whether the program only reads a match's groups, by number or by name.
func (s *Searcher) IsIndexed() bool { return s.job.use&Indexed != 0 }

// Names has each group's name or "", or is nil if none has one.
func (s *Searcher) Names() []string {
	if !s.job.HasNames {
		return nil
	}
	return s.job.Names
}

// Read sets the string to search, or returns false if it cannot be searched as it is.
func (s *Searcher) Read(text string) (ok bool) {
	if known := s.job.utf8; text != "" && len(text) == len(known) && unsafe.StringData(text) == unsafe.StringData(known) {
		return true
	}
	s.job.text, ok = pattern.UTF8(text)
	if s.job.utf8, s.index, s.offset = text, 0, 0; !ok || s.job.text.IsUTF8 && !s.job.ReadsUTF8() {
		s.job.utf8 = ""
		return false
	}
	return true
}

// Step is First for a global regular expression: it searches from lastIndex, and sets that.
func (s *Searcher) Step() (groups []int) {
	j, from := &s.job, s.job.lastIndex()
	if from < s.index {
		s.index, s.offset = 0, 0
	}
	for ; s.index < from && s.offset <= len(j.utf8); s.index++ {
		s.offset = j.After(&j.text, s.offset)
	}
	end := 0
	if groups = j.find(s.offset, false); groups != nil {
		s.index, s.offset = s.index+utf8.RuneCountInString(j.utf8[s.offset:groups[1]]), groups[1]
		end = s.index
	}
	setLastIndex(j.object, end)
	return groups
}

// First returns the start and the end of each group of the first match, or nil. The next search overwrites them.
func (s *Searcher) First() []int { return s.job.find(0, false) }

// Matches yields each match as First gives it.
func (s *Searcher) Matches(yield func(groups []int) bool) { s.job.everyMatch(yield) }

// Parts yields the start and the end of each part that split gives. They are negative for a group that took no part.
func (s *Searcher) Parts(yield func(start, end int) bool) { s.job.parts(yield) }
