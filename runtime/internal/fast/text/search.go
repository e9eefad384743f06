package text

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// maxMatches bounds the list that stands for matchAll's iterator, which holds one match at a time.
const maxMatches = 1 << 18

// Searcher is a regular expression that searches UTF-8, and gives light values.
type Searcher struct {
	*regexps.Searcher
	codec  *jsonvm.Codec
	groups jsonvm.Builder
}

// SearcherOf returns nil where regexps.SearcherOf does.
func SearcherOf(c *jsonvm.Codec, object *goja.Object) *Searcher {
	if inner := regexps.SearcherOf(object); inner != nil {
		return &Searcher{Searcher: inner, codec: c}
	}
	return nil
}

// Search is a method that takes a string and a regular expression, and nothing else. It returns an absent value to
// leave the call to the standard method.
type Search func(x *Searcher, s string) value

// SearchNamed returns nil for any other method. Its matchAll gives a list, where the standard one gives an iterator.
// With the flag g, test and exec move lastIndex.
func SearchNamed(name string) Search {
	switch name {
	case "test":
		return (*Searcher).test
	case "exec":
		return (*Searcher).exec
	case "match":
		return (*Searcher).match
	case "matchAll":
		return (*Searcher).matchAll
	case "split":
		return (*Searcher).split
	}
	return nil
}

func (x *Searcher) next() []int {
	if x.IsGlobal() {
		return x.Step()
	}
	return x.First()
}

func (x *Searcher) test(s string) value {
	if !x.Read(s) {
		return value{}
	}
	return jsonvm.Boolean(x.next() != nil)
}

// givesLists reports whether a list can stand for a match.
func (x *Searcher) givesLists() bool {
	return x.IsIndexed() && (x.Names() == nil || x.codec.HasRecords())
}

func (x *Searcher) exec(s string) value {
	if !x.givesLists() || !x.Read(s) {
		return value{}
	}
	return x.matchOf(s, x.next())
}

func (x *Searcher) match(s string) value {
	if !x.IsGlobal() {
		return x.exec(s)
	}
	if !x.Read(s) {
		return value{}
	}
	var found []value
	for groups := range x.Matches {
		found = append(found, x.between(s, groups[0], groups[1]))
	}
	if found == nil {
		return jsonvm.Null()
	}
	return jsonvm.NewList(found)
}

func (x *Searcher) matchAll(s string) value {
	if !x.IsGlobal() || !x.givesLists() || !x.Read(s) {
		return value{}
	}
	var found []value
	for groups := range x.Matches {
		if len(found) == maxMatches {
			return value{}
		}
		found = append(found, x.matchOf(s, groups))
	}
	return jsonvm.NewList(found)
}

func (x *Searcher) split(s string) value {
	if !x.Read(s) {
		return value{}
	}
	found := make([]value, 0, 16)
	for start, end := range x.Parts {
		found = append(found, x.between(s, start, end))
	}
	return jsonvm.CopyList(found...)
}

// AppendGroups adds the text of each group to a list.
func (x *Searcher) AppendGroups(list []value, s string, groups []int) []value {
	for at := 0; at < len(groups); at += 2 {
		list = append(list, x.between(s, groups[at], groups[at+1]))
	}
	return list
}

func (x *Searcher) matchOf(s string, groups []int) value {
	if groups == nil {
		return jsonvm.Null()
	}
	items := x.AppendGroups(make([]value, 0, 8), s, groups)
	match := jsonvm.CopyList(items...)
	if names := x.Names(); names != nil {
		named := make([]jsonvm.Member, 0, 8)
		for number, name := range names {
			// Of the groups that share a name, the one that took part counts.
			if name != "" && (groups[2*number] >= 0 || !slices.Contains(names[:number], name)) {
				named = append(named, jsonvm.Member{Key: name, Value: items[number]})
			}
		}
		x.groups.Name(x.codec, match.List(), named)
	}
	return match
}

func (x *Searcher) between(s string, start, end int) value {
	if start < 0 {
		return jsonvm.Undefined()
	}
	return x.codec.Text(s[start:end])
}
