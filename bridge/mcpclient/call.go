package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/runtime"
)

// maxAttempts bounds how often a call that certainly reached no server moves on to a new session.
const maxAttempts = 3

// A caller calls one tool, on whichever session its server has at the time.
type caller struct {
	upstream   *upstream
	definition definition
	readOnly   bool
	slots      []chan struct{}
}

func (c *caller) call(ctx context.Context, args json.RawMessage) (runtime.Reply, error) {
	for _, slots := range c.slots {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return runtime.Reply{}, ended(ctx)
		}
	}
	if timeout := c.upstream.config.CallTimeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it did not answer within %v, the limit in its config", timeout))
		defer cancel()
	}
	reply, err := c.send(ctx, args)
	return reply, c.upstream.client.secrets.maskError(err)
}

func (c *caller) send(ctx context.Context, args json.RawMessage) (runtime.Reply, error) {
	for attempt := 1; ; attempt++ {
		s, err := c.upstream.await(ctx)
		if err != nil {
			return runtime.Reply{}, err
		}
		outcome, err := s.callTool(ctx, c.definition.name, args)
		switch {
		case err == nil:
			return c.definition.reply(outcome.result)
		case outcome.refusal != nil:
			return runtime.Reply{}, outcome.refusal
		case !outcome.delivered && s.usable.Err() != nil && ctx.Err() == nil && attempt < maxAttempts:
			continue
		}
		err = fmt.Errorf("the call to the server %s failed: %w", c.upstream.config.Name, s.explain(ctx, err))
		if outcome.delivered && !c.readOnly {
			err = fmt.Errorf("%w; %w, so check before repeating it", err, runtime.ErrOutcomeUnknown)
		}
		return runtime.Reply{}, err
	}
}
