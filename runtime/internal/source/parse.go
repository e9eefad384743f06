package source

import (
	"errors"
	"math"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
)

// parse returns a draft's tree, and the function in it that is the program.
func (c *compiler) parse(d *draft) (*ast.Program, *ast.FunctionLiteral, *failure) {
	// With source maps on, a comment in the program could name a file to read.
	tree, err := parser.ParseFile(nil, FileName, d.code, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		offset := d.origin(list[0].Offset)
		if list[0].Message == "Maximum nesting depth exceeded" {
			return nil, nil, &failure{Error: c.depthError(offset), final: true}
		}
		return nil, nil, c.failAt(offset, list[0].Message)
	}
	// Only helpers may come before the function. Anything else means that the code closed it.
	for i, statement := range tree.Body {
		if _, helper := statement.(*ast.VariableStatement); helper {
			continue
		}
		if expression, ok := statement.(*ast.ExpressionStatement); ok && i == len(tree.Body)-1 {
			if function, ok := expression.Expression.(*ast.FunctionLiteral); ok && function.Name != nil && function.Name.Name == wrapperName {
				return tree, function, nil
			}
		}
		break
	}
	return nil, nil, c.failAt(c.end, `Unexpected "}"`)
}

// findings is what one pass over the tree shows.
type findings struct {
	async        bool // see Program.Async
	awaits       bool // outside any inner function
	returns      bool // outside any inner function
	longIntegers bool
	reach
}

// survey moves every position onto the model's text, bounds the depth for the passes that follow,
// and notes what they need to know.
func (c *compiler) survey(tree *ast.Program, function *ast.FunctionLiteral, d *draft) (found findings, failed *failure) {
	for _, helper := range tree.Body[:len(tree.Body)-1] {
		c.disown(helper)
	}
	depth, functions, offset := 0, 0, c.start
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		if at := anchor(node); at != nil && *at > 0 {
			offset = d.origin(int(*at) - 1)
			*at = file.Idx(offset + 1)
		}
		if depth > MaxDepth && failed == nil {
			failed = &failure{Error: c.depthError(offset), final: true}
		}
		if failed != nil {
			return node
		}
		found.note(node, functions == 0)
		inner := 0
		if IsFunction(node) {
			inner = 1
		}
		depth, functions = depth+1, functions+inner
		Children(node, visit)
		depth, functions = depth-1, functions-inner
		c.pointLikeNode(node, d)
		return node
	}
	function.Function = file.Idx(c.nowhere() + 1)
	visit(function.Body)
	return found, failed
}

func (f *findings) note(node ast.Node, top bool) {
	f.reach.note(node)
	switch n := node.(type) {
	case *ast.Identifier:
		// The other two are what esbuild makes of await in an async generator.
		f.async = f.async || n.Name == "Promise" || n.Name == "__await" || n.Name == "__forAwait"
	case *ast.DotExpression:
		f.async = f.async || isPromiseMethod(n.Identifier.Name.String()) || n.Identifier.Name == "Promise"
	case *ast.AwaitExpression:
		f.async, f.awaits = true, f.awaits || top
	case *ast.ForOfStatement:
		f.async, f.awaits = f.async || n.Await, f.awaits || n.Await && top
	case *ast.ReturnStatement:
		f.returns = f.returns || top
	case *ast.NumberLiteral:
		f.longIntegers = f.longIntegers || beyondSafeRange(n)
	}
}

func beyondSafeRange(number *ast.NumberLiteral) bool {
	switch value := number.Value.(type) {
	case int64:
		return value >= 1<<53
	case float64:
		return value >= 1<<53 && !math.IsInf(value, 0)
	}
	return false
}

func isPromiseMethod(name string) bool { return name == "then" || name == "catch" || name == "finally" }

// IsFunction reports whether a node is a function or an arrow.
func IsFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// pointLikeNode gives a call the position of its function's name, as Node does. Source maps have
// no entry for an opening bracket, so this also gives the same columns with and without esbuild.
func (c *compiler) pointLikeNode(node ast.Node, d *draft) {
	switch n := node.(type) {
	case *ast.CallExpression:
		switch callee := n.Callee.(type) {
		case *ast.Identifier, *ast.DotExpression:
			n.LeftParenthesis = *anchor(callee)
		}
	case *ast.BracketExpression:
		if from := int(n.LeftBracket) - 1; d.lowered && from < c.end {
			if to := min(int(n.Member.Idx0())-1, c.end); from < to {
				n.LeftBracket += file.Idx(max(0, strings.LastIndexByte(c.text[from:to], '[')))
			}
		}
	}
}

// disown marks a tree as code that the model did not write.
func (c *compiler) disown(root ast.Node) {
	Inspect(root, func(node ast.Node) bool {
		if at := anchor(node); at != nil {
			*at = file.Idx(c.nowhere() + 1)
		}
		return true
	})
}

// snippet parses code of our own, for adding to a tree.
func (c *compiler) snippet(code string) *ast.Program {
	tree, err := parser.ParseFile(nil, FileName, code, 0, parser.WithDisableSourceMaps)
	if err != nil {
		panic(err) // build reports it
	}
	c.disown(tree)
	return tree
}

func (c *compiler) expression(code string) ast.Expression {
	return c.snippet("(" + code + ")").Body[0].(*ast.ExpressionStatement).Expression
}
