// Package rewrite changes the two parts of a program that goja would not hand
// to a built-in: regular expression literals and the ** operator. It also keeps
// goja from folding an if statement, which it gets wrong.
//
// The result runs only in a realm with ecma.Library. Positions stay as they were.
package rewrite

import (
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/ecma/exact"
	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
)

// AsyncGeneratorGlobal takes esbuild's helper __await, and gives what stands in for its __asyncGenerator.
// That one leaves a finally block at its first await when a loop ends early.
const AsyncGeneratorGlobal = "%asyncGenerator"

// Walker visits a node's children, and puts what visit returns in each one's place.
type Walker func(node ast.Node, visit func(ast.Node) ast.Node)

// Error is a regular expression that is not valid.
type Error struct {
	Message string
	At      file.Idx
}

// Apply rewrites a program that declares nothing at its top level.
func Apply(program *ast.Program, children Walker) *Error {
	if !needsRewriting(program, children) {
		return nil
	}
	found := survey(program, children)
	constants := &ast.LexicalDeclaration{Idx: program.Idx0(), Token: token.CONST}
	standIns := map[ast.Node]ast.Expression{}
	for i, site := range found.literals {
		constant, standIn, err := found.hoist(site, regexps.LiteralGlobal+strconv.Itoa(i))
		if err != nil {
			return &Error{err.Error(), site.node.Idx0()}
		}
		constants.List = append(constants.List, constant)
		standIns[site.node] = standIn
	}
	var replace func(ast.Node) ast.Node
	replace = func(node ast.Node) ast.Node {
		if _, ok := node.(*ast.RegExpLiteral); ok {
			return standIns[node]
		}
		children(node, replace)
		if branch, ok := node.(*ast.IfStatement); ok && isConstant(branch.Test) {
			// When goja drops a branch, a break or a continue in it makes other code jump astray.
			branch.Test = &ast.SequenceExpression{Sequence: []ast.Expression{&ast.NullLiteral{Idx: branch.Test.Idx0()}, branch.Test}}
		}
		return replacePower(node)
	}
	replace(program)
	program.Body = []ast.Statement{&ast.BlockStatement{LeftBrace: constants.Idx, List: append([]ast.Statement{constants}, program.Body...)}}
	return nil
}

// needsRewriting spares most programs the survey, which allocates for each node.
func needsRewriting(program *ast.Program, children Walker) (needed bool) {
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.RegExpLiteral:
			needed = true
		case *ast.IfStatement:
			needed = needed || isConstant(n.Test)
		case *ast.BinaryExpression:
			needed = needed || n.Operator == token.EXPONENT
		case *ast.AssignExpression:
			needed = needed || n.Operator == token.EXPONENT
		}
		if !needed {
			children(node, visit)
		}
		return node
	}
	visit(program)
	return needed
}

// isConstant reports whether goja may work an expression out as it compiles.
func isConstant(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.BooleanLiteral, *ast.NumberLiteral, *ast.StringLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return isConstant(n.Operand)
	case *ast.BinaryExpression:
		shortCircuits := n.Operator == token.LOGICAL_AND || n.Operator == token.LOGICAL_OR || n.Operator == token.COALESCE
		return isConstant(n.Left) && (shortCircuits || isConstant(n.Right))
	}
	return false
}

// hoist makes a constant for a literal, and the expression that takes the literal's place.
func (f *findings) hoist(s *site, name string) (constant *ast.Binding, standIn ast.Expression, err error) {
	literal := s.node.(*ast.RegExpLiteral)
	var source goja.StringBuilder
	source.WriteUTF8String(literal.Pattern)
	parsed, err := regexps.Parse(source.String(), literal.Flags)
	if err != nil {
		return nil, nil, err
	}
	use := f.useOf(s, parsed.Flags)
	constant = &ast.Binding{
		Target: identifier(name, literal.Idx),
		Initializer: call(regexps.LiteralGlobal, literal,
			&ast.StringLiteral{Idx: literal.Idx, Value: unistring.NewFromString(literal.Pattern)},
			&ast.StringLiteral{Idx: literal.Idx, Value: unistring.String(literal.Flags)},
			&ast.NumberLiteral{Idx: literal.Idx, Value: int64(use)}),
	}
	if use&regexps.Shared != 0 {
		return constant, identifier(name, literal.Idx), nil
	}
	return constant, call(name, literal), nil
}

// replacePower is needed because Go's math.Pow rounds at each multiplication: 1.1 ** 10 would be off in its last digit.
func replacePower(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.BinaryExpression:
		// A square is one multiplication.
		if exponent, isNumber := n.Right.(*ast.NumberLiteral); n.Operator == token.EXPONENT && (!isNumber || exponent.Literal != "2") {
			return call(exact.PowerGlobal, n, n.Left, n.Right)
		}
	case *ast.AssignExpression:
		if n.Operator == token.EXPONENT && isPlainPath(n.Left) {
			n.Operator, n.Right = token.ASSIGN, call(exact.PowerGlobal, n, n.Left, n.Right)
		}
	}
	return node
}

// isPlainPath reports whether a target such as a.b[i] can be evaluated twice.
func isPlainPath(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.Identifier, *ast.ThisExpression, *ast.StringLiteral, *ast.NumberLiteral:
		return true
	case *ast.DotExpression:
		return isPlainPath(n.Left)
	case *ast.PrivateDotExpression:
		return isPlainPath(n.Left)
	case *ast.BracketExpression:
		return isPlainPath(n.Left) && isPlainPath(n.Member)
	}
	return false
}

func identifier(name string, at file.Idx) *ast.Identifier {
	return &ast.Identifier{Name: unistring.NewFromString(name), Idx: at}
}

func call(name string, inPlaceOf ast.Node, args ...ast.Expression) ast.Expression {
	at := inPlaceOf.Idx0()
	return &ast.CallExpression{Callee: identifier(name, at), LeftParenthesis: at, ArgumentList: args, RightParenthesis: inPlaceOf.Idx1() - 1}
}
