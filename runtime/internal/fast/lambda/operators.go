package lambda

import (
	"math"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// numeric is an expression that is taken as a number.
type numeric func(*frame) float64

func (c *compiler) unary(n *ast.UnaryExpression) expression {
	switch n.Operator {
	case token.INCREMENT, token.DECREMENT:
		return c.increment(n)
	case token.DELETE:
		return c.deletion(n)
	case token.NOT:
		return c.condition(n).expression()
	case token.TYPEOF:
		operand := c.expression(n.Operand)
		return func(f *frame) value { return f.Text(typeOf(operand(f))) }
	case token.MINUS:
		operand := c.numeric(n.Operand)
		return func(f *frame) value { return jsonvm.Number(-operand(f)) }
	case token.PLUS:
		return c.numeric(n.Operand).expression()
	case token.BITWISE_NOT:
		operand := c.numeric(n.Operand)
		return func(f *frame) value { return jsonvm.Number(float64(^toInt32(operand(f)))) }
	}
	return c.refuse()
}

func (n numeric) expression() expression { return func(f *frame) value { return jsonvm.Number(n(f)) } }

func (e expression) numeric() numeric { return func(f *frame) float64 { return f.timeOrNumber(e(f)) } }

func (c *compiler) numeric(node ast.Expression) numeric {
	switch n := node.(type) {
	case *ast.NumberLiteral:
		if number, ok := numberIn(n); ok {
			return func(*frame) float64 { return number }
		}
	case *ast.Identifier:
		if slot, ok := c.slotOf(n); ok {
			return func(f *frame) float64 { return f.timeOrNumber(f.locals[slot]) }
		}
	case *ast.NewExpression:
		if MakesDate(n) {
			return c.timeOf(n)
		}
	case *ast.BinaryExpression:
		if isArithmetic(n.Operator) {
			return arithmetic(n.Operator, c.numeric(n.Left), c.numeric(n.Right))
		}
	}
	return c.expression(node).numeric()
}

func (c *compiler) binary(n *ast.BinaryExpression) expression {
	switch {
	case isArithmetic(n.Operator):
		return c.numeric(n).expression()
	case n.Operator != token.PLUS && keeperOf(n.Operator) == nil:
		return c.comparison(n).expression()
	}
	return c.operation(n.Operator, c.expression(n.Left), c.operand(n.Operator, n.Right))
}

// operand compiles the right side of an operator, which some evaluate only at need.
func (c *compiler) operand(operator token.Token, node ast.Expression) expression {
	if keeperOf(operator) != nil {
		return c.branch(node)
	}
	return c.expression(node)
}

// keeperOf returns the test by which an operator keeps its left value, or nil if it is no such operator.
func keeperOf(operator token.Token) func(value) bool {
	switch operator {
	case token.LOGICAL_OR:
		return value.Truthy
	case token.LOGICAL_AND:
		return func(v value) bool { return !v.Truthy() }
	case token.COALESCE:
		return func(v value) bool { return !v.IsNullish() }
	}
	return nil
}

// operation compiles an operator that an assignment can have too.
func (c *compiler) operation(operator token.Token, left, right expression) expression {
	if keeps := keeperOf(operator); keeps != nil {
		return func(f *frame) value {
			if v := left(f); keeps(v) {
				return v
			}
			return right(f)
		}
	}
	if isArithmetic(operator) {
		return arithmetic(operator, left.numeric(), right.numeric()).expression()
	}
	if operator != token.PLUS {
		return c.refuse()
	}
	return func(f *frame) value {
		a, b := left(f), right(f)
		x, isNumber := a.Number()
		if y, alsoNumber := b.Number(); isNumber && alsoNumber {
			return jsonvm.Number(x + y)
		}
		if a.IsString() || b.IsString() {
			return f.concatenate(a, b)
		}
		return jsonvm.Number(f.toNumber(a) + f.toNumber(b))
	}
}

func isArithmetic(operator token.Token) bool { return arithmetic(operator, nil, nil) != nil }

// arithmetic returns nil for an operator that does not take numbers alone.
func arithmetic(operator token.Token, a, b numeric) numeric {
	switch operator {
	case token.MINUS:
		return func(f *frame) float64 { return a(f) - b(f) }
	case token.MULTIPLY:
		return func(f *frame) float64 { return a(f) * b(f) }
	case token.SLASH:
		return func(f *frame) float64 { return a(f) / b(f) }
	case token.REMAINDER:
		return func(f *frame) float64 { return remainder(a(f), b(f)) }
	case token.EXPONENT: // Package rewrite has left only squares.
		return func(f *frame) float64 {
			base := a(f)
			if b(f) != 2 {
				giveUp()
			}
			return base * base
		}
	case token.AND:
		return func(f *frame) float64 { return float64(toInt32(a(f)) & toInt32(b(f))) }
	case token.OR:
		return func(f *frame) float64 { return float64(toInt32(a(f)) | toInt32(b(f))) }
	case token.EXCLUSIVE_OR:
		return func(f *frame) float64 { return float64(toInt32(a(f)) ^ toInt32(b(f))) }
	case token.SHIFT_LEFT:
		return func(f *frame) float64 { return float64(toInt32(a(f)) << (toInt32(b(f)) & 31)) }
	case token.SHIFT_RIGHT:
		return func(f *frame) float64 { return float64(toInt32(a(f)) >> (toInt32(b(f)) & 31)) }
	case token.UNSIGNED_SHIFT_RIGHT:
		return func(f *frame) float64 { return float64(uint32(toInt32(a(f))) >> (toInt32(b(f)) & 31)) }
	}
	return nil
}

func toInt32(n float64) int32 {
	if !(math.Abs(n) < 1<<63) { // as NaN is not
		giveUp()
	}
	return int32(int64(n))
}

// remainder spares whole numbers math.Mod, which loops over their bits.
func remainder(a, b float64) float64 {
	const safe = 1 << 53
	if a > 0 && a < safe && b > 0 && b < safe && a == math.Trunc(a) && b == math.Trunc(b) {
		return float64(int64(a) % int64(b))
	}
	return math.Mod(a, b)
}
