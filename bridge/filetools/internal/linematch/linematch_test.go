package linematch

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func pick(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func compare(t *testing.T, matcher *Matcher, reference *regexp.Regexp, text string) {
	t.Helper()
	var got, want []string
	for line := range strings.Lines(text) {
		if reference.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
			want = append(want, line)
		}
	}
	for rest := text; ; {
		start, end, ok := matcher.Next([]byte(rest))
		if !ok {
			break
		}
		got, rest = append(got, rest[start:end]), rest[end:]
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s in %q: got %q, want %q", reference, text, got, want)
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	patterns := []string{"a", "b", "ab", "eXa", "k", "é", " ", ".", "^", "$", `\b`, `\B`, `\s`, `\w`, `\r`, "[^a]", "*", "+", "?", "|", "(a|b)", "(ab)", "{2}", "(?i)", `\pL`, "\uFFFD"}
	texts := []string{"a", "b", "ab", "A", "eXa", "Xa", "K", "\u212a", "é", "É", " ", "\n", "\n", "\r\n", "\r", "\xff"}
	for range 3000 {
		source := pick(random, patterns, 5)
		reference, err := regexp.Compile(source)
		if err != nil {
			continue
		}
		pattern, err := Compile(source, false)
		if err != nil {
			t.Fatal(err)
		}
		matcher := pattern.NewMatcher()
		for range 10 {
			compare(t, matcher, reference, pick(random, texts, 20))
		}
	}
}

func TestPatternWithTooManyStates(t *testing.T) {
	const source = `[ac][ab]{14}$`
	pattern, err := Compile(source, false)
	if err != nil {
		t.Fatal(err)
	}
	matcher := pattern.NewMatcher()
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		compare(t, matcher, regexp.MustCompile(source), pick(random, []string{"a", "b"}, 500))
	}
	if len(matcher.dfa.states) > maxStates {
		t.Errorf("kept %d states", len(matcher.dfa.states))
	}
}
