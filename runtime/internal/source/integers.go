package source

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// keepDigits makes a BigInt of each integer literal beyond the safe range, as a result's ids are.
// A literal stays a number where the program computes with it, directly or through a variable.
func (c *compiler) keepDigits(function *ast.FunctionLiteral) {
	numeric := map[*ast.NumberLiteral]bool{}
	computed := map[string]bool{}
	var computes func(ast.Node)
	computes = func(operand ast.Node) {
		switch n := operand.(type) {
		case *ast.NumberLiteral:
			numeric[n] = true
		case *ast.Identifier:
			computed[nameOf(n)] = true
		case *ast.UnaryExpression:
			computes(n.Operand)
		case *ast.ConditionalExpression:
			computes(n.Consequent)
			computes(n.Alternate)
		case *ast.BinaryExpression:
			if isLogical(n.Operator) {
				computes(n.Left)
				computes(n.Right)
			}
		}
	}
	Inspect(function, func(node ast.Node) bool {
		for _, operand := range numericOperands(node) {
			computes(operand)
		}
		return true
	})
	Inspect(function, func(node ast.Node) bool {
		if b, ok := node.(*ast.Binding); ok && computed[nameOf(b.Target)] {
			computes(b.Initializer)
		} else if a, ok := node.(*ast.AssignExpression); ok && computed[nameOf(a.Left)] {
			computes(a.Right)
		}
		return true
	})

	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		if number, ok := node.(*ast.NumberLiteral); ok && !numeric[number] {
			if digits := c.digits(number); digits != nil {
				number.Value = digits
			}
		}
		if compare, ok := node.(*ast.BinaryExpression); ok && (compare.Operator == token.STRICT_EQUAL || compare.Operator == token.STRICT_NOT_EQUAL) {
			if test := c.equalsEither(compare); test != nil {
				node = test
			}
		}
		Children(node, visit)
		return node
	}
	visit(function)
}

func isLogical(operator token.Token) bool {
	return operator == token.LOGICAL_AND || operator == token.LOGICAL_OR || operator == token.COALESCE
}

// numericOperands returns the children of a node that have to be numbers.
func numericOperands(node ast.Node) []ast.Expression {
	switch n := node.(type) {
	case *ast.BinaryExpression:
		_, leftText := n.Left.(*ast.StringLiteral)
		_, rightText := n.Right.(*ast.StringLiteral)
		if !n.Comparison && !isLogical(n.Operator) && (n.Operator != token.PLUS || !leftText && !rightText) {
			return []ast.Expression{n.Left, n.Right}
		}
	case *ast.AssignExpression:
		if n.Operator != token.ASSIGN && !isLogical(n.Operator) {
			return []ast.Expression{n.Left, n.Right}
		}
	case *ast.UnaryExpression:
		if n.Operator != token.MINUS && n.Operator != token.NOT {
			return []ast.Expression{n.Operand}
		}
	case *ast.DotExpression:
		if n.Identifier.Name != "toString" {
			return []ast.Expression{n.Left}
		}
	case *ast.NewExpression:
		if nameOf(n.Callee) == "Date" {
			return n.ArgumentList
		}
	case *ast.CallExpression:
		if object, _, _ := Member(n.Callee); nameOf(object) == "Math" || nameOf(object) == "Number" ||
			nameOf(n.Callee) == "isFinite" || nameOf(n.Callee) == "isNaN" {
			return n.ArgumentList
		}
	}
	return nil
}

// digits returns the exact value of an integer literal beyond the safe range, or nil. It reads the
// model's text, because esbuild prints the rounded value.
func (c *compiler) digits(number *ast.NumberLiteral) *big.Int {
	at := int(number.Idx) - 1
	if !beyondSafeRange(number) || at >= c.end {
		return nil
	}
	// esbuild folds a minus sign into the number, and maps the two together.
	at = c.end - len(strings.TrimLeft(c.text[at:c.end], "-( "))
	word := wordAt(c.text, at)
	if strings.HasPrefix(c.text[at+len(word):], ".") {
		return nil
	}
	digits, _ := new(big.Int).SetString(word, 0)
	return digits
}

// equalsEither rewrites x === 9007199254740993 to hold for the exact BigInt and, as in Node, for
// the rounded number. It returns nil if neither side is such a literal.
func (c *compiler) equalsEither(compare *ast.BinaryExpression) ast.Expression {
	for _, sides := range [][2]ast.Expression{{compare.Right, compare.Left}, {compare.Left, compare.Right}} {
		literal, sign := sides[0], ""
		if minus, ok := literal.(*ast.UnaryExpression); ok && minus.Operator == token.MINUS {
			literal, sign = minus.Operand, "-"
		}
		number, ok := literal.(*ast.NumberLiteral)
		if !ok {
			continue
		}
		if digits := c.digits(number); digits != nil {
			test := fmt.Sprintf("(x => (x === %[1]s%[2]dn || x === %[1]s%[2]d) === %[3]t)()", sign, digits, compare.Operator == token.STRICT_EQUAL)
			call := c.expression(test).(*ast.CallExpression)
			call.ArgumentList = []ast.Expression{sides[1]}
			return call
		}
	}
	return nil
}
