package codegen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isHidden reports whether r would not show, or would change how the text around it shows:
// control characters, overrides of direction, and the tag characters that can carry unseen words.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 ||
		r == 0xfeff || r >= 0xe0000 && r <= 0xe007f
}

func isLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\v' || r == '\f' || r == 0x85 || r == 0x2028 || r == 0x2029
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// cleanText prepares a server's text for a comment. It drops hidden characters, empty lines, the margin of a
// docstring and the breaks in wrapped sentences. Lists and code keep their lines, and outside a fence each level of
// indent becomes one space, which costs no token.
func cleanText(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case isLineBreak(r):
			return '\n'
		case isHidden(r) && r != '\t':
			return -1
		}
		return r
	}, text)
	// TypeScript obeys @ts-ignore and its like in a comment.
	text = strings.TrimSpace(strings.ReplaceAll(text, "@ts-", `\@ts-`))
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := splitLines(text)
	var indents []int
	for _, l := range lines[1:] {
		indents = append(indents, l.indent)
	}
	slices.Sort(indents)
	indents = slices.Compact(indents)
	var b strings.Builder
	b.WriteString(lines[0].text)
	for i, l := range lines[1:] {
		level, _ := slices.BinarySearch(indents, l.indent)
		switch {
		case l.fenced:
			b.WriteString("\n" + strings.Repeat(" ", l.indent-indents[0]))
		case l.continues(lines[i]):
			b.WriteByte(' ')
		default:
			b.WriteString("\n" + strings.Repeat(" ", level))
		}
		b.WriteString(l.text)
	}
	return b.String()
}

// A line is one of a description that is not empty.
type line struct {
	indent     int
	text       string
	fenced     bool // in a block of code
	afterBlank bool
}

func splitLines(text string) []line {
	var lines []line
	var fenced, blank bool
	for whole := range strings.SplitSeq(text, "\n") {
		rest := strings.TrimLeft(whole, " \t")
		l := line{len(whole) - len(rest), strings.TrimSpace(rest), fenced, blank}
		if blank = l.text == ""; !blank {
			lines = append(lines, l)
		}
		if strings.HasPrefix(l.text, "```") {
			fenced = !fenced
		}
	}
	return lines
}

// continues reports whether l goes on with a sentence that was wrapped at the end of the line before.
func (l line) continues(before line) bool {
	const minWrapped = 55
	if l.afterBlank || before.indent+len(before.text) < minWrapped || strings.ContainsAny(before.text, "#=") || strings.Contains(before.text, "//") {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before.text)
	word, _, _ := strings.Cut(l.text, " ")
	word = strings.TrimRight(word, ".,")
	return (unicode.IsLetter(last) || last == ',') && word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
}

// oneLine is cleanText for text that must not break.
func oneLine(text string) string {
	return strings.ReplaceAll(cleanText(text), "\n", `\n`)
}

// firstSentence returns the start of a description, to the end of a sentence if one comes soon enough.
func firstSentence(description string) string {
	const maxRunes = 160
	var sentence string
	for line := range strings.SplitSeq(cleanText(description), "\n") {
		line = strings.TrimSpace(line)
		// A line that starts in lower case goes on from the one before.
		if first, _ := utf8.DecodeRuneInString(line); sentence != "" && !unicode.IsLower(first) || len(sentence) > 4*maxRunes {
			break
		}
		sentence = join(sentence, " ", line)
	}
	count := 0
	for i, r := range sentence {
		end := i + utf8.RuneLen(r)
		if strings.ContainsRune("。！？", r) || strings.ContainsRune(".!?", r) && startsSentence(sentence[end:]) && !endsAbbreviation(sentence[:i]) {
			return sentence[:end]
		}
		if count++; count > maxRunes {
			return sentence[:i] + "…"
		}
	}
	return sentence
}

func startsSentence(text string) bool {
	rest, spaced := strings.CutPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(rest)
	return spaced && !unicode.IsLower(first)
}

// endsAbbreviation reports whether text ends as "e.g" and "U.S" do.
func endsAbbreviation(text string) bool { return len(text) >= 2 && text[len(text)-2] == '.' }

// quote returns a JavaScript string literal.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case isHidden(r) || isLineBreak(r):
			fmt.Fprintf(&b, `\u{%x}`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// squash returns the letters and digits of a name in lower case, so that pageSize and page_size compare equal.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
