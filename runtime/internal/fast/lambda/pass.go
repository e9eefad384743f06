package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/order"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// method is an array method that takes a callback.
type method int

const (
	forEach method = iota
	mapping
	flatMap
	filter
	find
	findIndex
	some
	every
	reduce
	sorting
)

func methodNamed(name string) (m method, ok bool) {
	m, ok = map[string]method{
		"forEach": forEach, "map": mapping, "flatMap": flatMap, "filter": filter, "find": find, "findIndex": findIndex,
		"some": some, "every": every, "reduce": reduce, "sort": sorting, "toSorted": sorting,
	}[name]
	return m, ok
}

// pass is one call of such a method.
type pass struct {
	method       method
	this         value
	next, length int
	// out holds the items of the array that the method makes.
	out []value
	// total is reduce's, or else the method's result once that is known. It is absent until then.
	total value
}

// run does the items that are left. With commits, it commits after each.
func (p *pass) run(f *frame, list *jsonvm.List, callback *function, commits bool) {
	for p.next < p.length {
		f.tick()
		stored := list.Stored(p.next)
		if stored.IsAbsent() {
			giveUp()
		}
		item := f.Lighten(stored)
		switch {
		case p.method != reduce:
			if item.Record() != nil {
				stored = item
			}
			p.take(f, stored, callback.call(f, item, integer(p.next), p.this))
		case p.total.IsAbsent():
			p.take(f, stored, item)
		default:
			p.take(f, stored, callback.call(f, p.total, item, integer(p.next), p.this))
		}
		if commits {
			f.commit()
		}
	}
}

// runAt does the items at some places, and passes over the rest.
func (p *pass) runAt(f *frame, list *jsonvm.List, callback *function, places []int) {
	for _, at := range places {
		if p.total.IsAbsent() {
			p.next, p.length = at, at+1
			p.run(f, list, callback, false)
		}
	}
	p.next = p.length
}

// take goes on to the next item, given what the callback made of this one. It never gives up.
func (p *pass) take(f *frame, stored, result value) {
	at := p.next
	p.next++
	switch p.method {
	case forEach:
	case mapping:
		p.out = append(p.out, result)
	case flatMap:
		p.flatten(result)
	case filter:
		if result.Truthy() {
			p.out = append(p.out, stored)
		}
	case reduce:
		p.total = result
	default:
		if result.Truthy() == (p.method == every) {
			return
		}
		switch p.next = p.length; p.method {
		case find:
			p.total = f.Lighten(stored)
		case findIndex:
			p.total = integer(at)
		default:
			p.total = jsonvm.Boolean(p.method == some)
		}
	}
}

func (p *pass) flatten(result value) {
	list := result.List()
	if object := result.Object(); object != nil && object.ClassName() == "Array" {
		list = new(jsonvm.ListOf(object))
	}
	if list == nil {
		p.out = append(p.out, result)
		return
	}
	for i := range list.Len() {
		if item := list.Stored(i); !item.IsAbsent() {
			p.out = append(p.out, item)
		}
	}
}

// result is absent for a reduce that had nothing to start from.
func (p *pass) result() value {
	switch {
	case p.method == mapping || p.method == flatMap || p.method == filter:
		return jsonvm.NewList(p.out)
	case !p.total.IsAbsent() || p.method == reduce:
		return p.total
	case p.method == findIndex:
		return integer(-1)
	case p.method == some || p.method == every:
		return jsonvm.Boolean(p.method == every)
	}
	return jsonvm.Undefined()
}

// sorted takes nil for sort's own order.
func sorted(f *frame, list *jsonvm.List, compare *function) []value {
	items := f.wholeItems(list)
	if slices.ContainsFunc(items, value.IsUndefined) { // It goes last, unasked.
		giveUp()
	}
	if compare != nil {
		order.Sort(items, func(a, b value) bool { return f.toNumber(compare.call(f, a, b)) < 0 })
	} else if len(items) > 1 {
		f.sortByText(items)
	}
	return items
}

func (f *frame) sortByText(items []value) {
	type keyed struct{ text, item value }
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{f.toText(item), item}
	}
	order.Sort(all, func(a, b keyed) bool { return f.compareStrings(a.text, b.text) < 0 })
	for i := range all {
		items[i] = all[i].item
	}
}

// innerCallback compiles the first argument of a method inside a loop. prepare, if not nil, evaluates it.
func (c *compiler) innerCallback(nodes []ast.Expression) (callback *function, prepare func(*frame)) {
	if len(nodes) == 0 { // sort's own order
		return nil, nil
	}
	if !c.isValue(nodes[0]) {
		return c.callback(nodes[0], false), nil
	}
	given, slot := c.expression(nodes[0]), c.temporary()
	return c.valueCallback(local(slot)), func(f *frame) {
		if f.locals[slot] = given(f); !realm.IsFunction(f.locals[slot].Other()) {
			giveUp()
		}
	}
}

// innerMethod compiles a method's call inside a loop.
func (c *compiler) innerMethod(m method, name string, receiver expression, nodes []ast.Expression) expression {
	if len(nodes) == 0 && m != sorting || len(nodes) > 2 || len(nodes) == 2 && m != reduce {
		return c.refuse()
	}
	effects := c.effects
	c.isHeavy = true
	callback, prepare := c.innerCallback(nodes)
	initial := constant(value{})
	var byKey *lookup
	var wanted expression
	if c.effects == effects && (m == filter || m == find || m == findIndex || m == some) {
		byKey, wanted = c.keyTest(nodes[0], m == filter)
	}
	if len(nodes) == 2 {
		initial = c.expression(nodes[1])
	}
	if name == "sort" {
		c.effects++
	}
	site := &methodSite{name: name, classes: []string{"Array"}}
	return func(f *frame) value {
		this := receiver(f)
		if this.IsAbsent() {
			return this
		}
		var view jsonvm.List
		list := f.list(this, &view)
		if list.IsSparse() {
			giveUp()
		}
		if list.Array() != nil {
			site.of(f, list.Array())
		}
		if prepare != nil {
			prepare(f)
		}
		if name == "sort" {
			return f.replaceItems(this, list, sorted(f, list, callback))
		} else if m == sorting {
			return jsonvm.NewList(sorted(f, list, callback))
		}
		p := pass{method: m, this: this, total: initial(f)}
		if p.length = list.Len(); m == mapping {
			p.out = make([]value, 0, p.length)
		}
		if byKey != nil {
			if places, ok := byKey.places(f, this, list, func() value { return wanted(f) }); ok {
				p.runAt(f, list, callback, places)
			}
		}
		p.run(f, list, callback, false)
		result := p.result()
		if result.IsAbsent() {
			giveUp()
		}
		return result
	}
}
