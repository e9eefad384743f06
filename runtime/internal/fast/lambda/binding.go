package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// binding gives a value to a variable or a pattern.
type binding func(*frame, value)

// binding declares a target's variables.
func (c *compiler) binding(target ast.Expression, constant bool) binding {
	switch target := target.(type) {
	case nil: // a gap in an array pattern
		return func(*frame, value) {}
	case *ast.Identifier:
		slot := c.declare(target.Name, constant)
		return func(f *frame, v value) { f.locals[slot] = v }
	case *ast.AssignExpression:
		return c.bindingWithDefault(target.Left, target.Right, constant)
	case *ast.ObjectPattern:
		return c.objectPattern(target, constant)
	case *ast.ArrayPattern:
		return c.arrayPattern(target, constant)
	}
	c.refuse()
	return nil
}

func (c *compiler) bindingWithDefault(target, initializer ast.Expression, constant bool) binding {
	if initializer == nil {
		return c.binding(target, constant)
	}
	otherwise := c.expression(initializer)
	bind := c.binding(target, constant)
	return func(f *frame, v value) {
		if v.IsUndefined() {
			v = otherwise(f)
		}
		bind(f, v)
	}
}

func (c *compiler) arrayPattern(pattern *ast.ArrayPattern, constant bool) binding {
	var elements []binding
	for _, element := range pattern.Elements {
		elements = append(elements, c.binding(element, constant))
	}
	rest := c.binding(pattern.Rest, constant)
	return func(f *frame, v value) {
		var view jsonvm.List
		list := f.list(v, &view)
		for i, bind := range elements {
			bind(f, orUndefined(f.Lighten(list.Stored(i))))
		}
		if pattern.Rest != nil {
			items := f.appendItems(nil, v)
			rest(f, jsonvm.NewList(items[min(len(elements), len(items)):]))
		}
	}
}

func (c *compiler) objectPattern(pattern *ast.ObjectPattern, constant bool) binding {
	var keys []string
	var members []binding
	for _, property := range pattern.Properties {
		var key string
		var target, initializer ast.Expression
		if short, ok := property.(*ast.PropertyShort); ok {
			key, target, initializer = short.Name.Name.String(), &short.Name, short.Initializer
		} else {
			key, target = c.property(property)
		}
		keys, members = append(keys, key), append(members, c.bindingWithDefault(target, initializer, constant))
	}
	var rest binding
	if pattern.Rest != nil {
		rest = c.binding(pattern.Rest, constant)
	}
	var others jsonvm.Builder
	return func(f *frame, v value) {
		if !isObject(v) {
			giveUp()
		}
		for i, bind := range members {
			bind(f, f.member(v, keys[i]))
		}
		if rest != nil {
			floor := len(f.members)
			f.pushMembers(v)
			kept := slices.DeleteFunc(f.members[floor:], func(each jsonvm.Member) bool { return slices.Contains(keys, each.Key) })
			f.members = f.members[:floor+len(kept)]
			rest(f, f.popObject(&others, floor))
		}
	}
}
