package cldr

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Tag is a Unicode locale identifier in canonical form.
type Tag struct {
	Language, Script, Region string
	Variants                 []string
	// Keywords holds the -u- extension. A key without a value maps to "".
	Keywords map[string]string

	extensions []string // the others, such as "t-en"
	private    string   // such as "x-mine"
}

var tagSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?` +
		`((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*)((?:-[a-wyz\d](?:-[a-z\d]{2,8})+)*)(?:-(x(?:-[a-z\d]{1,8})+))?$`)
})

// ParseTag reads a language tag, and reports whether it is well formed.
func ParseTag(text string) (Tag, bool) {
	// The usual tags are canonical already, and need neither the pattern nor the aliases.
	if _, known := Find(text); known && strings.Count(text, "-") < 2 {
		language, region, _ := strings.Cut(text, "-")
		if len(region) != 4 {
			return Tag{Language: language, Region: region}, true
		}
	}
	match := tagSyntax().FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return Tag{}, false
	}
	tag := Tag{Language: match[1], Region: strings.ToUpper(match[3]), Variants: subtags(match[4]), private: match[6]}
	if script := match[2]; script != "" {
		tag.Script = strings.ToUpper(script[:1]) + script[1:]
	}
	slices.Sort(tag.Variants)
	if len(slices.Compact(slices.Clone(tag.Variants))) < len(tag.Variants) || !tag.readExtensions(subtags(match[5])) {
		return Tag{}, false
	}
	tag.replaceAliases()
	return tag, true
}

func subtags(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '-' })
}

// readExtensions fails if an extension comes twice.
func (t *Tag) readExtensions(parts []string) bool {
	seen := ""
	for len(parts) > 0 {
		if strings.Contains(seen, parts[0]) {
			return false
		}
		seen += parts[0]
		end := runLength(parts, 1)
		if parts[0] == "u" {
			t.readKeywords(parts[1:end])
		} else {
			t.extensions = append(t.extensions, strings.Join(parts[:end], "-"))
		}
		parts = parts[end:]
	}
	return true
}

func (t *Tag) readKeywords(parts []string) {
	t.Keywords = map[string]string{}
	for len(parts) > 0 {
		end := runLength(parts, 2)
		if _, repeated := t.Keywords[parts[0]]; !repeated {
			t.SetKeyword(parts[0], strings.Join(parts[1:end], "-"))
		}
		parts = parts[end:]
	}
}

// runLength counts the subtags up to the next one of the given length.
func runLength(parts []string, length int) int {
	end := 1
	for end < len(parts) && len(parts[end]) != length {
		end++
	}
	return end
}

// SetKeyword sets a keyword of the -u- extension, without changing copies of the tag.
func (t *Tag) SetKeyword(key, value string) {
	keywords := map[string]string{}
	maps.Copy(keywords, t.Keywords)
	if value == "true" {
		value = ""
	}
	keywords[key] = value
	t.Keywords = keywords
}

func (t *Tag) replaceAliases() {
	aliases := Shared("aliases")
	if alias := aliases["language."+t.Language]; alias != "" {
		replacement, _ := ParseTag(alias)
		t.Language = replacement.Language
		t.fillFrom(replacement)
	}
	t.Script = cmp.Or(aliases["script."+t.Script], t.Script)
	t.Region = cmp.Or(aliases["region."+t.Region], t.Region)
}

func (t *Tag) fillFrom(other Tag) {
	t.Script, t.Region = cmp.Or(t.Script, other.Script), cmp.Or(t.Region, other.Region)
}

// Base is the tag without its extensions.
func (t Tag) Base() string {
	return Join(append([]string{t.Language, t.Script, t.Region}, t.Variants...)...)
}

func (t Tag) String() string {
	extensions := slices.Clone(t.extensions)
	if len(t.Keywords) > 0 {
		unicode := "u"
		for _, key := range slices.Sorted(maps.Keys(t.Keywords)) {
			unicode = Join(unicode, key, t.Keywords[key])
		}
		extensions = append(extensions, unicode)
	}
	slices.Sort(extensions)
	return Join(t.Base(), Join(extensions...), t.private)
}

// WithBase returns the tag with the language, script, region and variants of base.
func (t Tag) WithBase(base Tag) Tag {
	t.Language, t.Script, t.Region, t.Variants = base.Language, base.Script, base.Region, base.Variants
	return t
}

// Join joins the subtags that are not empty.
func Join(subtags ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(subtags), func(s string) bool { return s == "" }), "-")
}

// Maximize adds the likeliest script and region.
func (t Tag) Maximize() Tag {
	likely := Shared("likely")
	found := cmp.Or(likely[Join(t.Language, t.Script, t.Region)], likely[Join(t.Language, t.Script)],
		likely[Join(t.Language, t.Region)], likely[t.Language])
	if full, ok := ParseTag(found); ok {
		if t.Language == "und" {
			t.Language = full.Language
		}
		t.fillFrom(full)
	}
	return t
}

// Minimize drops the script and region that Maximize would add.
func (t Tag) Minimize() Tag {
	full := t.Maximize()
	for _, kept := range [][2]string{{"", ""}, {"", full.Region}, {full.Script, ""}} {
		short := full
		short.Script, short.Region = kept[0], kept[1]
		if short.Maximize().Base() == full.Base() {
			return short
		}
	}
	return full
}
