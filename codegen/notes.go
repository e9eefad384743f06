package codegen

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// note returns what a type cannot say about n.
func (b *builder) note(n *jsonschema.Node, key string) note {
	description := cleanText(n.Description)
	// A title is mostly the key again or the name of a class. One of several words may be all the description there is.
	if description == "" && strings.Contains(n.Title, " ") && squash(n.Title) != squash(key) {
		description = cleanText(n.Title)
	}
	c := constraints{description: description}
	if n.Deprecated {
		c.add("deprecated", "deprecated")
	}
	if n.Format != "" && n.Types&jsonschema.String != 0 {
		if description == "" {
			c.add(n.Format)
		} else {
			c.add("format "+n.Format, n.Format)
		}
	}
	if b.input {
		c.addLimits(n)
		c.addValues(n)
	}
	return note{description, oneLine(strings.Join(c.list, ", "))}
}

// constraints collects those that the description does not already state.
type constraints struct {
	description string
	list        []string
}

// add adds text, unless the description has all the given words.
func (c *constraints) add(text string, words ...string) {
	said := len(words) > 0
	for _, word := range words {
		said = said && mentions(c.description, word)
	}
	if !said {
		c.list = append(c.list, text)
	}
}

// mentions reports whether text has the word on its own, and not as a part of a longer word or number.
func mentions(text, word string) bool {
	if word == "" {
		return false
	}
	text, word = strings.ToLower(text), strings.ToLower(word)
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if !continues(text, start-1, -1) && !continues(text, end, 1) {
			return true
		}
		from = end
	}
}

// continues reports whether a word or a number goes on at position i, in the given direction.
func continues(text string, i, direction int) bool {
	within := func(i int) bool { return i >= 0 && i < len(text) }
	if !within(i) {
		return false
	}
	if text[i] == '.' || text[i] == ',' {
		return within(i+direction) && unicode.IsDigit(rune(text[i+direction]))
	}
	return text[i] < unicode.MaxASCII && isWordRune(rune(text[i]))
}

func (c *constraints) addLimits(n *jsonschema.Node) {
	c.addBounds(n.Minimum, n.Maximum)
	if n.MultipleOf != nil {
		c.add("multiple of " + n.MultipleOf.Raw)
	}
	// Nobody needs telling that a string which is asked for should not be empty.
	if n.Length != (jsonschema.Range{Min: 1}) {
		c.addRange(n.Length, "chars")
	}
	if len(n.Prefix) == 0 {
		c.addRange(n.ItemCount, "items")
	}
	c.addRange(n.PropertyCount, "keys")
	if n.UniqueItems {
		c.add("unique", "unique")
	}
	// Beside a format, a pattern spells the same thing out at length.
	if n.Pattern != "" && n.Format == "" {
		c.add("/"+n.Pattern+"/", n.Pattern)
	}
	for _, p := range n.PatternProperties {
		if p.Name != "" {
			c.add("keys /" + p.Name + "/")
		}
	}
	if names := n.PropertyNames; names != nil && names.Pattern != "" {
		c.add("keys /" + names.Pattern + "/")
	} else if names != nil && names.Enum != nil {
		c.add("keys " + Type(&jsonschema.Node{Types: jsonschema.String, Enum: names.Enum}, jsonschema.MaxBytes))
	}
	for _, d := range n.Dependents {
		if len(d.Schema.Required) > 0 {
			c.add(d.Name + " needs " + strings.Join(d.Schema.Required, " and "))
		}
	}
}

func (c *constraints) addBounds(low, high *jsonschema.Bound) {
	// Generators write the ends of the number type where the author set no bound.
	if low != nil && low.Num <= -maxSafeInteger {
		low = nil
	}
	if high != nil && high.Num >= maxSafeInteger {
		high = nil
	}
	if low != nil && high != nil && !low.Exclusive && !high.Exclusive {
		c.add(low.Raw+".."+high.Raw, low.Raw, high.Raw)
		return
	}
	for i, bound := range []*jsonschema.Bound{low, high} {
		switch {
		case bound == nil:
		case bound.Exclusive:
			c.add("><"[i:i+1] + bound.Raw)
		default:
			if said := []string{"min", "max"}[i]; !mentions(c.description, bound.Raw) || !strings.Contains(strings.ToLower(c.description), said) {
				c.add("><"[i:i+1] + "=" + bound.Raw)
			}
		}
	}
}

func (c *constraints) addRange(r jsonschema.Range, unit string) {
	low, high := fmt.Sprint(r.Min), fmt.Sprint(r.Max)
	switch {
	case r.Bounded && r.Min == r.Max:
		c.add(high + " " + unit)
	case r.Bounded && r.Min > 0:
		c.add(low+".."+high+" "+unit, low, high)
	case r.Bounded:
		c.add("max "+high+" "+unit, high)
	case r.Min == 1:
		c.add("nonempty")
	case r.Min > 1:
		c.add("min " + low + " " + unit)
	}
}

func (c *constraints) addValues(n *jsonschema.Node) {
	// A default of null is how Python spells "may be left out", which the type says.
	if n.Default != "" && n.Default != "null" {
		text, word := showValue(n.Default)
		if !mentions(c.description, word) || !strings.Contains(strings.ToLower(c.description), "default") {
			c.add("default " + text)
		}
	}
	for _, example := range n.Examples {
		text, word := showValue(example)
		c.add("e.g. "+text, word)
	}
}

// showValue returns compact JSON, and the value as prose would have it.
func showValue(raw string) (text, word string) {
	if v := gjson.Parse(raw); v.Type == gjson.String {
		return quote(v.Str), v.Str
	}
	text = gjson.Get(raw, "@ugly").Raw
	return text, text
}
