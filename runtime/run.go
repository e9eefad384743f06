package runtime

import (
	"context"
	"sync"
	"time"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/pool"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxNesting bounds runs that start runs, since those go past the bound on workers.
const maxNesting = 8

// run is the host's side of a program while it has a worker: a job has one for
// each stretch between pauses. One goroutine reads the worker's frames, and
// others carry out its requests and answer them.
type run struct {
	*job
	// ledger is the job's, as of this stretch's start.
	ledger *ledger
	// began is when the job would have begun, had it never paused.
	began  time.Time
	worker *pool.Worker
	result *Result

	// ctx ends when the run is stopped, with a *RunError or a context's error as the cause.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// readCtx also ends with the program, which writes outlive.
	readCtx     context.Context
	cancelReads context.CancelFunc

	transcript transcript // the reader's alone

	// Locks are taken in this order: sendMu or observeMu, then mu.
	// sendMu orders the frames to the worker. A write may block, so the reader takes it only while the worker waits.
	sendMu    sync.Mutex
	observeMu sync.Mutex
	mu        sync.Mutex
	requests
	gate
	reader    readerState
	timers    timerQueue
	computing computeClock
	ending    ending
	calls     callLog
	stored    storedValues
	// unhandled is the message of a rejection that the program has not handled so far.
	unhandled string
	handles   map[string]*toolEntry
}

func newRun(j *job) *run {
	r := &run{job: j, ledger: j.ledger, began: time.Now().Add(-j.history.elapsed), requests: newRequests(j.limits)}
	r.ctx, r.cancel = context.WithCancelCause(j.ctx)
	r.readCtx, r.cancelReads = context.WithCancel(r.ctx)
	r.calls.restore(j.history.snapshot())
	if j.history.earlier != nil {
		j.history.earlier.reset()
	}
	return r
}

// execute runs the program until it ends or pauses, unless it is given a failure already.
func (r *run) execute(failure *RunError) (value []byte, implicit bool, _ *RunError) {
	defer r.cancel(nil)
	deadline := time.AfterFunc(r.limits.Timeout-time.Since(r.began), func() { r.cancel(r.timedOut()) })
	defer deadline.Stop()

	var outcome wire.Outcome
	if failure == nil {
		outcome, value, failure = r.compute()
	}
	if failure == nil && outcome.Fault != nil {
		failure = r.faulted(outcome.Fault)
	}
	if cutOff := r.drain(); cutOff && failure == nil {
		failure = r.stopped()
	}
	r.result = r.closeLog()
	r.history.mu.Lock()
	defer r.history.mu.Unlock()
	r.history.elapsed = r.result.Duration
	return value, outcome.Implicit, failure
}

// compute holds a worker for as long as the program runs.
func (r *run) compute() (outcome wire.Outcome, value []byte, failure *RunError) {
	switch {
	case r.ctx.Err() != nil:
		return outcome, nil, r.stopped()
	case len(r.history.Source) > MaxSource:
		return outcome, nil, failf(KindLimit, "the program is larger than the limit of %s", formatBytes(MaxSource)).
			advise("Get large data from a tool or a file instead of writing it into the program.")
	case r.nesting > maxNesting:
		return outcome, nil, failf(KindLimit, "runs are nested more than %d deep", maxNesting)
	}
	if err := r.start(); err != nil {
		return outcome, nil, r.refused(err)
	}
	spare := context.AfterFunc(r.ctx, r.worker.Kill)
	r.startComputing()
	end := r.converse()
	if outcome, value = end.outcome, end.value; end.err != nil {
		failure = r.died(end.err)
	}
	r.endProgram(failure != nil || outcome.Fault != nil)
	// An answer may be halfway down the pipe, where the next run's frames must not mix with it.
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.engine.pool.Release(r.worker, spare() && failure == nil && !outcome.Retire)
	return outcome, value, failure
}

// start gives the program to a worker.
func (r *run) start() (err error) {
	setup := wire.Setup{Seed: r.history.Seed, Zone: r.history.Zone, Memory: r.limits.Memory, CheckOnly: r.checkOnly}
	setup.Clock, r.replay = r.history.rewind()
	if r.playback != nil {
		r.playback.setClock(&setup)
	}
	r.worker, err = r.engine.pool.Acquire(r.ctx, r.limits.Memory, r.nesting > 0,
		wire.Frame{Kind: wire.Start, Args: wire.Marshal(setup), Data: wire.Bytes(r.history.Source)})
	return err
}

// write sends a frame. If the worker is gone, the reader finds out why.
func (r *run) write(frame wire.Frame) {
	if r.worker.Write(frame) == nil {
		_ = r.worker.Flush()
	}
}

func answerFrame(id uint32, answer realm.Answer) wire.Frame {
	if len(answer.Value)+len(answer.Data) > wire.MaxData && answer.Failure == nil {
		answer = refusal(KindLimit, "the result is larger than the limit of %s; ask for less at a time", formatBytes(wire.MaxData))
	}
	if answer.Failure == nil {
		return wire.Frame{Kind: wire.Answer, ID: id, Args: answer.Value, Data: answer.Data}
	}
	failure := *answer.Failure
	failure.Message = output.Cut(failure.Message, maxMessage)
	return wire.Frame{Kind: wire.Failure, ID: id, Args: wire.Marshal(failure)}
}

// record puts an answer into the history, unless the run has reported already.
func (r *run) record(req *request, answer realm.Answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.calls.closed {
		r.history.record(req, answer, time.Since(r.began))
	}
}

// deliver gives the worker the answer to a request, if it still waits for that. The caller holds sendMu.
func (r *run) deliver(req *request, answer realm.Answer) (wanted bool) {
	r.mu.Lock()
	wanted = r.release(req)
	r.mu.Unlock()
	if wanted {
		r.write(answerFrame(req.id, answer))
	}
	return wanted
}

// release notes that a request is being answered, or returns false if it must not be. The caller holds both locks.
func (r *run) release(req *request) bool {
	// Once the run is stopped, its requests stay pending, so that the failure can name them.
	if r.pending[req.id] != req || r.ending.over || r.paused || r.ctx.Err() != nil {
		return false
	}
	r.history.deliver(req.id)
	r.forget(req)
	r.resume(req)
	return true
}
