package mcpclient_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

// roleVariable makes the test binary play a server instead of running tests.
const roleVariable = "MCPCLIENT_TEST_ROLE"

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role)
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// child is an entry named "s" that starts the test binary in a role.
func child(role string, env ...string) mcpconfig.Server {
	self, _ := os.Executable()
	server := mcpconfig.Server{Name: "s", Transport: mcpconfig.Stdio, Command: self}
	server.Env = map[string]string{roleVariable: role, "GORACE": "atexit_sleep_ms=0"}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		server.Env[name] = value
	}
	return server
}

func remote(url string) mcpconfig.Server {
	return mcpconfig.Server{Name: "s", Transport: mcpconfig.HTTP, URL: url}
}

func named(name string, server mcpconfig.Server) mcpconfig.Server {
	server.Name = name
	return server
}

// A gateway is a client and its catalog. Its methods are about the server named "s".
type gateway struct {
	*mcpclient.Client
	t       testing.TB
	catalog *runtime.Catalog
}

func start(t testing.TB, config *mcpconfig.Config, options *mcpclient.Options) gateway {
	t.Helper()
	catalog, err := runtime.NewCatalog()
	expect.NoError(t, err)
	if options == nil {
		options = &mcpclient.Options{StateDir: t.TempDir()}
	}
	client, err := mcpclient.Connect(t.Context(), catalog, config, options)
	expect.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return gateway{client, t, catalog}
}

func connect(t testing.TB, servers ...mcpconfig.Server) gateway {
	t.Helper()
	return start(t, &mcpconfig.Config{Servers: servers}, nil).settled()
}

func (g gateway) settled() gateway {
	g.t.Helper()
	expect.NoError(g.t, g.catalog.Wait(g.t.Context()))
	return g
}

func (g gateway) find(name string) (runtime.Tool, bool) {
	for _, tool := range g.catalog.Tools() {
		if tool.Server == "s" && tool.Name == name {
			return tool, true
		}
	}
	return runtime.Tool{}, false
}

func (g gateway) has(name string) bool {
	_, ok := g.find(name)
	return ok
}

func (g gateway) tool(name string) runtime.Tool {
	g.t.Helper()
	tool, ok := g.find(name)
	if !ok {
		g.t.Fatalf("no tool %s: %+v", name, g.Status())
	}
	return tool
}

// try gives the value as JSON, or the text.
func (g gateway) try(ctx context.Context, name, args string) (string, error) {
	g.t.Helper()
	reply, err := g.tool(name).Call(ctx, json.RawMessage(args))
	return string(reply.Value) + reply.Text, err
}

func (g gateway) call(name, args string) string {
	g.t.Helper()
	value, err := g.try(g.t.Context(), name, args)
	expect.NoError(g.t, err)
	return value
}

func (g gateway) fails(name, args, want string) (outcomeUnknown bool) {
	g.t.Helper()
	_, err := g.try(g.t.Context(), name, args)
	wantError(g.t, err, want)
	return errors.Is(err, runtime.ErrOutcomeUnknown)
}

func wantError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// A transcript is a writer that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (w *transcript) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.Write(p)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.String()
}
