package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Pause is the error of a run that has stopped to wait for answers. It holds no
// worker and no memory: its journal is in the engine's [Store], and
// [Engine.Resume] goes on from there on any engine that shares the store.
type Pause struct {
	// ID names this pause of this run. Whoever has it, as the same caller, can resume the run.
	ID    string    `json:"id"`
	Calls []Waiting `json:"calls"`
}

func (p *Pause) Error() string {
	return "the run waits for " + tally(p.Calls, func(call Waiting) string { return call.Tool })
}

// Waiting is a call that has not been made yet.
type Waiting struct {
	// ID tells the calls of one run apart.
	ID uint32 `json:"id"`
	// Tool is "server.name", the name alone, or the description of a write to a file or a host.
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
	// Approval says that the call waits for a Decision. Otherwise its tool is Deferred, and it waits for a Reply.
	Approval bool `json:"approval,omitempty"`
}

// Decision is a person's answer to a call that needs approval.
type Decision int

// The decisions.
const (
	Refuse    Decision = iota // the call throws in the program
	Allow                     // these arguments, once
	AllowTool                 // this tool, for the rest of the run
)

func (d Decision) allows() bool { return d == Allow || d == AllowTool }

// Approver asks a person about calls, and returns one decision for each. The run
// holds no worker meanwhile, and its clock stands still. An error refuses every
// call, and the model reads it.
type Approver func(ctx context.Context, calls []Waiting) ([]Decision, error)

// Answer settles one Waiting call.
type Answer struct {
	// Call is the call's ID.
	Call     uint32
	Decision Decision
	// Reply is a deferred call's result, unless Error is set, which throws in the program.
	Reply Reply
	// Error may also go with Refuse, as the reason that the program and the model are given.
	Error string
}

// resumePoll is how often a resume looks again at a run that another one has in hand.
const resumePoll = 50 * time.Millisecond

// Resume goes on with a paused run, given an answer for each of its calls. It
// replays the program to where it stopped, so no call is made again. It returns
// what [Engine.Run] does, which may be another [Pause]. Give it the caller, the
// catalog and the other options that Run had.
//
// A pause is resumed once. Resuming it again, at the same time or later, gives
// the same outcome and ignores the answers. If the process that resumed it has
// died, Resume takes over; a write that was then under way fails the run as unknown.
func (e *Engine) Resume(ctx context.Context, id string, answers []Answer, options ...RunOption) (result *Result, err error) {
	j, err := e.newJob(ctx, "codemode resume", options)
	if err != nil {
		return nil, err
	}
	defer func() { j.close(result, err) }()
	runID, _, _ := strings.Cut(id, "-")
	s, err := e.load(j.ctx, j.caller, runID)
	for ; err == nil; err = s.catchUp(j.ctx) {
		at := slices.IndexFunc(s.stops, func(stop entry) bool { return stop.Pause != nil && stop.Pause.ID == id })
		switch {
		case at < 0:
			return nil, ErrNoJournal
		case at < len(s.stops)-1:
			if err := s.store.Sync(j.ctx); err != nil { // Whoever added the outcome may have yet to.
				return nil, fmt.Errorf("reading the run's journal: %w", err)
			}
			return s.outcome(s.stops[at+1])
		case s.held():
			select {
			case <-time.After(resumePoll):
			case <-j.ctx.Done():
				return nil, context.Cause(j.ctx)
			}
			continue
		case s.last.Pause != nil:
			if err := s.history.settle(s.last.Pause.Calls, answers, refused); err != nil {
				return nil, err
			}
		}
		if err = s.save(j.ctx, s.history, nil, entry{Lease: time.Now().Add(lease)}); errors.Is(err, errTakenOver) {
			return e.Resume(ctx, id, answers, options...) // This history now holds answers that lost.
		} else if err != nil {
			return nil, fmt.Errorf("claiming the run: %w", err)
		}
		j.history, j.ledger = s.history, s.ledger
		if result, err = j.run(j.takeOver(s.scratch)); errors.Is(err, errTakenOver) && j.ctx.Err() == nil {
			// The run goes on elsewhere. Told that it had stopped, the caller might make the remaining writes too.
			return e.Resume(ctx, id, answers, options...)
		}
		return result, err
	}
	return nil, err
}

// takeOver readies a job that has just been read from the store.
func (j *job) takeOver(scratch []byte) *RunError {
	if !j.history.resumable() {
		return failf(KindLimit, "the run cannot go on: its journal, with the results of its calls, is past the limit of %s", formatBytes(maxJournal)).
			advise("Ask for less, or split the work into several programs.")
	}
	for _, step := range j.history.snapshot() {
		if step.Unknown && step.Answer == nil {
			return failf(KindTool, "the run was cut off during %s%s", step.Label, briefArgs(step.call().Args)).because(ErrOutcomeUnknown)
		}
	}
	if err := j.files.UnpackScratch(scratch); err != nil {
		return failf(KindException, "the run's scratch files could not be brought back: %v", err).because(err)
	}
	return nil
}

// outcome is what Resume gave when the run got to a stop.
func (s *stored) outcome(stop entry) (*Result, error) {
	result := &Result{}
	result.Calls, result.Writes = s.history.callsBefore(stop.Elapsed)
	if stop.Pause != nil {
		return result, stop.Pause
	}
	result.Value, result.Text, result.Images, result.Duration = stop.End.Value, stop.End.Text, stop.Images, stop.End.Duration
	if stop.End.Error == nil {
		return result, nil
	}
	if len(result.Writes) > 0 && !stop.Lost {
		result.RetryID = s.history.id
	}
	return result, stop.End.Error
}

func (h *history) callsBefore(elapsed time.Duration) (calls, writes []Call) {
	for _, step := range h.snapshot() {
		if !step.Reached || step.Start > elapsed {
			continue
		}
		if step.IsCall() {
			calls = append(calls, step.call())
		}
		if step.Write {
			writes = append(writes, step.call())
		}
	}
	return calls, writes
}

const refused = "the user refused it. Do not try it another way."

// settle puts the answers to waiting calls into the history. why is the reason that a refusal gives.
func (h *history) settle(calls []Waiting, answers []Answer, why string) error {
	byCall := make(map[uint32]Answer, len(answers))
	for _, answer := range answers {
		byCall[answer.Call] = answer
	}
	for _, call := range calls {
		if _, answered := byCall[call.ID]; !answered {
			return fmt.Errorf("call %d, of %s, has no answer", call.ID, call.Tool)
		}
	}
	if len(answers) != len(calls) {
		return fmt.Errorf("there are %d answers for %d calls", len(answers), len(calls))
	}
	for _, call := range calls {
		answer := byCall[call.ID]
		h.change(call.ID, func(step *Step) {
			var given realm.Answer
			switch {
			case !call.Approval:
				step.Reached, step.Error = true, answer.Error
				if given = answer.Reply.answer(step.Op); answer.Error != "" {
					given = refusal(KindTool, "%s", answer.Error)
				}
			case answer.Decision.allows():
				if step.Approved = true; answer.Decision == AllowTool && !slices.Contains(h.allowed, call.Tool) {
					h.allowed = append(h.allowed, call.Tool)
				}
				return
			default:
				given = notApproved(call.Tool, cmp.Or(answer.Error, why))
			}
			step.Answer, step.End = stepAnswer(given), h.elapsed
		})
	}
	return nil
}

func notApproved(tool, why string) realm.Answer {
	return refusal(KindDenied, "%s needs approval, and was not called: %s", tool, why)
}

// ask has the approver decide on the calls that wait for that, and reports whether there were any.
func (j *job) ask(waiting []Waiting) (asked bool, err error) {
	calls := slices.DeleteFunc(slices.Clone(waiting), func(call Waiting) bool { return !call.Approval })
	if len(calls) == 0 || j.approver == nil {
		return false, nil
	}
	decisions, why := decide(j.ctx, j.approver, calls)
	answers := make([]Answer, len(calls))
	for i, call := range calls {
		answers[i] = Answer{Call: call.ID, Decision: decisions[i]}
	}
	if err = j.history.settle(calls, answers, why); err == nil && !j.history.resumable() {
		err = fmt.Errorf("it passed the limit of %s", formatBytes(maxJournal))
	}
	return true, err
}

// decide gives a decision for each call, whatever the approver does, and the reason for refusals.
func decide(ctx context.Context, approver Approver, calls []Waiting) (decisions []Decision, why string) {
	decisions, err := approver(ctx, slices.Clone(calls))
	if err == nil && len(decisions) != len(calls) {
		err = fmt.Errorf("the approver gave %d decisions for %d calls", len(decisions), len(calls))
	}
	if err != nil {
		return make([]Decision, len(calls)), err.Error()
	}
	return decisions, refused
}
