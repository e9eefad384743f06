package lambda

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// regexpSite keeps the regular expression that one call used the last time.
type regexpSite struct {
	regexp   *goja.Object
	searcher *text.Searcher
	atStart  bool
	found    int // the attempt
}

// searcherOf gives up at anything but a standard regular expression.
func (s *regexpSite) searcherOf(f *frame, regexp *goja.Object) *text.Searcher {
	if regexp != nil && (regexp != s.regexp || s.found != f.attempts) {
		// The old searcher knows its place in a long string, which a new one would have to count up to.
		if fresh := text.SearcherOf(f.Codec, regexp); fresh == nil || s.searcher == nil || !s.searcher.IsLike(fresh.Searcher) {
			s.searcher = fresh
		}
		s.regexp, s.found = regexp, f.attempts
		s.atStart = s.searcher != nil && s.searcher.AtStart()
	}
	if regexp == nil || s.searcher == nil {
		giveUp()
	}
	return s.searcher
}

// atRest also gives up at one whose lastIndex may not be 0, which a string's methods would use or change.
func (s *regexpSite) atRest(f *frame, regexp *goja.Object) *text.Searcher {
	searcher := s.searcherOf(f, regexp)
	if !s.atStart || regexp == f.stepped {
		giveUp()
	}
	return searcher
}

func (s *pureSite) searchWith(f *frame, regexp *goja.Object, subject string) value {
	if searcher := s.searcherOf(f, regexp); s.classes != nil && searcher.IsGlobal() {
		if f.stepped != nil && f.stepped != regexp {
			giveUp()
		}
		before := regexp.Get("lastIndex")
		f.stepped = regexp
		f.remember(undo{target: jsonvm.Held(regexp), index: -1, key: "lastIndex", before: jsonvm.Held(before)})
		return s.search(searcher, subject)
	}
	// Making sure of a long string's characters for each search could take much longer than the search.
	if len(subject) > jsonvm.ShortText && s.name != "split" && s.name != "matchAll" {
		return value{}
	}
	return s.search(s.atRest(f, regexp), subject)
}

// replacement compiles text.replace(regexp, callback).
func (c *compiler) replacement(name string, receiver expression, pattern, replacer ast.Expression) expression {
	regexp, callback, site := c.expression(pattern), c.callback(replacer, false), new(regexpSite)
	return func(f *frame) value {
		this := receiver(f)
		s, isText := this.UTF8()
		if !isText {
			giveUp()
		}
		searcher := site.atRest(f, regexp(f).Object())
		if searcher.Names() != nil {
			giveUp()
		}
		counted, index := 0, 0
		result := f.replace(name, this, searcher, func(groups []int) {
			counted, index = groups[0], index+text.Length(s[counted:groups[0]])
			arguments := append(searcher.AppendGroups(make([]value, 0, 8), s, groups), integer(index), this)
			f.appendText(callback.call(f, arguments...))
		})
		if result.IsAbsent() {
			giveUp()
		}
		return result
	}
}

// replaceWithText is text.replace(regexp, "plain text"), or an absent value for other arguments.
func (s *pureSite) replaceWithText(f *frame, this value, arguments []value) value {
	with, ok := arguments[1].Text()
	if !ok || strings.Contains(with, "$") {
		return value{}
	}
	searcher := s.atRest(f, arguments[0].Object())
	if _, isShort := this.Text(); !isShort && !searcher.IsGlobal() { // as in searchWith
		return value{}
	}
	return f.replace(s.name, this, searcher, func([]int) { f.bytes = append(f.bytes, with...) })
}

// replace has write put something in place of each match. It returns an absent value to leave the call to goja.
func (f *frame) replace(name string, this value, searcher *text.Searcher, write func(groups []int)) value {
	s, _ := this.UTF8()
	if !searcher.Read(s) || name == "replaceAll" && !searcher.IsGlobal() {
		return value{}
	}
	// A callback may search too, so every match is found first.
	base, width := len(f.matches), 0
	if searcher.IsGlobal() {
		for groups := range searcher.Matches {
			f.matches, width = append(f.matches, groups...), len(groups)
		}
	} else {
		f.matches = append(f.matches, searcher.First()...)
		width = len(f.matches) - base
	}
	if width == 0 {
		return this
	}
	floor, copied := len(f.bytes), 0
	for groups := range slices.Chunk(f.matches[base:], width) {
		f.bytes, copied = append(f.bytes, s[copied:groups[0]]...), groups[1]
		write(groups)
	}
	f.bytes, f.matches = append(f.bytes, s[copied:]...), f.matches[:base]
	return f.popText(floor)
}
