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
	wanted := orderOf(n.Operator)
	if wanted != 0 && (isNumeric(n.Left) || isNumeric(n.Right)) {
		left, right := c.countOrNumber(n), c.numeric(n.Right)
		return func(f *frame) bool { return wanted.holds(left(f), right(f)) }
	}
	left, right := c.expression(n.Left), c.expression(n.Right)
	switch n.Operator {
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		same := n.Operator == token.STRICT_EQUAL
		return func(f *frame) bool { return f.StrictlyEqual(left(f), right(f)) == same }
	case token.EQUAL, token.NOT_EQUAL:
		same := n.Operator == token.EQUAL
		return func(f *frame) bool { return f.looselyEqual(left(f), right(f)) == same }
	case token.IN:
		return func(f *frame) bool {
			key := f.keyOf(left(f))
			return !f.own(right(f), key).IsAbsent() || f.inherits(key)
		}
	}
	if wanted == 0 {
		c.refuse()
	}
	return func(f *frame) bool {
		a, b := left(f), right(f)
		if a.IsString() && b.IsString() {
			return wanted.holds(float64(f.compareStrings(a, b)), 0)
		}
		return wanted.holds(f.timeOrNumber(a), f.timeOrNumber(b))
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

// ordering is the set of outcomes for which a comparison is true.
type ordering uint8

const (
	less ordering = 1 << iota
	equal
	greater
)

// orderOf returns 0 for an operator that does not order.
func orderOf(operator token.Token) ordering {
	switch operator {
	case token.LESS:
		return less
	case token.LESS_OR_EQUAL:
		return less | equal
	case token.GREATER:
		return greater
	case token.GREATER_OR_EQUAL:
		return greater | equal
	}
	return 0
}

func (o ordering) holds(a, b float64) bool {
	return a < b && o&less != 0 || a > b && o&greater != 0 || a == b && o&equal != 0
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
