package lambda

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

func (c *compiler) expression(node ast.Expression) expression {
	if !c.proceeds() {
		return nil
	}
	switch n := node.(type) {
	case *ast.Identifier:
		return c.variable(n.Name)
	case *ast.ThisExpression:
		return c.variable(This)
	case *ast.StringLiteral:
		return c.text(n.Value)
	case *ast.NumberLiteral:
		if number, ok := numberIn(n); ok {
			return constant(jsonvm.Number(number))
		}
	case *ast.BooleanLiteral:
		return constant(jsonvm.Boolean(n.Value))
	case *ast.NullLiteral:
		return constant(jsonvm.Null())
	case *ast.TemplateLiteral:
		return c.template(n)
	case *ast.ArrayLiteral:
		return c.arrayLiteral(n)
	case *ast.ObjectLiteral:
		return c.objectLiteral(n)
	case *ast.ConditionalExpression:
		return c.conditional(n)
	case *ast.SequenceExpression:
		return c.sequence(n)
	case *ast.UnaryExpression:
		return c.unary(n)
	case *ast.BinaryExpression:
		return c.binary(n)
	case *ast.DotExpression:
		return c.member(n)
	case *ast.BracketExpression:
		return c.computedMember(n)
	case *ast.CallExpression:
		return c.call(n)
	case *ast.NewExpression:
		return c.construction(n)
	case *ast.AssignExpression:
		return c.assignment(n)
	case *ast.Optional:
		return replacing(c.expression(n.Expression), value.IsNullish, value{})
	case *ast.OptionalChain:
		return replacing(c.expression(n.Expression), value.IsAbsent, jsonvm.Undefined())
	}
	return c.refuse()
}

func (c *compiler) conditional(n *ast.ConditionalExpression) expression {
	test, then, otherwise := c.condition(n.Test), c.branch(n.Consequent), c.branch(n.Alternate)
	return func(f *frame) value {
		if test(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

func (c *compiler) sequence(n *ast.SequenceExpression) expression {
	steps := c.arguments(n.Sequence).each
	return func(f *frame) (last value) {
		for _, step := range steps {
			last = step(f)
		}
		return last
	}
}

func replacing(inner expression, when func(value) bool, with value) expression {
	return func(f *frame) value {
		if v := inner(f); !when(v) {
			return v
		}
		return with
	}
}

func (c *compiler) member(n *ast.DotExpression) expression {
	key := n.Identifier.Name.String()
	switch left := n.Left.(type) {
	case *ast.Identifier:
		if slot, ok := c.slotOf(left); ok {
			return func(f *frame) value { return f.member(f.locals[slot], key) }
		}
	case *ast.DotExpression:
		receiver, outer := c.expression(left.Left), left.Identifier.Name.String()
		return func(f *frame) value {
			v := receiver(f)
			if record := v.Record(); record != nil {
				if found := record.Inner(outer, key); !found.IsAbsent() {
					return found
				}
			}
			return f.member(f.member(v, outer), key)
		}
	}
	receiver := c.expression(n.Left)
	return func(f *frame) value { return f.member(receiver(f), key) }
}

func (f *frame) member(receiver value, key string) value {
	if record := receiver.Record(); record != nil {
		if found := record.Load(key); !found.IsAbsent() {
			return found
		}
		if f.objects.Get(key) != nil {
			giveUp()
		}
		f.NoteMiss(record, key)
		return jsonvm.Undefined()
	}
	if object := receiver.Object(); object != nil {
		return f.property(object, key)
	}
	if key == "length" {
		if s, ok := receiver.Text(); ok {
			if walked := f.Walked(s); walked != nil {
				return integer(walked.Length())
			}
			return integer(text.Length(s))
		} else if list := receiver.List(); list != nil {
			return integer(list.Len())
		} else if s, ok := receiver.Other().(goja.String); ok {
			return integer(s.Length())
		}
	}
	if list := receiver.List(); list != nil && list.Array() != nil {
		return f.property(list.Array(), key)
	} else if list != nil && key == "groups" {
		return orUndefined(list.Groups())
	}
	if !receiver.IsAbsent() {
		giveUp()
	}
	return receiver
}

// property reads one of goja's objects.
func (f *frame) property(object *goja.Object, key string) value {
	if c := f.cell(object, f.Text(key)); c != nil && !c.table.isCollection {
		return c.value
	}
	if f.isPlain(object) || f.isArray(object) {
		return f.of(object.Get(key))
	}
	// It may inherit from an object that has a table.
	for above := object.Prototype(); above != nil; above = above.Prototype() {
		f.flushTableOf(above)
	}
	found := object.Get(key)
	if found == nil { // It may be a promise, which only goja's own read makes throw.
		giveUp()
	}
	return f.Of(found)
}

// index returns a key that is an array's index.
func index(key value) (at int, ok bool) {
	n, ok := key.Number()
	whole := int32(n)
	return int(whole), ok && whole >= 0 && float64(whole) == n
}

func (c *compiler) computedMember(n *ast.BracketExpression) expression {
	receiver, computed := c.expression(n.Left), c.expression(n.Member)
	return func(f *frame) value {
		from := receiver(f)
		if from.IsAbsent() {
			return from
		}
		return f.element(from, computed(f))
	}
}

func (f *frame) element(from, key value) value {
	at, isIndex := index(key)
	if !isIndex || from.Record() != nil {
		return f.member(from, f.keyOf(key))
	}
	if list := from.List(); list != nil {
		return orUndefined(f.Lighten(list.Stored(at)))
	}
	if object := from.Object(); object != nil {
		if f.isArray(object) {
			return f.of(object.GetIdx(int64(at)))
		}
		return f.property(object, f.keyOf(key))
	}
	if s, ok := from.Text(); ok && f.Walked(s) == nil {
		if piece := text.Piece(f.Codec, s, at, at+1); !piece.IsAbsent() && piece.Truthy() {
			return piece
		}
	}
	s, isString := f.Box(from).(goja.String)
	if !isString {
		giveUp()
	}
	if at >= s.Length() {
		return jsonvm.Undefined()
	}
	return f.Of(s.Substring(at, at+1))
}
