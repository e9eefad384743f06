package intl

import (
	"cmp"
	"maps"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/codemode/codemode/runtime/internal/intl/collation"
)

func (o options) caseFirst() string { return o.oneOf("caseFirst", "", "upper", "lower", "false") }

func (o options) collator(w *wish) *collation.Collator {
	c := collation.Options{
		Locale:            w.Locale,
		Usage:             o.choice("usage", "sort", "search"),
		Collation:         w.keyword("co", o.identifier("collation")),
		Numeric:           w.keyword("kn", o.flag("numeric")) == "true",
		CaseFirst:         w.keyword("kf", o.caseFirst()),
		Sensitivity:       o.choice("sensitivity", "variant", "base", "accent", "case"),
		IgnorePunctuation: o.flag("ignorePunctuation"),
	}
	return o.collators.get(c, func(c collation.Options) *collation.Collator {
		collator, err := collation.New(c)
		o.check(err)
		return collator
	})
}

func (b *binding) defineCollator(intl *goja.Object) {
	type state = localized[*collation.Collator]
	c := newService(b, intl, "Collator", func(w *wish, o options) state { return state{w, o.collator(w)} }, func(s state, r record) {
		c := s.format
		caseFirst, name := cmp.Or(c.CaseFirst, "false"), c.Collation
		if c.Usage == "search" {
			name = "default"
		}
		w := s.wish.knownTo("Collator")
		if name != "default" && name != c.Locale.Table("collations")["default.name"] {
			w.keywords = maps.Collect(maps.All(w.keywords))
			w.keywords["co"] = name // V8 shows it in the tag even if an option chose it
		}
		r.set("locale", w.tag("co", name, "kf", caseFirst, "kn", b.ToValue(c.Numeric).String()))
		r.set("usage", c.Usage)
		r.set("sensitivity", c.Sensitivity)
		r.always("ignorePunctuation", c.IgnorePunctuation == "true")
		r.set("collation", name)
		r.always("numeric", c.Numeric)
		r.set("caseFirst", caseFirst)
	})
	c.boundMethod("compare", 2, func(s state, call goja.FunctionCall) goja.Value {
		return b.order(s.format.Compare(b.toString(call.Argument(0)).String(), b.toString(call.Argument(1)).String()))
	})
}

// order converts the result of a comparison. Only as a constant does -1 cost no allocation.
func (b *binding) order(order int) goja.Value {
	if order < 0 {
		return b.ToValue(-1)
	}
	return b.ToValue(order)
}

// receiverText returns the string that a method of String.prototype was called on.
func (b *binding) receiverText(call goja.FunctionCall, method string) goja.String {
	if goja.IsUndefined(call.This) || goja.IsNull(call.This) {
		panic(b.Errorf("TypeError", "String.prototype.%s called on null or undefined", method))
	}
	return b.toString(call.This)
}

func (b *binding) localeCompare(call goja.FunctionCall) goja.Value {
	this, that := b.receiverText(call, "localeCompare").String(), b.toString(call.Argument(0)).String()
	collator, plain := b.plainCollator, len(call.Arguments) < 2
	if collator == nil || !plain {
		collator = b.options("String.prototype.localeCompare", call.Argument(2)).collator(b.wish(call.Argument(1)))
	}
	if plain {
		b.plainCollator = collator
	}
	return b.order(collator.Compare(this, that))
}

func (b *binding) toLocaleUpperCase(call goja.FunctionCall) goja.Value {
	return b.changeCase(call, "toLocaleUpperCase", cases.Upper)
}

func (b *binding) toLocaleLowerCase(call goja.FunctionCall) goja.Value {
	return b.changeCase(call, "toLocaleLowerCase", cases.Lower)
}

// changeCase needs no locale data of ours, so it takes any language.
func (b *binding) changeCase(call goja.FunctionCall, method string, caser func(language.Tag, ...cases.Option) cases.Caser) goja.Value {
	text, rules := b.receiverText(call, method).String(), language.Und
	if tags := b.tags(call.Argument(0)); len(tags) > 0 {
		rules = language.Make(tags[0].Language)
	}
	if rules == language.Lithuanian && method == "toLocaleLowerCase" {
		text = strings.ReplaceAll(text, "İ", "i\u0307") // x/text would give it two dots
	}
	return b.ToValue(caser(rules).String(text))
}
