package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// This file has the functions of Array that make one.

// maxMade bounds the length of an array that is made from a number. goja's would be no slower, and may take less room.
const maxMade = 1 << 20

func (f *frame) madeLength(length value) int {
	n, ok := index(length)
	if !ok || n > maxMade {
		giveUp()
	}
	return n
}

// sizedArray takes apart Array(length), with or without new, or returns nil.
func sizedArray(node ast.Expression) (class *ast.Identifier, length ast.Expression) {
	var nodes []ast.Expression
	switch n := node.(type) {
	case *ast.NewExpression:
		node, nodes = n.Callee, n.ArgumentList
	case *ast.CallExpression:
		node, nodes = n.Callee, n.ArgumentList
	}
	if class, _ = node.(*ast.Identifier); class == nil || class.Name != "Array" || len(nodes) != 1 {
		return nil, nil
	}
	return class, nodes[0]
}

// filledArray compiles Array(length).fill(item).
func (c *compiler) filledArray(class *ast.Identifier, lengthNode, itemNode ast.Expression) expression {
	global, length, item := c.builtIn(class, ""), c.expression(lengthNode), c.expression(itemNode)
	return func(f *frame) value {
		global.find(f)
		n := f.madeLength(length(f))
		return jsonvm.NewList(slices.Repeat([]value{item(f)}, n))
	}
}

// arrayFrom compiles Array.from(items, callback), where {length} may stand for the items and the callback may be left out.
func (c *compiler) arrayFrom(class *ast.Identifier, nodes []ast.Expression) expression {
	if len(nodes) == 0 || len(nodes) > 2 {
		return c.refuse()
	}
	global := c.builtIn(class, "from")
	if len(nodes) == 1 {
		from := c.collected(nodes[0])
		return func(f *frame) value {
			global.find(f)
			return jsonvm.NewList(f.appendItems(nil, from(f)))
		}
	}
	c.isHeavy = true
	from, callback := c.expression(nodes[0]), c.callback(nodes[1], false)
	return func(f *frame) value {
		global.find(f)
		given := from(f)
		if shape := given.Record(); shape != nil && len(shape.Keys()) == 1 {
			given = jsonvm.NewList(slices.Repeat([]value{jsonvm.Undefined()}, f.madeLength(shape.Load("length"))))
		}
		items, made := f.open(given, nil), make([]value, 0, worthwhile)
		for item := items.next(f); !item.IsAbsent(); item = items.next(f) {
			f.tick()
			made = append(made, callback.call(f, item, integer(len(made))))
		}
		return jsonvm.NewList(made)
	}
}
