// Package codegen turns tools into what a model reads and writes: TypeScript declarations, the names by which
// a program reaches them, and search over them.
//
//	tools := []codegen.Tool{{Server: "shop", Name: "add", InputSchema: schema}}
//	fmt.Print(codegen.Declarations(tools))
//	best := codegen.NewIndex(tools).Search("sum two numbers", 5)
//
// Nothing here fails: a schema that is broken or too large gives its tool a looser type.
package codegen

import (
	"encoding/json"
	"strings"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// A Tool is the description of one tool.
type Tool struct {
	Server       string // empty for a tool that sits directly under tools
	Name         string
	Description  string
	InputSchema  json.RawMessage
	OutputSchema json.RawMessage // may be empty
	ReadOnly     bool
}

// Declarations returns a TypeScript declaration of the global `tools`, with every description. Tools keep their
// order, grouped by server. Shapes and descriptions that repeat are declared once, ahead of it.
func Declarations(tools []Tool) string {
	table := newTypeTable()
	functions := make([]function, len(tools))
	var roots []*tsType
	for i, tool := range tools {
		functions[i] = table.function(tool, true)
		roots = append(roots, functions[i].args, functions[i].result)
	}
	table.groupFields(roots)
	for i := range functions {
		functions[i].args, functions[i].result = roots[2*i], roots[2*i+1]
	}
	var p printer
	for _, t := range table.nameShared(roots) {
		p.alias(t)
	}
	p.WriteString("declare const tools: {\n")
	servers, members := groupByServer(tools)
	for _, server := range servers {
		if server != "" {
			p.WriteString(propertyKey(server) + ": {\n")
		}
		for _, i := range members[server] {
			// A server hides a tool of the same name, and TypeScript refuses to have both.
			if server != "" || tools[i].Name == "" || members[tools[i].Name] == nil {
				p.method(tools[i], functions[i])
			}
		}
		if server != "" {
			p.WriteString("}\n")
		}
	}
	p.WriteString("}\n")
	return p.String()
}

func groupByServer(tools []Tool) (servers []string, members map[string][]int) {
	members = map[string][]int{}
	for i, tool := range tools {
		if members[tool.Server] == nil {
			servers = append(servers, tool.Server)
		}
		members[tool.Server] = append(members[tool.Server], i)
	}
	return servers, members
}

// Brief returns one line for each tool: how to reach it, the names of its arguments,
// and the first sentence of its description.
func Brief(tools []Tool) string {
	var b strings.Builder
	for _, tool := range tools {
		b.WriteString(Path(tool.Server, tool.Name) + "(" + argumentNames(newTypeTable().arguments(tool, false)) + ")")
		if summary := firstSentence(tool.Description); summary != "" {
			b.WriteString(" // " + summary)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func argumentNames(args *tsType) string {
	const maxNames = 40
	parts := []*tsType{args}
	if args.kind == intersection {
		parts = args.members
	}
	var names []string
	complete := true
	for _, part := range parts {
		if part.kind == recursive {
			part = part.body
		}
		complete = complete && part.kind == object && part.rest == nil
		for _, f := range part.fields {
			if complete = complete && len(names) < maxNames; part.kind == object && len(names) < maxNames {
				names = append(names, f.key())
			}
		}
	}
	if !complete {
		names = append(names, "...")
	}
	if len(names) == 0 {
		return ""
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// Signature returns a tool's call on one line, without descriptions and without names that are declared elsewhere:
//
//	tools.shop.add(args: {a: number; b: number}): Promise<{sum: number}>
//
// A type of more than 2,000 bytes loses its deepest levels.
func Signature(tool Tool) string {
	const maxBytes = 2000
	f := newTypeTable().function(tool, false)
	parameter := ""
	if !f.args.isEmptyObject() {
		parameter = f.parameter() + " " + outline(f.args, maxBytes)
	}
	return Path(tool.Server, tool.Name) + "(" + parameter + "): Promise<" + f.mark() + outline(f.result, maxBytes) + ">"
}

// Type returns the type that a schema describes, on one line of about maxBytes at most.
func Type(schema *jsonschema.Node, maxBytes int) string {
	b := builder{typeTable: newTypeTable(), input: true}
	return outline(b.typeOf(schema, jsonschema.Any, ""), maxBytes)
}
