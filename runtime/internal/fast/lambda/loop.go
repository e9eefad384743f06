package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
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
	// takesValue says that the callback is known only when the method is called.
	takesValue bool
	// view is the method that a for-of calls on what it goes through, as in rows.entries(), or nil.
	view *methodSite

	program  *program
	captures []unistring.String
	assigned []int
	slots    int
	isHeavy  bool

	// These count the items that it has done, those that it has given up at, and those that it has not tried.
	done, failures, skipped int
}

func (c *compiler) finish(l Loop) *Loop {
	// The closures find the standard prototypes by these names.
	if c.unsupported || slices.ContainsFunc([]unistring.String{"Array", "Map", "Set", "Date", "RegExp", "String", "Number"}, c.site.program.isUncertain) {
		return nil
	}
	l.program, l.captures, l.assigned, l.slots = c.site.program, c.captures, c.assigned, c.slots
	l.isHeavy = c.isHeavy && !c.callsValues // Asking a function for its captures costs more than a few items do.
	l.program.areCalled = l.program.areCalled || c.callsValues
	return &l
}

// CompileMethod compiles an array method with its callback, or returns nil.
func CompileMethod(scope *Scope, name string, callback ast.Expression) *Loop {
	m, ok := methodNamed(name)
	if !ok {
		return nil
	}
	c := newCompiler(scope)
	if c.isValue(callback) {
		return c.finish(Loop{method: m, takesValue: true, callback: c.valueCallback(func(f *frame) value { return f.given })})
	}
	return c.finish(Loop{method: m, callback: c.callback(callback, m != sorting)})
}

// CompileForOf compiles a for-of statement that stands in a scope, or returns nil.
func CompileForOf(scope *Scope, n *ast.ForOfStatement) *Loop {
	c := newCompiler(scope)
	c.enter(n)
	_, view := ViewIn(n.Source)
	return c.finish(Loop{view: viewSite(view), round: c.round(n.Into, n.Body, true)})
}

// CompileRepetition compiles a for or a while, less its initializer, or returns nil. test and update may be nil.
func CompileRepetition(scope *Scope, test, update ast.Expression, body ast.Statement) *Loop {
	c := newCompiler(scope)
	if update != nil { // A function or a class made there would share its variables with all the rounds that are taken over next.
		source.Inspect(update, func(node ast.Node) bool {
			_, isClass := node.(*ast.ClassLiteral)
			c.unsupported = c.unsupported || isClass || source.IsFunction(node)
			return true
		})
	}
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
func (l *Loop) pays() bool { return l.failures < 3+l.done/32+l.skipped/128 }

// Call is one use of a Loop.
type Call struct {
	Realm *realm.Realm
	JSON  *jsonvm.Codec
	// Read is a function that returns the values of the Captures. Assign takes new ones for those that are assigned.
	// Each is null if there are none.
	Read, Assign goja.Value
	Asker
}

// Asker calls a function of one of the Literals for its answer.
type Asker interface {
	Ask(function *goja.Object, arguments []goja.Value) goja.Value
}

func (l *Loop) newFrame(call Call) *frame {
	l.program.attempts++ // ForOf looks a method up before the first attempt.
	return &frame{
		Codec: call.JSON, realm: call.Realm, call: call, loop: l, attempts: l.program.attempts, objects: call.JSON.ArrayPrototype().Prototype(),
		captured: make([]value, len(l.captures)), committed: make([]value, len(l.assigned)),
	}
}

// Method calls the array method with the arguments that the program gave. It returns an absent value, with nothing
// done, to leave the call to goja. For sort, it returns the items in order and leaves the array as it is.
func (l *Loop) Method(call Call, this value, arguments []goja.Value) (result value) {
	list := listIn(call.JSON, this)
	if list == nil || !l.isWorth(list.Len()) || !l.pays() || list.IsSparse() || !realm.IsFunction(arguments[0]) {
		return value{}
	}
	f := l.newFrame(call)
	if l.takesValue {
		if f.given = f.of(arguments[0]); l.program.literalsOf(f, f.given) == nil {
			return value{}
		}
	}
	if l.method == sorting {
		f.attempt(func() {
			result = jsonvm.NewList(sorted(f, list, l.callback))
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

// ForOf returns nil to leave the loop to goja. Otherwise advance does items for as long as it can. It returns the one
// that goja has to do, or an absent value if the loop is over.
func (l *Loop) ForOf(call Call, this value) (advance func() value) {
	if !l.pays() || !l.isWorth(roughLength(call, this)) {
		return nil
	}
	f := l.newFrame(call)
	var items sequence
	if f.realm.Try(func() { items = f.open(this, l.view) }) != nil {
		return nil
	}
	return func() value {
		item := items.next(f)
		if item.IsAbsent() || f.attempt(func() {
			for ; !item.IsAbsent(); item = items.next(f) {
				f.tick()
				ending := l.round(f, item)
				if ending == returned { // Only goja can return from the function around the loop.
					giveUp()
				}
				if f.commit(); ending == broke {
					break
				}
			}
		}) {
			return value{}
		}
		return item
	}
}

// roughLength is 0 for a value that the closures cannot go through.
func roughLength(call Call, this value) int {
	if s, ok := this.UTF8(); ok {
		return len(s)
	} else if s, ok := this.Other().(goja.String); ok {
		return s.Length()
	} else if list := listIn(call.JSON, this); list != nil {
		return list.Len()
	} else if isCollection(call.Realm, this.Object()) {
		return int(this.Object().Get("size").ToInteger())
	}
	return 0
}

func (l *Loop) isWorth(length int) bool { return length >= worthwhile || l.isHeavy && length > 0 }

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
