package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/number"
)

// wish is the locale that a locales argument comes to, with the keywords of the tag that chose it.
type wish struct {
	cldr.Locale
	keywords map[string]string
	named    bool // the program named it
}

func (b *binding) wish(locales goja.Value) *wish {
	resolve := func(string) *wish {
		locale, tag, err := cldr.Resolve(b.tags(locales))
		b.check(err)
		return &wish{locale, tag.Keywords, tag.Language != ""}
	}
	if goja.IsUndefined(locales) {
		return b.wishes.get("", resolve)
	}
	if goja.IsString(locales) && locales.ToBoolean() {
		return b.wishes.get(locales.String(), resolve)
	}
	return resolve("")
}

// keyword returns the option if it was given, and else the tag's keyword. A keyword without a value means "true".
func (w *wish) keyword(key, option string) string {
	if value, ok := w.keywords[key]; ok && option == "" {
		return cmp.Or(value, "true")
	}
	return option
}

func (w *wish) numbering(o options) string { return w.keyword("nu", o.identifier("numberingSystem")) }

// knownTo returns the wish under the name that a service with fewer locales has for it.
func (w *wish) knownTo(service string) *wish {
	known := *w
	if w.named {
		known.Tag = cldr.Shared("tags/" + service)[w.Tag]
	}
	return &known
}

// tag is the resolved locale. It keeps each keyword that took effect, given as a key and the value in force.
func (w *wish) tag(inForce ...string) string {
	tag, _ := cldr.ParseTag(w.Tag)
	for pair := range slices.Chunk(inForce, 2) {
		if value := w.keyword(pair[0], ""); value != "" && value == pair[1] {
			tag.SetKeyword(pair[0], value)
		}
	}
	return tag.String()
}

// tags reads a locales argument: a tag, an Intl.Locale, or a list of them.
func (b *binding) tags(locales goja.Value) []cldr.Tag {
	if goja.IsUndefined(locales) {
		return nil
	}
	if _, isLocale := slotOf(locales).state.(cldr.Tag); isLocale || goja.IsString(locales) {
		return []cldr.Tag{b.tag(locales)}
	}
	if goja.IsNull(locales) {
		panic(b.Errorf("TypeError", `Incorrect locale information provided: pass a tag such as "en-US", or undefined`))
	}
	var tags []cldr.Tag
	list, seen := locales.ToObject(b.Runtime), map[string]bool{}
	for i := range defined(list.Get("length")).ToInteger() {
		if item := list.GetIdx(i); item != nil {
			if tag := b.tag(item); !seen[tag.String()] {
				tags, seen[tag.String()] = append(tags, tag), true
			}
		}
	}
	return tags
}

func (b *binding) tag(value goja.Value) cldr.Tag {
	if tag, ok := slotOf(value).state.(cldr.Tag); ok {
		return tag
	}
	if _, isObject := value.(*goja.Object); !isObject && !goja.IsString(value) {
		panic(b.Errorf("TypeError", "Language ID should be string or object."))
	}
	tag, ok := cldr.ParseTag(value.String())
	if !ok {
		panic(b.Errorf("RangeError", `Incorrect locale information provided: %q is not a language tag such as "en-US"`, value.String()))
	}
	return tag
}

func (b *binding) arrayOfTags(tags []cldr.Tag) goja.Value {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tag.String()
	}
	return arrayOf(b, names)
}

func (b *binding) getCanonicalLocales(call goja.FunctionCall) goja.Value {
	return b.arrayOfTags(b.tags(call.Argument(0)))
}

func (b *binding) supportedLocalesOf(call goja.FunctionCall) goja.Value {
	return b.arrayOfTags(slices.DeleteFunc(b.tags(call.Argument(0)), func(tag cldr.Tag) bool {
		_, supported := cldr.Match(tag)
		return !supported
	}))
}

func (b *binding) supportedValuesOf(call goja.FunctionCall) goja.Value {
	switch key := call.Argument(0).String(); key {
	case "currency", "timeZone", "unit":
		return arrayOf(b, strings.Fields(cldr.Shared("values")[key]))
	case "collation":
		return b.NewArray("phonebk", "pinyin", "stroke", "trad")
	case "calendar":
		return b.NewArray("gregory")
	case "numberingSystem":
		return arrayOf(b, number.SystemNames())
	default:
		panic(b.Errorf("RangeError", "Invalid key : %s; use calendar, collation, currency, numberingSystem, timeZone or unit", key))
	}
}
