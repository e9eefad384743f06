package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

func inMemory(t *testing.T, server *mcp.Server) mcp.Transport {
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), theirs, nil)
	expect.NoError(t, err)
	return ours
}

func through(t *testing.T, transport mcp.Transport) gateway {
	g := start(t, nil, nil)
	expect.NoError(t, g.AddTransport("s", transport))
	return g.settled()
}

func answering(name string) mcpclient.Front {
	return mcpclient.Front{Elicit: func(_ context.Context, _ string, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": question.Message + " " + name}}, nil
	}}
}

// stall starts a call that lasts until it is cancelled, and returns when the server has it.
func (g gateway) stall(ctx context.Context) (cancel func() error) {
	ctx, stop := context.WithCancel(ctx)
	ended, tool := make(chan error, 1), g.tool("stall")
	go func() {
		_, err := tool.Call(ctx, nil)
		ended <- err
	}()
	eventually(g.t, "the call arrives", func() bool { return g.call("stalled", "{}") == "1" })
	return func() error {
		stop()
		return <-ended
	}
}

func TestEveryTransport(t *testing.T) {
	for name, open := range map[string]func(*testing.T) gateway{
		"stdio":             func(t *testing.T) gateway { return connect(t, child("sound")) },
		"stdio newest only": func(t *testing.T) gateway { return connect(t, child("newest only")) },
		"http":              func(t *testing.T) gateway { return connect(t, remote(serveHTTP(t, streamable(nil)))) },
		"http newest": func(t *testing.T) gateway {
			return connect(t, remote(serveHTTP(t, streamable(&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}))))
		},
		"http called sse": func(t *testing.T) gateway {
			return connect(t, mcpconfig.Server{Name: "s", Transport: mcpconfig.SSE, URL: serveHTTP(t, streamable(nil))})
		},
		"sse": func(t *testing.T) gateway {
			return connect(t, mcpconfig.Server{Name: "s", Transport: mcpconfig.SSE, URL: serveHTTP(t, oldSSE())})
		},
		"sse called http": func(t *testing.T) gateway { return connect(t, remote(serveHTTP(t, oldSSE()))) },
		"own in memory":   func(t *testing.T) gateway { return through(t, inMemory(t, soundServer())) },
		"own http": func(t *testing.T) gateway {
			transport := &mcp.StreamableClientTransport{Endpoint: serveHTTP(t, streamable(nil))}
			return through(t, &mcp.LoggingTransport{Transport: transport, Writer: io.Discard})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := open(t)
			expect.Equal(t, len(g.catalog.Tools()), 7) // on four pages
			expect.Equal(t, string(g.tool("echo").InputSchema), exactSchema)
			expect.Equal(t, g.call("routed", `{"region":"eu"}`), `{"region":"eu"}`)

			var calls sync.WaitGroup
			for i := range 20 {
				calls.Go(func() {
					args := fmt.Sprintf(`{"z":9007199254740993,"a":[1.0,%d]}`, i)
					got, err := g.try(t.Context(), "echo", args)
					expect.Equal(t, fmt.Sprint(got, err), args+"<nil>")
				})
			}
			calls.Wait()

			reports := ""
			_, err := g.try(mcpclient.WithFront(t.Context(), mcpclient.Front{Progress: func(message string, done, total float64) {
				reports += fmt.Sprintf("%s %v/%v, ", message, done, total)
			}}), "count", "{}")
			expect.NoError(t, err)
			expect.Equal(t, reports, "step 1/3, step 2/3, step 3/3, ")

			got, err := g.try(mcpclient.WithFront(t.Context(), answering("Ada")), "ask", "{}")
			expect.NoError(t, err)
			expect.Equal(t, got, "Who? Ada")
			g.fails("ask", "{}", "no user here")

			err = g.stall(t.Context())()
			expect.Equal(t, errors.Is(err, context.Canceled) && errors.Is(err, runtime.ErrOutcomeUnknown), true)
			eventually(t, "the server hears of the cancellation", func() bool { return g.call("stalled", "{}") == "0" })

			changed := g.Changed()
			g.call("grow", "{}")
			eventually(t, "the new tool is listed", func() bool { return g.has("grown") })
			<-changed

			echo, cancel := g.tool("echo"), g.stall(t.Context())
			expect.NoError(t, g.Close())
			wantError(t, cancel(), "may or may not have taken effect")
			_, err = echo.Call(t.Context(), nil)
			wantError(t, err, "the MCP client is closed")
		})
	}
}

func TestQuestionsReachOnlyTheirOwnUser(t *testing.T) {
	t.Parallel()
	as := func(caller string) context.Context {
		front := answering(caller)
		front.Caller = caller
		return mcpclient.WithFront(t.Context(), front)
	}
	// Over HTTP a question comes on its call's own stream.
	g := connect(t, remote(serveHTTP(t, streamable(nil))))
	cancel := g.stall(as("Bob"))
	got, err := g.try(as("Ada"), "ask", "{}")
	expect.Equal(t, fmt.Sprint(got, err), "Who? Ada<nil>")
	wantError(t, cancel(), "canceled")

	g = connect(t, child("sound"))
	cancel = g.stall(as("Bob"))
	_, err = g.try(as("Ada"), "ask", "{}")
	wantError(t, err, "several users")
	got, err = g.try(as("Bob"), "ask", "{}")
	expect.Equal(t, fmt.Sprint(got, err), "Who? Bob<nil>")
	wantError(t, cancel(), "canceled")
}

func TestBorrowedSession(t *testing.T) {
	t.Parallel()
	g := start(t, nil, nil)
	client := mcp.NewClient(&mcp.Implementation{Name: "theirs"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { g.Refresh("s") },
	})
	session, err := client.Connect(t.Context(), inMemory(t, soundServer()), nil)
	expect.NoError(t, err)
	defer session.Close()
	expect.NoError(t, g.AddSession("s", session))
	wantError(t, g.AddSession("s", session), `two sources of tools are named "s"`)

	expect.Equal(t, g.settled().call("echo", `{"id":9007199254740993}`), `{"id":9007199254740993}`)
	g.call("grow", "{}")
	eventually(t, "the new tool is listed", func() bool { return g.has("grown") })

	expect.NoError(t, g.Close())
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "stalled"})
	expect.NoError(t, err) // it is still its owner's
}
