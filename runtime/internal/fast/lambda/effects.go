package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// update compiles a change to a variable or a member. change is given the old value, or an absent one if it does not
// read that. It returns the new value, which is absent for no change, and the expression's.
func (c *compiler) update(whole, target ast.Expression, reads bool, change func(f *frame, old value) (to, result value)) expression {
	c.effects++
	if name, ok := target.(*ast.Identifier); ok {
		found := c.assignable(name)
		return func(f *frame) value {
			variables := f.locals
			if found.captured {
				variables = f.captured
			}
			to, result := change(f, variables[found.slot])
			if !to.IsAbsent() {
				variables[found.slot] = to
			}
			return result
		}
	}
	holder, name := c.place(target)
	final := c.final[whole]
	return func(f *frame) value {
		object, key := holder(f), name(f)
		var old value
		if reads {
			old = f.element(object, key)
		}
		to, result := change(f, old)
		if !to.IsAbsent() {
			f.setElement(object, key, to, final)
		}
		return result
	}
}

func (c *compiler) assignable(name *ast.Identifier) variable {
	found := c.lookUp(name.Name)
	if found.constant {
		c.refuse()
	}
	if found.captured && !slices.Contains(c.assigned, found.slot) {
		c.assigned = append(c.assigned, found.slot)
	}
	return found
}

// store compiles a plain assignment to a variable.
func (c *compiler) store(name *ast.Identifier, right expression) expression {
	c.effects++
	found := c.assignable(name)
	return func(f *frame) value {
		to := right(f)
		if found.captured {
			f.captured[found.slot] = to
		} else {
			f.locals[found.slot] = to
		}
		return to
	}
}

func (c *compiler) place(target ast.Expression) (holder, key expression) {
	switch n := target.(type) {
	case *ast.DotExpression:
		return c.expression(n.Left), c.text(n.Identifier.Name)
	case *ast.BracketExpression:
		return c.expression(n.Left), c.expression(n.Member)
	}
	return c.refuse(), nil
}

func (c *compiler) assignment(n *ast.AssignExpression) expression {
	if pattern, ok := n.Left.(*ast.ArrayPattern); ok {
		return c.swap(pattern, n.Right)
	}
	right := c.operand(n.Operator, n.Right)
	if keeps := keeperOf(n.Operator); keeps != nil {
		return c.update(n, n.Left, true, func(f *frame, old value) (to, result value) {
			if keeps(old) {
				return value{}, old
			}
			to = right(f)
			return to, to
		})
	}
	if name, ok := n.Left.(*ast.Identifier); ok {
		if n.Operator != token.ASSIGN {
			right = c.operation(n.Operator, c.variable(name.Name), right)
		}
		return c.store(name, right)
	}
	if n.Operator != token.ASSIGN { // The left operand is evaluated first, and finds the old value waiting.
		right = c.operation(n.Operator, func(f *frame) value { return f.result }, right)
	}
	return c.update(n, n.Left, n.Operator != token.ASSIGN, func(f *frame, old value) (to, result value) {
		f.result = old
		to = right(f)
		return to, to
	})
}

// swap compiles [a, b] = [b, a] and its like.
func (c *compiler) swap(pattern *ast.ArrayPattern, right ast.Expression) expression {
	literal, ok := right.(*ast.ArrayLiteral)
	if !ok || pattern.Rest != nil || len(literal.Value) != len(pattern.Elements) {
		return c.refuse()
	}
	items, slot := c.expression(literal), c.temporary()
	steps := make([]expression, len(pattern.Elements))
	for i, target := range pattern.Elements {
		steps[i] = c.update(nil, target, false, func(f *frame, _ value) (to, result value) {
			to = orUndefined(f.locals[slot].List().Stored(i))
			return to, to
		})
	}
	return func(f *frame) value {
		f.locals[slot] = items(f)
		for _, step := range steps {
			step(f)
		}
		return f.locals[slot]
	}
}

func (c *compiler) increment(n *ast.UnaryExpression) expression {
	step := 1.0
	if n.Operator == token.DECREMENT {
		step = -1
	}
	return c.update(n, n.Operand, true, func(f *frame, old value) (to, result value) {
		before := f.toNumber(old)
		if to = jsonvm.Number(before + step); n.Postfix {
			return to, jsonvm.Number(before)
		}
		return to, to
	})
}

// own returns a plain object's own member, or an absent value.
func (f *frame) own(holder value, key string) value {
	if record := holder.Record(); record != nil {
		return record.Load(key)
	}
	object := holder.Object()
	if object == nil || !f.isPlain(object) {
		giveUp()
	}
	if c := f.cell(object, f.Text(key)); c != nil {
		return c.value
	}
	found := object.Get(key)
	if _, mayBeInherited := found.(*goja.Object); mayBeInherited && f.objects.Get(key) != nil {
		giveUp()
	}
	return f.Of(found)
}

// field returns a member that an instance of one of the program's classes has already. Its prototypes hold only methods.
func (f *frame) field(object *goja.Object, key string) value {
	found := f.property(object, key)
	if realm.IsFunction(found.Other()) || !f.loop.program.isInstance(f, object) {
		giveUp()
	}
	return found
}

// setElement changes a plain object, an instance's field, or an array within its length or at its end.
func (f *frame) setElement(holder, key, to value, final bool) {
	if realm.IsFunction(to.Other()) { // It may take the place of a built-in.
		giveUp()
	}
	if at, isIndex := index(key); isIndex && (holder.List() != nil || f.isArray(holder.Object())) {
		var view jsonvm.List
		list := f.list(holder, &view)
		before := list.Stored(at)
		if before.IsAbsent() && at != list.Len() {
			giveUp()
		}
		if !before.IsAbsent() {
			f.forgetList(holder)
		}
		if f.remember(undo{target: holder, index: at, before: before}); !list.Set(f.Codec, at, to) {
			giveUp()
		}
		return
	}
	name, record, object := f.keyOf(key), holder.Record(), holder.Object()
	if name == "__proto__" || record == nil && object == nil {
		giveUp()
	}
	f.forgetKey(name)
	if c := f.cell(object, f.Text(name)); c != nil && !c.table.isCollection {
		f.change(c, to, final)
		return
	}
	if object != nil && !f.isPlain(object) {
		f.remember(undo{target: holder, index: -1, key: name, before: f.field(object, name)})
	} else if !final {
		f.remember(undo{target: holder, index: -1, key: name, before: f.own(holder, name)})
	}
	if record != nil {
		record.Store(name, to)
		return
	}
	if object.Set(name, f.Box(to)) != nil { // It is frozen, which the undoing then finds too.
		giveUp()
	}
	f.noteWrite(object, f.Text(name), to, func() *table {
		return &table{store: func(key, to value) { _ = object.Set(f.keyOf(key), f.Box(to)) }}
	})
}

func (f *frame) takeBack(u undo) {
	var view jsonvm.List
	switch record, object := u.target.Record(), u.target.Object(); {
	case u.other != nil:
		u.other()
	case u.cell != nil:
		u.cell.table.store(u.cell.key, u.before)
	case u.index >= 0 && u.before.IsAbsent():
		f.list(u.target, &view).Truncate(u.index)
	case u.index >= 0:
		f.list(u.target, &view).Set(f.Codec, u.index, u.before)
	case record != nil && u.before.IsAbsent():
		record.Remove(u.key)
	case record != nil:
		record.Store(u.key, u.before)
	case u.before.IsAbsent():
		_ = object.Delete(u.key)
	default:
		_ = object.Set(u.key, f.Box(u.before))
	}
}

func (c *compiler) deletion(n *ast.UnaryExpression) expression {
	c.effects++
	holder, name := c.place(n.Operand)
	final := c.final[n]
	return func(f *frame) value {
		record, key := holder(f).Record(), f.keyOf(name(f))
		if record == nil || record.IsLarge() && !final {
			giveUp()
		}
		if !final { // The key has to come back in its place.
			members := record.AppendMembers(nil)
			f.remember(undo{other: func() {
				for _, each := range members {
					record.Remove(each.Key)
					record.Store(each.Key, each.Value)
				}
			}})
		}
		f.forgetKey(key)
		record.Remove(key)
		return jsonvm.Boolean(true)
	}
}
