package responses

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/codemode/codemode/bridge/responses/model"
	"github.com/codemode/codemode/runtime"
)

const (
	// lease is how long a request that has gone silent keeps its twins waiting.
	lease     = 15 * time.Second
	claimPoll = 25 * time.Millisecond
)

// A claim is the right to work on a request that may come more than once. Its record in the store says
// how far the work has got, so that a twin waits for the answer, is given it, or goes on from there.
//
// The record has one or more of: lease, the time until which its holder is taken to live; output, turns and
// usage so far; running, while a program's writes are known to its holder alone; response, at the end.
type claim struct {
	store runtime.Store
	key   runtime.Key
	life  time.Duration

	mu       sync.Mutex
	record   model.JSON
	released chan struct{}
}

func digest(value any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(model.Encode(value)))) }

func conflict(code, param, format string, args ...any) *model.Error {
	err := model.Invalid(param, format, args...)
	err.Status, err.Code = http.StatusConflict, code
	return err
}

// bind ties a name to a digest, and reports false if it is tied to another.
func (l *Loop) bind(ctx context.Context, key runtime.Key, digest string) (bool, error) {
	first, err := l.engine.Store().Swap(ctx, key, nil, []byte(digest), l.options.Life)
	if first {
		return true, nil
	}
	var bound []byte
	if err == nil {
		bound, err = l.engine.Store().Get(ctx, key)
	}
	if err != nil {
		return false, storeFailed(err)
	}
	return bound == nil || string(bound) == digest, nil
}

// claimRequest sets the exchange's claim if the request has an Idempotency-Key or resumes a program. The engine
// alone would keep a second resume from repeating that program's writes, but not those of the model's next one.
// It returns the response if an earlier request has finished.
func (x *exchange) claimRequest(ctx context.Context, key string, body model.JSON) (model.JSON, error) {
	if key == "" && len(x.past.resumes) == 0 {
		return "", nil
	}
	caller, name := x.request.Caller, digest(body.Without("stream", "stream_options"))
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

	c := &claim{store: x.engine.Store(), key: storeKey(caller, "request", name), life: x.options.Life, released: make(chan struct{})}
	if err := c.acquire(ctx); err != nil || c.record.Get("response") != "" {
		return c.record.Get("response"), err
	}
	go c.renew(context.WithoutCancel(ctx))
	x.claim, x.Turns, x.Usage = c, c.record.Int("turns"), model.ParseUsage(c.record.Get("usage"))
	for _, item := range c.record.List("output") {
		if err := x.add(ctx, item); err != nil {
			return "", err
		}
	}
	return "", nil
}

func (p *program) digestOfAnswers() string {
	answers := model.Fields{}
	for _, answer := range p.answers {
		answers[fmt.Sprint(answer.Call)] = []string{string(answer.Reply.Value), answer.Reply.Text, answer.Error}
	}
	return digest(answers)
}

// acquire returns once the record holds a response or the claim is ours.
func (c *claim) acquire(ctx context.Context) error {
	for {
		record, err := c.store.Get(ctx, c.key)
		if err != nil {
			return storeFailed(err)
		}
		c.record = model.JSON(record)
		until, _ := time.Parse(time.RFC3339Nano, c.record.Str("lease"))
		switch {
		case c.record.Get("response") != "":
			return nil
		case time.Now().Before(until):
			select {
			case <-time.After(claimPoll):
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		case c.record.Get("running") != "":
			return conflict("outcome_unknown", "", "the server stopped while this request's program was running, so its writes may or may not have "+
				"happened. Check them before you send a new request")
		default:
			if err := c.write(ctx, c.record.With(leased())); !errors.Is(err, errClaimLost) {
				return err
			}
		}
	}
}

var errClaimLost = errors.New("another process has taken this request over")

func leased() model.Fields {
	return model.Fields{"lease": time.Now().Add(lease).Format(time.RFC3339Nano)}
}

// write replaces the record, unless someone else has. The caller holds mu, or has the claim to itself.
func (c *claim) write(ctx context.Context, record model.JSON) error {
	swapped, err := c.store.Swap(ctx, c.key, rawOrNil(c.record), rawOrNil(record), c.life)
	switch {
	case err != nil:
		return storeFailed(err)
	case !swapped:
		return errClaimLost
	}
	c.record = record
	return nil
}

func (c *claim) renew(ctx context.Context) {
	for tick := time.Tick(lease / 3); ; {
		select {
		case <-tick:
			c.mu.Lock()
			if c.record.Get("lease") != "" {
				_ = c.write(ctx, c.record.With(leased())) // If this fails, so does the save before the next program.
			}
			c.mu.Unlock()
		case <-c.released:
			return
		}
	}
}

func progress(response *Response) model.JSON {
	return model.Encode(model.Fields{"output": response.Output, "turns": response.Turns, "usage": response.Usage.JSON()})
}

// save records how far the work has got. It does nothing on a nil claim.
func (c *claim) save(ctx context.Context, response *Response, running bool) error {
	if c == nil {
		return nil
	}
	state := leased()
	if running {
		state["running"] = true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.write(ctx, progress(response).With(state))
}

// release ends the claim: with the response, or if that is empty with the work left for a twin. It does nothing on a nil claim.
func (c *claim) release(ctx context.Context, response model.JSON) {
	if c == nil {
		return
	}
	close(c.released)
	c.mu.Lock()
	defer c.mu.Unlock()
	record := c.record.With(model.Fields{"lease": nil})
	if response != "" {
		record = model.Encode(model.Fields{"response": response})
	}
	// If this fails the lease runs out, and the last save keeps a twin from repeating a program.
	_ = c.write(context.WithoutCancel(ctx), record)
}
