package runtime

import "time"

// computeClock adds up the time in which the worker does not wait for the host. run.mu guards it.
type computeClock struct {
	spent time.Duration
	since time.Time // zero while the worker waits
	// processorAtStart is the processor time that earlier runs used.
	processorAtStart time.Duration
	alarm            *time.Timer
}

func (r *run) startComputing() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.computing.since = time.Now()
	r.computing.processorAtStart, _ = r.worker.CPU()
	r.computing.alarm = time.AfterFunc(r.limits.CPU, r.checkComputing)
}

func (c *computeClock) pause() {
	if !c.since.IsZero() {
		c.spent, c.since = c.spent+time.Since(c.since), time.Time{}
	}
}

func (c *computeClock) resume() {
	if c.since.IsZero() {
		c.since = time.Now()
	}
}

// checkComputing runs at the earliest moment that the limit can have been reached.
func (r *run) checkComputing() {
	const soonest = 10 * time.Millisecond
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ending.over {
		return
	}
	spent := r.computing.spent
	if !r.computing.since.IsZero() {
		spent += time.Since(r.computing.since)
	}
	// On a crowded machine, a program should not pay for its wait for a core.
	if processor, known := r.worker.CPU(); known {
		spent = min(spent, processor-r.computing.processorAtStart)
	}
	if spent < r.limits.CPU {
		r.computing.alarm.Reset(max(r.limits.CPU-spent, soonest))
		return
	}
	r.cancel(failf(KindTimeout, "the program computed for more than %v (--cpu)", r.limits.CPU).advise(runawayHint))
}
