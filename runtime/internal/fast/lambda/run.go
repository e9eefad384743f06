package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Loop is a loop over an array, compiled for one realm.
type Loop struct {
	// Either whole is an array method whose callback has no effects,
	whole    func(pass) value
	callback *function
	// or round does one item of a loop that may have some. total is reduce's.
	round func(f *frame, list *goja.Object, index int64, total *value) (goOn bool)

	captures []capture
	slots    int
	// failures counts the times that it was left to goja after all.
	failures int
}

func (c *compiler) loopOf(l Loop) *Loop {
	if c.unsupported {
		return nil
	}
	l.captures, l.slots = c.captures, c.slots
	return &l
}

// CompileMethod compiles an array method with its callback, or returns nil.
func CompileMethod(method string, callback ast.Expression) *Loop {
	c := newCompiler(method == "forEach" || method == "reduce")
	if !c.effects && loops[method] == nil {
		return nil
	}
	fn := c.function(callback)
	if !c.effects {
		return c.loopOf(Loop{whole: loops[method], callback: fn})
	}
	return c.loopOf(Loop{round: func(f *frame, list *goja.Object, index int64, total *value) bool {
		if method == "reduce" {
			*total = fn.call(f, *total, item(list, index), number(float64(index)), value{boxed: list})
		} else {
			fn.call(f, item(list, index), number(float64(index)), value{boxed: list})
		}
		return true
	}})
}

// CompileForOf compiles a for-of statement, or returns nil.
func CompileForOf(n *ast.ForOfStatement) *Loop {
	c := newCompiler(true)
	round := c.round(n, true)
	return c.loopOf(Loop{round: func(f *frame, list *goja.Object, index int64, _ *value) bool {
		ending := round(f, item(list, index))
		if ending == returned { // Only goja can return from the function around the loop.
			giveUp()
		}
		return ending != broke
	}})
}

// Captures names the variables that the loop takes from around it, and those of them that it assigns.
func (l *Loop) Captures() (read, assigned []unistring.String) {
	for _, each := range l.captures {
		if read = append(read, each.name); each.assigned {
			assigned = append(assigned, each.name)
		}
	}
	return read, assigned
}

// Call is one use of a Loop.
type Call struct {
	Realm *realm.Realm
	JSON  *jsonvm.Codec
	List  *goja.Object
	// Read is a function that returns the values of the Captures. Assign takes new ones for those that are assigned.
	Read, Assign goja.Value
}

// try runs work with the captured variables at hand, unless the array is too short to gain from it.
func (l *Loop) try(call Call, work func(f *frame, length int64)) {
	const worthwhile, mostFailures = 8, 3
	if l.failures == mostFailures || call.List.ClassName() != "Array" || call.List.Get("length").ToInteger() < worthwhile {
		return
	}
	r := call.Realm
	f := &frame{Realm: r, json: call.JSON, slots: make([]value, l.slots), yes: of(r.ToValue(true)), no: of(r.ToValue(false)), arrays: r.NewArray().Prototype()}
	f.objects = f.arrays.Prototype()
	if r.Try(func() {
		values := callable(call.Read)(goja.FunctionCall{This: goja.Undefined()}).(*goja.Object)
		for i, each := range l.captures {
			f.slots[each.slot] = of(values.GetIdx(int64(i)))
		}
		_, length := f.array(value{boxed: call.List})
		work(f, length)
	}) != nil {
		l.failures++
	}
}

// Whole returns what a method without effects gives, or nil if goja has to find out.
func (l *Loop) Whole(call Call) (result goja.Value) {
	l.try(call, func(f *frame, length int64) {
		result = f.box(l.whole(pass{frame: f, list: call.List, length: length, callback: l.callback}))
	})
	return result
}

// Rounds does the items from the first on, for as long as it can. It returns the index at which goja has to go
// on, or -1 if the loop is over, and reduce's total so far. With live, it also does the items that are added meanwhile.
func (l *Loop) Rounds(call Call, initial goja.Value, live bool) (next int64, total goja.Value) {
	total = initial
	l.try(call, func(f *frame, length int64) {
		var slots []int
		for _, each := range l.captures {
			if each.assigned {
				slots = append(slots, each.slot)
			}
		}
		sum, kept := of(initial), make([]value, len(slots))
		keep := func() {
			for i, slot := range slots {
				kept[i] = f.slots[slot]
			}
			f.undos = f.undos[:0]
		}
		assign := func() {
			if len(kept) == 0 {
				return
			}
			boxed := make([]goja.Value, len(kept))
			for i := range kept {
				boxed[i] = f.box(kept[i])
			}
			callable(call.Assign)(goja.FunctionCall{This: goja.Undefined(), Arguments: boxed})
		}
		keep()
		assign() // If one is a constant, this throws while nothing has changed.
		thrown := f.Try(func() {
			for next < length || live && reaches(call.List, next, &length) {
				goOn := l.round(f, call.List, next, &sum)
				if keep(); !goOn {
					break
				}
				next++
			}
			next = -1
		})
		for _, undo := range slices.Backward(f.undos) {
			undo()
		}
		assign()
		if total = f.box(sum); thrown != nil {
			giveUp()
		}
	})
	return next, total
}

// reaches reports whether an array has an index, and looks again at a length that says not.
func reaches(list *goja.Object, index int64, length *int64) bool {
	if index >= *length {
		*length = list.Get("length").ToInteger()
	}
	return index < *length
}
