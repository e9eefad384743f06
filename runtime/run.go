package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/pool"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxNesting bounds runs that start runs, since those go past the bound on workers.
const maxNesting = 8

// run is the host's side of one program. The goroutine that called Run reads
// the worker's frames. Each request is carried out, and answered, by another.
type run struct {
	runSettings
	engine  *Engine
	id      string
	source  string
	began   time.Time
	nesting int
	files   *fsshim.View
	worker  *pool.Worker

	// ctx ends when the run is stopped, with a *RunError or a context's error as the cause.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// readCtx also ends with the program, which writes outlive.
	readCtx     context.Context
	cancelReads context.CancelFunc

	transcript transcript // the reader's alone

	// Locks are taken in this order: sendMu or observeMu, then mu.
	// sendMu orders the frames to the worker. A write may block, so the reader never waits for it while the worker lives.
	sendMu    sync.Mutex
	observeMu sync.Mutex
	mu        sync.Mutex
	requests
	timers    timerQueue
	computing computeClock
	ending    ending
	calls     callLog
	handles   map[string]*toolEntry
}

type nestingKey struct{}

func newRun(ctx context.Context, e *Engine, settings runSettings, source string) *run {
	r := &run{runSettings: settings, engine: e, id: strings.ToLower(rand.Text()[:16]), source: source, began: time.Now()}
	r.nesting, _ = ctx.Value(nestingKey{}).(int)
	r.files = e.mounts.NewView(0)
	r.ctx, r.cancel = context.WithCancelCause(fsshim.NewContext(context.WithValue(ctx, nestingKey{}, r.nesting+1), r.files))
	r.readCtx, r.cancelReads = context.WithCancel(r.ctx)
	r.requests = newRequests(settings.limits)
	return r
}

func (r *run) execute() (*Result, *RunError) {
	defer r.cancel(nil)
	defer r.files.Close()
	deadline := time.AfterFunc(r.limits.Timeout, func() { r.cancel(r.timedOut()) })
	defer deadline.Stop()

	outcome, value, failure := r.compute()
	if failure == nil && outcome.Fault != nil {
		failure = r.faulted(outcome.Fault)
	}
	if cutOff := r.drain(); cutOff && failure == nil {
		failure = r.stopped()
	}
	return r.report(value, outcome.Implicit, failure), failure
}

// compute holds a worker for as long as the program runs.
func (r *run) compute() (outcome wire.Outcome, value []byte, failure *RunError) {
	switch {
	case r.ctx.Err() != nil:
		return outcome, nil, r.stopped()
	case len(r.source) > MaxSource:
		return outcome, nil, failf(KindLimit, "the program is larger than the limit of %s", formatBytes(MaxSource)).
			advise("Get large data from a tool or a file instead of writing it into the program.")
	case r.nesting > maxNesting:
		return outcome, nil, failf(KindLimit, "runs are nested more than %d deep", maxNesting)
	}
	var err error
	if r.worker, err = r.engine.pool.Acquire(r.ctx, r.limits.Memory, r.nesting > 0); err != nil {
		return outcome, nil, r.refused(err)
	}
	spare := context.AfterFunc(r.ctx, r.worker.Kill)
	r.startComputing()
	if outcome, value, err = r.converse(); err != nil {
		failure = r.died(err)
	}
	r.endProgram(failure != nil || outcome.Fault != nil)
	// An answer may be halfway down the pipe, where the next run's frames must not mix with it.
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.engine.pool.Release(r.worker, spare() && failure == nil && !outcome.Retire)
	return outcome, value, failure
}

// converse starts the program, and reads the worker's frames until it is done.
func (r *run) converse() (outcome wire.Outcome, value []byte, err error) {
	setup := wire.Setup{Seed: make([]byte, 32), Zone: r.engine.zone, Memory: r.limits.Memory, CheckOnly: r.checkOnly}
	_, _ = rand.Read(setup.Seed)
	r.write(wire.Frame{Kind: wire.Start, Args: wire.Marshal(setup), Data: wire.Bytes(r.source)})
	var arrived time.Time
	for {
		fresh := !r.worker.Buffered()
		frame, err := r.worker.Read()
		if err != nil {
			return outcome, nil, err
		}
		// Timers that were set together count from one moment, and so fire in order of delay.
		if fresh || arrived.IsZero() {
			arrived = time.Now()
		}
		var failure *RunError
		switch frame.Kind {
		case wire.Ask, wire.Request:
			failure = r.accept(frame, arrived)
		case wire.Cancel:
			r.withdraw(frame.ID)
		case wire.Idle, wire.Settled:
			r.idle(frame.ID, frame.Kind == wire.Settled)
		case wire.Log, wire.Text, wire.Image:
			failure = r.transcript.add(frame)
		case wire.Memory:
			r.engine.pool.Report(r.worker, int64(frame.ID)<<10)
		case wire.Done:
			return doneIn(frame)
		default:
			return outcome, nil, errProtocol
		}
		if failure != nil {
			return outcome, nil, failure
		}
	}
}

var errProtocol = errors.New("it broke the protocol")

func doneIn(frame wire.Frame) (outcome wire.Outcome, value []byte, err error) {
	valid := true
	if frame.Data != nil {
		value, valid = output.Compact(frame.Data)
	}
	if !valid || wire.Unmarshal(frame.Args, &outcome) != nil {
		return outcome, nil, errProtocol
	}
	return outcome, value, nil
}

// write sends a frame. If the worker is gone, the reader finds out why.
func (r *run) write(frame wire.Frame) {
	if r.worker.Write(frame) == nil {
		_ = r.worker.Flush()
	}
}

// answer gives the worker the outcome of a request that it still waits for.
func (r *run) answer(req *request, answer realm.Answer) {
	frame := wire.Frame{Kind: wire.Answer, ID: req.id, Args: answer.Value, Data: answer.Data}
	if len(frame.Args)+len(frame.Data) > wire.MaxData && answer.Failure == nil {
		answer.Failure = &realm.Failure{
			Kind:    string(KindLimit),
			Message: "the result is larger than the limit of " + formatBytes(wire.MaxData) + "; ask for less at a time",
		}
	}
	if answer.Failure != nil {
		failure := *answer.Failure
		failure.Message = output.Cut(failure.Message, maxMessage)
		frame = wire.Frame{Kind: wire.Failure, ID: req.id, Args: wire.Marshal(failure)}
	}
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.deliver(req, frame)
}

// deliver is answer for a caller that holds sendMu.
func (r *run) deliver(req *request, frame wire.Frame) {
	r.mu.Lock()
	// Once the run is stopped, its requests stay pending, so that the failure can name them.
	wanted := r.pending[req.id] == req && !r.ending.over && r.ctx.Err() == nil
	if wanted {
		r.forget(req)
		r.resume(req)
	}
	r.mu.Unlock()
	if wanted {
		r.write(frame)
	}
}
