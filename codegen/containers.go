package codegen

import (
	"slices"

	"github.com/codemode/codemode/codegen/jsonschema"
)

func (b *builder) arrayType(n *jsonschema.Node, key string) *tsType {
	items := b.typeOf(n.Items, jsonschema.Any, key+" item")
	if len(n.Prefix) == 0 {
		element, comment := items.split()
		if element.kind == object {
			// The comment stays with the shape, which may be shared.
			element, comment = items, note{}
		}
		return b.annotate(b.intern(tsType{kind: array, members: []*tsType{element}}), comment.about("each"))
	}
	t := tsType{kind: tuple}
	for i, element := range n.Prefix {
		// A result is taken to fill its tuple.
		optional := b.input && i >= n.ItemCount.Min
		t.fields = append(t.fields, field{optional: optional, value: b.typeOf(element, jsonschema.Any, "")})
	}
	if full := n.ItemCount.Bounded && n.ItemCount.Max <= len(n.Prefix); !full && !items.is("never") {
		t.rest = items
	}
	return b.intern(t)
}

// about turns the note on a member into a note on its container.
func (n note) about(member string) note {
	if n.description != "" {
		return note{description: member + ": " + n.String()}
	}
	if n.constraints != "" {
		n.constraints = member + ": " + n.constraints
	}
	return n
}

func (b *builder) objectType(n *jsonschema.Node, key string) *tsType {
	t := tsType{kind: object}
	required := map[string]bool{}
	for _, name := range n.Required {
		required[name] = true
	}
	listed := map[string]bool{}
	// TypeScript refuses a property that is not declared, so those that a condition brings are optional ones.
	for _, p := range slices.Concat(n.Properties, conditionalProperties(n)) {
		if !listed[p.Name] {
			listed[p.Name] = true
			t.fields = append(t.fields, field{p.Name, !required[p.Name], b.typeOf(p.Schema, jsonschema.Any, p.Name)})
		}
	}
	for _, name := range n.Required {
		if !listed[name] {
			listed[name] = true
			// Unlike any, unknown yields to the type that another member of an intersection gives the property.
			t.fields = append(t.fields, field{name: name, value: b.plain("unknown")})
		}
	}
	others, closed := b.otherValues(n, key)
	switch {
	case len(t.fields) == 0 && (others == nil && !closed || others != nil && others.is(anyValue)):
		return b.plain(anyObject)
	case others != nil && (b.input || !others.is(anyValue)):
		t.rest = b.indexType(others, t.fields)
	}
	return b.intern(t)
}

// conditionalProperties returns those that n has only under some condition, each with all the forms it can take.
func conditionalProperties(n *jsonschema.Node) []jsonschema.Property {
	// Without properties of its own, n only narrows those that another schema lists.
	if len(n.Properties) == 0 {
		return nil
	}
	schemas := []*jsonschema.Node{n.Then, n.Else}
	for _, part := range n.AllOf {
		if len(part.Properties) == 0 {
			schemas = append(schemas, part.Then, part.Else)
		}
	}
	for _, dependent := range n.Dependents {
		schemas = append(schemas, dependent.Schema)
	}
	var properties []jsonschema.Property
	forms := map[string]*jsonschema.Node{}
	for _, schema := range schemas {
		if schema == nil {
			continue
		}
		for _, p := range schema.Properties {
			if forms[p.Name] == nil {
				forms[p.Name] = &jsonschema.Node{Types: jsonschema.Any}
				properties = append(properties, jsonschema.Property{Name: p.Name, Schema: forms[p.Name]})
			}
			forms[p.Name].AnyOf = append(forms[p.Name].AnyOf, p.Schema)
		}
	}
	return properties
}

// otherValues returns the type of the properties that n allows without naming them, if it speaks of any.
func (b *builder) otherValues(n *jsonschema.Node, key string) (others *tsType, closed bool) {
	var members []*tsType
	for _, p := range n.PatternProperties {
		members = append(members, b.typeOf(p.Schema, jsonschema.Any, key+" value"))
	}
	if n.Additional != nil {
		members = append(members, b.typeOf(n.Additional, jsonschema.Any, key+" value"))
	} else if n.Unevaluated != nil && n.Ref == nil && len(n.AllOf)+len(n.AnyOf)+len(n.OneOf) == 0 {
		members = append(members, b.typeOf(n.Unevaluated, jsonschema.Any, key+" value"))
	}
	if others = b.union(members...); others.is("never") {
		return nil, len(members) > 0
	}
	return others, false
}

// indexType widens the type of the other properties to cover the named ones, as TypeScript demands.
func (b *builder) indexType(others *tsType, fields []field) *tsType {
	if len(fields) == 0 || others.bare().is(anyValue) {
		return others
	}
	others, comment := others.split()
	members := []*tsType{others}
	for _, f := range fields {
		members = append(members, f.value.bare())
	}
	if slices.ContainsFunc(fields, func(f field) bool { return f.optional }) {
		members = append(members, b.plain("undefined"))
	}
	return b.annotate(b.union(members...), comment)
}
