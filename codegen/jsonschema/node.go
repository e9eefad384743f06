// Package jsonschema reads a JSON Schema of any draft from 4 to 2020-12, or OpenAPI's dialect, into one form.
// Declarations and argument checks both work from that form, so they cannot disagree about what a schema says.
// It is public only because codegen and runtime both need it; other programs should not depend on its types.
//
// Reading never fails and never opens a file or a connection. A part that is broken, that lies in another
// document or that is past a limit allows every value, and its [Node] is marked Partial.
package jsonschema

import (
	"strings"

	"github.com/tidwall/gjson"
)

// The limits on one schema.
const (
	MaxBytes       = 2 << 20
	MaxDepth       = 40 // schemas within schemas
	MaxNodes       = 20_000
	maxDefinitions = 1000 // targets of $ref
)

// Types is a set of JSON types.
type Types uint8

// The JSON types. Number includes Integer.
const (
	String Types = 1 << iota
	Integer
	Fraction
	Boolean
	Array
	Object
	Null

	Number = Integer | Fraction
	Any    = String | Number | Boolean | Array | Object | Null
)

// A Value is a piece of JSON. Its Raw field keeps a number's digits and an object's order.
type Value = gjson.Result

// A Node is one schema. A nil *Node allows every value.
type Node struct {
	Types    Types // Any when the schema names none, and empty for the schema false
	Nullable bool  // OpenAPI: null is allowed, whatever the other keywords say
	Empty    bool  // the schema is true or {}
	Partial  bool  // a keyword that might refuse a value was not read

	Title, Description string
	Default            string   // JSON
	Examples           []string // JSON
	Deprecated         bool

	Ref *Definition
	// RefOnly says that the draft ignores the keywords beside $ref.
	RefOnly             bool
	AllOf, AnyOf, OneOf []*Node
	Not, If, Then, Else *Node
	Enum                []Value // const is an enum of one

	Format, Pattern string
	Length          Range

	Minimum, Maximum *Bound
	MultipleOf       *Bound

	Prefix       []*Node // a tuple's elements
	Items        *Node   // the elements after Prefix
	ItemCount    Range
	UniqueItems  bool
	Contains     *Node
	ContainCount Range

	Properties        []Property
	Required          []string
	PatternProperties []Property // Name is the pattern
	Additional        *Node
	Unevaluated       *Node
	PropertyNames     *Node
	PropertyCount     Range
	Dependents        []Property // the schema that the object must meet when it has that property

	positions map[string]int // of Properties, when there are many
}

// A Property is a schema under a name.
type Property struct {
	Name   string
	Schema *Node
}

// A Range bounds a count. Max counts only if Bounded is set.
type Range struct {
	Min, Max int
	Bounded  bool
}

// A Bound is a limit on a number.
type Bound struct {
	Value
	Exclusive bool
}

// A Definition is the root of a document, or the target of a $ref in it.
type Definition struct {
	Name   string // the last part of the reference; empty for the root
	Source string
	Schema *Node
	Uses   []*Definition // the targets of the references in Schema

	direct []*Node // the references that apply to the same value as Schema does
}

// Property returns the schema that "properties" gives for name, or nil.
func (n *Node) Property(name string) *Node {
	if n.positions != nil {
		if i, ok := n.positions[name]; ok {
			return n.Properties[i].Schema
		}
		return nil
	}
	for _, p := range n.Properties {
		if p.Name == name {
			return p.Schema
		}
	}
	return nil
}

// Reach returns the definitions that d refers to, directly or through others. It holds d only if d is recursive.
func (d *Definition) Reach() []*Definition {
	var reached []*Definition
	seen := map[*Definition]bool{}
	var visit func(*Definition)
	visit = func(from *Definition) {
		for _, used := range from.Uses {
			if !seen[used] {
				seen[used] = true
				reached = append(reached, used)
				visit(used)
			}
		}
	}
	visit(d)
	return reached
}

// TypeOf returns the type of a value. As in JavaScript, 1.0 is an integer.
func TypeOf(v Value) Types {
	switch v.Type {
	case gjson.String:
		return String
	case gjson.True, gjson.False:
		return Boolean
	case gjson.Number:
		if v.Num >= 1<<53 || v.Num <= -(1<<53) || v.Num == float64(int64(v.Num)) {
			return Integer
		}
		return Fraction
	case gjson.JSON:
		if v.IsArray() {
			return Array
		}
		return Object
	}
	return Null
}

var typeNames = [...]struct {
	name  string
	types Types
}{{"string", String}, {"number", Number}, {"integer", Integer}, {"boolean", Boolean}, {"array", Array}, {"object", Object}, {"null", Null}}

// Names returns the types as the keyword "type" spells them.
func (types Types) Names() []string {
	var names []string
	for _, t := range typeNames {
		if t.types == Number && types&Fraction == 0 {
			continue
		}
		if types&t.types != 0 {
			names = append(names, t.name)
			types &^= t.types
		}
	}
	return names
}

// typeNamed returns no type for an unknown name. Schemas written for Gemini spell the names in capitals.
func typeNamed(name string) Types {
	for _, t := range typeNames {
		if strings.EqualFold(name, t.name) {
			return t.types
		}
	}
	return 0
}
