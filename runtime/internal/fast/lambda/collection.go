package lambda

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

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

// insertion compiles a call of a Map's set or a Set's add.
func (c *compiler) insertion(n *ast.CallExpression, receiver expression, name string) expression {
	site, count := &methodSite{name: name, classes: []string{"Map"}}, 2
	if name == "add" {
		site.classes, count = []string{"Set"}, 1
	}
	arguments, final := c.arguments(n.ArgumentList), c.final[n]
	if len(arguments.each) != count || arguments.spreads != nil {
		return c.refuse()
	}
	return func(f *frame) value {
		target := receiver(f)
		collection := target.Object()
		insert, values := site.of(f, collection), arguments.evaluate(f)
		f.release(values)
		key, to := values[0], values[count-1]
		if c := f.cell(collection, key); c != nil {
			if name == "set" {
				f.change(c, to, final)
			}
			return target
		}
		if !final {
			f.remember(undo{other: removal(f.realm.Prototype(site.classes[0]), collection, name, f.Box(key))})
		}
		insert(goja.FunctionCall{This: collection, Arguments: site.box(f, values)})
		f.noteWrite(collection, key, to, func() func(key, to value) {
			return func(key, to value) {
				insert(goja.FunctionCall{This: collection, Arguments: []goja.Value{f.Box(key), f.Box(to)}})
			}
		})
		return target
	}
}

// removal returns what undoes an insertion that is about to be made. It uses the standard methods, not a subclass's.
func removal(standard, collection *goja.Object, name string, key goja.Value) func() {
	invoke := func(method string, arguments ...goja.Value) goja.Value {
		return callable(standard.Get(method))(goja.FunctionCall{This: collection, Arguments: arguments})
	}
	switch {
	case !invoke("has", key).ToBoolean():
		return func() { invoke("delete", key) }
	case name == "set":
		before := invoke("get", key)
		return func() { invoke("set", key, before) }
	}
	return func() {}
}
