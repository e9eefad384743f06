package source

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// CaughtGlobal names a function that the VM must have. A program gives it each value that it has
// caught, before it looks at that value, and gets the value back.
const CaughtGlobal = "%caught"

// markCatches calls CaughtGlobal at the start of each catch clause, and of each function that is
// written as a promise's rejection handler. Code that throws nothing never gets there.
func markCatches(function *ast.FunctionLiteral) {
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		Children(node, visit)
		switch n := node.(type) {
		case *ast.CatchStatement:
			markClause(n)
		case *ast.CallExpression:
			_, method, _ := Member(n.Callee)
			if count := len(n.ArgumentList); method == "catch" && count == 1 || method == "then" && count == 2 {
				markHandler(n.ArgumentList[count-1])
			}
		}
		return node
	}
	visit(function.Body)
}

func markClause(clause *ast.CatchStatement) {
	switch parameter := clause.Parameter.(type) {
	case *ast.Identifier:
		prepend(clause.Body, &ast.ExpressionStatement{Expression: caught(parameter)})
	case *ast.ObjectPattern:
		name := &ast.Identifier{Name: "%error", Idx: parameter.Idx0()}
		clause.Parameter = name
		prepend(clause.Body, &ast.LexicalDeclaration{Idx: name.Idx, Token: token.LET, List: []*ast.Binding{{Target: parameter, Initializer: caught(name)}}})
	}
}

func markHandler(handler ast.Expression) {
	var parameters *ast.ParameterList
	var body ast.Node
	switch function := handler.(type) {
	case *ast.FunctionLiteral:
		parameters, body = function.ParameterList, function.Body
	case *ast.ArrowFunctionLiteral:
		parameters, body = function.ParameterList, function.Body
	}
	if parameters == nil || len(parameters.List) == 0 {
		return
	}
	name, ok := parameters.List[0].Target.(*ast.Identifier)
	if !ok {
		return
	}
	switch body := body.(type) {
	case *ast.BlockStatement:
		prepend(body, &ast.ExpressionStatement{Expression: caught(name)})
	case *ast.ExpressionBody:
		body.Expression = &ast.SequenceExpression{Sequence: []ast.Expression{caught(name), body.Expression}}
	}
}

func caught(name *ast.Identifier) ast.Expression {
	argument := *name
	return &ast.CallExpression{
		Callee:          &ast.Identifier{Name: CaughtGlobal, Idx: name.Idx},
		LeftParenthesis: name.Idx, ArgumentList: []ast.Expression{&argument}, RightParenthesis: name.Idx,
	}
}

// prepend leaves a directive such as "use strict" in front.
func prepend(block *ast.BlockStatement, statement ast.Statement) {
	at := 0
	if len(block.List) > 0 {
		if first, ok := block.List[0].(*ast.ExpressionStatement); ok {
			if _, directive := first.Expression.(*ast.StringLiteral); directive {
				at = 1
			}
		}
	}
	block.List = slices.Insert(block.List, at, statement)
}
