package vm

import (
	"math"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// timer is a request to the host, so that its firing takes its place among the other answers.
type timer struct {
	id     int64
	wish   wire.Timer
	fire   func()
	cancel func()
	loose  bool // after unref
}

// newTimeout makes the object that Node's timers return, which also converts to its id.
var newTimeout = realm.NewScript("timers", `(function (id, refresh, hold) {
	let held = true;
	return {
		__proto__: {
			ref() { hold(held = true); return this; },
			unref() { hold(held = false); return this; },
			hasRef() { return held; },
			refresh() { refresh(); return this; },
			close() { clearTimeout(id); return this; },
			[Symbol.toPrimitive]() { return id; },
		},
	};
})`)

func (m *Machine) setTimeout(call goja.FunctionCall) goja.Value {
	return m.newTimer(call, 2, wire.Timer{Delay: delayOf(call.Argument(1))})
}

func (m *Machine) setInterval(call goja.FunctionCall) goja.Value {
	return m.newTimer(call, 2, wire.Timer{Delay: delayOf(call.Argument(1)), Repeats: true})
}

func (m *Machine) setImmediate(call goja.FunctionCall) goja.Value {
	return m.newTimer(call, 1, wire.Timer{})
}

// delayOf follows Node: whatever is out of range means one millisecond.
func delayOf(milliseconds goja.Value) time.Duration {
	if n := milliseconds.ToFloat(); n >= 1 && n <= math.MaxInt32 {
		return time.Duration(n) * time.Millisecond
	}
	return time.Millisecond
}

// newTimer takes the callback from call, and its arguments from position firstArgument on.
func (m *Machine) newTimer(call goja.FunctionCall, firstArgument int, wish wire.Timer) goja.Value {
	callback := m.callback(call)
	arguments := slices.Clone(call.Arguments[min(firstArgument, len(call.Arguments)):])
	t := &timer{id: int64(m.lastID) + 1, wish: wish}
	handle := newTimeout.Call(m.realm, m.realm.ToValue(t.id), m.realm.ToValue(func(goja.FunctionCall) goja.Value {
		t.cancel()
		m.arm(t)
		return goja.Undefined()
	}), m.realm.ToValue(func(call goja.FunctionCall) goja.Value {
		t.loose = !call.Argument(0).ToBoolean()
		return goja.Undefined()
	}))
	t.fire = func() { callback(goja.FunctionCall{This: handle, Arguments: arguments}) }
	m.arm(t)
	return handle
}

func (m *Machine) arm(t *timer) {
	if m.timers == nil {
		m.timers = map[int64]*timer{}
	}
	m.timers[t.id] = t
	elapse := m.clock.after(t.wish.Delay)
	t.cancel = m.Start(realm.Request{Op: wire.OpTimer, Args: wire.Marshal(t.wish)}, func(realm.Answer) {
		elapse()
		if delete(m.timers, t.id); t.wish.Repeats {
			m.arm(t)
		}
		t.fire()
	})
}

// dropLooseTimers cancels the timers that are left, if they are all that is pending and none of them holds the run.
func (m *Machine) dropLooseTimers() (dropped bool) {
	if len(m.timers) == 0 || len(m.timers) != len(m.pending) {
		return false
	}
	for _, t := range m.timers {
		if !t.loose {
			return false
		}
	}
	for _, t := range m.timers {
		t.cancel()
	}
	clear(m.timers)
	return true
}

func (m *Machine) clearTimer(call goja.FunctionCall) goja.Value {
	if t := m.timers[call.Argument(0).ToInteger()]; t != nil {
		delete(m.timers, t.id)
		t.cancel()
	}
	return goja.Undefined()
}

var enqueue = realm.NewScript("microtask", `(async function (callback) { await undefined; callback(); })`)

func (m *Machine) queueMicrotask(call goja.FunctionCall) goja.Value {
	m.callback(call)
	enqueue.Call(m.realm, call.Argument(0))
	return goja.Undefined()
}

func (m *Machine) callback(call goja.FunctionCall) realm.Native {
	callback := realm.Callable(call.Argument(0))
	if callback == nil {
		panic(m.realm.NewTypeError(`The "callback" argument must be a function. To pause, use await new Promise(r => setTimeout(r, ms))`))
	}
	return callback
}
