package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/runtime"
)

const (
	// lease is how long a job whose gateway has gone silent is still taken to be running.
	lease = 10 * time.Second
	// glanceWait bounds a look at the store that a call can do without, so that a silent store holds none up for long.
	glanceWait = 500 * time.Millisecond
	// storePoll is how often a job and those who follow it from other gateways look for each other's news.
	storePoll = 100 * time.Millisecond
)

// A record is a job as other gateways see it in the engine's store. Only the job's own gateway writes it,
// and only once the job has outlived a request.
type record struct {
	Tool   string    `json:"tool"`
	Source string    `json:"source,omitempty"`
	Began  time.Time `json:"began"`
	Calls  int       `json:"calls"`
	Writes string    `json:"writes,omitempty"`

	// A record has a result, or a lease and the open questions by key.
	Result    json.RawMessage            `json:"result,omitempty"`
	Lease     time.Time                  `json:"lease,omitzero"`
	Questions map[string]json.RawMessage `json:"questions,omitempty"`
}

func (r *record) lost() bool { return r.Result == nil && time.Now().After(r.Lease) }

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

func recordKey(caller, id string) runtime.Key {
	return runtime.Key{Caller: caller, Name: "mcp/job/" + id}
}
func inboxKey(caller, id string) runtime.Key {
	return runtime.Key{Caller: caller, Name: "mcp/inbox/" + id}
}

// load leaves value as it is if there is no entry.
func load(ctx context.Context, store runtime.Store, key runtime.Key, value any) (raw []byte, err error) {
	if raw, err = store.Get(ctx, key); raw != nil && err == nil {
		err = json.Unmarshal(raw, value)
	}
	return raw, err
}

// update changes an entry as one atomic step, unless change returns false. It may call change more than once.
func update[T any](ctx context.Context, store runtime.Store, key runtime.Key, change func(*T) bool) (changed bool, err error) {
	for !changed && err == nil {
		var value T
		var old []byte
		if old, err = load(ctx, store, key, &value); err != nil || !change(&value) {
			return false, err
		}
		changed, err = store.Swap(ctx, key, old, []byte(encode(value)), keepFor)
	}
	return changed, err
}

func (j *job) record() record {
	finished := j.finished() // first, since the writes are settled by then
	j.mu.Lock()
	defer j.mu.Unlock()
	r := record{Tool: j.tool, Source: j.source, Began: j.began, Calls: j.calls, Writes: runtime.DescribeWrites(j.writes)}
	if finished {
		r.Result = []byte(encode(j.result))
		return r
	}
	r.Lease, r.Questions = time.Now().Truncate(lease/4).Add(lease), map[string]json.RawMessage{}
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
	if err != nil {
		g.options.Logger.Warn("a call is known to this gateway alone, as it could not be stored", "id", j.id, "error", err)
	}
	return err
}

// save does nothing if the store is up to date. A job whose result it has stored needs no place in memory.
func (g *Gateway) save(j *job) error {
	j.saving.Lock()
	defer j.saving.Unlock()
	r := j.record()
	encoded := []byte(encode(r))
	if bytes.Equal(encoded, j.saved) {
		return nil
	}
	if err := g.engine.Store().Put(context.Background(), recordKey(j.caller, j.id), encoded, keepFor); err != nil {
		return err
	}
	if j.saved = encoded; r.Result != nil {
		g.jobs.drop(j)
	}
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
	var news inbox
	_, _ = load(ctx, g.engine.Store(), inboxKey(j.caller, j.id), &news)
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
