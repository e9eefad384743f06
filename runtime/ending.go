package runtime

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/codemode/codemode/runtime/internal/wire"
)

// A program that has its value may have left things under way. Writes are
// waited for, and these two say for how long the rest is.
const (
	timerGrace = time.Second
	readGrace  = 5 * time.Second
)

// ending is a run's way from having a value to being over. run.mu guards it.
type ending struct {
	// waiting says that the worker has read all that was sent, and settled that it has the value too.
	waiting, settled bool
	// quietSince is when that began, or when the last answer came that counts as progress.
	quietSince time.Time
	alarm      *time.Timer

	over, failed bool
	// notes tell the model what was dropped.
	notes []string
	// drained is signalled when the last write ends, once the program is over.
	drained chan struct{}
}

// idle notes that the worker waits, having read that many frames.
func (r *run) idle(received uint32, settled bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.asking = false; received != r.sent {
		return
	}
	r.computing.pause()
	if r.ending.waiting, r.ending.settled = true, settled; settled && r.ending.quietSince.IsZero() {
		r.ending.quietSince = time.Now()
	}
	r.reconsider()
}

// reconsider decides what becomes of a program that waits. The caller holds mu.
func (r *run) reconsider() {
	switch {
	case !r.ending.waiting || r.ending.over || r.paused || r.replaying || r.ctx.Err() != nil:
	case r.playback != nil:
		r.playNext()
	case len(r.replay) > 0:
		r.cancel(failf(KindException, "the program did not repeat itself when it was resumed"))
	default:
		if r.judgeDoubted(); r.ctx.Err() == nil && !r.considerPausing() {
			r.considerFinishing()
		}
	}
}

func (r *run) reconsiderLater() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reconsider()
}

// resume notes that the worker is about to get a frame: the answer to req, if that is not nil. The caller holds mu.
func (r *run) resume(req *request) {
	r.sent++
	r.computing.resume()
	r.ending.waiting, r.ending.settled = false, false
	if req == nil || !req.timer.Repeats {
		r.ending.quietSince = time.Time{}
	}
}

// workEnded is called with mu held.
func (r *run) workEnded() {
	if r.ending.drained != nil && r.isDrained() {
		close(r.ending.drained)
		r.ending.drained = nil
	}
	r.reconsider()
}

// isDrained reports whether no write is under way. A pause also waits for files, whose scratch folder it keeps.
func (r *run) isDrained() bool {
	return r.writing == 0 && (!r.paused || r.effectLane.free == r.limits.Concurrency && r.blockingLane.free == 1)
}

// considerFinishing tells a settled worker to finish, unless something is worth the wait. The caller holds mu.
func (r *run) considerFinishing() {
	if !r.ending.settled || r.writing > 0 {
		return
	}
	soon := time.Now().Add(timerGrace)
	if slices.ContainsFunc(r.timers.waiting, func(t *request) bool { return !t.timer.Repeats && !t.due.After(soon) }) {
		return
	}
	if left := readGrace - time.Since(r.ending.quietSince); r.reading > 0 && left > 0 {
		stop(r.ending.alarm)
		r.ending.alarm = time.AfterFunc(left, r.reconsiderLater)
		return
	}

	if r.reading > 0 {
		r.ending.notes = append(r.ending.notes, fmt.Sprintf("[Cancelled, with no answer %v after the program's end: %s]", readGrace, r.waitingFor()))
	}
	if count := len(r.timers.waiting); count > 0 {
		r.ending.notes = append(r.ending.notes, fmt.Sprintf("[Timers dropped at the program's end: %d]", count))
	}
	for _, req := range r.pending {
		r.forget(req)
	}
	r.resume(nil)
	go r.sendLast(wire.Finish)
}

func (r *run) sendLast(kind wire.Kind) {
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.mu.Lock()
	over := r.ending.over
	r.mu.Unlock()
	if !over {
		r.write(wire.Frame{Kind: kind})
	}
}

// waitingFor names the pending requests other than timers. The caller holds mu.
func (r *run) waitingFor() string {
	var labels []string
	for _, id := range slices.Sorted(maps.Keys(r.pending)) {
		if req := r.pending[id]; !req.isTimer() {
			labels = append(labels, req.label)
		}
	}
	return tally(labels, func(label string) string { return label })
}

// endProgram stops all but writes. After a failure, only those that have begun go on.
func (r *run) endProgram(failed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ending.over, r.ending.failed = true, failed
	stop(r.ending.alarm, r.timers.alarm, r.computing.alarm, r.graceAlarm)
	if waiting := len(r.held) + len(r.doubted); waiting > 0 && !r.paused {
		r.ending.notes = append(r.ending.notes, fmt.Sprintf("[Calls not made, because the program exited before they were allowed: %d]", waiting))
	}
	r.cancelReads()
}

// drain waits for the writes under way, so that the report can say how they
// went. It returns true if the run was stopped before they had all ended.
func (r *run) drain() (cutOff bool) {
	r.mu.Lock()
	if r.isDrained() {
		r.mu.Unlock()
		return false
	}
	drained := make(chan struct{})
	r.ending.drained = drained
	r.mu.Unlock()
	select {
	case <-drained:
	case <-r.ctx.Done():
	}
	return r.ctx.Err() != nil
}

func stop(timers ...*time.Timer) {
	for _, timer := range timers {
		if timer != nil {
			timer.Stop()
		}
	}
}
