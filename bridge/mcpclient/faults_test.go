package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
)

func TestBrokenServersSayWhyAndHoldUpNobody(t *testing.T) {
	t.Parallel()
	const secret = "hunter2hunter2"
	slow := child("silent")
	slow.StartTimeout = 50 * time.Millisecond
	closed := httptest.NewServer(nil)
	closed.Close()
	answering := func(status int, kind, body string) mcpconfig.Server {
		return remote(serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})) + "/mcp?key=" + secret)
	}
	wrongKey := answering(http.StatusUnauthorized, "text/plain", "")
	wrongKey.Headers = map[string]string{"authorization": "Bearer " + secret}
	reasons := map[string]mcpconfig.Server{
		"it exited (exit status 3) after printing: Error: the key [secret] is wrong": child("broken", "API_KEY="+secret),
		"it did not answer within 50ms":                                              slow,
		`its command "no-such-server" was not found`:                                 {Command: "no-such-server"},
		`its command "no-such …" was not found; if that is a`:                        {Command: "no-such -y " + secret},
		"its working folder":                                                         {Command: slow.Command, Dir: filepath.Join(t.TempDir(), "none")},
		"the variable X is not set":                                                  {Err: errors.New("the variable X is not set")},
		"it has neither a command nor a valid URL":                                   {},
		"the connection to " + closed.URL[7:] + " failed":                            remote(closed.URL + "/" + secret),
		"it answered HTTP 404 Not Found":                                             answering(http.StatusNotFound, "text/html", "<html>"),
		"it answered HTTP 403 Forbidden: bad key [secret]":                           answering(http.StatusForbidden, "text/plain", "bad key\n"+secret),
		"it answered with a web page":                                                answering(http.StatusOK, "text/html", "<html>"),
		"it does not accept the credentials in its config":                           wrongKey,
	}
	config := &mcpconfig.Config{Servers: []mcpconfig.Server{named("hangs", child("silent")), child("unsound")}}
	for reason, server := range reasons {
		config.Servers = append(config.Servers, named(reason, server))
	}
	var said transcript
	g := start(t, config, &mcpclient.Options{StateDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&said, nil)), Stderr: &said})

	eventually(t, "all but one have answered", func() bool {
		connecting := 0
		for _, server := range g.catalog.Servers() {
			if server.Connecting {
				connecting++
			}
		}
		return connecting == 1
	})
	expect.Equal(t, g.call("say", giving(textResult("up"))), "up")
	expect.Equal(t, g.Status()[0].State, mcpclient.Connecting)
	for i, server := range g.catalog.Servers()[2:] {
		if server.Err == nil || !strings.HasPrefix(server.Err.Error(), server.Name) || g.Status()[i+2].State != mcpclient.Unavailable {
			t.Errorf("got %v, want %s", server.Err, server.Name)
		}
		fmt.Fprintln(&said, server.Err)
	}
	if text := said.String(); strings.Contains(text, secret) || !strings.Contains(text, "] Node.js v26\n") {
		t.Errorf("the logs have the secret, or lack the child's output:\n%s", text)
	}
}

func TestSecretsAreMaskedInAToolsError(t *testing.T) {
	t.Parallel()
	g := connect(t, child("unsound", `API_KEY=hunter2/"x"`))
	g.fails("say", giving(`{"isError":true,"content":[{"type":"text","text":"hunter2/\"x\", ?k=hunter2%2F%22x%22"}]}`), "[secret], ?k=[secret]")
	expect.Equal(t, fmt.Sprint(g.Secrets()), `[hunter2/"x"]`)
}

func TestNoisyOutput(t *testing.T) {
	t.Parallel()
	var printed transcript
	g := start(t, &mcpconfig.Config{Servers: []mcpconfig.Server{child("noisy")}}, &mcpclient.Options{Stderr: &printed}).settled()
	expect.Equal(t, g.call("say", giving(textResult("heard"))), "heard")
	expect.Equal(t, strings.HasPrefix(printed.String(), "[s] Listening…\n[s] {\"level\":30"), true)
}

func TestCrashNeverRepeatsAWrite(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "notes")
	g := connect(t, child("unsound", "NOTES="+path))
	for crashes := 1; crashes <= 3; crashes++ {
		before := g.call("pid", "{}")
		expect.Equal(t, g.fails("crash", "{}", "it exited (exit status 7) after printing: out of luck"), true)
		expect.Equal(t, g.call("pid", "{}") != before, true)
		expect.Equal(t, len(notes(path)), crashes)
	}
}

func TestServerThatFailedIsTriedAgain(t *testing.T) {
	t.Parallel()
	g := connect(t, child("fails first", "NOTES="+filepath.Join(t.TempDir(), "notes")))
	eventually(t, "it comes up", func() bool { return g.has("say") })
	expect.Equal(t, g.Status()[0].State, mcpclient.Ready)
}

func TestCallsEndThoughTheServerDoesNot(t *testing.T) {
	t.Parallel()
	server := child("unsound")
	server.CallTimeout = 20 * time.Millisecond
	connect(t, server).fails("never", "{}", "did not answer within 20ms")

	g := connect(t, child("unsound"))
	g.call("deaf", giving("{}"))
	for range 2 { // the first fills the pipe, and the second waits behind it
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := g.try(ctx, "say", giving(strings.Repeat("x", 1<<20)))
		cancel()
		expect.Equal(t, errors.Is(err, context.DeadlineExceeded), true)
	}
}

func TestHTTPFaultFailsOneCallOnce(t *testing.T) {
	t.Parallel()
	var writes, sessions atomic.Int64
	g := connect(t, remote(serveHTTP(t, unsoundHTTP(true, func(w http.ResponseWriter, _ *http.Request, message request) bool {
		if message.Method == "initialize" {
			sessions.Add(1)
		}
		if message.Params.Name != "write" {
			return false
		}
		writes.Add(1)
		switch message.Params.Arguments.Result {
		case "drop":
			panic(http.ErrAbortHandler)
		case "cut":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, `data: {"jsonrpc":"2.0","id":`)
		case "502":
			w.WriteHeader(http.StatusBadGateway)
		case "413":
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
		return true
	}))))
	for fault, unknown := range map[string]bool{"drop": true, "cut": true, "502": true, "413": false} {
		got := g.fails("write", giving(fault), "the call to the server s failed")
		if sent := writes.Swap(0); got != unknown || sent != 1 {
			t.Errorf("%s: sent %d times, outcome unknown: %t", fault, sent, got)
		}
		expect.Equal(t, g.call("say", giving(textResult("up"))), "up")
	}
	expect.Equal(t, sessions.Load(), 1)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := g.try(ctx, "write", "{}")
	expect.Equal(t, fmt.Sprint(err, writes.Load()), "context canceled 0")
}

func TestForgottenSessionIsReplaced(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusNotFound, http.StatusBadRequest} {
		var session, writes, ended atomic.Int64
		g := connect(t, remote(serveHTTP(t, unsoundHTTP(false, func(w http.ResponseWriter, r *http.Request, message request) bool {
			switch {
			case message.Method == "initialize":
				w.Header().Set("Mcp-Session-Id", fmt.Sprint(session.Load()))
			case r.Header.Get("Mcp-Session-Id") != fmt.Sprint(session.Load()):
				w.WriteHeader(status)
				fmt.Fprint(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"No valid session ID"}}`)
				return true
			case message.Params.Name == "write":
				writes.Add(1)
			case r.Method == http.MethodDelete:
				ended.Add(1)
			}
			return false
		}))))
		session.Add(1)
		expect.Equal(t, g.call("write", giving(textResult("done"))), "done")
		expect.Equal(t, writes.Load(), 1)
		expect.NoError(t, g.Close())
		expect.Equal(t, ended.Load(), 1)
	}
}

func TestVersionIsAgreedAfterARefusal(t *testing.T) {
	t.Parallel()
	var probes atomic.Int64
	connect(t, remote(serveHTTP(t, unsoundHTTP(false, func(w http.ResponseWriter, _ *http.Request, message request) bool {
		if message.Method != "server/discover" {
			return false
		}
		probes.Add(1)
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"no","data":{"supported":["2026-07-28"]}}}`,
			message.ID, mcp.CodeUnsupportedProtocolVersion)
		return true
	}))))
	expect.Equal(t, probes.Load(), 2)
}

func TestInterruptedAnswerIsResumed(t *testing.T) {
	t.Parallel()
	var rest atomic.Value
	g := connect(t, remote(serveHTTP(t, unsoundHTTP(true, func(w http.ResponseWriter, r *http.Request, message request) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case message.Params.Name == "write":
			rest.Store(message.answer())
			fmt.Fprint(w, "id: 1\nretry: 1\ndata:\n\nid: 2\ndata: {\"cut")
		case r.Header.Get("Last-Event-ID") == "1":
			fmt.Fprintf(w, "id: 2\ndata: %s\n\n", rest.Load())
		default:
			return false
		}
		return true
	}))))
	expect.Equal(t, g.call("write", giving(`{"structuredContent":{"z":1,"a":2}}`)), `{"z":1,"a":2}`)
}

func TestToolsFollowARestart(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		t.Run(fmt.Sprint("stateless=", stateless), func(t *testing.T) {
			t.Parallel()
			var current atomic.Value
			current.Store(streamable(&mcp.StreamableHTTPOptions{Stateless: stateless}))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				current.Load().(http.Handler).ServeHTTP(w, r)
			}))
			t.Cleanup(server.Close)
			g := connect(t, remote(server.URL))
			for range 2 {
				g.call("grow", "{}")
				eventually(t, "the new tool is listed", func() bool { return g.has("grown") })
				current.Store(streamable(&mcp.StreamableHTTPOptions{Stateless: stateless}))
				server.CloseClientConnections()
				eventually(t, "it is gone, though no call was made", func() bool { return !g.has("grown") && g.has("grow") })
			}
		})
	}
}

func TestStreamOfNoticesThatNeverOpens(t *testing.T) {
	t.Parallel()
	g := connect(t, remote(serveHTTP(t, unsoundHTTP(false, func(_ http.ResponseWriter, r *http.Request, _ request) bool {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
		}
		return false
	}))))
	expect.Equal(t, g.call("say", giving(textResult("up"))), "up")
}

func TestHeadersGoOnlyToTheConfiguredServer(t *testing.T) {
	t.Parallel()
	var strays atomic.Int64
	elsewhere := serveHTTP(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	server := remote(serveHTTP(t, unsoundHTTP(false, func(w http.ResponseWriter, r *http.Request, message request) bool {
		switch {
		case r.Header.Get("X-Key") != "open":
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/sse":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case r.URL.Path == "/":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case message.Params.Name == "write":
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		default:
			return false
		}
		return true
	})))
	server.Headers = map[string]string{"X-Key": "open"}
	old := mcpconfig.Server{Name: "old", Transport: mcpconfig.SSE, URL: server.URL + "/sse", Headers: server.Headers}
	g := connect(t, server, old)
	expect.Equal(t, g.call("say", giving(textResult("up"))), "up")
	g.fails("write", "{}", "redirect")
	wantError(t, g.catalog.Servers()[1].Err, "which is not in its config")
	expect.Equal(t, strays.Load(), 0)
}
