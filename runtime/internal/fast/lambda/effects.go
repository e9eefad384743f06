package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// place is where an assignment puts its value.
type place struct {
	// locate evaluates the object and the key, once, for get and set to use.
	locate func(*frame)
	get    expression
	set    func(*frame, value)
}

func (c *compiler) place(node ast.Expression, final bool) place {
	if !c.effects {
		return place{get: c.refuse()}
	}
	var holder, name expression
	switch n := node.(type) {
	case *ast.Identifier:
		target := c.lookUp(n.Name)
		if target.constant {
			c.refuse()
		}
		if at := slices.IndexFunc(c.captures, func(each capture) bool { return each.slot == target.slot }); at >= 0 {
			c.captures[at].assigned = true
		}
		return place{func(*frame) {}, c.expression(n), func(f *frame, v value) { f.slots[target.slot] = v }}
	case *ast.DotExpression:
		holder, name = c.expression(n.Left), constant(value{boxed: literal(n.Identifier.Name)})
	case *ast.BracketExpression:
		holder, name = c.expression(n.Left), c.expression(n.Member)
	default:
		return place{get: c.refuse()}
	}
	var object *goja.Object
	var key string
	return place{
		locate: func(f *frame) { object, key = holder(f).object(), f.keyOf(name(f)) },
		get:    func(f *frame) value { return f.member(value{boxed: object}, key) },
		set:    func(f *frame, v value) { f.setMember(object, key, f.box(v), final) },
	}
}

// setMember changes a plain object, or an item that an array has.
func (f *frame) setMember(object *goja.Object, key string, to goja.Value, final bool) {
	switch prototype := object.Prototype(); {
	case key == "__proto__":
		giveUp()
	case prototype == f.arrays && key != "length" && object.Get(key) != nil:
	case prototype != f.objects && prototype != nil:
		giveUp()
	}
	if !final {
		before := object.Get(key)
		f.undos = append(f.undos, func() {
			if before == nil || before.SameAs(f.objects.Get(key)) { // It had none of its own.
				_ = object.Delete(key)
			} else {
				_ = object.Set(key, before)
			}
		})
	}
	if object.Set(key, to) != nil { // It is frozen, which the undoing then finds too.
		giveUp()
	}
}

func (c *compiler) assignment(n *ast.AssignExpression) expression {
	to, right := c.place(n.Left, c.final[n]), c.expression(n.Right)
	if keeps := shortCircuits[n.Operator]; keeps != nil {
		return func(f *frame) value {
			to.locate(f)
			v := to.get(f)
			if !keeps(v) {
				v = right(f)
				to.set(f, v)
			}
			return v
		}
	}
	if n.Operator != token.ASSIGN {
		right = c.operation(n.Operator, to.get, right)
	}
	return func(f *frame) value {
		to.locate(f)
		v := right(f)
		to.set(f, v)
		return v
	}
}

func (c *compiler) increment(n *ast.UnaryExpression) expression {
	to, step := c.place(n.Operand, c.final[n]), map[token.Token]float64{token.INCREMENT: 1, token.DECREMENT: -1}[n.Operator]
	return func(f *frame) value {
		to.locate(f)
		before := to.get(f).toNumber()
		if to.set(f, number(before+step)); n.Postfix {
			return number(before)
		}
		return number(before + step)
	}
}

// additions are the methods that add to a collection, by class.
var additions = map[string]string{"push": "Array", "add": "Set", "set": "Map"}

// addition compiles a call of one of those.
func (c *compiler) addition(n *ast.CallExpression, receiver expression, name string) expression {
	if !c.effects || len(n.ArgumentList) == 0 {
		return c.refuse()
	}
	arguments, boxed, final := c.expressions(n.ArgumentList), make([]goja.Value, len(n.ArgumentList)), c.final[n]
	var prototype *goja.Object
	var standard goja.Value
	var add realm.Native
	return func(f *frame) value {
		if prototype == nil {
			prototype = f.Prototype(additions[name])
			standard = prototype.Get(name)
			add = callable(standard)
		}
		collection := receiver(f).object()
		if collection.Prototype() != prototype || !standard.SameAs(collection.Get(name)) {
			giveUp()
		}
		for i, argument := range arguments {
			boxed[i] = f.box(argument(f))
		}
		if !final {
			f.undos = append(f.undos, removal(collection, name, boxed[0]))
		}
		return of(add(goja.FunctionCall{This: collection, Arguments: boxed}))
	}
}

// removal returns what undoes an addition that is about to be made.
func removal(collection *goja.Object, name string, key goja.Value) func() {
	invoke := func(method string, arguments ...goja.Value) goja.Value {
		return callable(collection.Prototype().Get(method))(goja.FunctionCall{This: collection, Arguments: arguments})
	}
	switch {
	case name == "push":
		length := collection.Get("length")
		return func() { _ = collection.Set("length", length) }
	case !invoke("has", key).ToBoolean():
		return func() { invoke("delete", key) }
	case name == "set":
		before := invoke("get", key)
		return func() { invoke("set", key, before) }
	}
	return func() {}
}

// newCollection compiles new Set() and new Map().
func (c *compiler) newCollection(n *ast.NewExpression) expression {
	name, ok := n.Callee.(*ast.Identifier)
	if !ok || name.Name != "Set" && name.Name != "Map" || len(n.ArgumentList) > 0 {
		return c.refuse()
	}
	class := c.expression(name)
	return func(f *frame) value {
		made, err := f.New(f.global(name, class(f).object()))
		realm.Must(err)
		return value{boxed: made}
	}
}
