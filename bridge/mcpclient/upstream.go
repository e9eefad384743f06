package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

const (
	defaultStartTimeout = time.Minute // npx and uvx may have to download the server first
	firstRetry          = 500 * time.Millisecond
	longestRetry        = 30 * time.Second
	longestRestart      = 5 * time.Minute // starting a process costs more than a request does
	steadyAfter         = 10 * time.Second
	relistPause         = 100 * time.Millisecond
)

// An upstream is one server over all its sessions. Only supervise changes its state.
type upstream struct {
	client *Client
	config mcpconfig.Server
	tokens *tokenStore
	// dial gives a session to close even when it fails.
	dial func(context.Context) (*session, error)

	needed chan struct{}                     // a call waits for a session
	stale  chan struct{}                     // the list of tools has changed
	bounds map[mcpconfig.Bound]chan struct{} // kept across lists, so that calls in flight still count

	mu      sync.Mutex
	state   State
	reason  string
	session *session
	tools   []listedTool
	changed chan struct{}
}

// A listedTool is a server's definition of a tool, with what the policy makes of it.
type listedTool struct {
	definition
	mcpconfig.Decision
	tool runtime.Tool
}

func (u *upstream) current() (State, string, []listedTool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.state, u.reason, u.tools
}

// supervise keeps a session open until the client closes.
func (u *upstream) supervise() {
	ctx := u.client.ctx
	defer func() {
		if state, _, _ := u.current(); state == Ready || state == Connecting {
			u.publishFailure(errClosed)
		}
	}()
	if u.config.Err != nil {
		u.publishFailure(u.config.Err)
		return
	}
	longest := longestRetry
	if u.config.Command != "" {
		longest = longestRestart
	}
	for pause := time.Duration(0); ; pause = min(max(2*pause, firstRetry), longest) {
		s, err := u.open(ctx)
		switch {
		case ctx.Err() != nil:
			s.close()
			return
		case err != nil:
			u.publishFailure(err)
			s.close()
			if errors.Is(err, errStartedByItself) || s.borrowed {
				return
			}
			pause = max(pause, firstRetry)
		default:
			began := time.Now()
			if u.follow(s); time.Since(began) > steadyAfter {
				pause = 0
			}
		}
		select {
		case <-time.After(pause):
		case <-u.needed:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// open connects, and publishes the server's tools.
func (u *upstream) open(ctx context.Context) (*session, error) {
	ctx, cancel := u.withStartTimeout(ctx)
	defer cancel()
	s, err := u.dial(ctx)
	if err == nil {
		err = u.list(ctx, s)
	}
	if err != nil {
		err = s.explain(ctx, err)
	}
	return s, err
}

func (u *upstream) withStartTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(u.config.StartTimeout, defaultStartTimeout)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it did not answer within %v", timeout))
}

// follow keeps the tools current while the session lasts, and then closes it. The tools stay in the catalog, and
// their calls wait for the next session.
func (u *upstream) follow(s *session) {
	var resting <-chan time.Time
	for stale := u.stale; ; {
		select {
		case <-stale:
			// A server may announce a change whenever it is listed, so lists are spaced out.
			pause := relistPause
			ctx, cancel := u.withStartTimeout(s.usable)
			if err := u.list(ctx, s); err != nil && s.usable.Err() == nil {
				u.warn("cannot list tools", s.explain(ctx, err))
				pause = steadyAfter
				poke(u.stale)
			}
			cancel()
			stale, resting = nil, time.After(pause)
		case <-resting:
			stale = u.stale
		case <-s.usable.Done():
			if u.client.ctx.Err() == nil {
				u.warn("server disconnected", context.Cause(s.usable))
			}
			if s.process != nil {
				s.close() // the next process may need its port or its lock
			} else {
				u.client.running.Go(s.retire)
			}
			return
		}
	}
}

func (u *upstream) warn(message string, err error) {
	u.client.options.Logger.Warn(message, "server", u.config.Name, "reason", u.oneLine(err))
}

// oneLine makes an error safe to show. It masks before it cuts, so that no part of a secret is left.
func (u *upstream) oneLine(err error) string {
	const longest = 400
	line := []rune(strings.Join(strings.Fields(u.client.secrets.mask(err.Error())), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return string(line)
}

func (u *upstream) list(ctx context.Context, s *session) error {
	definitions, err := s.listTools(ctx)
	if err != nil {
		return err
	}
	state, _, before := u.current()
	if state == Ready && slices.EqualFunc(before, definitions, func(a listedTool, b definition) bool { return bytes.Equal(a.raw, b.raw) }) {
		u.set(Ready, "", s, before)
		return nil
	}

	server := runtime.Server{Name: u.config.Name}
	tools := make([]listedTool, len(definitions))
	for i, definition := range definitions {
		if tools[i] = u.decide(definition); tools[i].Program {
			server.Tools = append(server.Tools, tools[i].tool)
		}
		// The engine keeps this bound too, so that it does not take a call that only waits for one that was made.
		for _, bound := range tools[i].Bounds {
			if bound.Pattern == "*" {
				server.Concurrency = min(cmp.Or(server.Concurrency, bound.Calls), bound.Calls)
			}
		}
	}
	u.set(Ready, "", s, tools)
	logger := u.client.options.Logger
	logger.Info("server ready", "server", u.config.Name, "tools", len(tools))
	if patterns := u.unmatched(tools); len(patterns) > 0 {
		logger.Warn("the policy has patterns that match no tool", "server", u.config.Name, "patterns", patterns)
	}
	return u.publish(server)
}

func (u *upstream) decide(d definition) listedTool {
	decision := u.client.config.Policy.Decide(&u.config, d.name, d.hints)
	if decision.Denied || u.client.options.ReadOnly && !decision.ReadOnly {
		return listedTool{definition: d, Decision: mcpconfig.Decision{Denied: true}}
	}
	caller := &caller{upstream: u, definition: d, readOnly: decision.ReadOnly}
	for _, bound := range decision.Bounds {
		if u.bounds[bound] == nil {
			u.bounds[bound] = make(chan struct{}, bound.Calls)
		}
		caller.slots = append(caller.slots, u.bounds[bound])
	}
	tool := d.declare(u.config.Name)
	tool.ReadOnly, tool.NeedsApproval, tool.Call = decision.ReadOnly, decision.NeedsApproval, caller.call
	return listedTool{d, decision, tool}
}

func (u *upstream) unmatched(tools []listedTool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.name
	}
	return u.client.config.Policy.Unmatched(&u.config, names)
}

func (u *upstream) publishFailure(err error) {
	state, reason := Unavailable, u.oneLine(err)
	server := runtime.Server{Name: u.config.Name, Err: errors.New(reason)}
	switch {
	case errors.Is(err, errStartedByItself):
		state, reason, server.Err = Skipped, mcpconfig.SkipSelf, nil
	case errors.Is(err, errNeedsLogin):
		state = NeedsLogin
	}
	stateBefore, reasonBefore, _ := u.current()
	if u.set(state, reason, nil, nil); state == stateBefore && reason == reasonBefore {
		return
	}
	if state != Skipped && !errors.Is(err, errClosed) {
		u.warn("server unavailable", err)
	}
	_ = u.publish(server) // a catalog refuses only tools, and here are none
}

// publish comes after set, so that whoever waits for the catalog finds Status and Direct current too.
func (u *upstream) publish(server runtime.Server) error {
	defer u.client.announce()
	return u.client.catalog.SetServer(server)
}

func (u *upstream) set(state State, reason string, s *session, tools []listedTool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state, u.reason, u.session, u.tools = state, reason, s, tools
	close(u.changed)
	u.changed = make(chan struct{})
}

// await gives a usable session. If the last one was lost, it waits for the attempt to open the next.
func (u *upstream) await(ctx context.Context) (*session, error) {
	for ctx.Err() == nil {
		u.mu.Lock()
		s, reason, changed := u.session, u.reason, u.changed
		u.mu.Unlock()
		if s == nil {
			return nil, fmt.Errorf("the server %s is unavailable: %s", u.config.Name, reason)
		}
		if s.usable.Err() == nil {
			return s, nil
		}
		poke(u.needed)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil, ended(ctx)
}
