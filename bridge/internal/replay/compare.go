package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/codegen"
)

const (
	maxDifferences = 8
	// excerptSize is how many bytes of a value a difference shows.
	excerptSize = 100
)

// canonical gives equal bytes for JSON that differs only in spacing, key order or spelling. Integers keep their digits.
func canonical(value []byte) []byte {
	sorted := jsontext.Value(bytes.Clone(value))
	// What cannot be sorted stays as it is, and equals only itself.
	_ = sorted.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return sorted
}

// A comparer tells how JSON differs from what was recorded. The zero value has no wildcards.
type comparer struct {
	wildcard *regexp.Regexp
}

func newComparer(wildcards []string) comparer {
	if len(wildcards) == 0 {
		return comparer{}
	}
	return comparer{anyOf(wildcards)}
}

// anyOf matches any of the texts, and the longest where several start together.
func anyOf(texts []string) *regexp.Regexp {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	}
	pattern := regexp.MustCompile(strings.Join(quoted, "|"))
	pattern.Longest()
	return pattern
}

func (c comparer) hasWildcard(text []byte) bool { return c.wildcard != nil && c.wildcard.Match(text) }

// differences lists where got differs from want. Either may be nil, for nothing.
func (c comparer) differences(path string, want, got []byte) []string {
	if bytes.Equal(want, got) {
		return nil
	}
	d := diff{comparer: c}
	wanted, _ := hujson.Parse(canonical(want)) // Nothing gives a nil Value.
	gotten, _ := hujson.Parse(canonical(got))
	d.compare(path, wanted.Value, gotten.Value)
	if d.count > maxDifferences {
		d.lines = append(d.lines, fmt.Sprintf("and %d more", d.count-maxDifferences))
	}
	return d.lines
}

type diff struct {
	comparer
	lines []string
	count int
}

func (d *diff) compare(path string, want, got hujson.ValueTrimmed) {
	switch want := want.(type) {
	case *hujson.Object:
		if got, ok := got.(*hujson.Object); ok {
			d.objects(path, want.Members, got.Members)
			return
		}
	case *hujson.Array:
		if got, ok := got.(*hujson.Array); ok {
			d.arrays(path, want.Elements, got.Elements)
			return
		}
	case hujson.Literal:
		if got, ok := got.(hujson.Literal); ok && d.matches(want, got) {
			return
		}
	}
	if d.count++; d.count <= maxDifferences {
		recorded, now := excerpts(show(want), show(got))
		d.lines = append(d.lines, fmt.Sprintf("%s: recorded %s, now %s", path, recorded, now))
	}
}

func (d *diff) objects(path string, want, got []hujson.ObjectMember) {
	places := make(map[string]int, len(got))
	for i, member := range got {
		places[nameOf(member).String()] = i
	}
	paired := make([]bool, len(got))
	for _, member := range want {
		place, found := places[nameOf(member).String()]
		for i := 0; !found && d.hasWildcard(nameOf(member)) && i < len(got); i++ {
			place, found = i, !paired[i] && d.matches(nameOf(member), nameOf(got[i]))
		}
		var partner hujson.ValueTrimmed
		if found {
			partner, paired[place] = got[place].Value.Value, true
		}
		d.compare(memberPath(path, member), member.Value.Value, partner)
	}
	for i, member := range got {
		if !paired[i] {
			d.compare(memberPath(path, member), nil, member.Value.Value)
		}
	}
}

// arrays leaves out a common end, so that one item more or less is one difference.
func (d *diff) arrays(path string, want, got []hujson.Value) {
	for len(want) != len(got) && min(len(want), len(got)) > 0 && show(want[len(want)-1].Value) == show(got[len(got)-1].Value) {
		want, got = want[:len(want)-1], got[:len(got)-1]
	}
	at := func(list []hujson.Value, i int) hujson.ValueTrimmed {
		if i < len(list) {
			return list[i].Value
		}
		return nil
	}
	for i := range max(len(want), len(got)) {
		d.compare(fmt.Sprintf("%s[%d]", path, i), at(want, i), at(got, i))
	}
}

// matches lets a wildcard stand for any text or number, except a different masked text.
func (c comparer) matches(want, got hujson.Literal) bool {
	if bytes.Equal(want, got) {
		return true
	}
	if !c.hasWildcard(want) || got.Kind() != '"' && got.Kind() != '0' {
		return false
	}
	pieces := c.wildcard.Split(want.String(), -1)
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	pattern, err := regexp.Compile("(?s)^" + strings.Join(pieces, ".+") + "$")
	return err == nil && pattern.MatchString(got.String()) &&
		!slices.ContainsFunc(marker().FindAll(got, -1), func(other []byte) bool { return !bytes.Contains(want, other) })
}

func nameOf(member hujson.ObjectMember) hujson.Literal { return member.Name.Value.(hujson.Literal) }

func memberPath(path string, member hujson.ObjectMember) string {
	if name := nameOf(member).String(); codegen.Identifier(name) == name {
		return path + "." + name
	}
	return path + "[" + excerpt(string(nameOf(member))) + "]"
}

func show(value hujson.ValueTrimmed) string {
	if value == nil {
		return "nothing"
	}
	return hujson.Value{Value: value}.String()
}

// excerpts cuts two long values to the place where they part, and spells out what would look the same.
func excerpts(a, b string) (string, string) {
	if norm.NFC.String(a) == norm.NFC.String(b) {
		escape := func(text string) string { return strings.Trim(strconv.QuoteToASCII(text), `"`) }
		a, b = nonASCII().ReplaceAllStringFunc(a, escape), nonASCII().ReplaceAllStringFunc(b, escape)
	}
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if start := common - excerptSize/4; start > 0 && max(len(a), len(b)) > excerptSize {
		a, b = "…"+strings.ToValidUTF8(a[start:], ""), "…"+strings.ToValidUTF8(b[start:], "")
	}
	return approval.Visible(excerpt(a)), approval.Visible(excerpt(b))
}

var nonASCII = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^[:ascii:]]+`) })

func excerpt(text string) string {
	if len(text) <= excerptSize+utf8.UTFMax {
		return cmp.Or(text, "nothing")
	}
	return strings.ToValidUTF8(text[:excerptSize], "") + "…"
}
