package mcpserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// keepFor is how long a finished job stays for a wait or a note.
	keepFor = time.Hour
	// maxKept bounds one caller's finished jobs. Past it the oldest goes.
	maxKept = 256
	// maxNotes bounds the notes on one result. The others go on later ones.
	maxNotes = 3
	// noteWait bounds the wait for a cancelled run to give its account.
	noteWait = 5 * time.Second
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

// A jobTable holds the jobs that are running or that their callers may still need. The zero value is ready.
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

// find returns the caller's job with that id, or nil. Whoever gets a job from add or find must leave it.
func (t *jobTable) find(caller, tool, id string) *job {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, j := range t.byCaller[caller] {
		if j.id == id && j.tool == tool {
			j.followers++
			return j
		}
	}
	return nil
}

// leave records how a request that followed j has ended. The last one to leave decides whether j is cancelled.
func (t *jobTable) leave(j *job, state jobState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.followers--
	switch {
	case state == cancelled && j.followers > 0:
		return
	case state == cancelled:
		j.state = cancelled
		j.cancel(errCancelled)
	case j.state != handedOff: // Once the model has the id, it may ask for the result again.
		j.state = state
	}
	t.tidy(j)
}

// finish marks the end of a job's work.
func (t *jobTable) finish(j *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	close(j.done)
	t.running.Done()
	t.tidy(j)
}

// tidy drops a job that nobody can need any more, and lets one that is kept expire.
func (t *jobTable) tidy(j *job) {
	if j.followers > 0 || !j.finished() {
		return
	}
	if j.state == delivered || j.state == cancelled && !j.hasWrites() {
		t.remove(j)
		return
	}
	if j.expiry != nil {
		return
	}
	j.expiry = time.AfterFunc(keepFor, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.remove(j)
	})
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

// takeNoteOn is takeNotes for the runs of one program that have ended without the model's knowledge.
func (t *jobTable) takeNoteOn(ctx context.Context, caller string, source [sha256.Size]byte) string {
	notes := t.takeNotes(ctx, caller, 1, func(j *job) bool { return j.source == source })
	if len(notes) == 0 {
		return ""
	}
	return notes[0]
}

// takeNotes describes, once each, up to limit of the caller's runs whose writes the model has not heard of.
func (t *jobTable) takeNotes(ctx context.Context, caller string, limit int, match func(*job) bool) []string {
	untold := func(j *job) bool {
		return j.isRun() && j.followers == 0 && (j.state == cancelled || j.state == unanswered) && match(j)
	}
	t.mu.Lock()
	var stopping []*job
	for _, j := range t.byCaller[caller] {
		if untold(j) && j.state == cancelled && !j.finished() {
			stopping = append(stopping, j)
		}
	}
	t.mu.Unlock()
	if len(stopping) > 0 {
		waiting, cancel := context.WithTimeout(ctx, noteWait)
		defer cancel()
		for _, j := range stopping {
			select {
			case <-j.done:
			case <-waiting.Done():
			}
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	var notes []string
	var told []*job
	for _, j := range t.byCaller[caller] {
		if len(notes) == limit || ctx.Err() != nil || !untold(j) || !j.hasWrites() {
			continue
		}
		switch {
		case j.state == unanswered:
			j.state = handedOff
			notes = append(notes, fmt.Sprintf("Note: you have not had the result of an earlier program. "+
				"To get it, call execute with {\"wait\":%q}.\n%s", j.id, j.describeWrites()))
		case j.finished():
			told = append(told, j)
			notes = append(notes, "Note: an earlier program was cancelled.\n"+j.describeWrites())
		}
	}
	for _, j := range told {
		t.remove(j)
	}
	return notes
}
