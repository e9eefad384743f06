package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

const (
	// glanceWait bounds a look at the store that a call can do without, so that a silent store holds none up for long.
	glanceWait = 500 * time.Millisecond
	// storePoll is how often a job and those who follow it from other gateways look for each other's news.
	storePoll = 100 * time.Millisecond
)

// A record is a job as other gateways see it in the engine's store. Only the job's own gateway writes it,
// and only once the job has outlived a request. A paused run can get another owner when the lease has run out.
type record struct {
	Tool   string    `json:"tool"`
	Source string    `json:"source,omitempty"`
	Began  time.Time `json:"began"`
	Calls  int       `json:"calls"`
	Writes string    `json:"writes,omitempty"`
	Owner  string    `json:"owner,omitempty"`

	// A record has a result, or a lease and the open questions by key.
	Result    json.RawMessage            `json:"result,omitempty"`
	Lease     shared.Lease               `json:"lease,omitzero"`
	Questions map[string]json.RawMessage `json:"questions,omitempty"`
	// These are for whoever takes over.
	Stop *stop    `json:"stop,omitempty"`
	Keys []string `json:"keys,omitempty"`
}

func (r *record) lost() bool { return r.Result == nil && !r.Lease.Held() }

func (r *record) describeLoss() string {
	text := "the gateway that ran it went silent, so its outcome is unknown. Writes may have happened: check them before you send it again."
	if r.Writes != "" {
		text += " These were reported before that, and more may have followed.\n" + r.Writes
	}
	return text
}

// An inbox is what other gateways have to tell a job.
type inbox struct {
	Cancel  bool                    `json:"cancel,omitempty"`
	Answers map[string]storedAnswer `json:"answers,omitempty"`
}

type storedAnswer struct {
	Result *mcp.ElicitResult `json:"result,omitempty"`
	Error  string            `json:"error,omitempty"`
}

func (g *Gateway) recordOf(j *job) shared.Entry[record] {
	return entry[record](g.engine.Store(), j.caller, "job/"+j.id)
}
func (g *Gateway) inboxOf(j *job) shared.Entry[inbox] {
	return entry[inbox](g.engine.Store(), j.caller, "inbox/"+j.id)
}

func entry[T any](store runtime.Store, caller, name string) shared.Entry[T] {
	return shared.Entry[T]{Store: store, Key: runtime.Key{Caller: caller, Name: "mcp/" + name}, Life: keepFor}
}

func (j *job) record() record {
	finished := j.finished() // first, since the writes are settled by then
	j.mu.Lock()
	defer j.mu.Unlock()
	r := record{Tool: j.tool, Source: j.source, Began: j.began, Calls: j.calls, Owner: j.owner}
	r.Writes = strings.TrimSpace(j.earlierWrites + "\n" + runtime.DescribeWrites(j.writes))
	switch {
	case !finished:
		r.Lease = shared.NewLease()
	case !j.released.Load():
		r.Result = []byte(encode(j.result))
		return r
	}
	r.Stop, r.Keys, r.Questions = j.stop, j.keys, map[string]json.RawMessage{}
	for _, q := range j.questions {
		r.Questions[q.key] = []byte(encode(q.params))
	}
	return r
}

// share puts a job into the store, and keeps it up to date there until it ends.
func (g *Gateway) share(j *job) error {
	if j.elsewhere {
		return nil
	}
	if !j.shared.Swap(true) {
		go g.keepInTouch(j)
	}
	err := g.save(j)
	if err != nil && !errors.Is(err, errTakenOver) {
		g.options.Logger.Warn("a call is known to this gateway alone, as it could not be stored", "id", j.id, "error", err)
	}
	return err
}

// save does nothing if the store is up to date. A job whose end it has stored needs no place in memory.
func (g *Gateway) save(j *job) error {
	j.saving.Lock()
	defer j.saving.Unlock()
	r := j.record()
	encoded := encode(r)
	if encoded == j.saved {
		return nil
	}
	ours, err := g.recordOf(j).Update(context.Background(), func(stored *record) bool {
		ours := stored.Tool == "" || stored.Owner == j.owner
		*stored = r
		return ours
	})
	if err != nil {
		return err
	}
	if !ours || r.Lease.IsZero() {
		g.jobs.drop(j)
	}
	if !ours {
		j.cancel(errTakenOver)
		return errTakenOver
	}
	j.saved = encoded
	return nil
}

// keepInTouch drops its errors, since the next round tries again.
func (g *Gateway) keepInTouch(j *job) {
	for tick := time.Tick(storePoll); ; {
		select {
		case <-j.done:
			return
		case <-tick:
		}
		g.readInbox(context.Background(), j)
		_ = g.save(j)
	}
}

func (g *Gateway) readInbox(ctx context.Context, j *job) {
	ctx, cancel := context.WithTimeout(ctx, glanceWait)
	defer cancel()
	news, _, _ := g.inboxOf(j).Load(ctx)
	if news.Cancel && !j.elsewhere {
		j.cancel(errCancelled)
	}
	j.settleQuestions(func(key string) (a answer, answered bool) {
		given, answered := news.Answers[key]
		if a.result = given.Result; a.result == nil {
			a.err = errors.New(given.Error)
		}
		return a, answered
	})
}
