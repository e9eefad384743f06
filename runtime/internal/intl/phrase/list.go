// Package phrase words lists, relative times, durations and the names of languages, regions and the like.
package phrase

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// List joins items as Intl.ListFormat does.
type List struct {
	Locale      cldr.Locale
	Type, Style string
}

// styleSuffix is how the data's keys name a style.
func styleSuffix(style string) string {
	if style == "long" {
		return ""
	}
	return "-" + style
}

// Append joins items. It calls write to add the item at an index.
func (l List) Append(out *output.Text, items []string, write func(index int)) {
	kind := map[string]string{"conjunction": "standard", "disjunction": "or", "unit": "unit"}[l.Type]
	table, prefix := l.Locale.Table("phrase"), "list."+kind+styleSuffix(l.Style)+"."
	if len(items) == 1 {
		write(0)
	}
	var closing string
	for i := 1; i < len(items); i++ {
		opening, rest, _ := strings.Cut(table[prefix+placeOf(i, len(items))], "{0}")
		between, after, _ := strings.Cut(rest, "{1}")
		if i == 1 {
			out.Literal(opening)
			write(0)
		}
		if i == len(items)-1 {
			between, closing = l.conjunction(between, items[i]), after
		}
		out.Literal(between)
		write(i)
	}
	out.Literal(closing)
}

// placeOf names the pattern that joins the item at an index to those before it.
func placeOf(index, count int) string {
	switch {
	case count == 2:
		return "2"
	case index == 1:
		return "start"
	case index == count-1:
		return "end"
	}
	return "middle"
}

// The words before which Spanish "y" becomes "e", and "o" becomes "u", as UTS 35 lists them.
var (
	startsWithI = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:i|hi$|hi[^ae])`) })
	startsWithO = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:o|ho|8|11$|11 )`) })
)

// conjunction fits the last joining word to the item after it.
func (l List) conjunction(word, next string) string {
	first, _ := utf8.DecodeRuneInString(next)
	switch language := l.Locale.Language(); {
	case language == "es" && word == " y " && startsWithI().MatchString(next):
		return " e "
	case language == "es" && word == " o " && startsWithO().MatchString(next):
		return " u "
	case language == "he" && word == " ו" && next != "" && !unicode.Is(unicode.Hebrew, first):
		return word + "-"
	}
	return word
}
