package lambda

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// numberIn returns false for a BigInt.
func numberIn(n *ast.NumberLiteral) (number float64, ok bool) {
	if whole, ok := n.Value.(int64); ok {
		return float64(whole), true
	}
	number, ok = n.Value.(float64)
	return number, ok
}

// utf8 refuses a string that may hold half a surrogate pair.
func (c *compiler) utf8(s unistring.String) string {
	text := s.String()
	if jsonvm.MayBeInexact(text) {
		c.refuse()
	}
	return text
}

func (c *compiler) text(s unistring.String) expression {
	text := c.utf8(s)
	return func(f *frame) value { return f.Text(text) }
}

func (c *compiler) template(n *ast.TemplateLiteral) expression {
	if n.Tag != nil {
		return c.refuse()
	}
	holes, texts := c.arguments(n.Expressions).each, make([]string, len(n.Elements))
	for i, element := range n.Elements {
		texts[i] = c.utf8(element.Parsed)
	}
	return func(f *frame) value {
		floor := len(f.bytes)
		for i, hole := range holes {
			f.bytes = append(f.bytes, texts[i]...)
			f.appendText(hole(f))
		}
		f.bytes = append(f.bytes, texts[len(holes)]...)
		return f.popText(floor)
	}
}

func (c *compiler) arrayLiteral(n *ast.ArrayLiteral) expression {
	items := c.arguments(n.Value)
	return func(f *frame) value {
		values := items.evaluate(f)
		f.release(values)
		return jsonvm.CopyList(values...)
	}
}

// property takes apart a plain `key: value` or `key`, of a literal or a pattern.
func (c *compiler) property(property ast.Property) (key string, value ast.Expression) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		return p.Name.Name.String(), &p.Name
	case *ast.PropertyKeyed:
		if name, ok := p.Key.(*ast.StringLiteral); ok && p.Kind == ast.PropertyKindValue && name.Value != "__proto__" {
			return c.utf8(name.Value), p.Value
		}
	}
	c.refuse()
	return "", nil
}

func (c *compiler) objectLiteral(n *ast.ObjectLiteral) expression {
	steps := make([]func(*frame), len(n.Value))
	for i, property := range n.Value {
		steps[i] = c.literalMember(property)
	}
	var builder jsonvm.Builder
	return func(f *frame) value {
		floor := len(f.members)
		for _, step := range steps {
			step(f)
		}
		return f.popObject(&builder, floor)
	}
}

func (c *compiler) literalMember(property ast.Property) func(*frame) {
	if spread, ok := property.(*ast.SpreadElement); ok {
		from := c.expression(spread.Expression)
		return func(f *frame) {
			if v := from(f); v.Truthy() { // ...(test && {…})
				f.pushMembers(v)
			}
		}
	}
	if keyed, ok := property.(*ast.PropertyKeyed); ok && keyed.Computed && keyed.Kind == ast.PropertyKindValue {
		key, member := c.expression(keyed.Key), c.expression(keyed.Value)
		return func(f *frame) {
			made := jsonvm.Member{Key: f.keyOf(key(f)), Value: member(f)}
			f.members = append(f.members, made)
		}
	}
	key, node := c.property(property)
	member := c.expression(node)
	return func(f *frame) {
		made := jsonvm.Member{Key: key, Value: member(f)}
		f.members = append(f.members, made)
	}
}

// construction compiles new Date(value), new Set(…) and new Map(…).
func (c *compiler) construction(n *ast.NewExpression) expression {
	if MakesDate(n) {
		return c.newDate(n)
	}
	if name, ok := n.Callee.(*ast.Identifier); ok && (name.Name == "Set" || name.Name == "Map") {
		return c.newCollection(name, n.ArgumentList)
	}
	return c.refuse()
}

// objectAssign compiles Object.assign(…).
func (c *compiler) objectAssign(class *ast.Identifier, nodes []ast.Expression) expression {
	c.effects++
	global, arguments := c.builtIn(class, "assign"), c.arguments(nodes)
	return func(f *frame) value {
		global.find(f)
		values := arguments.evaluate(f)
		if len(values) == 0 || !isObject(values[0]) {
			giveUp()
		}
		for _, from := range values[1:] {
			floor := len(f.members)
			if !from.IsNullish() {
				f.pushMembers(from)
			}
			for _, each := range f.members[floor:] {
				f.setElement(values[0], f.Text(each.Key), f.Lighten(each.Value), false)
			}
			f.members = f.members[:floor]
		}
		f.release(values)
		return values[0]
	}
}
