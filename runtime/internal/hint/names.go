package hint

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/source"
)

// undeclared advises on a name that is not defined.
func (e *explainer) undeclared(name string) string {
	if e.variable() != name {
		return habit(name)
	}
	elsewhere := 0
	source.Inspect(e.Program.Tree, func(node ast.Node) bool {
		source.Bindings(node, func(b source.Binding) {
			if e.Program.Spelling(b.Name) == name && elsewhere == 0 {
				elsewhere, _ = e.Program.Locate(b.Name.Idx)
			}
		})
		return elsewhere == 0
	})
	if elsewhere > 0 {
		return fmt.Sprintf("The %s on line %d belongs to its own block or function. Declare it outside.", name, elsewhere)
	}
	if slices.Contains(e.Modules, name) {
		return fmt.Sprintf("Load it first: const %s = require(%q).", name, name)
	}
	if advice := habit(name); advice != "" {
		return advice
	}
	var declared []string
	for _, scope := range slices.Backward(e.path) {
		source.Bindings(scope, func(b source.Binding) {
			// A variable cannot be meant in its own initialiser.
			if line, _ := e.Program.Locate(b.Name.Idx); line > 0 && (source.IsFunction(b.From) || !slices.Contains(e.path, ast.Node(b.From))) {
				declared = append(declared, e.Program.Spelling(b.Name))
			}
		})
	}
	for _, names := range [][]string{declared, e.Globals} {
		if nearest, ok := codegen.Nearest(name, names); ok {
			return "Did you mean " + nearest + "?"
		}
	}
	return ""
}

// habit knows the names that a model brings from other places.
func habit(name string) string {
	const python = "This is JavaScript, not Python: "
	switch name {
	case "await":
		return "Mark the function around this await async."
	case "True", "False", "None":
		return python + "write true, false and null."
	case "print":
		return python + "return the result, or use console.log."
	case "len":
		return python + "use x.length."
	case "range":
		return python + "use a for loop or Array.from({ length: n }, (_, i) => i)."
	case "str", "int", "float":
		return python + "use String(x), Number(x) or Math.trunc(x)."
	case "json":
		return python + "use JSON.parse and JSON.stringify."
	case "sum", "sorted", "enumerate", "zip", "dict", "isinstance":
		return python + "it has no such function. Use an array's methods, such as reduce, toSorted and entries."
	case "ls", "cd", "cat", "pwd", "echo", "grep", "curl":
		return "This is JavaScript, not a shell."
	case "window", "document", "navigator", "location", "alert", "DOMParser":
		return "This is no browser: there is no page or DOM."
	case "localStorage", "sessionStorage":
		return "Use store(key, value) and load(key) to keep values between runs."
	case "XMLHttpRequest", "WebSocket", "axios":
		return "A program reaches the outside through its tools."
	case "Deno", "Bun":
		return `This is not ` + name + `: use the tools, or Node's modules through require.`
	case "sleep", "delay":
		return "Write await new Promise(resolve => setTimeout(resolve, ms))."
	case "codemode", "functions", "mcp", "callTool":
		return "Call a tool as tools.server.name(args). search(query) finds them."
	}
	return ""
}
