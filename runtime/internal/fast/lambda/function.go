package lambda

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// compiler turns a tree into closures.
type compiler struct {
	// scope gives each variable's slot, or unset.
	scope    map[unistring.String]int
	slots    int
	captures []capture
	// unsupported says that the tree holds something that is left to goja.
	unsupported bool
}

// capture is a variable from outside the callback.
type capture struct {
	name unistring.String
	slot int
}

// unset marks a constant above its declaration.
const unset = -1

func (c *compiler) refuse() expression {
	c.unsupported = true
	return nil
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c *compiler) variable(name unistring.String) expression {
	slot, local := c.scope[name]
	if !local {
		at := slices.IndexFunc(c.captures, func(other capture) bool { return other.name == name })
		if at < 0 {
			at, c.captures = len(c.captures), append(c.captures, capture{name, c.newSlot()})
		}
		slot = c.captures[at].slot
	}
	if slot == unset {
		return c.refuse()
	}
	return func(f *frame) value { return f.slots[slot] }
}

// function is a compiled arrow.
type function struct {
	parameters []binding
	body       expression
}

func (fn *function) call(f *frame, arguments ...value) value {
	for i, bind := range fn.parameters {
		if i < len(arguments) {
			bind(f, arguments[i])
		} else {
			bind(f, undefined)
		}
	}
	return fn.body(f)
}

func (c *compiler) function(node ast.Expression) *function {
	arrow, ok := node.(*ast.ArrowFunctionLiteral)
	if !ok || arrow.Async || arrow.ParameterList.Rest != nil {
		c.refuse()
		return nil
	}
	outer := c.scope
	c.scope = map[unistring.String]int{}
	maps.Copy(c.scope, outer)
	defer func() { c.scope = outer }()

	fn := new(function)
	for _, parameter := range arrow.ParameterList.List {
		if parameter.Initializer != nil {
			c.refuse()
		}
		fn.parameters = append(fn.parameters, c.binding(parameter.Target, c.newSlot))
	}
	switch body := arrow.Body.(type) {
	case *ast.ExpressionBody:
		fn.body = c.expression(body.Expression)
	case *ast.BlockStatement:
		for _, statement := range body.List {
			if declaration, ok := statement.(*ast.LexicalDeclaration); ok {
				for _, each := range declaration.List {
					c.binding(each.Target, func() int { return unset })
				}
			}
		}
		fn.body = c.statements(body.List)
	}
	return fn
}

// statements compiles constants and early returns as the expression that they amount to.
func (c *compiler) statements(list []ast.Statement) expression {
	if len(list) == 0 {
		return constant(undefined)
	}
	switch statement := list[0].(type) {
	case *ast.ReturnStatement:
		if len(list) > 1 { // A declaration after it would be hoisted.
			break
		}
		return c.returned(statement)
	case *ast.IfStatement:
		if statement.Alternate == nil {
			return conditional(c.expression(statement.Test), c.returned(statement.Consequent), c.statements(list[1:]))
		}
	case *ast.LexicalDeclaration:
		if statement.Token == token.CONST || statement.Token == token.LET {
			return c.declarations(statement.List, list[1:])
		}
	}
	return c.refuse()
}

func (c *compiler) returned(statement ast.Statement) expression {
	if block, ok := statement.(*ast.BlockStatement); ok && len(block.List) == 1 {
		statement = block.List[0]
	}
	returns, ok := statement.(*ast.ReturnStatement)
	switch {
	case !ok:
		return c.refuse()
	case returns.Argument == nil:
		return constant(undefined)
	}
	return c.expression(returns.Argument)
}

func (c *compiler) declarations(list []*ast.Binding, after []ast.Statement) expression {
	if len(list) == 0 {
		return c.statements(after)
	}
	initial := c.expression(list[0].Initializer)
	bind := c.binding(list[0].Target, c.newSlot)
	rest := c.declarations(list[1:], after)
	return func(f *frame) value {
		bind(f, initial(f))
		return rest(f)
	}
}

// binding gives a value to a variable or a pattern.
type binding func(*frame, value)

// binding declares a target's variables, each in the slot that newSlot gives.
func (c *compiler) binding(target ast.Expression, newSlot func() int) binding {
	switch target := target.(type) {
	case nil: // a gap in an array pattern
		return func(*frame, value) {}
	case *ast.Identifier:
		slot := newSlot()
		c.scope[target.Name] = slot
		return func(f *frame, v value) { f.slots[slot] = v }
	case *ast.ObjectPattern:
		return c.objectPattern(target, newSlot)
	case *ast.ArrayPattern:
		if target.Rest != nil {
			break
		}
		var elements []binding
		for _, element := range target.Elements {
			elements = append(elements, c.binding(element, newSlot))
		}
		return func(f *frame, v value) {
			array, _ := f.array(v)
			for i, bind := range elements {
				bind(f, of(array.GetIdx(int64(i))))
			}
		}
	}
	c.refuse()
	return nil
}

func (c *compiler) objectPattern(pattern *ast.ObjectPattern, newSlot func() int) binding {
	var keys []string
	var members []binding
	for _, property := range pattern.Properties {
		key, target := c.property(property)
		keys, members = append(keys, key), append(members, c.binding(target, newSlot))
	}
	var rest binding
	if pattern.Rest != nil {
		rest = c.binding(pattern.Rest, newSlot)
	}
	var others jsonvm.Builder
	return func(f *frame, v value) {
		object := v.object()
		for i, bind := range members {
			bind(f, of(jsonvm.Member(object, keys[i])))
		}
		if rest != nil {
			others.Reset()
			spread(&others, object, keys)
			rest(f, f.build(&others))
		}
	}
}
