package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// compiler turns a tree into closures.
type compiler struct {
	scope    map[unistring.String]variable
	slots    int
	captures []capture
	// functions counts the arrows around the code.
	functions int
	// effects says that the code may have some. final holds those that never need undoing.
	effects bool
	final   map[ast.Expression]bool
	// unsupported says that the tree holds something that is left to goja.
	unsupported bool
}

func newCompiler(effects bool) *compiler {
	return &compiler{effects: effects, final: map[ast.Expression]bool{}}
}

type variable struct {
	slot     int
	constant bool
}

// unset is the slot of a variable above its declaration.
const unset = -1

// capture is a variable from outside the loop.
type capture struct {
	name     unistring.String
	slot     int
	assigned bool
}

func (c *compiler) refuse() expression {
	c.unsupported = true
	return nil
}

// declarer returns what makes new variables.
func (c *compiler) declarer(constant bool) func() variable {
	return func() variable {
		c.slots++
		return variable{c.slots - 1, constant}
	}
}

func (c *compiler) lookUp(name unistring.String) variable {
	found, local := c.scope[name]
	if found.slot == unset {
		c.refuse()
	}
	if local {
		return found
	}
	at := slices.IndexFunc(c.captures, func(other capture) bool { return other.name == name })
	if at < 0 {
		at, c.captures = len(c.captures), append(c.captures, capture{name: name, slot: c.declarer(false)().slot})
	}
	return variable{slot: c.captures[at].slot}
}

func (c *compiler) variable(name unistring.String) expression {
	slot := c.lookUp(name).slot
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
	defer c.enter()()
	outermost := c.functions == 0 && c.slots == 0
	c.functions++
	defer func() { c.functions-- }()

	fn := new(function)
	for _, parameter := range arrow.ParameterList.List {
		if parameter.Initializer != nil {
			c.refuse()
		}
		fn.parameters = append(fn.parameters, c.binding(parameter.Target, c.declarer(false)))
	}
	switch body := arrow.Body.(type) {
	case *ast.ExpressionBody:
		c.final[body.Expression] = outermost
		fn.body = c.expression(body.Expression)
	case *ast.BlockStatement:
		block := c.block(body.List, outermost)
		fn.body = func(f *frame) value {
			if block(f) == returned {
				return f.result
			}
			return undefined
		}
	}
	return fn
}

// binding gives a value to a variable or a pattern.
type binding func(*frame, value)

// binding declares a target's variables, each as declare makes it.
func (c *compiler) binding(target ast.Expression, declare func() variable) binding {
	switch target := target.(type) {
	case nil: // a gap in an array pattern
		return func(*frame, value) {}
	case *ast.Identifier:
		c.scope[target.Name] = declare()
		slot := c.scope[target.Name].slot
		return func(f *frame, v value) { f.slots[slot] = v }
	case *ast.ObjectPattern:
		return c.objectPattern(target, declare)
	case *ast.ArrayPattern:
		if target.Rest != nil {
			break
		}
		var elements []binding
		for _, element := range target.Elements {
			elements = append(elements, c.binding(element, declare))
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

func (c *compiler) objectPattern(pattern *ast.ObjectPattern, declare func() variable) binding {
	var keys []string
	var members []binding
	for _, property := range pattern.Properties {
		key, target := c.property(property)
		keys, members = append(keys, key), append(members, c.binding(target, declare))
	}
	var rest binding
	if pattern.Rest != nil {
		rest = c.binding(pattern.Rest, declare)
	}
	var others jsonvm.Builder
	return func(f *frame, v value) {
		object := v.object()
		for i, bind := range members {
			bind(f, of(object.Get(keys[i])))
		}
		if rest != nil {
			others.Reset()
			spread(&others, object, keys)
			rest(f, f.build(&others))
		}
	}
}
