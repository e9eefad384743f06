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
	// hasHiddenState says that using a value may run code, or that a value may change with no assignment to it.
	hasHiddenState bool
	// hasToJSON says that JSON.stringify may run code.
	hasToJSON bool
	// touched holds the variables that the program names, save in a call of a tool or of a namespace's function.
	touched map[string]bool
}

func (s *survey) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.PropertyKeyed:
		s.hasHiddenState = s.hasHiddenState || isAccessor(n.Kind)
	case *ast.MethodDefinition:
		s.hasHiddenState = s.hasHiddenState || isAccessor(n.Kind)
	case *ast.AssignExpression:
		s.hasHiddenState = s.hasHiddenState || isConversion(n.Left)
	case *ast.WithStatement:
		s.isIndirect = true
	case *ast.StringLiteral:
		s.noteMember(n.Value)
	case *ast.TemplateLiteral:
		s.noteMember(n.Elements[0].Parsed)
	case *ast.DotExpression:
		s.noteMember(n.Identifier.Name)
		s.hasHiddenState = s.hasHiddenState || isNamed(n.Left, "RegExp") && n.Identifier.Name != "escape" // as RegExp.$1
	case *ast.Identifier:
		s.noteVariable(n.Name)
	case *ast.CallExpression:
		if namespaceOf(n) != nil || borrowsMethod(n) || toolPath(n.Callee) != nil {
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
	s.touched[name.String()] = true
	switch s.noteMember(name); name { // A pattern may take a member by its name alone.
	case "globalThis", "global", "self", "eval", "Function", "Proxy":
		s.isIndirect = true
	case "arguments": // It follows the parameters.
		s.hasHiddenState = true
	}
}

func isAccessor(kind ast.PropertyKind) bool {
	return kind == ast.PropertyKindGet || kind == ast.PropertyKindSet
}

// isConversion reports whether a target is a method that the language calls by itself: x.valueOf or x[Symbol.iterator].
func isConversion(target ast.Expression) bool {
	if computed, ok := target.(*ast.BracketExpression); ok {
		if class, _, _ := source.Member(computed.Member); isNamed(class, "Symbol") {
			return true
		}
	}
	_, name, _ := source.Member(target)
	return name == "valueOf"
}

func isNamed(node ast.Node, name unistring.String) bool {
	variable, ok := node.(*ast.Identifier)
	return ok && variable.Name == name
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
