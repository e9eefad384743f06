package runtime

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// pauseGrace is how long a call that waits for an answer lets other calls go
// on, which may lead to more that can be asked about together.
const pauseGrace = time.Second

// gate is where a request waits that cannot simply be carried out. run.mu guards it.
type gate struct {
	// replay holds the answers from before the last pause that the program has yet to get again.
	replay    []Step
	replaying bool // says that a goroutine is giving them
	lastAsked uint32
	asking    bool // says that the worker has not waited since it asked for that
	// postponed holds the new requests that came during the replay.
	postponed []func()

	doubted []*request

	held       []Waiting
	heldSince  time.Time
	graceAlarm *time.Timer
	paused     bool
}

// route decides what becomes of a request that has just come. The caller holds mu.
func (r *run) route(req *request, arrived time.Time) *RunError {
	req.together, r.asking = r.asking, true
	step, same := r.history.note(req, arrived.Sub(r.began))
	if !same {
		return failf(KindException, "the program did not repeat itself when it was resumed, so it was stopped before %s", req.label)
	}
	r.lastAsked, req.due = req.id, r.began.Add(step.Start+req.timer.Delay)
	switch {
	case r.playback != nil:
		return r.play(req, step)
	case step.Answer != nil:
		if step.Write && r.history.earlier != nil {
			r.history.earlier.take(&step) // as the first time
		}
	case len(r.replay) > 0:
		later := step // Captured itself, it would go to the heap for every request.
		r.postponed = append(r.postponed, func() { r.admit(req, later) })
	default:
		r.admit(req, step)
	}
	if len(r.replay) > 0 && !r.replaying && r.replay[0].ID <= r.lastAsked {
		r.replaying = true
		go r.giveReplay()
	}
	return nil
}

// giveReplay sends recorded answers in their order, as far as the program has asked for them.
func (r *run) giveReplay() {
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	for {
		r.mu.Lock()
		if len(r.replay) == 0 || r.replay[0].ID > r.lastAsked || r.ending.over {
			r.replaying = false
			r.reconsider()
			r.mu.Unlock()
			return
		}
		step := r.replay[0]
		req := r.pending[step.ID]
		wanted := req != nil && r.release(req)
		if r.replay = r.replay[1:]; len(r.replay) == 0 {
			for _, admit := range r.postponed {
				admit() // Their answers wait for sendMu.
			}
			r.postponed = nil
		}
		r.mu.Unlock()
		if wanted {
			r.write(answerFrame(step.ID, step.Answer.answer()))
		}
	}
}

// admit takes a request that has no recorded answer. The caller holds mu.
func (r *run) admit(req *request, step Step) {
	switch {
	case r.pending[req.id] != req: // withdrawn during the replay
	case req.write && r.history.earlier != nil && r.repairs(req):
	default:
		r.permit(req, step)
	}
}

// permit carries a request out, unless it has to wait for a person or for the caller. The caller holds mu.
func (r *run) permit(req *request, step Step) {
	var tool *Tool
	if req.tool != nil {
		tool = req.tool.Tool
	}
	deferred := tool != nil && tool.Deferred
	approval, withNobodyToAsk := r.engine.needsApproval(tool, req.write)
	approval = approval && !step.Approved && !r.history.allows(req.label)
	refuse := func(answer realm.Answer) {
		req.perform = func(context.Context, *request) realm.Answer { return answer }
	}
	switch {
	case !approval && !deferred:
	case req.tool != nil && req.tool.schema().Validate(req.Data) != nil: // The call itself says so, and troubles nobody.
	case approval && r.approver == nil && !r.pauseForApproval:
		refuse(notApproved(req.label, withNobodyToAsk))
	case !r.history.resumable():
		refuse(refusal(KindLimit, "%s was not called: it has to wait for an answer, and this run cannot be resumed. Its journal passed %s, "+
			"or the tool came after its start. Make the call in a run of its own.", req.label, formatBytes(maxJournal)))
	default:
		r.hold(req, approval)
		return
	}
	r.launch(req)
}

func (r *run) hold(req *request, approval bool) {
	args := json.RawMessage(req.Data)
	if req.tool == nil {
		args = wire.Marshal(struct {
			Args json.RawMessage `json:"args"`
			Data Blob            `json:"data,omitempty"`
		}{req.Args, req.Data})
	}
	r.held = append(r.held, Waiting{ID: req.id, Tool: req.label, Args: args, Approval: approval})
	if r.graceAlarm == nil {
		r.heldSince = time.Now()
		r.graceAlarm = time.AfterFunc(pauseGrace, r.reconsiderLater)
	}
}

// considerPausing reports whether calls are held, and stops the program once nothing else is under way. The caller holds mu.
func (r *run) considerPausing() bool {
	r.held = slices.DeleteFunc(r.held, func(call Waiting) bool { return r.pending[call.ID] == nil })
	if len(r.held) == 0 {
		return false
	}
	if r.reading+r.writing == 0 || time.Since(r.heldSince) >= pauseGrace {
		r.paused = true
		r.resume(nil)
		go r.sendLast(wire.Abandon)
	}
	return true
}

// intend records that a write is about to be made, and reports whether it may be.
// After a crash, that record is what keeps the write from being made again.
func (r *run) intend(req *request) bool {
	r.history.change(req.id, func(step *Step) { step.Reached, step.Unknown = true, true })
	if r.checkpoint() {
		return true
	}
	r.history.change(req.id, func(step *Step) { step.Reached, step.Unknown = false, false })
	return false
}

// checkpoint saves the history of a run that others can resume. It stops the run if it cannot.
func (r *run) checkpoint() bool {
	if r.ledger == nil {
		return true
	}
	err := r.ledger.save(r.ctx, r.history, r.files, entry{Lease: time.Now().Add(lease), Elapsed: time.Since(r.began)})
	if err != nil {
		r.cancel(unsaved(err))
	}
	return err == nil
}

func unsaved(err error) *RunError {
	return failf(KindLimit, "the run was stopped, because its journal could not be saved: %v", err).because(err)
}
