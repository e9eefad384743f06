package lambda

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/order"
)

// pass is one call of an array method.
type pass struct {
	*frame
	list     *goja.Object
	length   int64
	callback *function
	initial  *value // of reduce
}

// loops holds the array methods that have no effects.
var loops = map[string]func(pass) value{
	"map": func(p pass) value {
		mapped := make([]any, p.length)
		for i := range p.length {
			_, result := p.at(i)
			mapped[i] = p.box(result)
		}
		return value{boxed: p.NewArray(mapped...)}
	},
	"filter": func(p pass) value {
		kept := make([]any, 0, p.length)
		for i := range p.length {
			if each, result := p.at(i); result.truthy() {
				kept = append(kept, each.boxed)
			}
		}
		return value{boxed: p.NewArray(kept...)}
	},
	"find": func(p pass) value {
		if i := p.first(true); i >= 0 {
			return item(p.list, i)
		}
		return undefined
	},
	"findIndex": func(p pass) value { return number(float64(p.first(true))) },
	"some":      func(p pass) value { return p.boolean(p.first(true) >= 0) },
	"every":     func(p pass) value { return p.boolean(p.first(false) < 0) },
	"reduce": func(p pass) value {
		var i int64
		var total value
		if p.initial != nil {
			total = *p.initial
		} else {
			i, total = 1, item(p.list, 0)
		}
		for ; i < p.length; i++ {
			total = p.callback.call(p.frame, total, item(p.list, i), number(float64(i)), value{boxed: p.list})
		}
		return total
	},
	"toSorted": func(p pass) value {
		items := make([]value, p.length)
		for i := range p.length {
			if items[i] = item(p.list, i); items[i].nullish() { // undefined goes last, unasked
				giveUp()
			}
		}
		order.Sort(items, func(a, b value) bool { return p.callback.call(p.frame, a, b).toNumber() < 0 })
		sorted := make([]any, len(items))
		for i := range items {
			sorted[i] = items[i].boxed
		}
		return value{boxed: p.NewArray(sorted...)}
	},
}

// at returns an item, and what the callback makes of it.
func (p pass) at(i int64) (each, result value) {
	each = item(p.list, i)
	return each, p.callback.call(p.frame, each, number(float64(i)), value{boxed: p.list})
}

// first returns the index of the first item of which the callback says that, or -1.
func (p pass) first(wanted bool) int64 {
	for i := range p.length {
		if _, result := p.at(i); result.truthy() == wanted {
			return i
		}
	}
	return -1
}

// loop compiles an array method's call inside a callback.
func (c *compiler) loop(method func(pass) value, arguments []ast.Expression) func(*frame, value) value {
	if len(arguments) == 0 || len(arguments) > 2 {
		c.refuse()
		return nil
	}
	second, effects := c.expressions(arguments[1:]), c.effects
	c.effects = false // These loops count on the array staying as it is.
	callback := c.function(arguments[0])
	c.effects = effects
	return func(f *frame, list value) value {
		p := pass{frame: f, callback: callback}
		if p.list, p.length = f.array(list); len(second) > 0 {
			p.initial = new(second[0](f))
		}
		return method(p)
	}
}
