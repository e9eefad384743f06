package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode/fsshim"
)

// job is one call of Run or Resume. It runs the program once, and once more after each pause that it can end itself.
type job struct {
	runSettings
	engine   *Engine
	ctx      context.Context
	abort    context.CancelCauseFunc
	nesting  int
	admitted bool
	files    *fsshim.View
	packages *bundles
	tracer   trace.Tracer // nil if nobody is tracing
	fetches  atomic.Int64

	history *history
	// ledger is nil until someone else could go on with the run.
	ledger *ledger
}

type nestingKey struct{}

func (e *Engine) newJob(ctx context.Context, spanName string, options []RunOption) (*job, error) {
	j := &job{engine: e, runSettings: runSettings{catalog: e.catalog, approver: e.approver}}
	for _, option := range options {
		option(&j.runSettings)
	}
	var err error
	if j.limits, err = j.limits.over(e.limits); err != nil {
		return nil, err
	}
	if j.catalog == nil {
		return nil, errors.New("WithCatalog needs a catalog")
	}
	ctx = j.startSpan(ctx, spanName)
	j.nesting, _ = ctx.Value(nestingKey{}).(int)
	j.files, j.packages = e.mounts.NewView(e.fileQuota), e.packages
	j.ctx, j.abort = context.WithCancelCause(fsshim.NewContext(context.WithValue(ctx, nestingKey{}, j.nesting+1), j.files))
	if !e.admit(j) {
		j.abort(ErrClosed)
	}
	return j, nil
}

func (j *job) close(result *Result, err error) {
	j.endSpan(result, err)
	j.abort(nil)
	_ = j.files.Close() // A scratch folder that cannot be removed is no reason to fail the run.
	j.engine.dismiss(j)
}

// mayPause reports whether the run has to record all that it would need to be resumed.
func (j *job) mayPause() bool {
	current := j.catalog.snapshot()
	canAsk := j.approver != nil || j.pauseForApproval
	return current.view().defers || canAsk && (j.engine.approveWrites || j.engine.approveEffects || current.view().needsApproval || !current.complete())
}

// run takes the program to its end or to a pause. A failure, if given, ends it before it starts.
func (j *job) run(failure *RunError) (*Result, error) {
	stopRenewing := j.renewLease()
	defer stopRenewing()
	for {
		r := newRun(j)
		value, implicit, failure := r.execute(failure)
		if failure == nil && r.paused {
			asked, err := j.ask(r.held)
			if asked && err == nil {
				continue
			}
			if stopRenewing(); err == nil {
				var pause *Pause
				if pause, err = j.pause(r.held); err == nil {
					j.engine.logRun(r, r.result, "paused")
					return r.result, pause
				}
			}
			failure = unsaved(err)
		}
		stopRenewing()
		return j.end(r, value, implicit, failure)
	}
}

func (j *job) pause(calls []Waiting) (*Pause, error) {
	if !j.history.resumable() {
		return nil, fmt.Errorf("it passed the limit of %s", formatBytes(maxJournal))
	}
	if j.ledger == nil {
		j.ledger = j.engine.newLedger(j.caller)
	}
	pause := &Pause{ID: fmt.Sprintf("%s-%d", j.history.id, j.ledger.pauses+1), Calls: calls}
	return pause, j.ledger.save(j.ctx, j.history, j.files, entry{Pause: pause})
}

// end reports how the run went, and keeps that for whoever resumes or repairs it.
func (j *job) end(r *run, value []byte, implicit bool, failure *RunError) (*Result, error) {
	result := r.result
	if failure != nil && j.playback == nil && (len(result.Writes) > 0 || j.history.earlier != nil) && j.history.repairable() {
		if result.RetryID = j.history.id; j.ledger == nil {
			j.ledger = j.engine.newLedger(j.caller)
		}
	}
	r.report(value, implicit, failure)
	ending := Ending{Value: result.Value, Text: result.Text, Error: failure, Duration: result.Duration}
	if j.ledger != nil {
		last := entry{End: &ending, Images: result.Images}
		if failure != nil && (j.ctx.Err() != nil || errors.Is(failure, ErrBusy) && r.worker == nil) && j.ledger.pauses > 0 {
			last = entry{Lease: time.Now()} // The program is not at fault, so the caller's next try takes over.
		}
		if j.ledger.save(j.ctx, j.history, nil, last) != nil && result.RetryID != "" {
			result.RetryID = ""
			r.report(value, implicit, failure)
		}
	}
	if j.keepJournal {
		result.Journal = j.history.journal(ending)
		result.Journal.Surroundings = j.surroundings(result.Journal.Steps)
		for _, part := range r.printed(value, implicit, failure) {
			result.Journal.Printed = append(result.Journal.Printed, part)
		}
	}
	if failure != nil {
		j.engine.logRun(r, result, string(failure.Kind))
		return result, failure
	}
	j.engine.logRun(r, result, "ok")
	return result, nil
}

// renewLease keeps a claimed run from being taken over while it lives.
func (j *job) renewLease() (stop func()) {
	claimed := j.ledger
	if claimed == nil {
		return func() {}
	}
	quit := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for tick := time.Tick(lease / 3); ; {
			select {
			case <-tick: // If this fails, so does the save before the next write.
				_ = claimed.save(j.ctx, j.history, j.files, entry{Lease: time.Now().Add(lease)})
			case <-quit:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(quit)
		renewing.Wait()
	})
}
