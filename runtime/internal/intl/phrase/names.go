package phrase

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// Names gives the names of codes, as Intl.DisplayNames does.
type Names struct {
	Locale                                 cldr.Locale
	Type, Style, Fallback, LanguageDisplay string
}

// codeForms holds the form of each type's codes, and an example.
var codeForms = sync.OnceValue(func() map[string]codeForm {
	return map[string]codeForm{
		"language": {regexp.MustCompile(`^\w{2,8}(-\w{2,8})*$`), "pt-BR"},
		"region":   {regexp.MustCompile(`^([A-Za-z]{2}|\d{3})$`), "US"},
		"script":   {regexp.MustCompile(`^[A-Za-z]{4}$`), "Latn"},
		"currency": {regexp.MustCompile(`^[A-Za-z]{3}$`), "USD"},
		"calendar": {regexp.MustCompile(`^[A-Za-z\d]{3,8}(-[A-Za-z\d]{3,8})*$`), "gregory"},
		"dateTimeField": {
			regexp.MustCompile(`^(era|year|quarter|month|weekOfYear|weekday|day|dayPeriod|hour|minute|second|timeZoneName)$`), "month",
		},
	}
})

type codeForm struct {
	pattern *regexp.Regexp
	example string
}

// Of returns a code's name, or "" if it has none and the fallback is "none".
func (n Names) Of(code string) (string, error) {
	form := codeForms()[n.Type]
	tag, isTag := cldr.ParseTag(code)
	if !form.pattern.MatchString(code) || n.Type == "language" && !isTag {
		return "", fmt.Errorf("invalid_argument: %q is not a %s code, such as %q", code, n.Type, form.example)
	}
	switch n.Type {
	case "language":
		return n.language(tag), nil
	case "currency":
		code = strings.ToUpper(code)
		return cmp.Or(n.Locale.Table("currency")[code], n.fallback(code)), nil
	case "calendar":
		key := cmp.Or(map[string]string{"gregory": "gregorian", "ethioaa": "ethiopic-amete-alem"}[code], code)
		return cmp.Or(n.lookUp("calendar", strings.ToLower(key)), n.fallback(code)), nil
	case "dateTimeField":
		key := cmp.Or(map[string]string{"weekOfYear": "week", "dayPeriod": "dayperiod", "timeZoneName": "zone"}[code], code)
		return n.Locale.Table("phrase")[key+styleSuffix(n.Style)+".name"], nil
	}
	return n.nameOrCode(n.Type, code), nil
}

func (n Names) lookUp(kind, code string) string {
	table := n.Locale.Table("names")
	if short := table[kind+"."+code+".short"]; short != "" && n.Style != "long" {
		return short
	}
	return table[kind+"."+code]
}

func (n Names) fallback(code string) string {
	if n.Fallback == "none" {
		return ""
	}
	return code
}

func (n Names) nameOrCode(kind, code string) string {
	return cmp.Or(n.lookUp(kind, code), n.fallback(code))
}

// language gives names such as "British English" and "English (United Kingdom)".
func (n Names) language(tag cldr.Tag) string {
	name := n.nameOrCode("language", tag.Language)
	if dialect := n.lookUp("language", cldr.Join(tag.Language, tag.Script, tag.Region)); dialect != "" && n.LanguageDisplay == "dialect" {
		name, tag.Script, tag.Region = dialect, "", ""
	}
	var details []string
	if tag.Script != "" {
		details = append(details, n.nameOrCode("script", tag.Script))
	}
	if tag.Region != "" {
		details = append(details, n.nameOrCode("region", tag.Region))
	}
	for _, variant := range tag.Variants {
		details = append(details, n.nameOrCode("variant", strings.ToUpper(variant)))
	}
	if name == "" || slices.Contains(details, "") {
		return ""
	}
	if len(details) == 0 {
		return name
	}
	table, joined := n.Locale.Table("names"), details[0]
	for _, detail := range details[1:] {
		joined = cldr.Fill(table["localeSeparator"], joined, detail)
	}
	brackets := strings.NewReplacer("(", "[", ")", "]")
	if strings.Contains(table["localePattern"], "（") {
		brackets = strings.NewReplacer("（", "［", "）", "］")
	}
	return cldr.Fill(table["localePattern"], name, brackets.Replace(joined))
}
