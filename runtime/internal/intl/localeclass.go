package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/collation"
	"github.com/codemode/codemode/runtime/internal/intl/datetime"
)

// keywordOptions pairs Intl.Locale's options with their keywords in a tag.
var keywordOptions = [...][2]string{
	{"calendar", "ca"}, {"caseFirst", "kf"}, {"collation", "co"}, {"firstDayOfWeek", "fw"}, {"hourCycle", "hc"}, {"numberingSystem", "nu"},
}

var weekdays = [...]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"}

func (b *binding) newLocale(first, second goja.Value) cldr.Tag {
	tag, o := b.tag(first), b.options("Intl.Locale", second)
	subtag := func(name, fallback string) string {
		text, _ := o.text(name)
		return cmp.Or(text, fallback)
	}
	base := cldr.Join(subtag("language", tag.Language), subtag("script", tag.Script), subtag("region", tag.Region), cldr.Join(tag.Variants...))
	tag = tag.WithBase(b.tag(b.ToValue(base)))
	values := map[string]string{
		"ca": o.identifier("calendar"), "co": o.identifier("collation"), "nu": o.identifier("numberingSystem"),
		"hc": o.hourCycle(), "kf": o.caseFirst(), "kn": o.flag("numeric"), "fw": subtag("firstDayOfWeek", ""),
	}
	if day := values["fw"]; len(day) == 1 && strings.Contains("01234567", day) {
		values["fw"] = weekdays[cldr.Int(day)]
	}
	for key, value := range values {
		if value != "" {
			tag.SetKeyword(key, value)
		}
	}
	return tag
}

func (b *binding) defineLocale(intl *goja.Object) {
	c := newClass(b, intl, "Locale", b.newLocale)
	text := func(name string, get func(cldr.Tag) string) {
		c.getter(name, func(tag cldr.Tag, _ *slot) goja.Value { return b.optional(get(tag)) })
	}
	text("language", func(tag cldr.Tag) string { return tag.Language })
	text("script", func(tag cldr.Tag) string { return tag.Script })
	text("region", func(tag cldr.Tag) string { return tag.Region })
	text("baseName", cldr.Tag.Base)
	for _, option := range keywordOptions {
		text(option[0], func(tag cldr.Tag) string { return tag.Keywords[option[1]] })
	}
	c.getter("numeric", func(tag cldr.Tag, _ *slot) goja.Value {
		value, given := tag.Keywords["kn"]
		return b.ToValue(given && value == "")
	})

	method := func(name string, body func(cldr.Tag) goja.Value) {
		c.method(name, 0, func(tag cldr.Tag, _ goja.FunctionCall) goja.Value { return body(tag) })
	}
	method("toString", func(tag cldr.Tag) goja.Value { return b.ToValue(tag.String()) })
	method("maximize", func(tag cldr.Tag) goja.Value { return c.hold(b.CreateObject(c.prototype), tag.Maximize()) })
	method("minimize", func(tag cldr.Tag) goja.Value { return c.hold(b.CreateObject(c.prototype), tag.Minimize()) })
	method("getWeekInfo", b.weekInfo)
	method("getTextInfo", b.textInfo)
	method("getTimeZones", b.timeZones)

	// These answer with the tag's own keyword, and else with what its locale uses.
	preference := func(name, key string, usual func(cldr.Locale) []string) {
		method(name, func(tag cldr.Tag) goja.Value {
			if value := tag.Keywords[key]; value != "" {
				return b.NewArray(value)
			}
			return arrayOf(b, usual(b.wish(b.ToValue(tag.Base())).Locale))
		})
	}
	preference("getCalendars", "ca", datetime.Calendars)
	preference("getCollations", "co", collation.Names)
	preference("getHourCycles", "hc", func(l cldr.Locale) []string { return []string{datetime.HourCycle(l)} })
	preference("getNumberingSystems", "nu", func(l cldr.Locale) []string { return []string{l.Table("number")["numbering"]} })
}

func (b *binding) weekInfo(tag cldr.Tag) goja.Value {
	week, region := cldr.Shared("week"), tag.Maximize().Region
	day := func(kind string) int { return cldr.Int(cmp.Or(week[kind+"."+region], week[kind+".001"])) }
	info := record{b.NewObject()}
	info.always("firstDay", cmp.Or(slices.Index(weekdays[1:], tag.Keywords["fw"])+1, day("firstDay")))
	info.always("weekend", arrayOf(b, slices.Compact([]int{day("weekendStart"), day("weekendEnd")})))
	return info.object
}

func (b *binding) textInfo(tag cldr.Tag) goja.Value {
	info := record{b.NewObject()}
	info.set("direction", cmp.Or(cldr.Shared("directions")[tag.Maximize().Script], "ltr"))
	return info.object
}

func (b *binding) timeZones(tag cldr.Tag) goja.Value {
	if tag.Region == "" {
		return goja.Undefined()
	}
	zones := strings.Fields(cldr.Shared("values")["timeZone"])
	return arrayOf(b, slices.DeleteFunc(zones, func(zone string) bool { return cldr.Shared("zone-places")[zone] != tag.Region }))
}
