package codegen

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Path returns the expression by which a program reaches a tool, whatever other tools there are:
// tools.shop.add, or tools.shop["a-b"].
func Path(server, name string) string {
	if server == "" {
		return "tools" + accessor(name)
	}
	return "tools" + accessor(server) + accessor(name)
}

func accessor(name string) string {
	if isIdentifier(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

// propertyKey returns name as a member of a type. Unquoted, new(…) would declare a constructor.
func propertyKey(name string) string {
	if isIdentifier(name) && name != "new" {
		return name
	}
	return quote(name)
}

// isIdentifier is true for ASCII names only: parsers differ in the Unicode version that they know.
func isIdentifier(name string) bool {
	for i, r := range name {
		if r > unicode.MaxASCII || !isIdentifierRune(r) || i == 0 && unicode.IsDigit(r) {
			return false
		}
	}
	return name != ""
}

func isIdentifierRune(r rune) bool { return isWordRune(r) || r == '_' || r == '$' }

// Identifier returns the alias of a name: _ stands for each character that an identifier cannot hold,
// and comes before a leading digit.
func Identifier(name string) string {
	alias := strings.Map(func(r rune) rune {
		if isIdentifierRune(r) || unicode.In(r, unicode.Mn, unicode.Mc) {
			return r
		}
		return '_'
	}, name)
	if first, _ := utf8.DecodeRuneInString(alias); alias == "" || !isIdentifierRune(first) || unicode.IsDigit(first) {
		return "_" + alias
	}
	return alias
}

// Names finds tools by the names that a program may use. It is safe for concurrent use.
type Names struct {
	exact, aliases map[qualifiedName]int
	bare           map[string]int
	members        map[string][]string
}

type qualifiedName struct{ server, name string }

// ambiguous stands in place of an index, under a name that several tools have.
const ambiguous = -1

// NewNames indexes the names of tools. Its methods give positions in tools.
func NewNames(tools []Tool) *Names {
	n := &Names{
		exact:   make(map[qualifiedName]int, len(tools)),
		aliases: map[qualifiedName]int{},
		bare:    make(map[string]int, len(tools)),
		members: map[string][]string{},
	}
	for i, tool := range tools {
		name := qualifiedName{tool.Server, tool.Name}
		if _, repeated := n.exact[name]; repeated {
			continue
		}
		n.exact[name] = i
		n.members[tool.Server] = append(n.members[tool.Server], tool.Name)
		if alias := Identifier(tool.Name); alias != tool.Name {
			claim(n.aliases, qualifiedName{tool.Server, alias}, i)
		}
	}
	// A bare name must mean one tool on one server, so an alias on one server competes with an exact name on another.
	for name, i := range n.exact {
		claim(n.bare, name.name, i)
	}
	for alias, i := range n.aliases {
		if _, hidden := n.exact[alias]; !hidden {
			claim(n.bare, alias.name, i)
		}
	}
	return n
}

func claim[K comparable](indexes map[K]int, key K, index int) {
	if _, taken := indexes[key]; taken {
		index = ambiguous
	}
	indexes[key] = index
}

// Tool finds a server's tool by its exact name, or else by an alias that no other tool of that server has.
// The server's name is exact, and empty for tools that have none.
func (n *Names) Tool(server, name string) (index int, ok bool) {
	if index, ok = n.exact[qualifiedName{server, name}]; !ok {
		index, ok = n.aliases[qualifiedName{server, name}]
	}
	return index, ok && index != ambiguous
}

// Bare finds a tool by a name or an alias that means only one tool on all servers.
func (n *Names) Bare(name string) (index int, ok bool) {
	index, ok = n.bare[name]
	return index, ok && index != ambiguous
}

// Members returns the exact names of a server's tools, in their order.
func (n *Names) Members(server string) []string { return slices.Clone(n.members[server]) }

// Nearest returns the candidate that name most likely stands for, if one is near enough: the same in another
// case style, a slip of the keys, or the same words in another order or with one more or less.
func Nearest(name string, candidates []string) (string, bool) {
	const maxLength = 200 // the time to compare grows with the square of it
	wanted := squash(name)
	if wanted == "" || len(name) > maxLength {
		return "", false
	}
	words := wordStems(name)
	best, least := "", 1.0
	for _, candidate := range candidates {
		if len(candidate) > maxLength {
			continue
		}
		if d := min(spellingDistance(wanted, squash(candidate)), wordDistance(words, wordStems(candidate))); d < least {
			best, least = candidate, d
		}
	}
	if least > 0.4 {
		return "", false
	}
	return best, true
}

// spellingDistance is 0 for equal names and 1 for names with nothing in common.
func spellingDistance(a, b string) float64 {
	edits := levenshtein.ComputeDistance(a, b)
	// Two letters in the wrong order are one slip.
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		edits = 1
	}
	length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	if edits > 3 || edits == 3 && length < 12 {
		return 1
	}
	return float64(edits) / float64(length)
}

// wordDistance ranks just behind a slip of the keys in a long name.
func wordDistance(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	longer := max(len(a), len(b))
	if shared < min(len(a), len(b)) && shared < 2 || shared == 0 {
		return 1
	}
	return 0.15 + 0.5*float64(longer-shared)/float64(longer)
}

// wordStems returns the words of a name, in lower case and without a plural s.
func wordStems(name string) []string {
	var stems []string
	for word := range identifierWords(name) {
		stems = append(stems, strings.TrimSuffix(strings.ToLower(word), "s"))
	}
	return stems
}

// identifierWords yields the words of snake_case, kebab-case and camelCase text. HTTPServer is two, and URLs is one.
func identifierWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) && !unicode.IsMark(r) }) {
			start := 0
			for i := 1; i < len(run); i++ {
				if startsWord(run, i) {
					if !yield(run[start:i]) {
						return
					}
					start = i
				}
			}
			if !yield(run[start:]) {
				return
			}
		}
	}
}

func startsWord(run string, i int) bool {
	upper := func(i int) bool { return run[i] >= 'A' && run[i] <= 'Z' }
	lower := func(i int) bool { return i < len(run) && run[i] >= 'a' && run[i] <= 'z' }
	return upper(i) && (lower(i-1) || lower(i+1) && (run[i+1] != 's' || lower(i+2)))
}
