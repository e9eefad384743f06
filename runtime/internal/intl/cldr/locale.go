package cldr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// DefaultTag is the locale of a program that names none.
const DefaultTag = "en-US"

// Locale is a locale that there is data for. Locales can be compared.
type Locale struct {
	Tag    string // such as "zh-TW"
	ID     string // whose data it uses, such as "zh-Hant"
	Region string // the tag's, or the likeliest
}

// Find returns the locale with exactly this tag.
func Find(tag string) (Locale, bool) {
	entry, ok := Shared("locales")[tag]
	id, rest, _ := strings.Cut(entry, " ")
	region, _, _ := strings.Cut(rest, " ")
	return Locale{Tag: tag, ID: id, Region: region}, ok
}

// Default returns the locale of DefaultTag.
func Default() Locale {
	locale, _ := Find(DefaultTag)
	return locale
}

// Match returns the nearest locale to a tag, by dropping subtags from its end.
func Match(tag Tag) (Locale, bool) {
	for name := tag.Base(); ; {
		if locale, ok := Find(name); ok {
			return locale, true
		}
		end := strings.LastIndexByte(name, '-')
		if end < 0 {
			return Locale{}, false
		}
		name = name[:end]
	}
}

// Resolve picks the locale for a list of wishes, and returns it with the wish that it meets.
// It passes over a language that Node has no data for, as Node does. One that only Node has
// is an error, because any answer would differ from Node's.
func Resolve(wishes []Tag) (Locale, Tag, error) {
	for _, tag := range wishes {
		if locale, ok := Match(tag); ok {
			return locale, tag, nil
		}
		if Shared("other-languages")[tag.Language] != "" {
			return Locale{}, Tag{}, fmt.Errorf("locale %q is not supported; use one of these languages, with any region: %s",
				tag.String(), strings.Join(Languages(), ", "))
		}
	}
	return Default(), Tag{}, nil
}

// Languages lists the languages that there is data for.
func Languages() []string {
	tags := slices.Sorted(maps.Keys(Shared("locales")))
	return slices.DeleteFunc(tags, func(tag string) bool { return strings.Contains(tag, "-") })
}

// Language is the locale's language code.
func (l Locale) Language() string {
	language, _, _ := strings.Cut(l.ID, "-")
	return language
}

// Table returns a section of the locale's data, as generate/sections.mjs names and fills it.
func (l Locale) Table(section string) Table {
	return load(section+"/"+l.ID, func() Table {
		entry := Shared("locales")[l.ID]
		if parent := entry[strings.LastIndexByte(entry, ' ')+1:]; parent != "" {
			return Locale{ID: parent}.Table(section)
		}
		return nil
	})
}
