package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/codegen/jsonschema"
)

// The limits on what a model is told.
const (
	maxFaults     = 8
	maxValueBytes = 80
	maxTypeBytes  = 400
	maxListedKeys = 30
)

// A report collects faults. Its methods for the path do nothing on nil.
type report struct {
	path   []string
	faults []fault
}

type fault struct {
	path, text string
	depth      int
	mismatch   bool // the value has the wrong type, or is none of the allowed constants
	wrongTag   bool // only one constant is allowed, as for the property that tells a union's forms apart
}

func (r *report) enter(index int) {
	if r != nil {
		r.path = append(r.path, "["+strconv.Itoa(index)+"]")
	}
}

func (r *report) enterKey(name string) {
	if r != nil {
		r.path = append(r.path, strings.TrimPrefix(codegen.Path("", clipped(name).String()), "tools"))
	}
}

func (r *report) leave() {
	if r != nil {
		r.path = r.path[:len(r.path)-1]
	}
}

func (r *report) isFull() bool { return len(r.faults) > maxFaults }

func (r *report) add(f fault) {
	if !r.isFull() && !slices.Contains(r.faults, f) {
		r.faults = append(r.faults, f)
	}
}

func (r *report) here(text string) fault {
	path := strings.Join(r.path, "")
	if !strings.HasPrefix(path, ".") {
		path = ".arguments" + path
	}
	return fault{path: path[1:], text: text, depth: len(r.path)}
}

func (r *report) lines() []string {
	var lines []string
	for _, f := range r.faults {
		lines = append(lines, f.path+": "+f.text)
	}
	if r.isFull() {
		lines[maxFaults] = "and more"
	}
	if lines == nil {
		// The budget ran out before the fault was reached again.
		return []string{"arguments: do not fit the tool's schema"}
	}
	return lines
}

// fault reports a fault at the current place. Arguments that take work to word do it in their String method,
// which runs only if the fault is kept.
func (c *checker) fault(format string, args ...any) verdict {
	if c.report != nil && !c.report.isFull() {
		c.report.add(c.report.here(fmt.Sprintf(format, args...)))
	}
	return fails
}

func (c *checker) mismatch(n *jsonschema.Node, v value) verdict {
	if c.report == nil || c.report.isFull() {
		return fails
	}
	c.spend(c.schema.size / 16) // for wording the type
	text := fmt.Sprintf("expected %s, got %s", typeOf{n}, shown{v})
	if n.Types == 0 {
		text = "no value is allowed here"
	} else if nearest, ok := nearestChoice(n, v); ok {
		text += fmt.Sprintf(" (did you mean %s?)", quoted(nearest))
	}
	f := c.report.here(text)
	f.mismatch, f.wrongTag = true, len(n.Enum) == 1
	c.report.add(f)
	return fails
}

// nearestChoice helps where a list of choices is too long to be shown whole, or the value is wrong only in its case.
func nearestChoice(n *jsonschema.Node, v value) (string, bool) {
	var choices []string
	for _, choice := range n.Enum {
		if v.Type == gjson.String && choice.Type == gjson.String && (len(n.Enum) > 10 || strings.EqualFold(choice.Str, v.Str)) {
			choices = append(choices, choice.Str)
		}
	}
	return codegen.Nearest(v.Str, choices)
}

// checkProperty checks a listed property. Models often pass null for one that they mean to leave out.
func (c *checker) checkProperty(parent, n *jsonschema.Node, name string, v value) verdict {
	if c.report != nil && v.Type == gjson.Null && !slices.Contains(parent.Required, name) && c.try(n, v) == fails {
		return c.fault("expected %s, got null (to give no value, leave it out)", typeOf{n})
	}
	return c.check(n, v)
}

func (c *checker) outOfRange(n *jsonschema.Node, v jsonschema.Value) verdict {
	if c.report == nil {
		return fails
	}
	var limits []string
	add := func(b *jsonschema.Bound, inclusive, exclusive string) {
		if b != nil && b.Exclusive {
			limits = append(limits, exclusive+b.Raw)
		} else if b != nil {
			limits = append(limits, inclusive+b.Raw)
		}
	}
	add(n.Minimum, "at least ", "more than ")
	add(n.Maximum, "at most ", "less than ")
	return c.fault("must be %s, got %s", strings.Join(limits, " and "), clipped(v.Raw))
}

func (c *checker) missing(n *jsonschema.Node, name string, v value) verdict {
	if c.report == nil || c.report.isFull() {
		return fails
	}
	text := "missing"
	if property := n.Property(name); property != nil {
		text = fmt.Sprintf("missing, expected %s", typeOf{property})
	}
	// A misspelt key has no fault of its own where the schema allows other keys or its value is unknown.
	var strays []string
	v.ForEach(func(key, _ jsonschema.Value) bool {
		if n.Property(key.Str) == nil && !slices.Contains(n.Required, key.Str) {
			strays = append(strays, key.Str)
		}
		return len(strays) < maxListedKeys
	})
	if stray, ok := codegen.Nearest(name, strays); ok {
		text += fmt.Sprintf(" (rename %s)", quoted(stray))
	}
	c.report.enterKey(name)
	defer c.report.leave()
	return c.fault("%s", text)
}

func (c *checker) unknownKey(n *jsonschema.Node, name string) verdict {
	if c.report == nil || c.report.isFull() {
		return fails
	}
	var names []string
	schemas := []*jsonschema.Node{n}
	if n.Additional == nil {
		schemas = append(schemas, inPlace(n)...)
	}
	for _, schema := range schemas {
		for _, p := range schema.Properties {
			names = append(names, p.Name)
		}
	}
	if nearest, ok := codegen.Nearest(name, names); ok {
		return c.fault("unknown key (did you mean %s?)", quoted(nearest))
	}
	allowed := keyList{names, ", "}.String()
	for _, p := range n.PatternProperties {
		allowed = strings.TrimPrefix(fmt.Sprintf("%s, /%s/", allowed, clipped(p.Name)), ", ")
	}
	if allowed == "" {
		return c.fault("unknown key (none is allowed)")
	}
	return c.fault("unknown key (allowed: %s)", clip(allowed, 2*maxTypeBytes))
}

func (c *checker) badKey(names *jsonschema.Node, name jsonschema.Value) verdict {
	if c.report != nil {
		for _, f := range c.faultsOf(names, value{Value: name}) {
			c.fault("key %s: %s", quoted(name.Str), f.text)
		}
	}
	return fails
}

// faultsOf returns the faults of a value without reporting them.
func (c *checker) faultsOf(n *jsonschema.Node, v value) []fault {
	outer := c.report
	c.report = &report{path: outer.path}
	c.check(n, v)
	faults := c.report.faults
	c.report = outer
	return faults
}

// noChoice reports a value that fits none of the choices. If it comes nearest to one of them,
// that one's faults say more than the list of all would.
func (c *checker) noChoice(choices []*jsonschema.Node, v value) verdict {
	if c.report == nil || c.report.isFull() {
		return fails
	}
	var nearest []fault
	least, tied := 0, false
	for _, choice := range choices {
		faults := c.faultsOf(choice, v)
		switch distance := distance(faults, len(c.report.path)); {
		case distance == 0:
		case nearest == nil || distance < least:
			nearest, least, tied = faults, distance, false
		case distance == least && !slices.Equal(faults, nearest):
			tied = true
		}
	}
	if nearest == nil || tied {
		return c.mismatch(&jsonschema.Node{Types: jsonschema.Any, AnyOf: choices}, v)
	}
	for _, f := range nearest {
		c.report.add(f)
	}
	return fails
}

// distance says how far a value at the given depth is from a choice, or 0 if it is of another type altogether.
func distance(faults []fault, depth int) int {
	total := 0
	for _, f := range faults {
		switch {
		case f.mismatch && f.depth == depth:
			return 0
		case f.wrongTag && f.depth == depth+1:
			total += 2 * maxFaults
		default:
			total++
		}
	}
	return total
}

// typeOf words the values that a schema allows.
type typeOf struct{ *jsonschema.Node }

func (t typeOf) String() string {
	if t.Types&jsonschema.Number == jsonschema.Integer && t.Types&(jsonschema.Array|jsonschema.Object) == 0 && t.Enum == nil {
		return strings.Join(t.Types.Names(), " | ")
	}
	return clip(codegen.Type(t.Node, maxTypeBytes), 2*maxTypeBytes)
}

// shown words a value that was passed.
type shown struct{ value }

func (s shown) String() string {
	switch {
	case s.mask == nil:
		return clipped(s.Raw).String()
	case s.IsArray():
		return "an array"
	}
	return "an object"
}

type clipped string

func (text clipped) String() string { return clip(string(text), maxValueBytes) }

type quoted string

func (text quoted) String() string { return strconv.Quote(clipped(text).String()) }

func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	for maxBytes > 0 && !utf8.RuneStart(text[maxBytes]) {
		maxBytes--
	}
	return text[:maxBytes] + "…"
}

type counted struct {
	count int
	unit  string
}

func (c counted) String() string {
	if c.count == 1 {
		return "1 " + c.unit
	}
	return fmt.Sprintf("%d %ss", c.count, c.unit)
}

type keyList struct {
	names     []string
	separator string
}

func (l keyList) String() string {
	var shown []string
	for _, name := range l.names[:min(len(l.names), maxListedKeys)] {
		shown = append(shown, quoted(name).String())
	}
	if left := len(l.names) - len(shown); left > 0 {
		shown = append(shown, fmt.Sprintf("%d more", left))
	}
	return strings.Join(shown, l.separator)
}
