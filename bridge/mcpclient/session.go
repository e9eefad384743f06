package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	newestProtocol    = ""           // the SDK probes for it, and falls back
	handshakeProtocol = "2025-11-25" // the last that starts with initialize

	probeTimeout = 5 * time.Second // a server may ignore a method that it does not know
	maxListBytes = 64 << 20
	maxListPages = 10_000

	methodCall = "tools/call"
	methodList = "tools/list"
)

var errDisconnected = errors.New("it closed the connection")

// A session is one connection to a server. The SDK speaks the protocol; the tap takes results before it decodes them.
type session struct {
	upstream *upstream
	sdk      *mcp.ClientSession // nil until connected
	tap      tap
	process  *process // nil unless the server is our child
	borrowed bool     // sdk is someone else's, and has no tap
	probeErr error    // why server/discover failed

	established atomic.Bool
	requests    sync.RWMutex // read-locked by each request until it is answered, or its cancellation is on the way

	// usable ends when new calls need another session; alive ends when those in flight fail too.
	usable, alive context.Context
	lose, end     context.CancelCauseFunc
}

func (u *upstream) newSession() *session {
	s := &session{upstream: u, tap: tap{stale: u.stale}}
	s.alive, s.end = context.WithCancelCause(u.client.ctx)
	s.usable, s.lose = context.WithCancelCause(s.alive)
	return s
}

func (s *session) connect(ctx context.Context, transport mcp.Transport, protocol string) error {
	client := mcp.NewClient(
		&mcp.Implementation{Name: "codemode", Version: cmp.Or(s.upstream.client.options.Version, "devel")},
		&mcp.ClientOptions{
			// No roots: a server that is offered some drops the folders that its arguments name.
			Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{
				Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
			}},
			ElicitationHandler:     s.tap.elicit,
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { poke(s.upstream.stale) },
		})
	client.AddSendingMiddleware(s.watchRequests)
	sdk, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err == nil {
		s.adopt(sdk)
	} else if refusal, ok := errors.AsType[*httpError](s.probeErr); ok && refusal.isAboutAccess() {
		// The SDK went on to the older handshake, which a server of the newest protocol refuses for another reason.
		return s.probeErr
	}
	return err
}

// watchRequests looks after the two requests that the SDK makes by itself on the newest protocol.
func (s *session) watchRequests(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch method {
		case "server/discover":
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			result, err := next(ctx, method, request)
			s.probeErr = err
			return result, err
		case "subscriptions/listen":
			return s.keepListening(ctx, func() (mcp.Result, error) { return next(ctx, method, request) })
		}
		return next(ctx, method, request)
	}
}

// keepListening subscribes to changes again when a restart or a proxy ends the subscription. The SDK does it once.
func (s *session) keepListening(ctx context.Context, listen func() (mcp.Result, error)) (mcp.Result, error) {
	for pause := firstRetry; ; pause = min(2*pause, longestRetry) {
		began := time.Now()
		result, err := listen()
		if time.Since(began) > steadyAfter {
			pause = firstRetry
		}
		if refusalIn(err) != nil || errors.Is(err, mcp.ErrConnectionClosed) || within(pause, ctx.Done()) {
			return result, err
		}
	}
}

func (s *session) adopt(sdk *mcp.ClientSession) {
	s.sdk = sdk
	s.established.Store(true)
	go func() {
		err := sdk.Wait()
		if err == nil || errors.Is(err, io.EOF) {
			err = errDisconnected
		}
		s.lose(err)
	}()
}

// retire lets the calls in flight finish, and closes the session.
func (s *session) retire() {
	if !s.borrowed && s.alive.Err() == nil {
		_ = s.sdk.Close()
	}
	s.close()
}

// close fails the calls in flight, and returns when the server's process is gone.
func (s *session) close() {
	s.end(cmp.Or(context.Cause(s.usable), errDisconnected))
	if s.process != nil {
		s.process.stop()
	} else {
		s.awaitRequests()
	}
	if s.sdk != nil && !s.borrowed {
		_ = s.sdk.Close()
	}
}

// awaitRequests gives the SDK time to start the notices of cancellation, which it would drop once it is closing.
// Without them a server that outlives the session works on for nobody.
func (s *session) awaitRequests() {
	idle := make(chan struct{})
	go func() {
		s.requests.Lock()
		defer s.requests.Unlock()
		close(idle)
	}()
	within(httpGrace, idle)
}

// request runs one of the SDK's methods, and gives the raw answer to it.
func (s *session) request(ctx context.Context, method string, send func(context.Context, *exchange) (any, error)) (outcome, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()

	s.requests.RLock()
	x := s.tap.begin(ctx, method)
	decoded, err := send(x.ctx, x)
	outcome := s.tap.finish(x)
	if err != nil && ctx.Err() != nil && outcome.delivered {
		go func() {
			defer s.requests.RUnlock()
			within(exitGrace, x.cancelling)
		}()
	} else {
		s.requests.RUnlock()
	}
	if errors.Is(err, mcp.ErrConnectionClosed) {
		s.lose(errDisconnected)
	}
	err = cmp.Or(outcome.unreadable, err)
	if s.borrowed {
		outcome.delivered, outcome.refusal = true, refusalIn(err)
	}
	if err == nil && outcome.result == nil {
		var raw []byte
		if raw, err = json.Marshal(decoded); err == nil {
			outcome.result, err = scanResult(raw)
		}
	}
	return outcome, err
}

func (s *session) callTool(ctx context.Context, name string, arguments json.RawMessage) (outcome, error) {
	return s.request(ctx, methodCall, func(ctx context.Context, x *exchange) (any, error) {
		params := &mcp.CallToolParams{Name: name}
		switch {
		case len(arguments) == 0 || string(arguments) == "null":
		case s.process != nil && fitsInALine(arguments):
			x.arguments = arguments
		default:
			params.Arguments = arguments
		}
		if x.front != nil && x.front.Progress != nil && !s.borrowed {
			params.SetProgressToken(x.serial)
		}
		return s.sdk.CallTool(ctx, params)
	})
}

func (s *session) listTools(ctx context.Context) ([]definition, error) {
	var entries []json.RawMessage
	size, seen, accepted := 0, map[string]bool{}, map[string]bool{}
	for cursor := ""; !seen[cursor]; {
		if len(seen) == maxListPages {
			return nil, fmt.Errorf("its list of tools has more than %d pages", maxListPages)
		}
		seen[cursor] = true
		outcome, err := s.request(ctx, methodList, func(ctx context.Context, _ *exchange) (any, error) {
			page, err := s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			for i := 0; err == nil && i < len(page.Tools); i++ {
				accepted[page.Tools[i].Name] = true
			}
			return page, err
		})
		if refusal := refusalIn(err); refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound {
			break // a server with only prompts or resources
		}
		if err != nil {
			return nil, err
		}
		var page listPage
		if err := json.Unmarshal(outcome.result.raw, &page); err != nil {
			return nil, errors.New("its answer to tools/list is not a list of tools")
		}
		if size += len(outcome.result.raw); size > maxListBytes {
			return nil, fmt.Errorf("its list of tools is larger than %d MiB", maxListBytes>>20)
		}
		// The last page has no cursor, and so ends the loop as a cursor that comes again does.
		entries, cursor = append(entries, page.Tools...), page.NextCursor
	}
	definitions, faults := readDefinitions(entries)
	definitions = slices.DeleteFunc(definitions, func(d definition) bool {
		refused := hasHeaderArguments(d.inputSchema) && !accepted[d.name]
		if refused {
			faults = append(faults, fmt.Errorf("%q has an x-mcp-header that the protocol forbids", d.name))
		}
		return refused
	})
	if len(faults) > 0 {
		s.upstream.warn("tools left out", errors.Join(faults...))
	}
	return definitions, nil
}

// explain finds the cause under the SDK's layers, in words that go on from "the server is unavailable:".
func (s *session) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ended(ctx)
	}
	if s.alive.Err() != nil {
		return context.Cause(s.alive)
	}
	if s.process != nil && s.process.broken.Load() {
		return s.process.epitaph()
	}
	// A URL may hold a secret, so only its host is named.
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		if _, ours := errors.AsType[*httpError](urlErr.Err); ours {
			return urlErr.Err
		}
		return fmt.Errorf("the connection to %s failed: %w", hostOf(urlErr.URL), urlErr.Err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) {
		return errDisconnected
	}
	if refusal := refusalIn(err); refusal != nil {
		return fmt.Errorf("it answered: %w", refusal)
	}
	return err
}

// ended gives the error of a context that is done: callers test for its Err, and people want its cause.
func ended(ctx context.Context) error { return &reworded{context.Cause(ctx).Error(), ctx.Err()} }

// refusalIn gives the error that the server itself answered with, if there is one.
func refusalIn(err error) *jsonrpc.Error {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && !errors.Is(refusal, errRejected()) {
		return refusal
	}
	return nil
}

// errRejected matches the SDK's mark on a request that failed without breaking the connection.
func errRejected() error { return &jsonrpc.Error{Code: -32005} }

// A reworded error has a text of its own, and still matches its cause.
type reworded struct {
	text  string
	cause error
}

func (e *reworded) Error() string { return e.text }

// Is stands in for Unwrap, which would hand out the cause's text, secrets included.
func (e *reworded) Is(target error) bool { return errors.Is(e.cause, target) }
