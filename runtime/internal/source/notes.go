package source

import (
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// programName is the program's function in stack traces. No variable can have this name.
const programName = "<program>"

// addNotes has the program keep some variables' values as properties of its own function, where
// they can be read after a failure: goja shows nothing of a function's variables.
//
// Only code that runs once, has just awaited or is about to throw takes notes, so they cost no measurable time.
// A variable that is set in several places gets none, so a note does not hold on to a value that
// the program let go of.
func addNotes(function *ast.FunctionLiteral) {
	type candidate struct {
		variable string // empty if the value goes to no one variable
		value    *ast.Expression
		declares bool
	}
	var candidates []candidate
	assignments := map[string]int{}
	repeats, functions := false, 0
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		outerRepeats, outerFunctions := repeats, functions
		switch n := node.(type) {
		case *ast.Binding:
			if isAwait(n.Initializer) || !repeats && isOpaque(n.Initializer) {
				candidates = append(candidates, candidate{nameOf(n.Target), &n.Initializer, true})
			}
		case *ast.AssignExpression:
			if name := nameOf(n.Left); name != "" {
				if assignments[name]++; isAwait(n.Right) {
					candidates = append(candidates, candidate{name, &n.Right, false})
				}
			}
		case *ast.ThrowStatement:
			if _, made := n.Argument.(*ast.NewExpression); !made {
				candidates = append(candidates, candidate{"", &n.Argument, true})
			}
		case *ast.ForOfStatement:
			if repeats = true; isAwait(n.Source) {
				candidates = append(candidates, candidate{"", &n.Source, true})
			}
		case *ast.ForStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement, *ast.ClassLiteral:
			repeats = true
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			functions++
			repeats = repeats || functions > 1 || !looksLikeMain(n)
		}
		Children(node, visit)
		repeats, functions = outerRepeats, outerFunctions
		return node
	}
	visit(function.Body)

	for i, c := range candidates {
		if count := assignments[c.variable]; count == 0 || count == 1 && !c.declares {
			// With no position of its own, a note leaves an error that follows it pointing at the value.
			*c.value = &ast.AssignExpression{Operator: token.ASSIGN, Right: *c.value, Left: &ast.DotExpression{
				Left:       &ast.Identifier{Name: programName},
				Identifier: ast.Identifier{Name: unistring.String("note" + strconv.Itoa(i))},
			}}
		}
	}
}

// nameProgram gives the function its name, and leaves it in a global variable of that name for Noted.
func nameProgram(tree *ast.Program, statement *ast.ExpressionStatement, function *ast.FunctionLiteral) {
	function.Name = &ast.Identifier{Name: programName, Idx: function.Function}
	statement.Expression = &ast.AssignExpression{Operator: token.ASSIGN, Left: function.Name, Right: function}
	declaration := &ast.LexicalDeclaration{Idx: function.Function, Token: token.LET, List: []*ast.Binding{{Target: function.Name}}}
	tree.Body = append([]ast.Statement{declaration}, tree.Body...)
}

func isAwait(node ast.Node) bool {
	_, ok := node.(*ast.AwaitExpression)
	return ok
}

// isOpaque reports whether an expression's value cannot be worked out from other variables later.
func isOpaque(node ast.Node) bool {
	switch node.(type) {
	case *ast.CallExpression, *ast.NewExpression, *ast.ObjectLiteral, *ast.ArrayLiteral, *ast.ConditionalExpression, *ast.BinaryExpression, *ast.TemplateLiteral:
		return true
	}
	return false
}

func looksLikeMain(function ast.Node) bool {
	if arrow, ok := function.(*ast.ArrowFunctionLiteral); ok {
		return arrow.Async && len(arrow.ParameterList.List) == 0
	}
	f := function.(*ast.FunctionLiteral)
	return len(f.ParameterList.List) == 0 && (f.Async || f.Name != nil && f.Name.Name == "main")
}

// Note takes apart an expression of Tree whose latest value the program keeps. Noted reads it by its key.
func Note(node ast.Node) (key string, value ast.Expression, ok bool) {
	if assign, ok := node.(*ast.AssignExpression); ok {
		if object, key, ok := Member(assign.Left); ok && nameOf(object) == programName {
			return key, assign.Right, true
		}
	}
	return "", nil, false
}

// Noted returns the value that the program running in a VM last kept under a key, or nil.
func Noted(vm *goja.Runtime, key string) goja.Value {
	if function, ok := vm.Get(programName).(*goja.Object); ok {
		return function.Get(key)
	}
	return nil
}
