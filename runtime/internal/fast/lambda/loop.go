package lambda

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// worthwhile is the length from which an array gains more than getting ready for it costs, if its items are light work.
const worthwhile = 8

// Loop is a loop, compiled for one realm.
type Loop struct {
	// An array method has a callback, a for-of has round, and a for or a while has repetition.
	method     method
	callback   *function
	round      func(*frame, value) completion
	repetition statement

	captures []unistring.String
	assigned []int
	slots    int
	isHeavy  bool

	// These count the times that it has taken over from goja, the items that it has done, and those that it has not.
	attempts, done, failures int
}

func (c *compiler) finish(l Loop) *Loop {
	if c.unsupported {
		return nil
	}
	l.captures, l.assigned, l.slots, l.isHeavy = c.captures, c.assigned, c.slots, c.isHeavy
	return &l
}

// CompileMethod compiles an array method with its callback, or returns nil.
func CompileMethod(scope *Scope, name string, callback ast.Expression) *Loop {
	m, ok := methodNamed(name)
	if !ok {
		return nil
	}
	c := newCompiler(scope)
	return c.finish(Loop{method: m, callback: c.callback(callback, m != sorting)})
}

// CompileForOf compiles a for-of statement that stands in a scope, or returns nil.
func CompileForOf(scope *Scope, n *ast.ForOfStatement) *Loop {
	c := newCompiler(scope)
	c.enter(n)
	return c.finish(Loop{round: c.round(n.Into, n.Body, true)})
}

// CompileRepetition compiles a for or a while, less its initializer, or returns nil. test and update may be nil.
func CompileRepetition(scope *Scope, test, update ast.Expression, body ast.Statement) *Loop {
	c := newCompiler(scope)
	return c.finish(Loop{repetition: c.repetition(test, update, body)})
}

// Captures names the variables that the loop takes from around it, and those of them that it assigns.
func (l *Loop) Captures() (read, assigned []unistring.String) {
	for _, slot := range l.assigned {
		assigned = append(assigned, l.captures[slot])
	}
	return l.captures, assigned
}

// Tally counts the items that the loop has done, and those that it has begun and then left to goja.
func (l *Loop) Tally() (done, failures int) { return l.done, l.failures }

// pays reports whether the items that give up are few enough to go on trying.
func (l *Loop) pays() bool { return l.failures < 3+l.done/32 }

// Call is one use of a Loop.
type Call struct {
	Realm *realm.Realm
	JSON  *jsonvm.Codec
	// Read is a function that returns the values of the Captures. Assign takes new ones for those that are assigned.
	// Each is null if there are none.
	Read, Assign goja.Value
}

func (l *Loop) newFrame(call Call) *frame {
	arrays := call.JSON.ArrayPrototype()
	return &frame{
		Codec: call.JSON, realm: call.Realm, call: call, loop: l, arrays: arrays, objects: arrays.Prototype(),
		captured: make([]value, len(l.captures)), committed: make([]value, len(l.assigned)),
	}
}

// start returns nil unless this is an array that is worth the work.
func (l *Loop) start(call Call, this value) (*frame, *jsonvm.List) {
	list := this.List()
	if object := this.Object(); object != nil && object.Prototype() == call.JSON.ArrayPrototype() && object.ClassName() == "Array" {
		list = new(jsonvm.ListOf(object))
	}
	if list == nil || list.Len() < worthwhile && (!l.isHeavy || list.Len() == 0) || !l.pays() || list.IsSparse() {
		return nil, nil
	}
	return l.newFrame(call), list
}

// Method calls the array method with the arguments that the program gave. It returns an absent value, with nothing
// done, to leave the call to goja. For sort, it returns the items in order and leaves the array as it is.
func (l *Loop) Method(call Call, this value, arguments []goja.Value) (result value) {
	f, list := l.start(call, this)
	if f == nil {
		return value{}
	}
	if l.method == sorting {
		f.attempt(func() {
			result = sorted(f, list, l.callback)
			f.commit()
		})
		return result
	}
	p := pass{method: l.method, this: this, length: list.Len()}
	if l.method == mapping || l.method == filter {
		p.out = make([]value, 0, min(p.length, 1<<20))
	}
	if l.method == reduce && len(arguments) > 1 {
		p.total = f.of(arguments[1])
	}
	for p.next < p.length && !f.attempt(func() { p.run(f, list, l.callback, true) }) {
		p.inGoja(f, list, goja.FunctionCall{Arguments: arguments})
	}
	return p.result()
}

// inGoja does one item with the program's own callback.
func (p *pass) inGoja(f *frame, list *jsonvm.List, method goja.FunctionCall) {
	array := f.Box(p.this)
	stored := list.Stored(p.next)
	if stored.IsAbsent() && p.method != find && p.method != findIndex {
		if p.next++; p.method == mapping {
			p.out = append(p.out, stored)
		}
		return
	}
	stored = orUndefined(stored)
	call := goja.FunctionCall{This: method.Argument(1), Arguments: []goja.Value{f.Box(p.total), f.Box(stored), f.Box(integer(p.next)), array}}
	switch {
	case p.method != reduce:
		call.Arguments = call.Arguments[1:]
	case p.total.IsAbsent():
		p.take(f, stored, f.Lighten(stored))
		return
	default:
		call.This = goja.Undefined()
	}
	p.take(f, stored, f.of(callable(method.Argument(0))(call)))
}

// ForOf returns nil to leave the loop to goja. Otherwise advance does the items from an index on, for as long as it
// can. It returns the index of one that goja has to do, or -1 if the loop is over.
func (l *Loop) ForOf(call Call, this value) (advance func(from int) int) {
	f, list := l.start(call, this)
	if f == nil {
		return nil
	}
	return func(next int) int {
		finished := f.attempt(func() {
			for length := 0; reaches(list, next, &length); next++ {
				f.tick()
				ending := l.round(f, f.item(list, next))
				if ending == returned { // Only goja can return from the function around the loop.
					giveUp()
				}
				if f.commit(); ending == broke {
					break
				}
			}
		})
		if finished || next >= list.Len() {
			return -1
		}
		return next
	}
}

// Repeat does the rounds of a for or a while, for as long as it can. It reports whether goja has to go on.
func (l *Loop) Repeat(call Call) (goesOn bool) {
	f := l.newFrame(call)
	return !f.attempt(func() {
		for ending := normal; ending != broke; f.commit() {
			if ending = l.repetition(f); ending == returned {
				giveUp()
			}
		}
	})
}
