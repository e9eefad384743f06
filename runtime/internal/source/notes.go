package source

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// programName is the program's function in stack traces. No variable can have this name.
const programName = "<program>"

// addNotes has the program keep some variables' values as properties of its own function, where
// they can be read after a failure: goja shows nothing of a function's variables. Only code that
// runs once, or that has just awaited, takes notes, so they cost no measurable time.
func addNotes(function *ast.FunctionLiteral, nowhere file.Idx) {
	function.Name = &ast.Identifier{Name: programName, Idx: nowhere}
	count, repeats, functions := 0, false, 0
	note := func(value *ast.Expression) {
		switch (*value).(type) {
		case *ast.AwaitExpression:
		case *ast.CallExpression, *ast.NewExpression, *ast.ObjectLiteral, *ast.ArrayLiteral, *ast.ConditionalExpression, *ast.BinaryExpression, *ast.StringLiteral, *ast.TemplateLiteral:
			if repeats {
				return
			}
		default:
			return
		}
		count++
		// With no position of its own, the note leaves an error that follows it pointing at the value.
		*value = &ast.AssignExpression{Operator: token.ASSIGN, Right: *value, Left: &ast.DotExpression{
			Left:       &ast.Identifier{Name: programName},
			Identifier: ast.Identifier{Name: unistring.String("note" + strconv.Itoa(count))},
		}}
	}
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		outer, outerFunctions := repeats, functions
		switch n := node.(type) {
		case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement, *ast.ClassLiteral:
			repeats = true
		case *ast.FunctionLiteral:
			functions++
			repeats = repeats || functions > 1 || len(n.ParameterList.List) > 0 || !n.Async && (n.Name == nil || n.Name.Name != "main")
		case *ast.ArrowFunctionLiteral:
			functions++
			repeats = repeats || functions > 1 || len(n.ParameterList.List) > 0 || !n.Async
		}
		Children(node, visit)
		switch n := node.(type) {
		case *ast.Binding:
			note(&n.Initializer)
		case *ast.AssignExpression:
			if _, awaited := n.Right.(*ast.AwaitExpression); awaited && n.Operator == token.ASSIGN && nameOf(n.Left) != "" {
				note(&n.Right)
			}
		case *ast.DotExpression:
			if _, awaited := n.Left.(*ast.AwaitExpression); awaited {
				note(&n.Left)
			}
		case *ast.ForOfStatement:
			repeats = outer
			note(&n.Source)
		}
		repeats, functions = outer, outerFunctions
		return node
	}
	visit(function.Body)
}

// Note takes apart an expression of Tree whose latest value the program keeps. key names the
// property that holds it, on the function that Code evaluated to.
func Note(node ast.Node) (key string, value ast.Expression, ok bool) {
	if assign, ok := node.(*ast.AssignExpression); ok {
		if object, key, ok := Member(assign.Left); ok && nameOf(object) == programName {
			return key, assign.Right, true
		}
	}
	return "", nil, false
}
