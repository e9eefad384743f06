package hint

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/source"
)

// place is a node after all the nodes around it, which say what its names mean.
type place []ast.Node

func (p place) node() ast.Node { return p[len(p)-1] }

// child is the place of a node below this one, with no scope between them.
func (p place) child(node ast.Node) place { return append(slices.Clip(p), node) }

func (p place) isCallee() bool {
	if len(p) < 2 {
		return false
	}
	switch parent := p[len(p)-2].(type) {
	case *ast.CallExpression:
		return parent.Callee == p.node()
	case *ast.Optional:
		return p[:len(p)-1].isCallee()
	}
	return false
}

// outwards yields the failure's place and those around it, as far as its statement.
func (e *explainer) outwards() iter.Seq[place] {
	return func(yield func(place) bool) {
		for end := len(e.path); end > 0; end-- {
			at := place(e.path[:end])
			if _, statement := at.node().(ast.Statement); source.IsFunction(at.node()) || !yield(at) || statement {
				return
			}
		}
	}
}

// declaration finds a name's binding, and the place of its scope.
func declaration(at place, name *ast.Identifier) (found source.Binding, scope place) {
	for end := len(at); end > 0 && scope == nil; end-- {
		source.Bindings(at[end-1], func(b source.Binding) {
			if b.Name.Name == name.Name {
				found, scope = b, at[:end]
			}
		})
	}
	return found, scope
}

// assignments returns the places of the assignments to a name in its scope.
func assignments(scope place, name *ast.Identifier) []place {
	var found []place
	path := slices.Clone(scope)
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		path = append(path, node)
		if assign, ok := node.(*ast.AssignExpression); ok && len(found) < 2 {
			if target, ok := assign.Left.(*ast.Identifier); ok && target.Name == name.Name {
				found = append(found, slices.Clone(path))
			}
		}
		source.Children(node, visit)
		path = path[:len(path)-1]
		return node
	}
	source.Children(scope.node(), visit)
	return found
}

// splitMember takes a.b or a[b] apart, with the key as it is written.
func (e *explainer) splitMember(node ast.Node) (object ast.Expression, key string) {
	if object, key, ok := source.Member(node); ok {
		return object, key
	}
	if computed, ok := node.(*ast.BracketExpression); ok {
		return computed.Left, e.print(computed.Member)
	}
	return nil, ""
}

// print writes an expression in short, as Node does in its messages.
func (e *explainer) print(node ast.Node) string {
	return shorten(strings.TrimSuffix(e.printWhole(node), "?"), 120)
}

func (e *explainer) printWhole(node ast.Node) string {
	if _, value, ok := source.Note(node); ok {
		return e.printWhole(value)
	}
	switch n := node.(type) {
	case *ast.Identifier:
		if strings.HasPrefix(n.Name.String(), regexps.LiteralGlobal) {
			return "/.../"
		}
		return e.Program.Spelling(n)
	case *ast.ThisExpression:
		return "this"
	case *ast.NullLiteral:
		return "null"
	case *ast.NumberLiteral:
		return n.Literal
	case *ast.StringLiteral:
		return strconv.Quote(n.Value.String())
	case *ast.ArrayLiteral:
		return "[...]"
	case *ast.DotExpression:
		return e.printWhole(n.Left) + "." + n.Identifier.Name.String()
	case *ast.PrivateDotExpression:
		return e.printWhole(n.Left) + ".#" + n.Identifier.Name.String()
	case *ast.BracketExpression:
		return e.printWhole(n.Left) + afterOptional(n.Left) + "[" + e.printWhole(n.Member) + "]"
	case *ast.CallExpression:
		if name, ok := source.ModuleName(n); ok {
			return "require(" + strconv.Quote(name) + ")"
		}
		if name, ok := n.Callee.(*ast.Identifier); ok && strings.HasPrefix(name.Name.String(), regexps.LiteralGlobal) {
			return "/.../"
		}
		return e.printWhole(n.Callee) + afterOptional(n.Callee) + "(...)"
	case *ast.NewExpression:
		return "new " + e.printWhole(n.Callee) + "(...)"
	case *ast.AwaitExpression:
		return "(await " + e.printWhole(n.Argument) + ")"
	case *ast.OptionalChain:
		return e.printWhole(n.Expression)
	case *ast.Optional:
		return e.printWhole(n.Expression) + "?"
	case *ast.BinaryExpression:
		return "(" + e.printWhole(n.Left) + " " + n.Operator.String() + " " + e.printWhole(n.Right) + ")"
	}
	return "(intermediate value)"
}

func afterOptional(node ast.Node) string {
	if _, optional := node.(*ast.Optional); optional {
		return "."
	}
	return ""
}

func shorten(text string, limit int) string {
	for at := range text {
		if at >= limit {
			return text[:at] + "…"
		}
	}
	return text
}
