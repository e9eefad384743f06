package mcpserver

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// keepFor is how long a finished job stays for a wait or a note.
	keepFor = time.Hour
	// maxKept bounds one caller's notes, and its finished jobs that are not in the store. Past it the oldest goes.
	maxKept = 256
)

var (
	errCancelled = errors.New("the client cancelled the call")
	errStopping  = errors.New("the gateway is stopping")
)

// A jobState is what the model knows of a job, going by the last request that followed it.
type jobState int

const (
	unanswered jobState = iota // The request ended with a question or lost its connection, so the model may know nothing.
	cancelled                  // The client cancelled, and the model has not been told of the writes.
	handedOff                  // The model has the id.
	delivered                  // The model has the result.
)

// A jobTable holds the jobs that are running here, and those that their callers may still need and the store
// does not have. The zero value is ready.
type jobTable struct {
	mu       sync.Mutex
	byCaller map[string][]*job // oldest first
	closed   bool
	running  sync.WaitGroup
}

// add takes in a job that is about to run, unless the table is being drained.
func (t *jobTable) add(j *job) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return false
	}
	if t.byCaller == nil {
		t.byCaller = map[string][]*job{}
	}
	t.byCaller[j.caller] = append(t.byCaller[j.caller], j)
	t.running.Add(1)
	j.followers++
	return true
}

func (t *jobTable) draining() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.closed
}

// find returns the caller's job with that id, or nil. Whoever gets a job from add or find, or joins one, must leave it.
func (t *jobTable) find(caller, tool, id string) *job {
	j := t.peek(caller, tool, id)
	if j != nil {
		t.join(j)
	}
	return j
}

// peek is find for someone who will not follow the job.
func (t *jobTable) peek(caller, tool, id string) *job {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, j := range t.byCaller[caller] {
		if j.id == id && j.tool == tool {
			return j
		}
	}
	return nil
}

func (t *jobTable) join(j *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.followers++
}

// leave returns the job's state after a request has ended in this way, and whether no other follows it.
func (t *jobTable) leave(j *job, how jobState) (state jobState, last bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.followers--
	last = j.followers == 0
	// Once the model has the id, it may ask for the result again.
	if how == cancelled && last || how != cancelled && j.state != handedOff {
		j.state = how
	}
	t.tidy(j)
	return j.state, last
}

// noteHandOff records that the model has the job's id.
func (t *jobTable) noteHandOff(j *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.state = handedOff
}

// finish marks the end of a job's work. A drain waits for afterwards too.
func (t *jobTable) finish(j *job, afterwards func()) {
	defer t.running.Done()
	t.mu.Lock()
	close(j.done)
	t.tidy(j)
	t.mu.Unlock()
	afterwards()
}

// drop forgets a finished job. Its followers still get the result.
func (t *jobTable) drop(j *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(j)
}

// tidy drops a job that nobody can need any more, and lets one that is kept expire.
func (t *jobTable) tidy(j *job) {
	if j.followers > 0 || !j.finished() || !slices.Contains(t.byCaller[j.caller], j) {
		return
	}
	if j.state == delivered || j.state == cancelled && !j.hasWrites() {
		t.remove(j)
		return
	}
	if j.expiry != nil {
		return
	}
	j.expiry = time.AfterFunc(keepFor, func() { t.drop(j) })
	kept := slices.DeleteFunc(slices.Clone(t.byCaller[j.caller]), func(j *job) bool { return j.expiry == nil })
	if len(kept) > maxKept {
		t.remove(kept[0])
	}
}

func (t *jobTable) remove(j *job) {
	if j.expiry != nil {
		j.expiry.Stop()
	}
	rest := slices.DeleteFunc(t.byCaller[j.caller], func(other *job) bool { return other == j })
	if len(rest) == 0 {
		delete(t.byCaller, j.caller)
	} else {
		t.byCaller[j.caller] = rest
	}
}

// drain refuses new jobs and returns once none is running, which it brings about when ctx ends.
func (t *jobTable) drain(ctx context.Context) {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	defer context.AfterFunc(ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, jobs := range t.byCaller {
			for _, j := range jobs {
				j.cancel(errStopping)
			}
		}
	})()
	t.running.Wait()
}
