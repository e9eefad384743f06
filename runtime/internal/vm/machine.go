// Package vm runs one program in a fresh goja VM: its event loop, its tools,
// and the globals that talk to the host.
package vm

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/codemode/codemode/runtime/internal/fast"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
	"github.com/codemode/codemode/runtime/internal/source"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxCallDepth is about what Node allows. goja has no bound of its own.
const maxCallDepth = 10_000

// Link is a machine's connection to the host. If the host is gone, neither method returns.
type Link interface {
	// Send queues a frame that fits.
	Send(wire.Frame)
	// Receive waits for the host's next frame. settled says that the program has its value.
	Receive(settled bool) wire.Frame
}

// Machine runs one program. It can be made before that program is known.
type Machine struct {
	realm     *realm.Realm
	json      *jsonvm.Codec
	shortcuts *fast.Shortcuts
	link      Link

	program *source.Program
	main    *goja.Promise // of the program's value, if it gave one
	random  *rand.ChaCha8
	clock   clock

	// enter calls task from a JavaScript frame, so that promise jobs wait until it is over.
	enter goja.Callable
	task  func()

	lastID  uint32
	pending map[uint32]func(realm.Answer)
	inbox   []wire.Frame // what arrived while the VM was blocked on something else

	reactions     reactionCount
	rejections    map[*goja.Promise]int // the unhandled ones, with their order
	rejectedSoFar int
	toldUnhandled *goja.Promise

	reworded    map[mishap]string
	readsStacks bool

	tools  toolSpace
	timers map[int64]*timer
}

var trampoline = realm.NewScript("task", `(function (task) { return () => task(); })`)

// New returns a machine that is ready for a program.
func New(link Link) *Machine {
	m := &Machine{link: link, pending: map[uint32]func(realm.Answer){}, rejections: map[*goja.Promise]int{}}
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps) // Otherwise eval reads the file that a comment names.
	vm.SetMaxCallStackSize(maxCallDepth)
	vm.SetTimeSource(m.Now)
	vm.SetRandSource(func() float64 { return float64(m.random.Uint64()>>11) / (1 << 53) })
	vm.SetPromiseRejectionTracker(m.trackRejection)
	vm.SetAsyncContextTracker(&m.reactions)
	m.realm = realm.New(vm, m, libraries()...)
	m.realm.SetFallback(m.bareName)
	m.json = jsonvm.New(m.realm)
	m.shortcuts = fast.NewShortcuts(m.realm, m.json)
	m.enter, _ = goja.AssertFunction(trampoline.Call(m.realm, vm.ToValue(func(goja.FunctionCall) goja.Value {
		m.task()
		return goja.Undefined()
	})))
	// Nearly every program needs these, and now nobody is waiting.
	realm.Must(m.turn(func() { warmUp.Call(m.realm) }))
	return m
}

var warmUp = realm.NewScript("warm", `(async function () { await [Promise.prototype.then, ({}).then, tools]; })`)

// Interrupt stops the program at its next instruction. Any goroutine may call it.
func (m *Machine) Interrupt() { m.realm.Interrupt(errors.New("interrupted")) }

// Run runs a program to its end, and returns its value as JSON.
func (m *Machine) Run(setup wire.Setup, text string) (wire.Outcome, []byte) {
	defer func() {
		if cause := recover(); cause != nil && cause != (abandoned{}) {
			panic(cause)
		}
		m.tellClock()
	}()
	m.random = rand.NewChaCha8([wire.SeedSize]byte(setup.Seed))
	if m.clock = (clock{tape: setup.Clock, frozen: setup.Frozen}); len(setup.Clock) > 0 {
		m.clock.earliest = setup.Clock[len(setup.Clock)-1].UnixMilli
	}
	var err error
	if m.program, err = source.CompileOptimised(text, m.shortcuts.Rewrite); err != nil {
		fault := &wire.Fault{Kind: "syntax", Message: err.Error()}
		if syntax, ok := errors.AsType[*source.Error](err); ok {
			fault.Message, fault.Line, fault.Column = syntax.Message, syntax.Line, syntax.Column
		}
		return wire.Outcome{Fault: fault}, nil
	}
	if fault := m.check(); fault != nil || setup.CheckOnly {
		return wire.Outcome{Fault: fault}, nil
	}
	m.expect(text)
	value, fault := m.execute()
	if fault == nil {
		if err := m.turn(func() { shim.Finish(m.realm) }); err != nil {
			fault = m.explain(err)
		}
	}
	return wire.Outcome{Fault: fault, Implicit: m.program.Implicit}, value
}

// turn runs a task and then the promise jobs. It returns what the task threw.
func (m *Machine) turn(task func()) error {
	m.task, m.reactions.resumed = task, 0
	_, err := m.enter(goja.Undefined())
	return err
}

// execute is the event loop. It ends when the value is whole and the host has nothing more to say.
func (m *Machine) execute() ([]byte, *wire.Fault) {
	var (
		result   goja.Value
		encoded  []byte
		missing  []*goja.Promise // what the value still waits for
		settled  bool
		finished bool
	)
	err := m.turn(func() {
		main, err := m.realm.RunProgram(m.program.Code)
		realm.Must(err)
		result = m.adopt(realm.Callable(main)(goja.FunctionCall{This: goja.Undefined()}))
		if object, ok := result.(*goja.Object); ok && isPromise(object) {
			m.main = object.Export().(*goja.Promise)
		}
	})
	for err == nil {
		for len(missing) > 0 && missing[len(missing)-1].State() != goja.PromiseStatePending {
			missing = missing[:len(missing)-1]
		}
		// What is still under way may change the value, so it is encoded again at the end.
		if len(missing) == 0 && (!settled || finished || len(m.pending) == 0) {
			err = m.turn(func() { encoded, missing = m.json.EncodeAwaited(result) })
			settled = len(missing) == 0
			if err != nil || !settled && missing[len(missing)-1].State() != goja.PromiseStatePending {
				continue
			}
		}
		if settled && m.dropLooseTimers() {
			continue
		}
		if finished || len(m.pending) == 0 {
			return m.conclude(encoded, settled)
		}
		m.tellUnhandled()
		if frame := m.next(settled); frame.Kind == wire.Finish {
			finished = true
		} else if done := m.pending[frame.ID]; done != nil {
			delete(m.pending, frame.ID)
			err = m.turn(func() { done(answerIn(frame)) })
		}
	}
	return nil, m.explain(err)
}

// adopt makes a promise of a thenable, as a program with an await does with the one that it returns.
func (m *Machine) adopt(value goja.Value) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok || isPromise(object) || !realm.IsFunction(object.Get("then")) {
		return value
	}
	promise, resolve, _ := m.realm.NewPromise()
	realm.Must(resolve(value))
	return m.realm.ToValue(promise)
}

func isPromise(object *goja.Object) bool {
	return object.ExportType() == reflect.TypeFor[*goja.Promise]()
}

func (m *Machine) conclude(value []byte, settled bool) ([]byte, *wire.Fault) {
	var first *goja.Promise
	for promise, order := range m.rejections {
		if first == nil || order < m.rejections[first] {
			first = promise
		}
	}
	switch {
	case first != nil:
		fault := m.explain(m.turn(func() { panic(first.Result()) }))
		if fault != nil && fault.Hint == "" {
			fault.Hint = "Nothing handled this failure: await the promise, or catch it."
		}
		return nil, fault
	case !settled:
		return nil, &wire.Fault{
			Kind:    "exception",
			Message: "the program waits for a promise that can never settle: no call or timer is left to do it",
			Hint:    "Check that every path through a new Promise calls resolve or reject.",
		}
	}
	return value, nil
}

// tellUnhandled keeps the host told of one unhandled rejection. If the program
// waits in vain for what that promise was to bring, the timeout can name the cause.
func (m *Machine) tellUnhandled() {
	if _, still := m.rejections[m.toldUnhandled]; still || m.toldUnhandled == nil && len(m.rejections) == 0 {
		return
	}
	var message string
	m.toldUnhandled = nil
	for promise := range m.rejections {
		// Printing any other value would run the program's code.
		if object, ok := promise.Result().(*goja.Object); ok && object.ClassName() == "Error" {
			_ = m.realm.Try(func() { message = cmp.Or(object.Get("message"), goja.Undefined()).String() })
		}
		m.toldUnhandled = promise
		break
	}
	m.link.Send(wire.Frame{Kind: wire.Unhandled, Data: wire.Bytes(output.Cut(message, maxFaultMessage))})
}

// trackRejection keeps the rejections that have no handler yet. One may get it late, so only the end can judge.
func (m *Machine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionHandle {
		delete(m.rejections, promise)
		return
	}
	m.rejectedSoFar++
	m.rejections[promise] = m.rejectedSoFar
}

// reactionCount counts a program's handlers and awaits.
type reactionCount struct {
	// waiting ones wait for a promise or for their turn. One that has no function for how its promise ended stays so.
	waiting int
	// resumed ones have begun in this turn.
	resumed int
}

func (n *reactionCount) Grab() any {
	n.waiting++
	return nil
}

func (n *reactionCount) Resumed(any) {
	n.waiting--
	n.resumed++
}

func (*reactionCount) Exited() {}
