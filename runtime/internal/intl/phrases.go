package intl

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
	"github.com/codemode/codemode/runtime/internal/intl/phrase"
)

func (o options) style() string { return o.choice("style", "long", "short", "narrow") }

// plainNumbers returns the formatter for the numbers inside a phrase.
func (o options) plainNumbers(w *wish, roundingMode string) *number.Format {
	plain := number.Plain(w.Locale)
	plain.Numbering, plain.Mode = w.numbering(o), roundingMode
	return o.binding.numberFormat(plain)
}

func (b *binding) defineListFormat(intl *goja.Object) {
	c := newService(b, intl, "ListFormat", func(w *wish, o options) phrase.List {
		return phrase.List{Locale: w.Locale, Type: o.choice("type", "conjunction", "disjunction", "unit"), Style: o.style()}
	}, func(list phrase.List, r record) {
		r.set("locale", list.Locale.Tag)
		r.set("type", list.Type)
		r.set("style", list.Style)
	})
	c.formatMethods(c.method, "format", 1, "", func(list phrase.List, call goja.FunctionCall, out *output.Text) {
		items := b.listItems(call.Argument(0))
		list.Append(out, items, func(i int) { out.Add("element", items[i]) })
	})
}

func (b *binding) listItems(iterable goja.Value) (items []string) {
	if goja.IsUndefined(iterable) {
		return nil
	}
	b.ForOf(iterable, func(item goja.Value) bool {
		if !goja.IsString(item) {
			panic(b.Errorf("TypeError", "Iterable yielded %s which is not a string; use .map(String)", item))
		}
		items = append(items, item.String())
		return true
	})
	return items
}

func (b *binding) defineRelativeTimeFormat(intl *goja.Object) {
	type state = localized[phrase.Relative]
	c := newService(b, intl, "RelativeTimeFormat", func(w *wish, o options) state {
		return state{w, phrase.Relative{Number: o.plainNumbers(w, "halfEven"), Style: o.style(), Numeric: o.choice("numeric", "always", "auto")}}
	}, func(s state, r record) {
		r.set("locale", s.wish.tag("nu", s.format.Number.System.Name))
		r.set("style", s.format.Style)
		r.set("numeric", s.format.Numeric)
		r.set("numberingSystem", s.format.Number.System.Name)
	})
	units := []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}
	c.formatMethods(c.method, "format", 2, "unit", func(s state, call goja.FunctionCall, out *output.Text) {
		amount, unit := call.Argument(0).ToFloat(), strings.TrimSuffix(call.Argument(1).String(), "s")
		if math.IsNaN(amount) || math.IsInf(amount, 0) {
			panic(b.Errorf("RangeError", "Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()"))
		}
		if !slices.Contains(units, unit) {
			panic(b.Errorf("RangeError", "Invalid unit argument for format() '%s'; use one of %s", call.Argument(1), strings.Join(units, ", ")))
		}
		s.format.Append(out, amount, unit)
	})
}

func (b *binding) defineDisplayNames(intl *goja.Object) {
	types := []string{"language", "region", "script", "currency", "calendar", "dateTimeField"}
	c := newService(b, intl, "DisplayNames", func(w *wish, o options) phrase.Names {
		names := phrase.Names{Locale: w.Locale, Style: o.style(), Type: o.oneOf("type", "", types...), Fallback: o.choice("fallback", "code", "none")}
		if names.Type == "" {
			panic(b.Errorf("TypeError", "Intl.DisplayNames needs the option type: one of %s", strings.Join(types, ", ")))
		}
		if display := o.choice("languageDisplay", "dialect", "standard"); names.Type == "language" {
			names.LanguageDisplay = display
		}
		return names
	}, func(names phrase.Names, r record) {
		r.set("locale", names.Locale.Tag)
		r.set("style", names.Style)
		r.set("type", names.Type)
		r.set("fallback", names.Fallback)
		r.set("languageDisplay", names.LanguageDisplay)
	})
	c.method("of", 1, func(names phrase.Names, call goja.FunctionCall) goja.Value {
		name, err := names.Of(call.Argument(0).String())
		b.check(err)
		return b.optional(name)
	})
}
