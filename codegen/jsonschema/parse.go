package jsonschema

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"
)

// Parse reads a schema. An empty one allows every value.
func Parse(raw []byte) *Definition {
	if len(raw) > MaxBytes || !gjson.ValidBytes(raw) {
		return &Definition{Schema: unread()}
	}
	root := gjson.Parse(strings.TrimSpace(string(raw)))
	p := parser{document: &resource{Value: root}, nodes: MaxNodes, bytes: 4 * MaxBytes, targets: map[int]*Definition{}}
	p.legacy = strings.Contains(root.Get("$schema").Str, "/draft-0")
	p.hasIDs = strings.Contains(root.Raw, `"$id"`) || p.legacy && strings.Contains(root.Raw, `"id"`)
	p.document = p.enter(p.document, root)
	first := p.definition(located{root, p.document}, "")
	// Reading a definition may queue more.
	for read := 0; read != len(p.queue); read++ {
		t := p.queue[read]
		p.current = t.Definition
		t.Schema = p.node(t.Value, place{base: t.base, direct: true})
	}
	if len(first.Uses) > 0 {
		cutLoops(p.queue)
	}
	return first
}

type parser struct {
	document  *resource
	legacy    bool // draft 7 or older
	hasIDs    bool // a subschema may change the base of references
	nodes     int  // how many more may be read
	bytes     int  // how much more source may be read: references can point into one another's text
	current   *Definition
	queue     []target
	targets   map[int]*Definition        // by offset in the document
	members   map[int]map[string]located // of the objects and arrays that references pass through, by offset
	ids       map[string]located         // by absolute $id or anchor; filled when first needed
	resources int                        // counted with ids
}

// A place says where a subschema stands.
type place struct {
	base   *resource
	depth  int
	direct bool // it applies to the same value as the current definition, not to a member of it
}

// unreadNode stands for every part that was not read. Sharing it keeps memory flat past the limits.
var unreadNode = Node{Types: Any, Partial: true}

func unread() *Node { return &unreadNode }

func (p *parser) node(v Value, at place) *Node {
	p.nodes--
	switch {
	case at.depth > MaxDepth || p.nodes < 0 || !v.IsObject() && !v.IsBool():
		return unread()
	case v.Type == gjson.True || strings.Trim(v.Raw, "{} \t\r\n") == "":
		return &Node{Types: Any, Empty: true}
	case v.Type == gjson.False:
		return &Node{}
	}
	if at.depth > 0 {
		at.base = p.enter(at.base, v)
	}
	at.depth++
	r := reader{parser: p, n: &Node{Types: Any, ContainCount: Range{Min: 1}}, same: at, member: at}
	r.member.direct = false
	v.ForEach(func(key, value Value) bool {
		if !r.annotation(key.Str, value) && !r.assertion(key.Str, value) {
			r.applicator(key.Str, value)
		}
		return true
	})
	r.finish()
	return r.n
}

// A reader reads the keywords of one schema object.
type reader struct {
	*parser
	n            *Node
	same, member place // for subschemas that apply to the same value, and to its members

	// Keywords whose meaning depends on others.
	tuple                             bool
	additionalItems, unevaluatedItems *Node
	exclusiveMin, exclusiveMax        bool
}

// ok marks the node Partial if a keyword's value is not of the form that it must have.
func (r *reader) ok(valid bool) bool {
	r.n.Partial = r.n.Partial || !valid
	return valid
}

func (r *reader) annotation(key string, v Value) bool {
	switch n := r.n; key {
	case "title":
		n.Title = v.Str
	case "description":
		n.Description = v.Str
	case "default":
		n.Default = v.Raw
	case "example":
		n.Examples = append(n.Examples, v.Raw)
	case "examples":
		for _, example := range v.Array() {
			n.Examples = append(n.Examples, example.Raw)
		}
	case "deprecated":
		n.Deprecated = v.Type == gjson.True
	case "format":
		n.Format = v.Str
	default:
		return false
	}
	return true
}

func (r *reader) assertion(key string, v Value) bool {
	switch n := r.n; key {
	case "type":
		r.types(v)
	case "nullable", "x-nullable":
		n.Nullable = v.Type == gjson.True
	case "const":
		r.ok(n.Enum == nil)
		n.Enum = []Value{v}
	case "enum":
		if values := v.Array(); r.ok(v.IsArray() && len(values) > 0 && n.Enum == nil) {
			n.Enum = values
		}
	case "pattern":
		n.Pattern = v.Str
	case "minimum", "exclusiveMinimum":
		r.bound(&n.Minimum, &r.exclusiveMin, v, key != "minimum", 1)
	case "maximum", "exclusiveMaximum":
		r.bound(&n.Maximum, &r.exclusiveMax, v, key != "maximum", -1)
	case "multipleOf":
		if r.ok(v.Num > 0) {
			n.MultipleOf = &Bound{Value: v}
		}
	case "minLength", "maxLength":
		r.count(&n.Length, key, v)
	case "minItems", "maxItems":
		r.count(&n.ItemCount, key, v)
	case "minProperties", "maxProperties":
		r.count(&n.PropertyCount, key, v)
	case "minContains", "maxContains":
		if r.ok(!r.legacy) {
			r.count(&n.ContainCount, key, v)
		} else {
			n.ContainCount.Min = 0
		}
	case "uniqueItems":
		n.UniqueItems = v.Type == gjson.True
	case "required":
		n.Required = r.names(v)
	default:
		return false
	}
	return true
}

func (r *reader) applicator(key string, v Value) {
	switch n := r.n; key {
	case "$ref":
		r.reference(v.Str)
		n.RefOnly = r.legacy
	case "$dynamicRef", "$recursiveRef":
		// The target depends on the path taken to it, unless the document is one resource.
		if r.ok(r.oneResource()) {
			r.reference(v.Str)
		}
	case "allOf":
		n.AllOf = r.list(v, r.same)
	case "anyOf":
		n.AnyOf = r.list(v, r.same)
	case "oneOf":
		n.OneOf = r.list(v, r.same)
	case "not":
		n.Not = r.node(v, r.same)
	case "if":
		n.If = r.node(v, r.same)
	case "then":
		n.Then = r.node(v, r.same)
	case "else":
		n.Else = r.node(v, r.same)
	case "prefixItems":
		n.Prefix = r.list(v, r.member)
	case "items":
		if r.tuple = v.IsArray(); r.tuple {
			n.Prefix = r.list(v, r.member)
		} else {
			n.Items = r.node(v, r.member)
		}
	case "additionalItems":
		r.additionalItems = r.node(v, r.member)
	case "unevaluatedItems":
		if r.ok(!r.legacy) {
			r.unevaluatedItems = r.node(v, r.member)
		}
	case "contains":
		n.Contains = r.node(v, r.member)
	case "properties":
		n.Properties = r.properties(v)
	case "patternProperties":
		n.PatternProperties = r.properties(v)
	case "additionalProperties":
		n.Additional = r.node(v, r.member)
	case "unevaluatedProperties":
		if r.ok(!r.legacy) {
			n.Unevaluated = r.node(v, r.member)
		}
	case "propertyNames":
		n.PropertyNames = r.node(v, r.member)
	case "dependencies", "dependentRequired", "dependentSchemas":
		if r.ok(v.IsObject() && (key == "dependencies" || !r.legacy)) {
			r.dependents(v)
		}
	}
}

func (r *reader) finish() {
	n := r.n
	if r.tuple {
		n.Items = r.additionalItems
	}
	if r.unevaluatedItems != nil && n.Items == nil &&
		r.ok(!n.Partial && n.Ref == nil && n.If == nil && n.Contains == nil && len(n.AllOf)+len(n.AnyOf)+len(n.OneOf) == 0) {
		n.Items = r.unevaluatedItems
	}
	if r.exclusiveMin && n.Minimum != nil {
		n.Minimum.Exclusive = true
	}
	if r.exclusiveMax && n.Maximum != nil {
		n.Maximum.Exclusive = true
	}
	if len(n.Properties) > 16 {
		n.positions = make(map[string]int, len(n.Properties))
		for i, p := range n.Properties {
			n.positions[p.Name] = i
		}
	}
}

func (r *reader) types(v Value) {
	var types Types
	for _, name := range v.Array() {
		named := typeNamed(name.Str)
		if !r.ok(named != 0) {
			return
		}
		types |= named
	}
	if r.ok(types != 0) {
		r.n.Types = types
	}
}

// bound keeps the tighter of the inclusive and the exclusive bound. In draft 4 the exclusive one is a flag.
func (r *reader) bound(b **Bound, flag *bool, v Value, exclusive bool, sign float64) {
	switch {
	case exclusive && v.IsBool():
		*flag = v.Bool()
	case !r.ok(v.Type == gjson.Number):
	case *b == nil || sign*v.Num > sign*(*b).Num || (v.Num == (*b).Num && exclusive):
		*b = &Bound{v, exclusive}
	}
}

func (r *reader) count(bounds *Range, key string, v Value) {
	if !r.ok(TypeOf(v) == Integer && v.Num >= 0) {
		return
	}
	count := int(min(v.Num, math.MaxInt32))
	if strings.HasPrefix(key, "min") {
		bounds.Min = count
	} else if count < math.MaxInt32 {
		bounds.Max, bounds.Bounded = count, true
	}
}

func (r *reader) names(v Value) []string {
	var names []string
	if r.ok(v.IsArray()) {
		for _, name := range v.Array() {
			if r.ok(name.Type == gjson.String) {
				names = append(names, name.Str)
			}
		}
	}
	return names
}

func (r *reader) list(v Value, at place) []*Node {
	var nodes []*Node
	if r.ok(v.IsArray()) {
		v.ForEach(func(_, item Value) bool {
			nodes = append(nodes, r.node(item, at))
			return r.nodes >= 0
		})
	}
	if !r.ok(r.nodes >= 0) {
		// Part of a list of choices would refuse what the rest allows.
		return []*Node{unread()}
	}
	return nodes
}

func (r *reader) properties(v Value) []Property {
	if !r.ok(v.IsObject()) {
		// Without the list, no property is known to be an additional one.
		r.n.PatternProperties = append(r.n.PatternProperties, Property{"", unread()})
		return nil
	}
	properties := []Property{}
	positions := map[string]int{}
	v.ForEach(func(key, value Value) bool {
		property := Property{key.Str, r.node(value, r.member)}
		if i, repeated := positions[key.Str]; repeated {
			properties[i] = property
		} else {
			positions[key.Str] = len(properties)
			properties = append(properties, property)
		}
		return true
	})
	return properties
}

func (r *reader) dependents(v Value) {
	v.ForEach(func(key, value Value) bool {
		var schema *Node
		if value.IsArray() {
			r.nodes--
			schema = &Node{Types: Any, Required: r.names(value)}
		} else {
			schema = r.node(value, r.same)
		}
		r.n.Dependents = append(r.n.Dependents, Property{key.Str, schema})
		return r.ok(r.nodes >= 0)
	})
}
