package lambda

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/fast/text"
)

func (c *compiler) unary(n *ast.UnaryExpression) expression {
	if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT {
		return c.increment(n)
	}
	operand := c.expression(n.Operand)
	switch n.Operator {
	case token.NOT:
		return func(f *frame) value { return f.boolean(!operand(f).truthy()) }
	case token.MINUS:
		return func(f *frame) value { return number(-operand(f).toNumber()) }
	case token.PLUS:
		return func(f *frame) value { return number(operand(f).toNumber()) }
	}
	return c.refuse()
}

// shortCircuits holds the operators that keep their left value if it passes a test.
var shortCircuits = map[token.Token]func(value) bool{
	token.LOGICAL_OR:  value.truthy,
	token.LOGICAL_AND: func(v value) bool { return !v.truthy() },
	token.COALESCE:    func(v value) bool { return !v.nullish() },
}

func (c *compiler) operation(operator token.Token, left, right expression) expression {
	if keeps := shortCircuits[operator]; keeps != nil {
		return func(f *frame) value {
			if v := left(f); keeps(v) {
				return v
			}
			return right(f)
		}
	}
	arithmetic := func(operate func(a, b float64) float64) expression {
		return func(f *frame) value { return number(operate(f.timeOrNumber(left(f)), f.timeOrNumber(right(f)))) }
	}
	equality := func(equal func(*frame, value, value) bool, wanted bool) expression {
		return func(f *frame) value { return f.boolean(equal(f, left(f), right(f)) == wanted) }
	}
	order := func(holds func(a, b float64) bool) expression {
		return func(f *frame) value { return f.boolean(holds(f.ranks(left(f), right(f)))) }
	}
	switch operator {
	case token.PLUS:
		return func(f *frame) value { return f.plus(left(f), right(f)) }
	case token.MINUS:
		return arithmetic(func(a, b float64) float64 { return a - b })
	case token.MULTIPLY:
		return arithmetic(func(a, b float64) float64 { return a * b })
	case token.SLASH:
		return arithmetic(func(a, b float64) float64 { return a / b })
	case token.REMAINDER:
		return arithmetic(remainder)
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		return equality((*frame).strictlyEqual, operator == token.STRICT_EQUAL)
	case token.EQUAL, token.NOT_EQUAL:
		return equality((*frame).looselyEqual, operator == token.EQUAL)
	case token.LESS:
		return order(func(a, b float64) bool { return a < b })
	case token.LESS_OR_EQUAL:
		return order(func(a, b float64) bool { return a <= b })
	case token.GREATER:
		return order(func(a, b float64) bool { return a > b })
	case token.GREATER_OR_EQUAL:
		return order(func(a, b float64) bool { return a >= b })
	}
	return c.refuse()
}

func (f *frame) plus(a, b value) value {
	if a.isNumber && b.isNumber || !goja.IsString(a.boxed) && !goja.IsString(b.boxed) {
		return number(a.toNumber() + b.toNumber())
	}
	return value{boxed: f.toText(a).Concat(f.toText(b))}
}

// remainder spares whole numbers math.Mod, which loops over their bits.
func remainder(a, b float64) float64 {
	const safe = 1 << 53
	if a > 0 && a < safe && b > 0 && b < safe && a == math.Trunc(a) && b == math.Trunc(b) {
		return float64(int64(a) % int64(b))
	}
	return math.Mod(a, b)
}

func (f *frame) strictlyEqual(a, b value) bool {
	if a.isNumber || b.isNumber {
		return a.isNumber && b.isNumber && a.number == b.number
	}
	return a.boxed.StrictEquals(b.boxed)
}

func (f *frame) looselyEqual(a, b value) bool {
	if a.nullish() || b.nullish() {
		return a.nullish() == b.nullish()
	}
	return f.box(a.primitive()).Equals(f.box(b.primitive()))
}

// ranks returns numbers that compare as two values do.
func (f *frame) ranks(a, b value) (float64, float64) {
	if first, ok := a.boxed.(goja.String); ok {
		if second, ok := b.boxed.(goja.String); ok {
			return float64(text.Compare(first, second)), 0
		}
	}
	return f.timeOrNumber(a), f.timeOrNumber(b)
}

// timeOrNumber also takes a Date, as every operator but + does.
func (f *frame) timeOrNumber(v value) float64 {
	date, isObject := v.boxed.(*goja.Object)
	if !isObject {
		return v.toNumber()
	}
	if f.getTime == nil {
		f.dates = f.Prototype("Date")
		f.getTime = callable(f.dates.Get("getTime"))
	}
	if date.Prototype() != f.dates {
		giveUp()
	}
	return f.getTime(goja.FunctionCall{This: date}).ToFloat()
}
