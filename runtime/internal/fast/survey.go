package fast

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/source"
)

// namespaces are the globals whose functions are looked up once, not at each call.
var namespaces = []unistring.String{"JSON", "Math"}

// survey is what a program does that rules out some shortcuts.
type survey struct {
	// isIndirect says that it may change a built-in, or make a read run code, in a way that its tree does not show.
	isIndirect bool
	// hasAccessors says that using a property may run code, and hasToJSON that JSON.stringify may.
	hasAccessors, hasToJSON bool
	// touched holds the namespaces that the program does more with than call their functions.
	touched []unistring.String
}

func (s *survey) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.PropertyKeyed:
		s.hasAccessors = s.hasAccessors || isAccessor(n.Kind)
	case *ast.MethodDefinition:
		s.hasAccessors = s.hasAccessors || isAccessor(n.Kind)
	case *ast.WithStatement:
		s.isIndirect = true
	case *ast.StringLiteral:
		s.noteMember(n.Value)
	case *ast.TemplateLiteral:
		s.noteMember(n.Elements[0].Parsed)
	case *ast.DotExpression:
		s.noteMember(n.Identifier.Name)
	case *ast.Identifier:
		s.noteVariable(n.Name)
	case *ast.CallExpression:
		if namespaceOf(n) != nil || borrowsMethod(n) {
			for _, argument := range n.ArgumentList {
				source.Inspect(argument, s.visit)
			}
			return false
		}
	}
	return !s.isIndirect
}

func (s *survey) noteMember(name unistring.String) {
	switch name {
	case "prototype", "__proto__", "getPrototypeOf", "setPrototypeOf", "defineProperty", "defineProperties", "__defineGetter__", "__defineSetter__":
		s.isIndirect = true
	case "toJSON":
		s.hasToJSON = true
	}
}

func (s *survey) noteVariable(name unistring.String) {
	switch s.noteMember(name); name { // A pattern may take a member by its name alone.
	case "globalThis", "global", "self", "eval", "Function", "Proxy":
		s.isIndirect = true
	case "JSON", "Math":
		if !slices.Contains(s.touched, name) {
			s.touched = append(s.touched, name)
		}
	}
}

func isAccessor(kind ast.PropertyKind) bool {
	return kind == ast.PropertyKindGet || kind == ast.PropertyKindSet
}

func namespaceOf(call *ast.CallExpression) *ast.Identifier {
	if dot, ok := call.Callee.(*ast.DotExpression); ok {
		if root, ok := dot.Left.(*ast.Identifier); ok && slices.Contains(namespaces, root.Name) {
			return root
		}
	}
	return nil
}

// borrowsMethod reports whether a call is such as Object.prototype.hasOwnProperty.call(…), which changes no prototype.
func borrowsMethod(call *ast.CallExpression) bool {
	method, last, _ := source.Member(call.Callee)
	prototype, name, _ := source.Member(method)
	class, first, _ := source.Member(prototype)
	_, isName := class.(*ast.Identifier)
	return isName && first == "prototype" && last == "call" && slices.Contains([]string{"hasOwnProperty", "toString", "slice"}, name)
}
