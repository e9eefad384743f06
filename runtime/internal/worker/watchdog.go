package worker

import (
	"os"
	"time"

	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// tick is the longest that a frame is held back while the VM computes.
	tick = 4 * time.Millisecond
	// ticksPerReport spaces the reports of memory.
	ticksPerReport = 5
)

// watch runs beside the VM, which may be stuck in a built-in. It sends held
// frames, reports memory and enforces its limit, and so also notices when the
// host has died. It sleeps while the VM waits. own is nil in the host's process.
func (l *link) watch(own *process) {
	var before uint64
	for ticks := 1; ; ticks++ {
		time.Sleep(tick)
		activity := l.activity.Load()
		resting := activity == before && activity%2 == 1
		before = activity
		if resting || ticks%ticksPerReport == 0 {
			l.reportMemory(own)
		}
		if l.push() != nil {
			if own != nil {
				os.Exit(0)
			}
			if machine := l.machine.Load(); machine != nil {
				machine.Interrupt()
			}
			return
		}
		if resting && !l.rest(own) {
			return
		}
	}
}

func (l *link) reportMemory(own *process) {
	var used int64
	if own != nil {
		if used = own.check(); used > own.limit.Load() {
			_ = l.push() // The last lines printed may tell where.
			os.Exit(wire.ExitOutOfMemory)
		}
	}
	_ = l.write(wire.Frame{Kind: wire.Memory, ID: uint32(used >> 10)}) // The next push reports a failure.
}

// rest waits until the VM is at work again, or returns false once it never will be.
func (l *link) rest(own *process) bool {
	if own != nil {
		defer own.releaseWhenIdle().Stop()
	}
	for {
		if _, open := <-l.woken; !open || l.activity.Load()%2 == 0 {
			return open
		}
	}
}
