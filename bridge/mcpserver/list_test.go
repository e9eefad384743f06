package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func (c client) list() *mcp.ListToolsResult {
	c.t.Helper()
	result, err := c.ListTools(context.Background(), nil)
	expect.NoError(c.t, err)
	return result
}

func (c client) names() string {
	var names []string
	for _, tool := range c.list().Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestListIsSmallForAnyCatalog(t *testing.T) {
	r := newRig(t, way{false, sessionlessProtocol}, &Options{StartupWait: 1})
	c := r.connect(nil)
	// Words that grow when JSON escapes them, and ones whose characters take several bytes.
	words := []string{"plain ", "<&>", `"\`, "\n", "车票", "\x01"}
	random := rapid.Custom(func(t *rapid.T) runtime.Server {
		text := func() string {
			return strings.Repeat(rapid.SampledFrom(words).Draw(t, "word"), rapid.IntRange(0, 150).Draw(t, "repeats"))
		}
		server := runtime.Server{Name: "server"}
		for i := range rapid.SampledFrom([]int{0, 1, 2, 3, 10, 200}).Draw(t, "tools") {
			server.Tools = append(server.Tools, runtime.Tool{Name: fmt.Sprint("tool", i), Description: text()})
		}
		if rapid.IntRange(0, 5).Draw(t, "broken") == 0 {
			server.Err = errors.New(text())
		}
		return server
	})
	for seed := range 120 {
		server := random.Example(seed)
		if seed >= 60 { // From here on, servers pile up.
			server.Name = fmt.Sprint("a-server-with-a-long-name-", seed)
		}
		expect.NoError(t, r.engine.Catalog().SetServer(server))
		r.gateway.refresh()
		list := c.list()
		frame := encode(map[string]any{"jsonrpc": "2.0", "id": "0123456789abcdef0123456789abcdef0123", "result": list})
		if description := list.Tools[0].Description; len(frame) >= maxList || len(description) > maxDescription || !strings.Contains(description, "tools") {
			t.Fatalf("seed %d: %d bytes, with a description of %d:\n%s", seed, len(frame), len(description), frame)
		}
	}
}

func TestExecuteIsReadOnlyOnlyWhenAllIs(t *testing.T) {
	read := runtime.Server{Name: "reads", Tools: []runtime.Tool{{Name: "get", ReadOnly: true}}}
	for name, test := range map[string]struct {
		server runtime.Server
		mounts []fsshim.Mount
		want   bool
	}{
		"reads":                  {server: read, want: true},
		"a read-only mount":      {server: read, mounts: []fsshim.Mount{{Host: t.TempDir()}}, want: true},
		"a writable mount":       {server: read, mounts: []fsshim.Mount{{Host: t.TempDir(), Writable: true}}},
		"a write":                {server: runtime.Server{Name: "s", Tools: []runtime.Tool{{Name: "put"}}}},
		"tools not yet known":    {server: runtime.Server{Name: "s", Connecting: true}},
		"a server that may wake": {server: runtime.Server{Name: "s", Err: errors.New("down")}},
	} {
		engine := newEngine(t, &runtime.Options{Mounts: test.mounts})
		expect.NoError(t, engine.Catalog().SetServer(test.server))
		if got := Tools(engine)[0].Annotations.ReadOnlyHint; got != test.want {
			t.Errorf("%s: readOnlyHint is %v", name, got)
		}
	}
}

func TestFirstListWaitsForServers(t *testing.T) {
	r := newRig(t, way{false, olderProtocol}, &Options{StartupWait: time.Hour})
	catalog := r.engine.Catalog()
	expect.NoError(t, catalog.SetServer(runtime.Server{Name: "slow", Connecting: true}))
	c := r.connect(nil)
	c.execute("return 1").gives("^1$")
	time.AfterFunc(30*time.Millisecond, func() {
		_ = catalog.SetServer(runtime.Server{Name: "slow", Tools: []runtime.Tool{{Name: "latecomer"}}})
	})
	if description := c.list().Tools[0].Description; !strings.Contains(description, "latecomer") {
		t.Errorf("the description is %s", description)
	}
}

func TestClientsHearOfChanges(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, &Options{StartupWait: 1})
		changed := make(chan struct{}, 1000)
		c := r.connect(&mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} }})
		// The client opens its stream for notifications in the background, so the first changes may go unheard.
		for i := 0; len(changed) == 0; i++ {
			expect.NoError(t, r.engine.Catalog().SetServer(runtime.Server{Name: "new", Tools: []runtime.Tool{
				{Name: fmt.Sprint("arrival", i), InputSchema: json.RawMessage(`{"type":"object"}`)},
			}}))
			time.Sleep(30 * time.Millisecond)
		}
		if description := c.list().Tools[0].Description; !strings.Contains(description, "arrival") {
			t.Errorf("the description is %s", description)
		}
	})
}
