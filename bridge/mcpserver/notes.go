package mcpserver

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

const (
	// maxNotes bounds the notes on one result. The others go on later ones.
	maxNotes = 3
	// noteWait bounds the wait for a cancelled run to give its account.
	noteWait = 5 * time.Second
	notePoll = 10 * time.Millisecond
	// ownNotebookBytes is room for maxKept notes of each of some thousand callers.
	ownNotebookBytes = 64 << 20
)

// A note names a run whose last request ended without its result, so that the model may not know of its writes.
type note struct {
	ID        string `json:"id"`
	Source    string `json:"source"`
	Cancelled bool   `json:"cancelled,omitempty"`
}

// A notebook holds one caller's notes, oldest first.
type notebook struct{ shared.Entry[[]note] }

// notebooks returns the gateway's own notebook, and over HTTP that of all replicas. A client on a stream has its
// gateway to itself: the others that share the store serve other conversations, which have no use for its notes.
func (g *Gateway) notebooks(req *mcp.CallToolRequest) []notebook {
	in := func(store runtime.Store) notebook { return notebook{entry[[]note](store, callerOf(req), "notes")} }
	if !overHTTP(req) {
		return []notebook{in(g.ownNotes)}
	}
	return []notebook{in(g.ownNotes), in(g.engine.Store())}
}

func overHTTP(req *mcp.CallToolRequest) bool { return req.Extra != nil && req.Extra.Header != nil }

// list is empty while the store is down. The notes then come with a later result.
func (b notebook) list(ctx context.Context) []note {
	ctx, cancel := context.WithTimeout(ctx, glanceWait)
	defer cancel()
	notes, _, _ := b.Load(ctx)
	return notes
}

func (b notebook) add(n note) bool {
	added, _ := b.Update(context.Background(), func(notes *[]note) bool {
		*notes = append(without(*notes, n.ID), n)
		*notes = (*notes)[max(0, len(*notes)-maxKept):]
		return true
	})
	return added
}

// take removes a note. Of several requests that try at once, one is told that it has.
func (b notebook) take(ctx context.Context, id string) bool {
	taken, _ := b.Update(ctx, func(notes *[]note) bool {
		before := len(*notes)
		*notes = without(*notes, id)
		return len(*notes) < before
	})
	return taken
}

func without(notes []note, id string) []note {
	return slices.DeleteFunc(notes, func(n note) bool { return n.ID == id })
}

// leave records how a request that followed j has ended. The last one to leave decides whether j is cancelled.
func (g *Gateway) leave(req *mcp.CallToolRequest, j *job, how jobState) {
	state, last := g.jobs.leave(j, how)
	books, n := g.notebooks(req), note{ID: j.id, Source: j.source, Cancelled: state == cancelled}
	// The note goes into memory first: the cancellation must not wait for the store, nor the next call miss the note.
	noted := last && j.isRun() && (state == cancelled || state == unanswered) && books[0].add(n)
	if last && state == cancelled {
		j.cancel(errCancelled)
	}
	wanted := state == handedOff || overHTTP(req) && (noted || state == unanswered)
	if !wanted || g.share(j) != nil || !noted {
		return
	}
	if ctx := context.Background(); books[1].add(n) && !books[0].take(ctx, j.id) {
		books[1].take(ctx, j.id) // It has been given meanwhile.
	}
}

// withdrawNote is for a job that a request follows again.
func (g *Gateway) withdrawNote(ctx context.Context, req *mcp.CallToolRequest, j *job) {
	ctx, cancel := context.WithTimeout(ctx, glanceWait)
	defer cancel()
	for _, book := range g.notebooks(req) {
		book.take(ctx, j.id)
	}
}

// A glance is when a request last found the shared notebook empty. A short run then saves its second trip to the store.
type glance struct{ emptyAt time.Time }

// takeNotes describes, once each, up to limit of the caller's runs whose writes the model has not heard of.
// With a source, it looks only at the runs of that program.
func (g *Gateway) takeNotes(ctx context.Context, req *mcp.CallToolRequest, last *glance, limit int, source string) (texts []string) {
	patience, seen := time.Now().Add(noteWait), map[string]bool{}
	for i, book := range g.notebooks(req) {
		isShared := i > 0
		if isShared && time.Since(last.emptyAt) < storePoll {
			break
		}
		notes := book.list(ctx)
		if isShared && len(notes) == 0 {
			last.emptyAt = time.Now()
		}
		for _, n := range notes {
			if len(texts) == limit || ctx.Err() != nil || source != "" && n.Source != source {
				continue
			}
			text, settled := g.describe(ctx, book.Key.Caller, n, patience)
			if settled && book.take(ctx, n.ID) && text != "" && !seen[n.ID] {
				texts, seen[n.ID] = append(texts, text), true
			}
		}
	}
	return texts
}

// describe gives a note's text, which is empty if there is nothing to tell. It is not settled if that may yet change.
func (g *Gateway) describe(ctx context.Context, caller string, n note, patience time.Time) (text string, settled bool) {
	for ; ; time.Sleep(notePoll) {
		r, found, err := record{}, true, error(nil)
		j := g.jobs.peek(caller, executeName, n.ID)
		if j != nil {
			r = j.record()
		} else {
			r, found, err = g.recordOf(&job{caller: caller, id: n.ID}).Load(ctx)
		}
		// A run that has been resumed may have made writes that its record does not show yet.
		resumed := r.lost() && r.Stop != nil && r.Stop.Answers != nil
		switch running := r.Result == nil; {
		case !found || err != nil:
			return "", err == nil
		case r.lost() && (r.Stop == nil || n.Cancelled):
			return "Note: an earlier program was cut off: " + r.describeLoss(), true
		case n.Cancelled && running:
			if time.Now().After(patience) || ctx.Err() != nil {
				return "", false
			}
		case r.Writes == "" && !resumed:
			return "", !running
		case n.Cancelled:
			return "Note: an earlier program was cancelled.\n" + r.Writes, true
		default:
			if j != nil {
				g.jobs.noteHandOff(j)
			}
			return fmt.Sprintf("Note: you have not had the result of an earlier program. To get it, call execute with {\"wait\":%q}.\n%s", n.ID, r.Writes), true
		}
	}
}
