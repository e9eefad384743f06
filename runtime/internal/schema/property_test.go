package schema_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	reference "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/codemode/codemode/runtime/internal/schema"
)

var schemaCount = flag.Int("schemas", 2500, "how many random schemas to try")

type object = map[string]any

// A generator draws schemas and values from a small world, so that they often meet.
type generator struct {
	*rand.Rand
	legacy bool // draft 7
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) key() string { return pick(g, "a", "b", "c", "a/~b", "0") }

func (g generator) value(depth int) any {
	switch kind := g.IntN(4); {
	case kind == 0 && depth > 0:
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.value(depth-1))
		}
		return items
	case kind <= 2 && depth > 0:
		members := object{}
		for range g.IntN(4) {
			members[g.key()] = g.value(depth - 1)
		}
		return members
	}
	return pick[any](g, nil, true, false, 0, 1, 2, -1, 1.5, json.Number("2.0"), "", "a", "ab", "é😀", "b1")
}

func (g generator) schema(depth int, mayRefer bool) any {
	if g.IntN(12) == 0 {
		return g.IntN(3) > 0
	}
	s := object{}
	for range 1 + g.IntN(3) {
		if depth > 0 && g.IntN(3) > 0 {
			g.addApplicator(s, depth-1, mayRefer)
		} else {
			g.addAssertion(s)
		}
	}
	return s
}

func (g generator) addAssertion(s object) {
	types := []any{"string", "integer", "number", "boolean", "array", "object", "null", []string{"object", "array"}, []string{"integer", "null"}}
	switch keyword := pick(g, "type", "type", "enum", "const", "required", "required", "pattern", "uniqueItems", "multipleOf", "dependentRequired", "bound", "count", "count"); keyword {
	case "type":
		s[keyword] = pick(g, types...)
	case "enum":
		s[keyword] = []any{g.value(1), "other"}
	case "const":
		s[keyword] = g.value(1)
	case "required":
		s[keyword] = slices.Compact([]string{g.key(), g.key()})
	case "pattern":
		s[keyword] = pick(g, "^a", "b$", "^[a-c]+$", `\d`, "^.{2}$")
	case "uniqueItems":
		s[keyword] = true
	case "multipleOf":
		s[keyword] = pick(g, 2, 0.5)
	case "dependentRequired":
		s[pick(g, keyword, "dependencies")] = object{g.key(): []string{g.key()}}
	case "bound":
		s[pick(g, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")] = g.IntN(3)
	case "count":
		s[pick(g, "min", "max")+pick(g, "Length", "Items", "Properties", "Contains")] = g.IntN(3)
	}
}

// addApplicator refers back to the root only from within a member, since a reference to the same value never ends.
func (g generator) addApplicator(s object, depth int, mayRefer bool) {
	same := func() any { return g.schema(depth, mayRefer) }
	member := func() any { return g.schema(depth, true) }
	switch keyword := pick(g, "properties", "properties", "patternProperties", "member", "member", "tuple", "list", "list", "not", "if", "dependentSchemas", "$ref"); keyword {
	case "properties":
		s[keyword] = object{g.key(): member(), g.key(): member()}
	case "patternProperties":
		s[keyword] = object{pick(g, "^a", "[bc]"): member()}
	case "member":
		s[pick(g, "items", "contains", "additionalProperties", "propertyNames", "unevaluatedProperties", "unevaluatedItems")] = pick(g, member(), member(), false)
	case "tuple":
		if g.legacy {
			s["items"], s["additionalItems"] = []any{member(), member()}, member()
		} else {
			s["prefixItems"] = []any{member(), member()}
		}
	case "list":
		s[pick(g, "allOf", "anyOf", "oneOf")] = []any{same(), same()}
	case "not":
		s[keyword] = same()
	case "if":
		s[keyword], s[pick(g, "then", "else")], s[pick(g, "then", "else")] = same(), same(), same()
	case "dependentSchemas":
		s[pick(g, keyword, "dependencies")] = object{g.key(): same()}
	case "$ref":
		if mayRefer {
			s[keyword] = pick(g, "#", "#/definitions/shared")
		}
	}
}

// hide returns a value as a program's source might show it, and notes in literal what it hid.
func (g generator) hide(value any, pointer string, literal *schema.Literal) any {
	if g.IntN(6) == 0 {
		literal.Unknown = append(literal.Unknown, pointer)
		return nil
	}
	open := g.IntN(5) == 0
	if open {
		literal.Open = append(literal.Open, pointer)
	}
	escape := strings.NewReplacer("~", "~0", "/", "~1").Replace
	switch value := value.(type) {
	case []any:
		shown := []any{}
		for _, item := range value {
			if !open || g.IntN(2) == 0 {
				shown = append(shown, g.hide(item, fmt.Sprint(pointer, "/", len(shown)), literal))
			}
		}
		return shown
	case object:
		shown := object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !open || g.IntN(2) == 0 {
				shown[key] = g.hide(value[key], pointer+"/"+escape(key), literal)
			}
		}
		// A property whose value turns out to be undefined.
		key := g.key()
		if _, has := value[key]; !has && g.IntN(4) == 0 {
			shown[key] = nil
			literal.Unknown = append(literal.Unknown, pointer+"/"+escape(key))
		}
		return shown
	}
	if open {
		literal.Open = literal.Open[:len(literal.Open)-1]
	}
	return value
}

// encode returns a value as text, and as the reference validator wants it.
func encode(t *testing.T, value any) ([]byte, any) {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := reference.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return text, decoded
}

// A value that an independent validator accepts is never refused, whichever parts of it are hidden.
// Nearly every value that it refuses is refused too, or accepting everything would pass.
func TestAcceptedValueIsNeverRefused(t *testing.T) {
	var valid, invalid, caught int
	for seed := range uint64(*schemaCount) {
		g := generator{rand.New(rand.NewPCG(seed, 0)), seed%3 == 0}
		root := object{"definitions": object{"shared": g.schema(1, false)}}
		for range 2 {
			g.addApplicator(root, 2, false)
		}
		if g.legacy {
			root["$schema"] = "http://json-schema.org/draft-07/schema#"
		}
		text, decoded := encode(t, root)
		compiler := reference.NewCompiler()
		if err := compiler.AddResource("mem:///s.json", decoded); err != nil {
			t.Fatal(err)
		}
		theirs, err := compiler.Compile("mem:///s.json")
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		ours := schema.Compile(text)
		for range 20 {
			value := g.value(3)
			args, decoded := encode(t, value)
			refusal := ours.Validate(args)
			if theirs.Validate(decoded) != nil {
				if invalid++; refusal != nil {
					caught++
				}
				continue
			}
			if valid++; refusal != nil {
				t.Fatalf("seed %d: %s accepts %s, but: %v", seed, text, args, refusal)
			}
			for range 4 {
				var literal schema.Literal
				literal.Value, _ = encode(t, g.hide(value, "", &literal))
				if faults := ours.Refuses(literal); faults != nil {
					t.Fatalf("seed %d: %s accepts %s, but as %s with unknown %q and open %q: %q", seed, text, args, literal.Value, literal.Unknown, literal.Open, faults)
				}
			}
		}
	}
	t.Logf("%d valid values; %d of %d invalid ones refused", valid, caught, invalid)
	if valid < invalid/4 || caught < invalid*9/10 {
		t.Error("too few values were valid, or too few invalid ones refused")
	}
}
