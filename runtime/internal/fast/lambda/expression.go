package lambda

import (
	"math"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

func (c *compiler) expression(node ast.Expression) expression {
	switch n := node.(type) {
	case *ast.Identifier:
		return c.variable(n.Name)
	case *ast.StringLiteral:
		return constant(value{boxed: literal(n.Value)})
	case *ast.NumberLiteral:
		switch n := n.Value.(type) {
		case int64:
			return constant(number(float64(n)))
		case float64:
			return constant(number(n))
		}
	case *ast.BooleanLiteral:
		return func(f *frame) value { return f.boolean(n.Value) }
	case *ast.NullLiteral:
		return constant(value{boxed: goja.Null()})
	case *ast.TemplateLiteral:
		return c.template(n)
	case *ast.ArrayLiteral:
		return c.arrayLiteral(n)
	case *ast.ObjectLiteral:
		return c.objectLiteral(n)
	case *ast.ConditionalExpression:
		return conditional(c.expression(n.Test), c.expression(n.Consequent), c.expression(n.Alternate))
	case *ast.UnaryExpression:
		return c.unary(n)
	case *ast.BinaryExpression:
		return c.operation(n.Operator, c.operand(n), c.expression(n.Right))
	case *ast.DotExpression:
		return c.member(n)
	case *ast.BracketExpression:
		return c.computedMember(n)
	case *ast.CallExpression:
		return c.call(n)
	case *ast.NewExpression:
		if MakesDate(n) {
			return c.newDate(n)
		}
		return c.newCollection(n)
	case *ast.AssignExpression:
		return c.assignment(n)
	case *ast.Optional:
		return replacing(c.expression(n.Expression), value.nullish, skipped)
	case *ast.OptionalChain:
		return replacing(c.expression(n.Expression), value.isSkipped, undefined)
	}
	return c.refuse()
}

// operand compiles a left operand. In text.length > 0, whether there is any text says enough, and spares counting it.
func (c *compiler) operand(n *ast.BinaryExpression) expression {
	dot, isMember := n.Left.(*ast.DotExpression)
	zero, isNumber := n.Right.(*ast.NumberLiteral)
	if !n.Comparison || !isMember || dot.Identifier.Name != "length" || !isNumber || zero.Literal != "0" {
		return c.expression(n.Left)
	}
	receiver := c.expression(dot.Left)
	return func(f *frame) value {
		v := receiver(f)
		if goja.IsString(v.boxed) && v.truthy() {
			return number(1)
		}
		return f.member(v, "length")
	}
}

func constant(v value) expression { return func(*frame) value { return v } }

func conditional(test, then, otherwise expression) expression {
	return func(f *frame) value {
		if test(f).truthy() {
			return then(f)
		}
		return otherwise(f)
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

func literal(s unistring.String) goja.String {
	if units := s.AsUtf16(); units != nil {
		return goja.StringFromUTF16(units[1:]) // after the mark that says so
	}
	var ascii goja.StringBuilder
	ascii.WriteUTF8String(string(s))
	return ascii.String()
}

func (c *compiler) expressions(nodes []ast.Expression) []expression {
	compiled := make([]expression, len(nodes))
	for i, node := range nodes {
		compiled[i] = c.expression(node)
	}
	return compiled
}

func (c *compiler) template(n *ast.TemplateLiteral) expression {
	if n.Tag != nil {
		return c.refuse()
	}
	holes, texts := c.expressions(n.Expressions), make([]goja.String, len(n.Elements))
	for i, element := range n.Elements {
		texts[i] = literal(element.Parsed)
	}
	return func(f *frame) value {
		var joined goja.StringBuilder
		for i, hole := range holes {
			joined.WriteString(texts[i])
			joined.WriteString(f.toText(hole(f)))
		}
		joined.WriteString(texts[len(holes)])
		return value{boxed: joined.String()}
	}
}

func (c *compiler) arrayLiteral(n *ast.ArrayLiteral) expression {
	items, boxed := c.expressions(n.Value), make([]any, len(n.Value))
	return func(f *frame) value {
		for i, item := range items {
			boxed[i] = f.box(item(f))
		}
		return value{boxed: f.NewArray(boxed...)}
	}
}

// property takes apart a plain `key: value` or `key`, of a literal or a pattern.
func (c *compiler) property(property ast.Property) (key string, value ast.Expression) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		if p.Initializer == nil {
			return p.Name.Name.String(), &p.Name
		}
	case *ast.PropertyKeyed:
		if name, ok := p.Key.(*ast.StringLiteral); ok && p.Kind == ast.PropertyKindValue && name.Value != "__proto__" {
			return name.Value.String(), p.Value
		}
	}
	c.refuse()
	return "", nil
}

func (c *compiler) objectLiteral(n *ast.ObjectLiteral) expression {
	if len(n.Value) == 0 { // It is there to be filled.
		return func(f *frame) value { return value{boxed: f.NewObject()} }
	}
	var built jsonvm.Builder
	steps := make([]func(*frame), len(n.Value))
	for i, property := range n.Value {
		if source, ok := property.(*ast.SpreadElement); ok {
			from := c.expression(source.Expression)
			steps[i] = func(f *frame) {
				if v := from(f); v.truthy() { // ...(test && {…})
					spread(&built, v.object(), nil)
				}
			}
			continue
		}
		key, node := c.property(property)
		member := c.expression(node)
		steps[i] = func(f *frame) { add(&built, key, f.box(member(f))) }
	}
	return func(f *frame) value {
		built.Reset()
		for _, step := range steps {
			step(f)
		}
		return f.build(&built)
	}
}

func add(built *jsonvm.Builder, key string, member goja.Value) {
	if !built.Add(key, member) {
		giveUp()
	}
}

func spread(built *jsonvm.Builder, from *goja.Object, except []string) {
	jsonvm.EachMember(from, func(key string, member goja.Value) {
		if !slices.Contains(except, key) {
			add(built, key, member)
		}
	})
}

func (f *frame) build(built *jsonvm.Builder) value {
	object := built.Build(f.json)
	if object == nil {
		giveUp()
	}
	return value{boxed: object}
}

func (c *compiler) member(n *ast.DotExpression) expression {
	key := n.Identifier.Name.String()
	between, nested := n.Left.(*ast.DotExpression)
	if !nested {
		receiver := c.expression(n.Left)
		return func(f *frame) value { return f.member(receiver(f), key) }
	}
	receiver, outer := c.expression(between.Left), between.Identifier.Name.String()
	return func(f *frame) value {
		v := receiver(f)
		if object, ok := v.boxed.(*goja.Object); ok {
			if found := jsonvm.Inner(object, outer, key); found != nil {
				return of(found)
			}
		}
		return f.member(f.member(v, outer), key)
	}
}

func (f *frame) member(receiver value, key string) value {
	switch boxed := receiver.boxed.(type) {
	case *goja.Object:
		return of(boxed.Get(key))
	case goja.String:
		if key == "length" {
			return number(float64(text.Length(boxed)))
		}
	}
	if !receiver.isSkipped() {
		giveUp()
	}
	return skipped
}

func (c *compiler) computedMember(n *ast.BracketExpression) expression {
	receiver, computed := c.expression(n.Left), c.expression(n.Member)
	return func(f *frame) value {
		from := receiver(f)
		if from.isSkipped() {
			return skipped
		}
		key := computed(f)
		if !key.isNumber || key.number != math.Trunc(key.number) || key.number < 0 || key.number > math.MaxInt32 {
			return f.member(from, f.keyOf(key))
		}
		if s, ok := from.boxed.(goja.String); ok && int(key.number) < s.Length() {
			return value{boxed: s.Substring(int(key.number), int(key.number)+1)}
		}
		return of(from.object().GetIdx(int64(key.number)))
	}
}
