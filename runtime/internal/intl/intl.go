// Package intl gives programs Intl, and the toLocale… and localeCompare methods on top of it.
//
// This package reads options and wraps results. The formatting is plain Go, in the packages below it.
package intl

import (
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/collation"
	"github.com/codemode/codemode/runtime/internal/intl/datetime"
	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Library is Intl and the locale methods of the standard prototypes.
var Library = &realm.Library{
	Globals: map[string]realm.Loader{"Intl": func(r *realm.Realm) goja.Value { return (&binding{Realm: r}).namespace() }},
	Patch:   func(r *realm.Realm) { (&binding{Realm: r}).patch() },
}

// ZoneName returns the long English name of t's zone, as Date.prototype.toString shows it.
func ZoneName(t time.Time) string { return datetime.EnglishName(t) }

// binding is the state behind the functions of one realm.
type binding struct {
	*realm.Realm

	text      output.Text
	digits    [32]byte       // room for a number that is being formatted
	joining   []*goja.Object // the arrays that toLocaleString is inside of
	wishes    cache[string, *wish]
	numbers   cache[number.Options, *number.Format]
	dates     cache[datetime.Options, *datetime.Format]
	collators cache[collation.Options, *collation.Collator]

	// What a call without a locale or options uses.
	plainNumber   *number.Format
	plainCollator *collation.Collator
}

// cache keeps what was made from each key, because programs repeat their options in loops.
type cache[K comparable, V any] struct {
	made map[K]V
	// The last hit is quicker to compare than a key is to hash.
	lastKey K
	last    V
}

func (c *cache[K, V]) get(key K, create func(K) V) V {
	const limit = 256
	if c.made != nil && key == c.lastKey {
		return c.last
	}
	value, ok := c.made[key]
	if !ok {
		value = create(key)
		if c.made == nil || len(c.made) >= limit {
			c.made = map[K]V{}
		}
		c.made[key] = value
	}
	c.lastKey, c.last = key, value
	return value
}

// check throws a formatter's refusal as a RangeError.
func (b *binding) check(err error) {
	if err != nil {
		panic(b.Errorf("RangeError", "%s", err))
	}
}

func (b *binding) patch() {
	// These make goja build six prototypes, which most runs never need.
	b.WhenMentioned("localeCompare", func() { b.Method(b.Prototype("String"), "localeCompare", 1, b.localeCompare) })
	b.WhenMentioned("Locale", b.patchToLocale)
}

func (b *binding) patchToLocale() {
	numbers, dates, texts := b.Prototype("Number"), b.Prototype("Date"), b.Prototype("String")
	b.Method(numbers, "toLocaleString", 0, b.numberToLocaleString)
	b.Method(b.Prototype("BigInt"), "toLocaleString", 0, b.numberToLocaleString)
	b.Method(dates, "toLocaleString", 0, b.dateMethod("toLocaleString", dateAndTime))
	b.Method(dates, "toLocaleDateString", 0, b.dateMethod("toLocaleDateString", dateOnly))
	b.Method(dates, "toLocaleTimeString", 0, b.dateMethod("toLocaleTimeString", timeOnly))
	b.Method(texts, "toLocaleUpperCase", 0, b.toLocaleUpperCase)
	b.Method(texts, "toLocaleLowerCase", 0, b.toLocaleLowerCase)
	b.Method(b.Prototype("Array"), "toLocaleString", 0, b.arrayToLocaleString)
	b.Method(b.Prototype("Uint8Array").Prototype(), "toLocaleString", 0, b.arrayToLocaleString)
}

func (b *binding) namespace() *goja.Object {
	intl := b.NewObject()
	b.setTag(intl, "Intl")
	b.Method(intl, "getCanonicalLocales", 1, b.getCanonicalLocales)
	b.Method(intl, "supportedValuesOf", 1, b.supportedValuesOf)
	for _, define := range []func(*goja.Object){
		b.defineDateTimeFormat, b.defineNumberFormat, b.defineCollator, b.definePluralRules, b.defineRelativeTimeFormat,
		b.defineListFormat, b.defineLocale, b.defineDisplayNames, b.defineSegmenter, b.defineDurationFormat,
	} {
		define(intl)
	}
	return intl
}

// arrayToLocaleString passes its arguments on to each element, which goja's own does not.
func (b *binding) arrayToLocaleString(call goja.FunctionCall) goja.Value {
	array := call.This.ToObject(b.Runtime)
	const deepest = 1000
	if slices.Contains(b.joining, array) {
		return b.ToValue("")
	}
	if len(b.joining) == deepest {
		panic(b.Errorf("RangeError", "Maximum call stack size exceeded"))
	}
	b.joining = append(b.joining, array)
	defer func() { b.joining = b.joining[:len(b.joining)-1] }()
	var joined goja.StringBuilder
	for i := range defined(array.Get("length")).ToInteger() {
		if i > 0 {
			joined.WriteRune(',')
		}
		element := defined(array.GetIdx(i))
		if goja.IsUndefined(element) || goja.IsNull(element) {
			continue
		}
		method, ok := goja.AssertFunction(element.ToObject(b.Runtime).Get("toLocaleString"))
		if !ok {
			panic(b.Errorf("TypeError", "element %d has no toLocaleString method", i))
		}
		text, err := method(element, call.Argument(0), call.Argument(1))
		realm.Must(err)
		joined.WriteString(b.toString(text))
	}
	return joined.String()
}
