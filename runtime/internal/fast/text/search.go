package text

import (
	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// Search is a method that takes a string and a regular expression, and nothing else. It returns an absent value to
// leave the call to the standard method.
type Search func(c *jsonvm.Codec, searcher *regexps.Searcher, s string) value

// SearchNamed returns nil for any other method. Its matchAll gives a list, where the standard one gives an iterator.
func SearchNamed(name string) Search {
	switch name {
	case "test":
		return matches
	case "exec":
		return firstMatch
	case "match":
		return match
	case "matchAll":
		return allMatches
	case "split":
		return parts
	}
	return nil
}

func matches(_ *jsonvm.Codec, searcher *regexps.Searcher, s string) value {
	if searcher.IsGlobal() || !searcher.Read(s) {
		return value{}
	}
	return jsonvm.Boolean(searcher.First() != nil)
}

func firstMatch(c *jsonvm.Codec, searcher *regexps.Searcher, s string) value {
	if searcher.IsGlobal() || !searcher.IsIndexed() || !searcher.Read(s) {
		return value{}
	}
	return groupList(c, s, searcher.First())
}

func match(c *jsonvm.Codec, searcher *regexps.Searcher, s string) value {
	if !searcher.IsGlobal() {
		return firstMatch(c, searcher, s)
	}
	if !searcher.Read(s) {
		return value{}
	}
	var found []value
	for groups := range searcher.Matches {
		found = append(found, between(c, s, groups[0], groups[1]))
	}
	if found == nil {
		return jsonvm.Null()
	}
	return jsonvm.NewList(found)
}

func allMatches(c *jsonvm.Codec, searcher *regexps.Searcher, s string) value {
	if !searcher.IsGlobal() || !searcher.IsIndexed() || !searcher.Read(s) {
		return value{}
	}
	var found []value
	for groups := range searcher.Matches {
		found = append(found, groupList(c, s, groups))
	}
	return jsonvm.NewList(found)
}

func parts(c *jsonvm.Codec, searcher *regexps.Searcher, s string) value {
	if !searcher.Read(s) {
		return value{}
	}
	found := make([]value, 0, 16)
	for start, end := range searcher.Parts {
		found = append(found, between(c, s, start, end))
	}
	return jsonvm.CopyList(found...)
}

func groupList(c *jsonvm.Codec, s string, groups []int) value {
	if groups == nil {
		return jsonvm.Null()
	}
	list := make([]value, 0, 8)
	for at := 0; at < len(groups); at += 2 {
		list = append(list, between(c, s, groups[at], groups[at+1]))
	}
	return jsonvm.CopyList(list...)
}

func between(c *jsonvm.Codec, s string, start, end int) value {
	if start < 0 {
		return jsonvm.Undefined()
	}
	return c.Text(s[start:end])
}
