package source

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// CaughtGlobal names a function that the VM must have. A program gives it each value that it has
// caught, before it looks at that value, and gets the value back.
const CaughtGlobal = "%caught"

// markCatches calls CaughtGlobal at the start of each catch clause. Code that throws nothing never gets there.
func markCatches(function *ast.FunctionLiteral) {
	Inspect(function.Body, func(node ast.Node) bool {
		if clause, ok := node.(*ast.CatchStatement); ok {
			markClause(clause)
		}
		return true
	})
}

func markClause(clause *ast.CatchStatement) {
	prepend := func(statement ast.Statement) { clause.Body.List = slices.Insert(clause.Body.List, 0, statement) }
	switch parameter := clause.Parameter.(type) {
	case *ast.Identifier:
		prepend(&ast.ExpressionStatement{Expression: caught(parameter)})
	case *ast.ObjectPattern:
		name := &ast.Identifier{Name: "%error", Idx: parameter.Idx0()}
		clause.Parameter = name
		prepend(&ast.LexicalDeclaration{Idx: name.Idx, Token: token.LET, List: []*ast.Binding{{Target: parameter, Initializer: caught(name)}}})
	}
}

func caught(name *ast.Identifier) ast.Expression {
	argument := *name
	return callOf(CaughtGlobal, name.Idx, &argument)
}
