package lambda

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// condition is an expression that is taken as true or false.
type condition func(*frame) bool

func (holds condition) expression() expression {
	return func(f *frame) value { return jsonvm.Boolean(holds(f)) }
}

func (c *compiler) condition(node ast.Expression) condition {
	switch n := node.(type) {
	case nil:
		return func(*frame) bool { return true }
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			holds := c.condition(n.Operand)
			return func(f *frame) bool { return !holds(f) }
		}
	case *ast.BinaryExpression:
		if n.Operator == token.LOGICAL_AND || n.Operator == token.LOGICAL_OR {
			left, right, decides := c.condition(n.Left), c.condition(n.Right), n.Operator == token.LOGICAL_OR
			return func(f *frame) bool {
				if left(f) == decides {
					return decides
				}
				return right(f)
			}
		}
		if n.Comparison {
			return c.comparison(n)
		}
	}
	inner := c.expression(node)
	return func(f *frame) bool { return inner(f).Truthy() }
}

func (c *compiler) comparison(n *ast.BinaryExpression) condition {
	if holds := orderOf(n.Operator); holds != nil && (isNumeric(n.Left) || isNumeric(n.Right)) {
		left, right := c.countOrNumber(n), c.numeric(n.Right)
		return func(f *frame) bool { return holds(left(f), right(f)) }
	}
	left, right := c.expression(n.Left), c.expression(n.Right)
	switch n.Operator {
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		wanted := n.Operator == token.STRICT_EQUAL
		return func(f *frame) bool { return f.StrictlyEqual(left(f), right(f)) == wanted }
	case token.EQUAL, token.NOT_EQUAL:
		wanted := n.Operator == token.EQUAL
		return func(f *frame) bool { return f.looselyEqual(left(f), right(f)) == wanted }
	case token.IN:
		return func(f *frame) bool {
			key := f.keyOf(left(f))
			return !f.own(right(f), key).IsAbsent() || f.inherits(key)
		}
	}
	holds := orderOf(n.Operator)
	if holds == nil {
		c.refuse()
	}
	return func(f *frame) bool {
		a, b := left(f), right(f)
		if a.IsString() && b.IsString() {
			return holds(float64(f.compareStrings(a, b)), 0)
		}
		return holds(f.timeOrNumber(a), f.timeOrNumber(b))
	}
}

// inherits gives up where the answer would depend on whether the object has a prototype.
func (f *frame) inherits(key string) bool {
	if f.objects.Get(key) != nil {
		giveUp()
	}
	return false
}

// isNumeric reports whether an operand makes a comparison one of numbers.
func isNumeric(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.NumberLiteral:
		return true
	case *ast.NewExpression:
		return MakesDate(n)
	case *ast.BinaryExpression:
		return isArithmetic(n.Operator)
	}
	return false
}

// countOrNumber compiles a left operand. In text.length > 0, whether there is any text says enough, and spares counting it.
func (c *compiler) countOrNumber(n *ast.BinaryExpression) numeric {
	dot, isMember := n.Left.(*ast.DotExpression)
	zero, isNumber := n.Right.(*ast.NumberLiteral)
	if !isMember || dot.Identifier.Name != "length" || !isNumber || zero.Literal != "0" {
		return c.numeric(n.Left)
	}
	receiver := c.expression(dot.Left)
	return func(f *frame) float64 {
		v := receiver(f)
		if v.IsString() && v.Truthy() {
			return 1
		}
		return f.timeOrNumber(f.member(v, "length"))
	}
}

func orderOf(operator token.Token) func(a, b float64) bool {
	switch operator {
	case token.LESS:
		return func(a, b float64) bool { return a < b }
	case token.LESS_OR_EQUAL:
		return func(a, b float64) bool { return a <= b }
	case token.GREATER:
		return func(a, b float64) bool { return a > b }
	case token.GREATER_OR_EQUAL:
		return func(a, b float64) bool { return a >= b }
	}
	return nil
}

func (f *frame) looselyEqual(a, b value) bool {
	if a.IsNullish() || b.IsNullish() {
		return a.IsNullish() == b.IsNullish()
	}
	if !isObject(a) && typeOf(a) == typeOf(b) {
		return f.StrictlyEqual(a, b)
	}
	return f.primitive(a).Equals(f.primitive(b))
}
