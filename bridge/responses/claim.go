package responses

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// claimPoll is how often a request looks whether its twin has finished.
const claimPoll = 25 * time.Millisecond

// A claim is the right to work on a request that may come more than once. Its record in the store says
// how far the work has got, so that a twin waits for the answer, is given it, or goes on from there.
//
// The record has to be on disk at two points only: before a program starts, and before the client is answered.
type claim struct {
	entry        shared.Entry[claimRecord]
	holder       string
	stopRenewing context.CancelFunc
}

type claimRecord struct {
	Holder   string       `json:"holder,omitzero"`
	Lease    shared.Lease `json:"lease,omitzero"`
	Progress progress     `json:"progress,omitzero"`
	// Running says that a program's writes are known to the holder alone.
	Running bool `json:"running,omitzero"`
	// Response takes the place of all the rest at the end.
	Response model.JSON `json:"response,omitzero"`
}

var errClaimLost = errors.New("another process has taken this request over")

func digest(value any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(model.Encode(value)))) }

func conflict(code, param, format string, args ...any) *model.Error {
	err := model.Invalid(param, format, args...)
	err.Status, err.Code = http.StatusConflict, code
	return err
}

// bind ties a name to a digest, and reports false if it is tied to another.
func (l *Loop) bind(ctx context.Context, key runtime.Key, digest string) (same bool, err error) {
	entry := shared.Entry[string]{Store: l.engine.Store(), Key: key, Life: l.options.Life, SyncLater: true}
	_, err = entry.Update(ctx, func(bound *string) bool {
		if same = *bound == "" || *bound == digest; *bound != "" {
			return false
		}
		*bound = digest
		return true
	})
	return same, storeFailed(err)
}

// claimRequest sets the exchange's claim, for a request that has an Idempotency-Key or resumes a program. The engine
// alone would keep a second resume from repeating that program's writes, but not those of the model's next one.
// It returns the response instead if an earlier request has finished.
func (x *exchange) claimRequest(ctx context.Context, key string, body model.JSON) (model.JSON, error) {
	caller, name := x.request.caller, digest(body.Without("stream", "stream_options"))
	if key != "" {
		if same, err := x.bind(ctx, storeKey(caller, "idempotency", digest(key)), name); err != nil {
			return "", err
		} else if !same {
			return "", conflict("idempotency_key_reused", "", "this Idempotency-Key has been used for a different request")
		}
	}
	for _, p := range x.past.resumes {
		if same, err := x.bind(ctx, storeKey(caller, "answers", p.pause), p.digestOfAnswers()); err != nil {
			return "", err
		} else if !same {
			return "", conflict("program_already_resumed", p.param, "the program %q has gone on from these calls with different outputs", p.id)
		}
	}
	if len(x.past.resumes) == 0 {
		name += digest(key)
	}

	c := &claim{holder: rand.Text(), entry: shared.Entry[claimRecord]{
		Store: x.engine.Store(), Key: storeKey(caller, "request", name), Life: x.options.Life, SyncLater: true,
	}}
	found, err := c.acquire(ctx)
	if err != nil || found.Response != "" {
		return found.Response, err
	}
	var renewing context.Context
	renewing, c.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	go c.renew(renewing)
	x.claim, x.Turns, x.Usage = c, found.Progress.Turns, found.Progress.Usage
	for _, item := range found.Progress.Output {
		if err := x.add(ctx, item); err != nil {
			return "", err
		}
	}
	return "", nil
}

func (p *program) digestOfAnswers() string {
	hash := sha256.New()
	for _, answer := range slices.SortedFunc(slices.Values(p.answers), func(a, b runtime.Answer) int { return cmp.Compare(a.Call, b.Call) }) {
		value, text := []byte(answer.Reply.Value), answer.Reply.Text
		fmt.Fprintf(hash, "%d %q %d %d:%s%s", answer.Call, answer.Error, len(value), len(text), value, text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// acquire returns the record as it found it, once that holds a response or the claim is ours.
func (c *claim) acquire(ctx context.Context) (found claimRecord, err error) {
	for {
		var busy bool
		taken, err := c.entry.Update(ctx, func(record *claimRecord) bool {
			found, busy = *record, record.Lease.Held()
			record.Holder, record.Lease = c.holder, shared.NewLease()
			return !busy && !found.Running && found.Response == ""
		})
		switch {
		case err != nil || taken || found.Response != "":
			return found, storeFailed(err)
		case !busy:
			return found, conflict("outcome_unknown", "", "the server stopped while this request's program was running, so its writes may or may not have "+
				"happened. Check them before you send a new request")
		}
		select {
		case <-time.After(claimPoll):
		case <-ctx.Done():
			return found, context.Cause(ctx)
		}
	}
}

// change edits the record and renews its lease, unless the claim has ended or is someone else's by now.
func (c *claim) change(ctx context.Context, edit func(*claimRecord)) error {
	ours, err := c.entry.Update(ctx, func(record *claimRecord) bool {
		if record.Holder != c.holder {
			return false
		}
		record.Lease = shared.NewLease()
		edit(record)
		return true
	})
	if err == nil && !ours {
		return errClaimLost
	}
	return storeFailed(err)
}

func (c *claim) renew(ctx context.Context) {
	for tick := time.Tick(shared.RenewEvery); ; {
		select {
		case <-tick:
			_ = c.change(ctx, func(*claimRecord) {}) // If this fails, so does the save before the next program.
		case <-ctx.Done():
			return
		}
	}
}

// save records how far the work has got. It does nothing on a nil claim.
func (c *claim) save(ctx context.Context, done progress, running bool) error {
	if c == nil {
		return nil
	}
	err := c.change(ctx, func(record *claimRecord) { record.Progress, record.Running = done, running })
	if err != nil || !running {
		return err
	}
	return storeFailed(c.entry.Store.Sync(ctx))
}

// release ends the claim: with the response, or if that is empty with the work left for a twin. It does nothing on a nil claim.
func (c *claim) release(ctx context.Context, response model.JSON) {
	if c == nil {
		return
	}
	c.stopRenewing()
	// If this fails the lease runs out, and the last save keeps a twin from repeating a program.
	_ = c.change(context.WithoutCancel(ctx), func(record *claimRecord) {
		if record.Holder, record.Lease = "", (shared.Lease{}); response != "" {
			*record = claimRecord{Response: response}
		}
	})
}
