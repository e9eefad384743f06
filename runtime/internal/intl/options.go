package intl

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// options reads and checks an options argument.
type options struct {
	*binding
	owner  string       // the function that was given it, for messages
	object *goja.Object // nil if there is none
}

func (b *binding) options(owner string, given goja.Value) options {
	o := options{binding: b, owner: owner}
	if goja.IsNull(given) {
		panic(b.Errorf("TypeError", "%s called on null or undefined: leave the options out, or pass an object", owner))
	}
	if !goja.IsUndefined(given) {
		o.object = given.ToObject(b.Runtime)
	}
	return o
}

// get returns nil for an option that was left out.
func (o options) get(name string) goja.Value {
	if o.object == nil {
		return nil
	}
	if value := o.object.Get(name); !goja.IsUndefined(value) {
		return value
	}
	return nil
}

func (o options) text(name string) (text string, given bool) {
	value := o.get(name)
	if value == nil {
		return "", false
	}
	return value.String(), true
}

// oneOf returns an option that must be among allowed, or fallback if it was left out.
func (o options) oneOf(name, fallback string, allowed ...string) string {
	text, given := o.text(name)
	if !given {
		return fallback
	}
	if !slices.Contains(allowed, text) {
		panic(o.outOfRange(name, text, `"`+strings.Join(allowed, `", "`)+`"`))
	}
	return text
}

// choice is oneOf for an option whose default is the first value.
func (o options) choice(name string, allowed ...string) string {
	return o.oneOf(name, allowed[0], allowed...)
}

func (o options) outOfRange(name, value, allowed string) *goja.Object {
	return o.Errorf("RangeError", "Value %s out of range for %s options property %s; use one of %s", value, o.owner, name, allowed)
}

// unset is what integer returns for an option that was left out.
const unset = -1

func (o options) integer(name string, low, high int) int {
	value := o.get(name)
	if value == nil {
		return unset
	}
	n := value.ToFloat()
	if !(n >= float64(low) && n <= float64(high)) {
		panic(o.Errorf("RangeError", "%s value is out of range. It must be from %d to %d", name, low, high))
	}
	return int(n)
}

// orElse replaces unset.
func orElse(n, fallback int) int {
	if n == unset {
		return fallback
	}
	return n
}

// flag returns "true", "false", or "" for an option that was left out.
func (o options) flag(name string) string {
	switch value := o.get(name); {
	case value == nil:
		return ""
	case value.ToBoolean():
		return "true"
	}
	return "false"
}

// identifier reads an option that could stand in a language tag, such as a calendar's name.
func (o options) identifier(name string) string {
	text, given := o.text(name)
	if !given {
		return ""
	}
	for part := range strings.SplitSeq(text, "-") {
		if len(part) < 3 || len(part) > 8 || strings.Trim(strings.ToLower(part), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			panic(o.Errorf("RangeError", "Invalid %s : %s", name, text))
		}
	}
	return strings.ToLower(text)
}
