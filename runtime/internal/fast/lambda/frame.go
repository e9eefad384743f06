// Package lambda runs loops without goja's interpreter, as Go closures over jsonvm's light values:
// rows.filter(r => r.status === "paid"), a for-of that adds up totals, and the functions that those call.
//
// It handles the usual values only. At anything else, an error included, it gives up: it undoes what it
// did for the current item, and goja does that item. That is what keeps this package small and right.
package lambda

import (
	"runtime/metrics"
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

const (
	// maxCallDepth leaves deep recursion to goja, which knows its own limit.
	maxCallDepth = 200
	// maxUndos and maxAllocated bound the memory that one item's effects take. An undo keeps the old value alive,
	// and list = [...list, row] leaves a longer one each time.
	maxUndos      = 1 << 18
	maxAllocated  = 64 << 20
	undosPerCheck = 64
	// roundsPerPause spaces the visits to goja, which is where an interrupt is noticed.
	roundsPerPause = 1 << 16
)

// frame is the state of one use of a Loop.
type frame struct {
	*jsonvm.Codec
	realm *realm.Realm
	call  Call
	loop  *Loop
	// attempts tells this attempt from the program's others. What was learnt of goja's objects holds for one only.
	attempts int

	// locals are the variables of the function that is running, and of the callbacks in it.
	locals []value
	// captured are the variables from around the loop. committed holds the assigned ones as of the last whole item.
	captured, committed []value
	result              value // of a return statement
	given               value // the callback, if the Loop takes a value

	stack   []value // room for locals and arguments, in use up to top
	top     int
	members []jsonvm.Member // a stack of the objects being built
	bytes   []byte          // a stack of the strings being built
	matches []int           // a stack of the places that are being replaced
	lookups []*lookup
	tables  []*table
	callees []callee
	undos   []undo // what takes back the effects of the current item
	// allocated is the process's count of bytes as of the current item's first check.
	allocated uint64

	depth, rounds int
	objects       *goja.Object // Object.prototype
	// stepped is the one regular expression whose lastIndex the loop moves.
	stepped *goja.Object
	// These two are looked up at the first Date.
	dates   *goja.Object
	getTime realm.Native
}

// undo takes back a change to a member, an item or a cell, or else calls other.
type undo struct {
	target, before value
	key            string
	index          int
	cell           *cell
	other          func()
}

var givenUp = goja.NewSymbol("given up")

// giveUp leaves the item to goja. It is thrown as a program's value would be, so one catch takes both.
func giveUp() { panic(goja.Value(givenUp)) }

// reserve returns room for values until release.
func (f *frame) reserve(count int) []value {
	if f.top += count; f.top > len(f.stack) {
		f.stack = make([]value, 2*f.top) // What is in use stays where it is.
	}
	return f.stack[f.top-count : f.top : f.top]
}

func (f *frame) release(room []value) { f.top -= len(room) }

// tick is called in each round of what could go on for ever.
func (f *frame) tick() {
	if f.rounds++; f.rounds%roundsPerPause == 0 {
		pause.Call(f.realm)
	}
}

var pause = realm.NewScript("loop", "(() => {})")

func (f *frame) remember(u undo) {
	switch count := len(f.undos); {
	case count == 0 || count%undosPerCheck != 0:
	case count == undosPerCheck:
		f.allocated = bytesAllocated()
	case count == maxUndos || bytesAllocated()-f.allocated > maxAllocated:
		giveUp()
	}
	f.undos = append(f.undos, u)
}

func bytesAllocated() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func (f *frame) readCaptures() {
	if len(f.captured) == 0 {
		return
	}
	values := callable(f.call.Read)(goja.FunctionCall{This: goja.Undefined()}).(*goja.Object)
	for i := range f.captured {
		f.captured[i] = f.of(values.GetIdx(int64(i)))
	}
}

// commit keeps the effects so far.
func (f *frame) commit() {
	for i, slot := range f.loop.assigned {
		f.committed[i] = f.captured[slot]
	}
	clear(f.undos)
	f.undos = f.undos[:0]
	f.loop.done++
}

// assignCaptures gives the variables around the loop their committed values.
func (f *frame) assignCaptures() {
	if len(f.committed) == 0 {
		return
	}
	boxed := make([]goja.Value, len(f.committed))
	for i, v := range f.committed {
		boxed[i] = text.ReadyToGrow(f.Box(v))
	}
	callable(f.call.Assign)(goja.FunctionCall{This: goja.Undefined(), Arguments: boxed})
}

// attempt does work, which commits after each item. It returns false if that gave up, with all since the last commit undone.
func (f *frame) attempt(work func()) (finished bool) {
	l := f.loop
	if !l.pays() {
		l.skipped++
		return false
	}
	l.program.attempts++
	f.attempts, f.top, f.depth = l.program.attempts, 0, 0
	f.members, f.bytes, f.matches, f.callees = f.members[:0], f.bytes[:0], f.matches[:0], f.callees[:0]
	f.locals = f.reserve(l.slots)
	ready := f.realm.Try(func() {
		f.readCaptures()
		f.commit()
		f.assignCaptures() // If one is a constant, this throws while nothing has changed.
	}) == nil
	if ready {
		captured := f.captured // A callee that gives up leaves its own there.
		finished, f.captured = f.realm.Try(work) == nil, captured
		f.flush()
		for _, u := range slices.Backward(f.undos) {
			f.takeBack(u)
		}
		f.assignCaptures()
	}
	if !finished {
		l.failures++
	}
	return finished
}

func callable(function goja.Value) realm.Native {
	native := realm.Callable(function)
	if native == nil {
		giveUp()
	}
	return native
}
