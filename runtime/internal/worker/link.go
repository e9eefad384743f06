package worker

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/codemode/codemode/runtime/internal/vm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// link is the worker's end of the connection. Frames are held back until the VM
// waits or the watchdog ticks, so that a burst of calls costs one write.
type link struct {
	in       *wire.Reader
	received uint32 // since the run's start
	heap     *heap  // nil in the host's process

	mu  sync.Mutex // the watchdog writes too
	out *wire.Writer

	machine atomic.Pointer[vm.Machine]
	// activity is odd while the VM waits, and grows whenever that changes.
	activity atomic.Uint64
	// woken tells a watchdog that has gone to sleep that the VM is at work again.
	woken chan struct{}
}

// Send implements vm.Link.
func (l *link) Send(frame wire.Frame) { l.orQuit(l.write(frame)) }

func (l *link) flush() { l.orQuit(l.push()) }

// Receive implements vm.Link.
func (l *link) Receive(settled bool) wire.Frame {
	if !l.in.Buffered() {
		idle := wire.Frame{Kind: wire.Idle, ID: l.received}
		if settled {
			idle.Kind = wire.Settled
		}
		l.Send(idle)
		l.flush()
		l.in.Expect()
	}
	l.received++
	return l.read()
}

// awaitStart skips the answers that came too late for the last run. It does not watch the
// mailbox: only the pipe can tell the host that an idle worker has died.
func (l *link) awaitStart() wire.Frame {
	for l.received = 0; ; {
		if frame := l.read(); frame.Kind == wire.Start {
			return frame
		}
	}
}

func (l *link) read() wire.Frame {
	l.activity.Add(1)
	frame, err := l.in.Read()
	l.orQuit(err)
	if l.heap != nil {
		l.heap.expect(len(frame.Args))
	}
	l.activity.Add(1)
	select {
	case l.woken <- struct{}{}:
	default:
	}
	return frame
}

func (l *link) write(frame wire.Frame) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Write(frame)
}

func (l *link) push() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Flush()
}

// orQuit ends the serving goroutine once the host is gone. Unlike a panic, no program can catch that.
func (l *link) orQuit(err error) {
	if err != nil {
		runtime.Goexit()
	}
}
