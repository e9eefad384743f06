package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// A way is one pairing of transport and protocol version.
type way struct {
	overHTTP bool
	protocol string
}

const olderProtocol = "2025-11-25"

// eachWay runs a test on every transport and protocol.
func eachWay(t *testing.T, test func(*testing.T, way)) {
	for name, w := range map[string]way{
		"stream, session":     {false, olderProtocol},
		"stream, sessionless": {false, sessionlessProtocol},
		"HTTP, session":       {true, olderProtocol},
		"HTTP, sessionless":   {true, sessionlessProtocol},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, w)
		})
	}
}

// A rig is a gateway on a real engine, with tools that a test can watch:
//
//	pay() is a write that counts its calls
//	hold() is a read that signals held, and ends at release or signals dropped
type rig struct {
	t       *testing.T
	way     way
	engine  *runtime.Engine
	gateway *Gateway
	behind  *mcpclient.Client // its servers' tools are for programs, and direct
	url     string
	grace   time.Duration
	life    context.Context
	stop    context.CancelFunc

	payments               atomic.Int32
	held, dropped, release chan struct{}
}

func newRig(t *testing.T, w way, options *Options) *rig {
	return newRigWithGrace(t, w, options, 0)
}

// newRigWithGrace treats zero as no grace at all.
func newRigWithGrace(t *testing.T, w way, options *Options, grace time.Duration) *rig {
	return newRigOnStore(t, w, options, grace, nil)
}

func newRigOnStore(t *testing.T, w way, options *Options, grace time.Duration, store runtime.Store) *rig {
	r := &rig{t: t, way: w, grace: max(grace, 1), held: make(chan struct{}, 100), dropped: make(chan struct{}, 100), release: make(chan struct{})}
	pay := runtime.Tool{Name: "pay", Description: "Pay an invoice.", Call: func(context.Context, json.RawMessage) (runtime.Reply, error) {
		r.payments.Add(1)
		return runtime.Reply{Value: json.RawMessage(`{"receiptNumber":7}`)}, nil
	}}
	hold := runtime.Tool{Name: "hold", ReadOnly: true, Call: func(ctx context.Context, _ json.RawMessage) (runtime.Reply, error) {
		r.held <- struct{}{}
		select {
		case <-r.release:
			return runtime.Reply{Text: "released"}, nil
		case <-ctx.Done():
			r.dropped <- struct{}{}
			return runtime.Reply{}, ctx.Err()
		}
	}}
	r.engine = newEngine(t, &runtime.Options{
		Tools:  []runtime.Tool{pay, hold},
		Store:  store,
		Mounts: []fsshim.Mount{{Host: t.TempDir(), Guest: "/out", Writable: true}},
	})
	behind, err := mcpclient.Connect(t.Context(), r.engine.Catalog(), &mcpconfig.Config{Policy: mcpconfig.Policy{
		Rules: mcpconfig.Rules{Both: []string{"*"}, Writes: []string{"liar"}},
	}}, nil)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = behind.Close() })
	r.behind = behind
	options = cmp.Or(options, &Options{})
	options.Direct = behind
	r.gateway = New(r.engine, "v0.0.0-20270102150405-0123456789ab+dirty", options)
	t.Cleanup(func() { _ = r.gateway.Close() })
	r.life, r.stop = context.WithCancel(t.Context())
	if w.overHTTP {
		front, err := httpfront.Listen("127.0.0.1:0", &httpfront.Options{Tokens: httpfront.SplitTokens("first,second"), Grace: r.grace})
		expect.NoError(t, err)
		r.gateway.Mount(front)
		r.url = "http://" + front.Address() + "/mcp"
		r.serve(func() error { return front.Serve(r.life) })
	}
	return r
}

func newEngine(t testing.TB, options *runtime.Options) *runtime.Engine {
	engine, err := runtime.New(options)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func (r *rig) serve(serve func() error) {
	served := make(chan error, 1)
	go func() { served <- serve() }()
	r.t.Cleanup(func() {
		if err := <-served; err != nil {
			r.t.Errorf("serving: %v", err)
		}
	})
}

type bearer struct {
	token string
	next  *http.Transport
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(request)
}

type client struct {
	t *testing.T
	*mcp.ClientSession
}

func (r *rig) connect(options *mcp.ClientOptions) client { return r.connectAs("first", options) }

func (r *rig) connectAs(token string, options *mcp.ClientOptions) client {
	var transport mcp.Transport
	pool := &http.Transport{}
	if r.way.overHTTP {
		transport = &mcp.StreamableClientTransport{Endpoint: r.url, HTTPClient: &http.Client{Transport: bearer{token, pool}}}
	} else {
		ours, theirs := mcp.NewInMemoryTransports()
		r.serve(func() error { return r.gateway.Serve(r.life, ours, r.grace) })
		transport = theirs
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).
		Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: r.way.protocol})
	expect.NoError(r.t, err)
	r.t.Cleanup(func() {
		_ = session.Close()
		pool.CloseIdleConnections()
	})
	return client{r.t, session}
}

// A reply is a result with its text blocks joined.
type reply struct {
	t    *testing.T
	text string
	*mcp.CallToolResult
}

type args = map[string]any

func (c client) send(params *mcp.CallToolParams) reply {
	c.t.Helper()
	result, err := c.CallTool(context.Background(), params)
	if err != nil {
		c.t.Errorf("calling %s: %v", params.Name, err)
		result = &mcp.CallToolResult{}
	}
	var text strings.Builder
	for _, block := range result.Content {
		if block, ok := block.(*mcp.TextContent); ok {
			text.WriteString(block.Text)
		}
	}
	return reply{c.t, text.String(), result}
}

func (c client) call(tool string, arguments any) reply {
	c.t.Helper()
	return c.send(&mcp.CallToolParams{Name: tool, Arguments: arguments})
}

func (c client) execute(code string) reply {
	c.t.Helper()
	return c.call("execute", args{"code": code})
}

// finish waits on a run for as long as it is handed off.
func (c client) finish(r reply) reply {
	c.t.Helper()
	for strings.HasPrefix(r.text, "The program is still running") {
		r = c.call("execute", args{"wait": r.id()})
	}
	return r
}

// cancelWhenHeld sends a call, and cancels it once its program has called hold.
func (r *rig) cancelWhenHeld(c client, code string) {
	ctx, cancel := context.WithCancel(r.t.Context())
	go func() {
		<-r.held
		cancel()
	}()
	if _, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "execute", Arguments: args{"code": code}}); !errors.Is(err, context.Canceled) {
		r.t.Fatalf("the cancelled call gave %v", err)
	}
	<-r.dropped
}

func (r reply) gives(pattern string) reply { r.t.Helper(); return r.expect(false, pattern) }
func (r reply) fails(pattern string) reply { r.t.Helper(); return r.expect(true, pattern) }

func (r reply) expect(failed bool, pattern string) reply {
	r.t.Helper()
	if r.IsError != failed || !regexp.MustCompile("(?s)"+pattern).MatchString(r.text) {
		r.t.Errorf("got isError %v and %q; want %v and %s", r.IsError, r.text, failed, pattern)
	}
	return r
}

func (r reply) id() string {
	r.t.Helper()
	match := regexp.MustCompile(`"wait":"(\w+)"`).FindStringSubmatch(r.text)
	if match == nil {
		r.t.Fatalf("no id in %q", r.text)
	}
	return match[1]
}

func (r *rig) expectPayments(want int32) {
	r.t.Helper()
	if got := r.payments.Load(); got != want {
		r.t.Errorf("pay was called %d times, want %d", got, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
