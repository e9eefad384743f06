package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// function is a compiled callback or helper.
type function struct {
	parameters []parameter
	body       expression
	// isHelper says that it has locals of its own, this many.
	isHelper bool
	slots    int
	// this is the slot of a method's receiver.
	this *int
}

// parameter is a plain variable's slot, unless it has a binding.
type parameter struct {
	slot int
	bind binding
}

func (fn *function) call(f *frame, arguments ...value) value {
	if !fn.isHelper {
		return fn.run(f, arguments)
	}
	return fn.callOn(f, value{}, arguments)
}

// callOn calls a helper. this is absent for a call that has no receiver.
func (fn *function) callOn(f *frame, this value, arguments []value) value {
	if f.depth++; f.depth > maxCallDepth {
		giveUp()
	}
	f.tick()
	outer := f.locals
	f.locals = f.reserve(fn.slots)
	if fn.this != nil {
		f.locals[*fn.this] = this
	}
	result := fn.run(f, arguments)
	f.release(f.locals)
	f.locals = outer
	f.depth--
	return result
}

func (fn *function) run(f *frame, arguments []value) value {
	for i := range fn.parameters {
		argument := jsonvm.Undefined()
		if i < len(arguments) {
			argument = arguments[i]
		}
		if p := &fn.parameters[i]; p.bind == nil {
			f.locals[p.slot] = argument
		} else {
			p.bind(f, argument)
		}
	}
	return fn.body(f)
}

// callback compiles the function that an array method is given. last says that nothing can give up after it.
func (c *compiler) callback(node ast.Expression, last bool) *function {
	if root, member, ok := c.globalFunction(node); ok {
		if slices.Contains([]string{"max", "min", "hypot", "stringify"}, member) { // These take a third argument.
			c.refuse()
		}
		fn := c.passing(2)
		fn.body = c.functionCall(root, member, arguments{each: []expression{local(fn.parameters[0].slot), local(fn.parameters[1].slot)}})
		return fn
	}
	if name, ok := node.(*ast.Identifier); ok {
		c.effects++
		return c.helper(name)
	}
	fn := new(function)
	c.function(fn, node, last)
	return fn
}

// passing returns a function with no body yet, whose parameters are in slots that follow each other.
func (c *compiler) passing(count int) *function {
	fn := &function{parameters: make([]parameter, count)}
	for i := range fn.parameters {
		fn.parameters[i].slot = c.temporary()
	}
	return fn
}

// helper compiles the function that the program has declared under a name.
func (c *compiler) helper(name *ast.Identifier) *function {
	declared := c.around.helper(name.Name)
	if _, local := c.variables[name.Name]; local || declared == nil || declared != c.site.helper(name.Name) {
		c.refuse()
		return nil
	}
	if c.isHeavy = true; c.helpers[declared] == nil {
		if declared.Const { // Reading it throws above its declaration.
			c.lookUp(name.Name)
		}
		fn, outer := &function{isHelper: true}, c.activation
		c.helpers[declared], c.activation = fn, activation{around: declared.scope}
		node := declared.From
		if literal, ok := node.(*ast.FunctionLiteral); ok && literal.Name == declared.Name {
			node = nameless(literal)
		}
		c.function(fn, node, false)
		fn.slots, c.activation = c.slots, outer
	}
	return c.helpers[declared]
}

// nameless returns a declared function without its name, which belongs to the scope around it.
func nameless(declared *ast.FunctionLiteral) *ast.FunctionLiteral {
	bare := *declared
	bare.Name = nil
	return &bare
}

// partsOf returns nil for anything but a function that runs to its end when it is called.
func partsOf(node ast.Expression) (parameters *ast.ParameterList, body ast.Node) {
	switch n := node.(type) {
	case *ast.ArrowFunctionLiteral:
		if !n.Async {
			return n.ParameterList, n.Body
		}
	case *ast.FunctionLiteral:
		if !n.Async && !n.Generator {
			return n.ParameterList, n.Body
		}
	}
	return nil, nil
}

func (c *compiler) function(fn *function, node ast.Expression, last bool) {
	parameters, body := partsOf(node)
	if literal, ok := node.(*ast.FunctionLiteral); parameters == nil || parameters.Rest != nil || ok && literal.Name != nil {
		c.refuse()
		return
	}
	defer c.enter(node)()
	c.functions++
	defer func() { c.functions-- }()

	if fn.this != nil {
		*fn.this = c.declare(This, true)
	}
	for _, each := range parameters.List {
		if name, plain := each.Target.(*ast.Identifier); plain && each.Initializer == nil {
			fn.parameters = append(fn.parameters, parameter{slot: c.declare(name.Name, false)})
		} else {
			fn.parameters = append(fn.parameters, parameter{bind: c.bindingWithDefault(each.Target, each.Initializer, false)})
		}
	}
	switch body := body.(type) {
	case *ast.ExpressionBody:
		c.final[body.Expression] = last
		fn.body = c.expression(body.Expression)
	case *ast.BlockStatement:
		block := c.statement(body, last)
		fn.body = func(f *frame) value {
			if block(f) == returned {
				return f.result
			}
			return jsonvm.Undefined()
		}
	}
}
