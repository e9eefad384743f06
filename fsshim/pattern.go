package fsshim

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const maxAlternatives = 1000

// Pattern is a glob pattern as Node reads it: *, ?, [a-z], {a,b}, {1..9} and **.
// A wildcard does not match a leading dot.
type Pattern struct {
	alternatives [][]string // the braces spelled out, each split at its slashes
}

// ParsePatterns reads glob patterns, and returns the one that matches what any of them does.
func ParsePatterns(texts ...string) (*Pattern, error) {
	all := &Pattern{}
	for _, text := range texts {
		pattern, err := parsePattern(text)
		if err != nil {
			return nil, err
		}
		if all.alternatives = append(all.alternatives, pattern.alternatives...); len(all.alternatives) > maxAlternatives {
			return nil, fmt.Errorf("the glob patterns have more than %d alternatives", maxAlternatives)
		}
	}
	return all, nil
}

func parsePattern(text string) (*Pattern, error) {
	if len(text) >= maxPathLength {
		return nil, fmt.Errorf("a glob pattern may have at most %d bytes", maxPathLength-1)
	}
	for _, opener := range []string{"@(", "!(", "+(", "*(", "?(", "[[:"} {
		if strings.Contains(text, opener) {
			return nil, fmt.Errorf("the glob pattern %q uses %s…, which is not supported; use {a,b} and [a-z], or filter the result", text, opener)
		}
	}
	pattern := &Pattern{}
	for pending := []string{text}; len(pending) > 0; {
		next := pending[0]
		pending = pending[1:]
		before, choices, after := firstBraces(next)
		for _, choice := range choices {
			pending = append(pending, before+choice+after)
		}
		if choices == nil && next != "" {
			pattern.alternatives = append(pattern.alternatives, strings.Split(next, "/"))
		}
		if len(pending)+len(pattern.alternatives) > maxAlternatives {
			return nil, fmt.Errorf("the glob pattern %q has more than %d alternatives", text, maxAlternatives)
		}
	}
	return pattern, nil
}

// firstBraces splits text around the first braces to close that hold a choice or a range.
func firstBraces(text string) (before string, choices []string, after string) {
	var opens []int
	for i := range len(text) {
		if text[i] == '{' {
			opens = append(opens, i)
		}
		if text[i] != '}' || len(opens) == 0 {
			continue
		}
		start := opens[len(opens)-1]
		opens = opens[:len(opens)-1]
		if choices = braceChoices(text[start+1 : i]); choices != nil {
			return text[:start], choices, text[i+1:]
		}
	}
	return text, nil, ""
}

func braceChoices(body string) []string {
	if strings.Contains(body, ",") {
		return strings.Split(body, ",")
	}
	from, to, _ := strings.Cut(body, "..")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	format := "%d"
	switch {
	case firstErr == nil && lastErr == nil && len(from) > 1 && from[0] == '0':
		format = "%0" + strconv.Itoa(max(len(from), len(to))) + "d"
	case firstErr == nil && lastErr == nil:
	case len(from) == 1 && len(to) == 1:
		first, last, format = int(from[0]), int(to[0]), "%c"
	default:
		return nil
	}
	var choices []string
	for n := min(first, last); n <= max(first, last) && len(choices) <= maxAlternatives; n++ {
		choices = append(choices, fmt.Sprintf(format, n))
	}
	return choices
}

// Match reports whether the pattern matches a whole path.
func (p *Pattern) Match(name string) bool {
	names := strings.Split(name, "/")
	for _, parts := range p.alternatives {
		if matchParts(parts, names) {
			return true
		}
	}
	return false
}

// matchParts keeps, for each count of leading names, whether the parts so far match them.
func matchParts(parts, names []string) bool {
	matched := make([]bool, len(names)+1)
	matched[0] = true
	for n, part := range parts {
		if part == "." {
			continue
		}
		next := make([]bool, len(names)+1)
		anyDepth := part == "**"
		mayBeEmpty := anyDepth && n < len(parts)-1 // a/** is what lies in a, and not a
		next[0] = mayBeEmpty && matched[0]
		for i, name := range names {
			next[i+1] = mayBeEmpty && matched[i+1] || (matched[i] || anyDepth && next[i]) && matchName(part, name)
		}
		matched = next
	}
	return matched[len(names)]
}

// literalBraces escapes the braces that are left once choices are spelled out.
func literalBraces(part string) string {
	return strings.ReplaceAll(strings.ReplaceAll(part, "{", `\{`), "}", `\}`)
}

func matchName(part, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(part, ".") {
		return false
	}
	matched, err := doublestar.Match(literalBraces(part), name)
	return matched || err != nil && part == name // an unclosed [ stands for itself
}
