package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// isCollection reports whether an object is a Map or a Set, and no subclass's.
func isCollection(r *realm.Realm, object *goja.Object) bool {
	return object != nil && (object.Prototype() == r.Prototype("Map") || object.Prototype() == r.Prototype("Set"))
}

// newCollection compiles new Map(…) or new Set(…).
func (c *compiler) newCollection(name *ast.Identifier, nodes []ast.Expression) expression {
	class, items := c.builtIn(name, ""), constant(value{})
	if len(nodes) > 1 {
		return c.refuse()
	} else if len(nodes) == 1 {
		items = c.collected(nodes[0])
	}
	return func(f *frame) value {
		constructor := class.find(f).object
		var given []goja.Value
		if from := items(f); !from.IsAbsent() {
			all := f.appendItems(nil, from)
			if name.Name == "Map" && slices.ContainsFunc(all, func(entry value) bool { return listIn(f.Codec, entry) == nil }) {
				giveUp()
			}
			given = append(given, f.Box(jsonvm.NewList(all)))
		}
		made, err := f.realm.New(constructor, given...)
		realm.Must(err)
		return f.Of(made)
	}
}

// insertion compiles a call of a Map's set or a Set's add.
func (c *compiler) insertion(n *ast.CallExpression, receiver expression, name string) expression {
	site, count := &methodSite{name: name, classes: []string{"Map"}}, 2
	if name == "add" {
		site.classes, count = []string{"Set"}, 1
	}
	arguments, final, taker := c.arguments(n.ArgumentList), c.final[n], new(undoer)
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
		boxed := site.box(f, values)
		if !final {
			taker.prepare(f, site.classes[0], collection, boxed[:1])
		}
		insert(goja.FunctionCall{This: collection, Arguments: boxed})
		f.noteWrite(collection, key, to, func() *table {
			return &table{isCollection: true, store: func(key, to value) {
				insert(goja.FunctionCall{This: collection, Arguments: []goja.Value{f.Box(key), f.Box(to)}})
			}}
		})
		return target
	}
}

// undoer takes back insertions. It uses the standard methods, not a subclass's.
type undoer struct{ has, get, set, remove realm.Native }

// prepare remembers how to undo an insertion that is about to be made.
func (u *undoer) prepare(f *frame, class string, collection *goja.Object, arguments []goja.Value) {
	if u.has == nil {
		method := func(name string) realm.Native { return realm.Callable(f.realm.Prototype(class).Get(name)) }
		u.has, u.get, u.set, u.remove = method("has"), method("get"), method("set"), method("delete")
	}
	key, ask := arguments[0], goja.FunctionCall{This: collection, Arguments: arguments}
	if !u.has(ask).ToBoolean() {
		f.remember(undo{other: func() { u.remove(goja.FunctionCall{This: collection, Arguments: []goja.Value{key}}) }})
	} else if class == "Map" {
		before := u.get(ask)
		f.remember(undo{other: func() { u.set(goja.FunctionCall{This: collection, Arguments: []goja.Value{key, before}}) }})
	}
}

// removal compiles a call of a Map's or a Set's delete. Nothing could put the key back in its place.
func (c *compiler) removal(n *ast.CallExpression, receiver expression) expression {
	if !c.final[n] {
		return c.refuse()
	}
	site, arguments := &methodSite{name: "delete", classes: []string{"Map", "Set"}}, c.arguments(n.ArgumentList)
	return func(f *frame) value {
		collection := receiver(f).Object()
		remove, values := site.of(f, collection), arguments.evaluate(f)
		f.release(values)
		f.flushTableOf(collection)
		return f.of(remove(goja.FunctionCall{This: collection, Arguments: site.box(f, values)}))
	}
}
