package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

var errTakenOver = errors.New("another gateway has taken the run over")

// A stop is a run's latest pause for approval. The run's journal is in the store from then on,
// so that any gateway can go on with it.
type stop struct {
	ID string `json:"id"`
	// A stop has the calls that wait, and later their answers.
	Calls   []runtime.Waiting `json:"calls,omitempty"`
	Answers []runtime.Answer  `json:"answers,omitempty"`
}

// questionKey is the same on every gateway, so an answer settles the question whichever of them asked it.
func (s *stop) questionKey() string { return "approval-" + s.ID }

// goOn takes a paused run to its end.
func (g *Gateway) goOn(ctx context.Context, req *mcp.CallToolRequest, j *job, at *stop) *mcp.CallToolResult {
	for {
		if at.Answers == nil {
			j.setStop(at)
			answers := askAbout(ctx, req, j, at)
			if ctx.Err() != nil {
				return g.stepDown(j, context.Cause(ctx))
			}
			at = &stop{ID: at.ID, Answers: answers}
		}
		// Whoever takes over must not ask again: the first answers stand, and a second "no" would be ignored.
		if j.setStop(at); j.shared.Load() {
			if err := g.save(j); err != nil {
				return g.stepDown(j, err)
			}
		}

		result, err := g.engine.Resume(ctx, at.ID, at.Answers, append(j.runOptions(), runtime.WithPauseForApproval())...)
		if result == nil {
			return g.stepDown(j, err)
		}
		j.settleWrites(result.Writes)
		pause, paused := errors.AsType[*runtime.Pause](err)
		switch {
		case errors.Is(context.Cause(ctx), errTakenOver):
			return g.stepDown(j, errTakenOver)
		case !paused:
			return runResult(result, err)
		}
		at = &stop{ID: pause.ID, Calls: pause.Calls}
	}
}

// askAbout gives an answer for each call, whatever the user does.
func askAbout(ctx context.Context, req *mcp.CallToolRequest, j *job, at *stop) []runtime.Answer {
	var answers []runtime.Answer
	var calls []runtime.Waiting
	for _, call := range at.Calls {
		if call.Approval {
			calls = append(calls, call)
		} else {
			answers = append(answers, runtime.Answer{Call: call.ID, Error: "this tool is answered by the caller of a run, which an MCP client cannot do"})
		}
	}
	if len(calls) == 0 {
		return answers
	}
	decisions, err := []runtime.Decision(nil), errors.New("this MCP client cannot ask its user (no elicitation)")
	if canApprove(req) {
		decisions, err = j.askApproval(ctx, at.questionKey(), calls)
	}
	for i, call := range calls {
		if err != nil {
			answers = append(answers, runtime.Answer{Call: call.ID, Error: err.Error()})
		} else {
			answers = append(answers, runtime.Answer{Call: call.ID, Decision: decisions[i]})
		}
	}
	return answers
}

// stepDown ends this gateway's part in a paused run. Unless the cause is the run's own, another gateway may go on.
func (g *Gateway) stepDown(j *job, cause error) *mcp.CallToolResult {
	if errors.Is(cause, errTakenOver) || errors.Is(cause, errStopping) && g.share(j) == nil {
		j.released.Store(true)
		return textResult(fmt.Sprintf("The program has paused, because %v. Do not send it again: "+
			"call execute with {\"wait\":%q} to go on.", cause, j.id))
	}
	return failure(fmt.Sprintf("the program was stopped at a call that needs approval: %v.\n%s", cause, j.record().Writes))
}

// takeOver goes on with a paused run whose gateway has gone silent. Of several that try at once, one does.
func (g *Gateway) takeOver(ctx context.Context, req *mcp.CallToolRequest, id string) {
	if g.jobs.draining() {
		return
	}
	j := newJob(req)
	j.id, j.owner = id, rand.Text()
	var r record
	claimed, _ := g.recordOf(j).Update(ctx, func(stored *record) bool {
		if r = *stored; !r.lost() || r.Stop == nil {
			return false
		}
		stored.Owner, stored.Lease = j.owner, shared.NewLease()
		return true
	})
	if !claimed {
		return
	}
	j.source, j.began, j.calls, j.earlierWrites, j.stop = r.Source, r.Began, r.Calls, r.Writes, r.Stop
	if r.Stop.Answers != nil { // This stands only if the journal cannot be read, which alone tells how far the run got.
		j.earlierWrites += "\nIt had gone on from there on a gateway that went silent, so more writes may have happened: check them before you send it again."
	}
	j.keys = slices.DeleteFunc(r.Keys, func(key string) bool { return key == r.Stop.questionKey() })
	j.shared.Store(true)
	if !g.start(ctx, req, j, func(ctx context.Context) *mcp.CallToolResult {
		g.readInbox(ctx, j) // It may have been cancelled meanwhile.
		return g.goOn(ctx, req, j, r.Stop)
	}) {
		return
	}
	g.log(j, "taken over", "id", id)
	go g.keepInTouch(j)
	g.jobs.leave(j, unanswered) // The request follows it through the store, as it began to.
}
