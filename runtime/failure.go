package runtime

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/pool"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	runawayHint = "Look for a loop that never ends or a pattern that backtracks, or do less in one run."
	memoryHint  = "Look for a loop or a recursion that never ends. Or keep less at once: work a page at a time, and keep only the fields or totals that you need."
)

func (r *run) timedOut() *RunError {
	r.mu.Lock()
	defer r.mu.Unlock()
	failure := failf(KindTimeout, "the run took longer than %v (--timeout)", r.limits.Timeout).because(context.DeadlineExceeded)
	waiting := r.waitingFor()
	if waiting != "" {
		failure.Message += ", and was still waiting for " + waiting
	}
	switch {
	case r.unhandled != "":
		return failure.advise("Before that, nothing had handled this failure: " + r.unhandled)
	case waiting != "":
		return failure.advise("Make fewer or smaller calls, overlap them with Promise.all, or split the work over several runs.")
	case len(r.timers.waiting) > 0 && r.computing.since.IsZero():
		failure.Message += ", and was still waiting for a timer"
		return failure.advise("Wait for less time, and give any polling loop an end.")
	case r.computing.alarm == nil:
		failure.Message += ", and never got a worker"
		return failure.advise("The engine is busy. Try again later.")
	}
	return failure.advise(runawayHint)
}

// stopped says why the run's context ended.
func (r *run) stopped() *RunError {
	cause := context.Cause(r.ctx)
	if failure, ok := cause.(*RunError); ok { //nolint:errorlint // A caller's own cause may wrap another run's error.
		copied := *failure // A nested run shares the cause with the run around it.
		return &copied
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	failure := failf(KindTimeout, "the run was cancelled: %v", cause).because(errors.Join(cause, r.ctx.Err()))
	failure.cancelled = !errors.Is(failure, context.DeadlineExceeded)
	if waiting := r.waitingFor(); waiting != "" {
		failure.Message += ", while it waited for " + waiting
	}
	return failure
}

// refused says why the run got no worker.
func (r *run) refused(err error) *RunError {
	switch {
	case r.ctx.Err() != nil:
		return r.stopped()
	case errors.Is(err, pool.ErrBusy):
		return failf(KindLimit, "%v", err).because(err).advise("Nothing ran. Try again in a moment.")
	}
	return failf(KindException, "%v", err).because(err)
}

// died ends a worker with which the conversation broke off, and says why it did.
func (r *run) died(err error) *RunError {
	cause := r.worker.Wait()
	if failure, ok := errors.AsType[*RunError](err); ok {
		return failure
	}
	switch {
	case r.ctx.Err() != nil:
		return r.stopped()
	case r.worker.Evicted():
		return failf(KindMemory, "all running programs together passed their memory limit, and this one was the largest").advise(memoryHint)
	case errors.Is(cause, pool.ErrOutOfMemory):
		return failf(KindMemory, "the program needed more than %s of memory (--memory)", formatBytes(r.limits.Memory)).advise(memoryHint)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return workerDied(cause)
	}
	return workerDied(err)
}

func workerDied(cause error) *RunError {
	return failf(KindException, "the worker that ran the program died: %v", cause).because(cause)
}

// faulted takes the worker's word for how the program failed.
func (r *run) faulted(fault *wire.Fault) *RunError {
	failure := &RunError{
		Kind: Kind(fault.Kind), Line: max(fault.Line, 0), Column: max(fault.Column, 0),
		Message: output.Cut(fault.Message, maxMessage), hint: output.Cut(fault.Hint, maxMessage),
	}
	if !slices.Contains([]Kind{KindSyntax, KindCheck, KindTool, KindLimit, KindDenied}, failure.Kind) {
		failure.Kind = KindException
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if call, ok := r.calls.failures[fault.Request]; ok {
		failure.Message, failure.cause = call.tool+call.args+" failed: "+failure.Message, call.err
	}
	return failure
}
