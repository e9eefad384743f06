package codegen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/codegen/jsonschema"
)

// list joins count copies of format, in which %[1]d is a copy's number and %[2]d is the next.
func list(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(items, ",")
}

// oversized returns schemas that are past a limit, or that would take for ever to write out in full.
func oversized() map[string]string {
	chain := func(count int, body string) string {
		body = strings.ReplaceAll(body, "NEXT", `{"$ref":"#/$defs/d%[2]d"}`)
		return `{"properties":{"x":{"$ref":"#/$defs/d0"}},"$defs":{` + list(count, `"d%[1]d":`+body) + `}}`
	}
	return map[string]string{
		"bytes":    `{"description":"` + strings.Repeat("x", jsonschema.MaxBytes) + `"}`,
		"brackets": strings.Repeat("[", 1<<20),
		"deep":     strings.Repeat(`{"properties":{"a":`, 3000) + "{}" + strings.Repeat("}}", 3000),
		"constant": `{"properties":{"a":{"const":` + strings.Repeat("[", 3000) + strings.Repeat("]", 3000) + `}}}`,
		"wide":     `{"properties":{` + list(jsonschema.MaxNodes+100, `"p%[1]d":{"type":"string"}`) + `}}`,
		"choices":  `{"properties":{"a":{"enum":[` + list(5000, `"c%[1]d"`) + `]},"last":{"type":"string"}}}`,
		"chain":    chain(2000, `{"properties":{"a":NEXT}}`),
		"objects":  chain(60, `{"properties":{"a":NEXT,"b":NEXT}}`),
		"tuples":   chain(60, `{"prefixItems":[NEXT,NEXT]}`),
		"unions":   chain(40, `{"anyOf":[{"items":NEXT},{"additionalProperties":NEXT}]}`),
		"tangle":   chain(200, `{"properties":{"a":NEXT,"b":NEXT,"c":{"$ref":"#/$defs/d0"}}}`),
	}
}

func TestOversizedSchemaCostsOnlyItsTool(t *testing.T) {
	for name, schema := range oversized() {
		t.Run(name, func(t *testing.T) {
			tools := []codegen.Tool{
				{Name: "big", Description: "Still here.", InputSchema: []byte(schema), OutputSchema: []byte(schema)},
				{Name: "good", InputSchema: []byte(`{"properties":{"n":{"type":"boolean"}},"required":["n"]}`)},
			}
			text := codegen.Declarations(tools)
			if !strings.Contains(text, "// Still here.\nbig(") || !strings.Contains(text, "good(args:{n:boolean})") {
				t.Errorf("a tool is lost in:\n%.2000s", text)
			}
			if len(text) > 3*len(schema) {
				t.Errorf("%d bytes of declarations for %d of schema", len(text), len(schema))
			}
			if size := len(codegen.Signature(tools[0])); size > 8000 {
				t.Errorf("a signature of %d bytes", size)
			}
			if size := len(codegen.Brief(tools)); size > 1000 {
				t.Errorf("a brief of %d bytes", size)
			}
			if found := codegen.NewIndex(tools).Search("big", 5); len(found) != 1 {
				t.Errorf("search found %v", found)
			}
		})
	}
}

func TestLongListOfChoicesHidesNoArgument(t *testing.T) {
	got := codegen.Signature(codegen.Tool{Name: "t", InputSchema: []byte(oversized()["choices"])})
	if want := `"c11" /* and 4988 more */; last?: string}`; !strings.Contains(got, want) {
		t.Errorf("got %s, want it to hold %s", got, want)
	}
}
