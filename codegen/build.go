package codegen

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// maxHeight bounds a type's nesting, which a chain of references could push past what TypeScript can parse.
const maxHeight = 100

// A function is a tool's type.
type function struct {
	args, result *tsType
	optional     bool // a call may leave out args
	observed     bool // the result's type comes from results seen, not from the server
}

func (f function) parameter() string {
	if f.optional {
		return "args?:"
	}
	return "args:"
}

func (f function) mark() string {
	if f.observed {
		return "/* observed */ "
	}
	return ""
}

func (table *typeTable) arguments(tool Tool, comments bool) *tsType {
	b := builder{typeTable: table, input: true, comments: comments, told: cleanText(tool.Description)}
	root := jsonschema.Parse(tool.InputSchema)
	args := b.root(root, "args")
	switch n := root.Schema; {
	case args.is(anyValue):
		return table.plain(anyObject)
	case args.bare().is(anyObject) && n.Properties != nil && n.Additional == nil:
		// An empty list of properties is how most servers say that a tool takes nothing.
		_, comment := args.split()
		return table.annotate(table.intern(tsType{kind: object}), comment)
	}
	return args
}

func (table *typeTable) function(tool Tool, comments bool) function {
	f := function{args: table.arguments(tool, comments)}
	args := f.args.bare()
	f.optional = args.is(anyObject) || args.kind == object && !slices.ContainsFunc(args.fields, func(f field) bool { return !f.optional })
	marks := gjson.GetManyBytes(tool.OutputSchema, observedMark, "x-fastmcp-wrap-result")
	f.observed = marks[0].Type == gjson.True
	b := builder{typeTable: table, comments: comments}
	root := jsonschema.Parse(tool.OutputSchema)
	if wrapped := root.Schema.Property("result"); wrapped != nil && marks[1].Type == gjson.True {
		f.result = b.typeOf(wrapped, jsonschema.Any, "result")
	} else {
		f.result = b.root(root, tool.Name+" result")
	}
	return f
}

// A builder makes the types of one schema.
type builder struct {
	*typeTable
	input       bool   // the program writes these values, so it must know their constraints
	comments    bool   // keep descriptions and constraints
	told        string // the tool's description, which the root need not repeat
	definitions map[*jsonschema.Definition]*tsType
	digests     map[*jsonschema.Definition][]byte
}

func (b *builder) root(d *jsonschema.Definition, hint string) *tsType {
	// A root's title is the name of a class in the server's code.
	root := *d.Schema
	root.Title = ""
	if b.comments && strings.Contains(b.told, cleanText(root.Description)) {
		root.Description = ""
	}
	// A recursive root is written once more in place, so that the arguments show in the call.
	t := b.typeOf(&root, jsonschema.Any, "")
	t.suggest(hint)
	return t
}

func (b *builder) definition(d *jsonschema.Definition) *tsType {
	if t := b.definitions[d]; t != nil {
		return t
	}
	if b.definitions == nil {
		b.definitions = map[*jsonschema.Definition]*tsType{}
		b.digests = map[*jsonschema.Definition][]byte{}
	}
	reach := d.Reach()
	if !slices.Contains(reach, d) {
		t := b.typeOf(d.Schema, jsonschema.Any, d.Name)
		t.define(d.Name)
		b.definitions[d] = t
		return t
	}
	t := b.intern(tsType{kind: recursive, text: b.fingerprint(d, reach)})
	b.definitions[d] = t
	if t.body == nil {
		t.define(cmp.Or(d.Name, d.Schema.Title, "node"))
		t.body = b.typeOf(d.Schema, jsonschema.Any, d.Name)
	}
	return t
}

// fingerprint is the same for two recursive definitions, of any tools, that are written alike.
func (b *builder) fingerprint(d *jsonschema.Definition, reach []*jsonschema.Definition) string {
	hash := sha256.New()
	fmt.Fprint(hash, b.input, slices.Index(reach, d))
	for _, used := range reach {
		if b.digests[used] == nil {
			digest := sha256.Sum256([]byte(used.Source))
			b.digests[used] = digest[:]
		}
		hash.Write(b.digests[used])
	}
	return string(hash.Sum(nil))
}

// typeOf returns the type of the values of n that have one of the allowed types. key is what n is called.
func (b *builder) typeOf(n *jsonschema.Node, allowed jsonschema.Types, key string) *tsType {
	if n == nil {
		return b.plain(anyValue)
	}
	allowed &= n.Types
	var parts []*tsType
	if n.Ref != nil {
		parts = append(parts, b.definition(n.Ref))
	}
	for _, part := range n.AllOf {
		parts = append(parts, b.typeOf(part, allowed, key))
	}
	for _, choices := range [][]*jsonschema.Node{n.AnyOf, n.OneOf} {
		if len(choices) > 0 {
			members := make([]*tsType, len(choices))
			for i, choice := range choices {
				members[i] = b.typeOf(choice, allowed, key)
			}
			parts = append(parts, b.union(members...))
		}
	}
	// The parts already say what a bare "type" would.
	if len(parts) == 0 || n.Enum != nil || shapedTypes(n) != 0 {
		parts = slices.Insert(parts, 0, b.ownType(n, allowed, key))
	}
	t := b.intersection(parts...)
	if n.Nullable {
		t = b.union(t, b.plain("null"))
	}
	if t.height > maxHeight {
		t = b.plain(anyValue)
	}
	if b.comments {
		t = b.annotate(t, b.note(n, key))
	}
	t.suggest(key)
	return t
}

// shapedTypes returns the types whose members n describes.
func shapedTypes(n *jsonschema.Node) (types jsonschema.Types) {
	if len(n.Properties)+len(n.Required)+len(n.PatternProperties) > 0 || n.Additional != nil && n.Additional.Types != 0 {
		types |= jsonschema.Object
	}
	if n.Items != nil || n.Prefix != nil {
		types |= jsonschema.Array
	}
	return types
}

// ownType is the type that n gives without $ref, allOf, anyOf and oneOf.
func (b *builder) ownType(n *jsonschema.Node, allowed jsonschema.Types, key string) *tsType {
	var members []*tsType
	if n.Not != nil && n.Not.Empty {
		return b.plain("never")
	}
	if n.Enum != nil {
		for _, value := range n.Enum {
			if jsonschema.TypeOf(value)&allowed != 0 {
				members = append(members, b.literal(value, 0))
			}
		}
		return b.union(members...)
	}
	if allowed == jsonschema.Any {
		// A schema with properties and no type is meant for objects.
		if allowed = shapedTypes(n); allowed == 0 {
			return b.plain(anyValue)
		}
	}
	if allowed&jsonschema.String != 0 {
		members = append(members, b.plain("string"))
	}
	switch {
	case allowed&jsonschema.Number == 0:
	case is64Bit(n, allowed):
		members = append(members, b.plain("number"), b.plain("bigint"))
	case allowed&jsonschema.Fraction == 0 && b.input:
		members = append(members, b.plain(integer))
	default:
		members = append(members, b.plain("number"))
	}
	if allowed&jsonschema.Boolean != 0 {
		members = append(members, b.plain("boolean"))
	}
	if allowed&jsonschema.Array != 0 {
		members = append(members, b.arrayType(n, key))
	}
	if allowed&jsonschema.Object != 0 {
		members = append(members, b.objectType(n, key))
	}
	if allowed&jsonschema.Null != 0 {
		members = append(members, b.plain("null"))
	}
	return b.union(members...)
}

const maxSafeInteger = 1<<53 - 1

func isUnsafe(number float64) bool { return number > maxSafeInteger || number < -maxSafeInteger }

// is64Bit reports whether the schema says that its integers may be too large for a JavaScript number.
func is64Bit(n *jsonschema.Node, allowed jsonschema.Types) bool {
	if n.Format == "int64" || n.Format == "uint64" {
		return true
	}
	return allowed&jsonschema.Fraction == 0 &&
		(n.Maximum != nil && isUnsafe(n.Maximum.Num) || n.Minimum != nil && isUnsafe(n.Minimum.Num))
}

func (b *builder) literal(v jsonschema.Value, depth int) *tsType {
	switch types := jsonschema.TypeOf(v); {
	case depth > jsonschema.MaxDepth:
		return b.plain(anyValue)
	case types == jsonschema.String:
		return b.plain(quote(v.Str))
	case types == jsonschema.Integer && isUnsafe(v.Num) && !strings.ContainsAny(v.Raw, ".eE"):
		return b.union(b.plain(v.Raw), b.plain(v.Raw+"n"))
	case v.Type != gjson.JSON:
		return b.plain(v.Raw)
	}
	t := tsType{kind: object}
	if v.IsArray() {
		t.kind = tuple
	}
	seen := map[string]bool{}
	v.ForEach(func(key, member jsonschema.Value) bool {
		if t.kind == tuple || !seen[key.Str] {
			seen[key.Str] = true
			t.fields = append(t.fields, field{name: key.Str, value: b.literal(member, depth+1)})
		}
		return true
	})
	return b.intern(t)
}
