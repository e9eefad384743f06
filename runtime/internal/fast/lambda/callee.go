package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// This file calls the functions that are known only when the loop runs: a method, a comparator that was passed in,
// a rule from a table.

// maxCallees bounds the functions that one attempt remembers.
const maxCallees = 32

// callee is a function value with its captures, which nothing can change during one attempt.
type callee struct {
	object   *goja.Object
	function *function
	captured []value
}

func (f *frame) calleeOf(v value) callee {
	object := v.Object()
	for i := range f.callees {
		if f.callees[i].object == object {
			return f.callees[i]
		}
	}
	candidates := f.loop.program.literalsOf(f, v)
	if candidates == nil || len(f.callees) == maxCallees {
		giveUp()
	}
	var arguments []goja.Value
	for _, parameter := range candidates[0].parameters.List {
		arguments = append(arguments, f.Box(f.standIn(parameter.Target)))
	}
	answer := f.appendItems(nil, f.of(f.call.Ask(object, arguments)))
	number, _ := index(answer[0])
	literal := candidates[number]
	for _, slot := range f.loop.assigned { // goja's copy of that is out of date.
		if slices.Contains(literal.Captures, f.loop.captures[slot]) {
			giveUp()
		}
	}
	f.callees = append(f.callees, callee{object, literal.function, answer[1:]})
	return f.callees[len(f.callees)-1]
}

// standIn returns a value that fits a parameter, and leaves none of its defaults to be evaluated.
func (f *frame) standIn(target ast.Node) value {
	switch n := target.(type) {
	case *ast.AssignExpression:
		return f.standIn(n.Left)
	case *ast.ArrayPattern:
		if _, isName := n.Rest.(*ast.Identifier); n.Rest != nil && !isName {
			giveUp()
		}
		items := make([]value, len(n.Elements))
		for i, element := range n.Elements {
			items[i] = f.standIn(element)
		}
		return jsonvm.NewList(items)
	case *ast.ObjectPattern:
		members := make([]jsonvm.Member, len(n.Properties))
		for i, property := range n.Properties {
			key, inner := new(compiler).property(property)
			if slices.ContainsFunc(members[:i], func(each jsonvm.Member) bool { return each.Key == key }) {
				giveUp()
			}
			members[i] = jsonvm.Member{Key: key, Value: f.standIn(inner)}
		}
		return new(jsonvm.Builder).Build(f.Codec, members)
	}
	return jsonvm.Null()
}

func (f *frame) callValue(v, this value, arguments []value) value {
	callee, outer := f.calleeOf(v), f.captured
	if callee.function.this != nil && this.IsAbsent() {
		giveUp()
	}
	f.captured = callee.captured
	result := callee.function.callOn(f, this, arguments)
	f.captured = outer
	return result
}

// isValue reports whether a callee or a callback is known only when it is evaluated.
func (c *compiler) isValue(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.Identifier:
		_, isLocal := c.variables[n.Name]
		return isLocal || !c.isGlobal(n.Name) && c.around.helper(n.Name) == nil
	case *ast.DotExpression:
		root, isName := n.Left.(*ast.Identifier)
		return !isName || !c.isGlobal(root.Name)
	case *ast.BracketExpression, *ast.CallExpression, *ast.ConditionalExpression:
		return true
	}
	return false
}

func (c *compiler) valueCall(this, callee expression, nodes []ast.Expression) expression {
	c.effects++
	c.callsValues = true
	arguments := c.arguments(nodes)
	return func(f *frame) value {
		function := callee(f)
		values := arguments.evaluate(f)
		result := f.callValue(function, this(f), values)
		f.release(values)
		return result
	}
}

// valueCallback returns a callback that passes its arguments on to a function value.
func (c *compiler) valueCallback(callee expression) *function {
	const most = 4 // reduce's
	c.effects++
	c.callsValues = true
	fn := c.passing(most)
	first := fn.parameters[0].slot
	fn.body = func(f *frame) value { return f.callValue(callee(f), value{}, f.locals[first:first+most]) }
	return fn
}
