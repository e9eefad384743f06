package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

// This file has the methods that change an array.

// longestRewritten bounds the new lists that are changed by writing all their items.
const longestRewritten = 32

// push compiles a call of an array's push.
func (c *compiler) push(n *ast.CallExpression, receiver expression) expression {
	arguments, final, site := c.arguments(n.ArgumentList), c.final[n], &methodSite{name: "push", classes: []string{"Array"}}
	return func(f *frame) value {
		target := receiver(f)
		var view jsonvm.List
		list, values := f.list(target, &view), arguments.evaluate(f)
		f.release(values)
		if !final || len(values) > 1 {
			f.remember(undo{target: target, index: list.Len()})
		}
		for ; len(values) > 0 && list.Array() == nil; values = values[1:] {
			list.Set(f.Codec, list.Len(), values[0])
		}
		if list.Array() == nil {
			return integer(list.Len())
		}
		return f.of(site.of(f, list.Array())(goja.FunctionCall{This: list.Array(), Arguments: site.box(f, values)}))
	}
}

// listChange is another such method.
type listChange func(f *frame, this value, list *jsonvm.List, arguments []value) value

func listChangeNamed(name string) listChange {
	switch name {
	case "pop":
		return (*frame).pop
	case "shift":
		return (*frame).shift
	case "unshift":
		return (*frame).unshift
	case "splice":
		return (*frame).splice
	case "reverse":
		return (*frame).reverse
	}
	return nil
}

func (c *compiler) listChange(name string, receiver expression, nodes []ast.Expression) expression {
	change, arguments, site := listChangeNamed(name), c.arguments(nodes), &methodSite{name: name, classes: []string{"Array"}}
	return func(f *frame) value {
		this := receiver(f)
		var view jsonvm.List
		list := f.list(this, &view)
		if list.Array() != nil {
			site.of(f, list.Array())
		}
		values := arguments.evaluate(f)
		for _, each := range values {
			if each.List() != nil { // Boxing could not follow a circle of lists.
				f.Box(each)
			}
		}
		result := change(f, this, list, values)
		f.release(values)
		return result
	}
}

// willChange comes before any change to a list but a push. A locked array might take the change and refuse its undoing.
func (f *frame) willChange(this value, list *jsonvm.List) {
	if list.Array() != nil && !f.HasRecords() {
		giveUp()
	}
	f.forgetList(this)
}

func (f *frame) pop(this value, list *jsonvm.List, _ []value) value {
	last := list.Len() - 1
	if last < 0 {
		return jsonvm.Undefined()
	}
	item := f.item(list, last)
	f.willChange(this, list)
	f.remember(undo{target: this, index: last, before: item})
	if list.Truncate(last); list.Len() != last {
		giveUp()
	}
	return item
}

func (f *frame) shift(this value, list *jsonvm.List, _ []value) value {
	if list.Len() == 0 {
		return jsonvm.Undefined()
	}
	item := f.item(list, 0)
	if isRewritten(list) {
		f.replaceItems(this, list, f.wholeItems(list)[1:])
	} else {
		f.moveItems(this, list, "shift", nil, "unshift", item)
	}
	return item
}

func (f *frame) unshift(this value, list *jsonvm.List, arguments []value) value {
	if isRewritten(list) {
		f.replaceItems(this, list, slices.Insert(f.wholeItems(list), 0, arguments...))
	} else {
		f.moveItems(this, list, "unshift", arguments, "splice", integer(0), integer(len(arguments)))
	}
	return integer(list.Len())
}

func (f *frame) reverse(this value, list *jsonvm.List, _ []value) value {
	if !isRewritten(list) {
		f.moveItems(this, list, "reverse", nil, "reverse")
		return this
	}
	items := f.wholeItems(list)
	slices.Reverse(items)
	return f.replaceItems(this, list, items)
}

func (f *frame) splice(this value, list *jsonvm.List, arguments []value) value {
	start, end, ok := text.Range(arguments[:min(1, len(arguments))], list.Len(), true)
	if !ok || len(arguments) == 0 || list.IsSparse() {
		giveUp()
	}
	if len(arguments) > 1 {
		count, ok := index(arguments[1])
		if end = min(start+count, end); !ok {
			giveUp()
		}
	}
	added, removed := arguments[min(2, len(arguments)):], make([]value, end-start)
	for i := range removed {
		removed[i] = f.item(list, start+i)
	}
	if isRewritten(list) {
		f.replaceItems(this, list, slices.Replace(f.wholeItems(list), start, end, added...))
	} else {
		f.moveItems(this, list, "splice", arguments, "splice", append([]value{integer(start), integer(len(added))}, removed...)...)
	}
	return jsonvm.NewList(removed)
}

func isRewritten(list *jsonvm.List) bool {
	return list.Array() == nil && list.Len() <= longestRewritten
}

// moveItems has one of goja's methods change an array, which it does in place. The method inverse undoes that.
func (f *frame) moveItems(this value, list *jsonvm.List, method string, arguments []value, inverse string, inverseArguments ...value) {
	f.willChange(this, list)
	// Each undoing moves the whole array.
	if list.Len()*len(f.undos) > maxUndos {
		giveUp()
	}
	call := func(name string, arguments []value) {
		callable(f.ArrayPrototype().Get(name))(goja.FunctionCall{This: f.Box(this), Arguments: new(methodSite).box(f, arguments)})
	}
	moved := false
	f.remember(undo{other: func() {
		if moved {
			call(inverse, inverseArguments)
		}
	}})
	call(method, arguments)
	moved = true
}

// wholeItems returns a copy of a list that has no holes.
func (f *frame) wholeItems(list *jsonvm.List) []value {
	if list.IsSparse() {
		giveUp()
	}
	items := make([]value, list.Len())
	for i := range items {
		items[i] = f.item(list, i)
	}
	return items
}

// replaceItems gives a list other items, and returns it.
func (f *frame) replaceItems(this value, list *jsonvm.List, items []value) value {
	f.willChange(this, list)
	before := f.wholeItems(list)
	f.remember(undo{other: func() { listIn(f.Codec, this).Replace(f.Codec, before) }})
	if !list.Replace(f.Codec, items) {
		giveUp()
	}
	return this
}
