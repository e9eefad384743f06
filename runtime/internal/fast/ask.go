package fast

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/fast/lambda"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// answerWhenAsked starts a function with `if (asked) return [number, ...captures]`.
func (rw *rewriter) answerWhenAsked(literal *lambda.Literal) {
	at := literal.Body.Idx0()
	asked := rw.constant("asked", at, func() ast.Expression { return &ast.BooleanLiteral{Idx: at} })
	rw.constant("ask", at, func() ast.Expression {
		return callOf(rw.shortcut(at, (*Shortcuts).takeAsker), []ast.Expression{assigner(at, []unistring.String{asked.(*ast.Identifier).Name})}, at, at)
	})
	number := ast.Expression(&ast.NumberLiteral{Idx: at, Value: int64(literal.Number)})
	answer := &ast.ArrayLiteral{LeftBracket: at, Value: slices.Insert(reads(at, literal.Captures), 0, number), RightBracket: at}

	rw.edits = append(rw.edits, func() func() {
		if short, ok := literal.Body.(*ast.ExpressionBody); ok {
			original := short.Expression
			short.Expression = &ast.ConditionalExpression{Test: asked, Consequent: answer, Alternate: original}
			return func() { short.Expression = original }
		}
		block := literal.Body.(*ast.BlockStatement)
		original := block.List
		first := ast.Statement(&ast.IfStatement{If: at, Test: asked, Consequent: &ast.ReturnStatement{Return: at, Argument: answer}})
		block.List = slices.Insert(slices.Clone(original), directives(original), first)
		return func() { block.List = original }
	})
}

// directives counts the statements, such as "use strict", that have to stay first.
func directives(list []ast.Statement) (count int) {
	for ; count < len(list); count++ {
		statement, ok := list[count].(*ast.ExpressionStatement)
		if !ok {
			break
		}
		if _, ok := statement.Expression.(*ast.StringLiteral); !ok {
			break
		}
	}
	return count
}

// takeAsker is a function that is given the one which assigns asked.
func (s *Shortcuts) takeAsker() any {
	return func(call goja.FunctionCall) goja.Value {
		s.setAsked = realm.Callable(call.Argument(0))
		return goja.Undefined()
	}
}

// Ask implements lambda.Asker.
func (s *Shortcuts) Ask(function *goja.Object, arguments []goja.Value) goja.Value {
	set := func(asked bool) {
		s.setAsked(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{s.realm.ToValue(asked)}})
	}
	set(true)
	var answer goja.Value
	failure := s.realm.Try(func() {
		answer = realm.Callable(function)(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments})
	})
	if set(false); failure != nil {
		panic(failure)
	}
	return answer
}
