package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

func underRules(t *testing.T, server mcpconfig.Server, rules mcpconfig.Rules, readOnly bool) gateway {
	return start(t, &mcpconfig.Config{
		Servers: []mcpconfig.Server{server, {Name: "off", Skip: "disabled"}},
		Policy:  mcpconfig.Policy{Servers: map[string]mcpconfig.Rules{"s": rules}},
	}, &mcpclient.Options{ReadOnly: readOnly}).settled()
}

func (g gateway) offers() string {
	var names []string
	for _, tool := range g.catalog.Tools() {
		names = append(names, tool.Name)
	}
	for _, direct := range g.Direct() {
		names = append(names, "direct:"+direct.Tool.Name)
	}
	return strings.Join(names, " ")
}

func TestPolicy(t *testing.T) {
	t.Parallel()
	rules := mcpconfig.Rules{
		Allow: []string{"say", "write", "drop", "pid", "crash"}, Deny: []string{"crash", "typo"},
		Both: []string{"say"}, Direct: []string{"write", "crash"}, Reads: []string{"pid"},
	}
	g := underRules(t, child("unsound"), rules, false)
	expect.Equal(t, g.offers(), "say drop pid direct:say direct:write")
	expect.Equal(t, fmt.Sprint(g.tool("drop").NeedsApproval, g.tool("say").NeedsApproval, g.Direct()[1].Tool.NeedsApproval), "true false false")
	expect.Equal(t, string(g.Direct()[1].Definition), `{"name":"write"}`)

	status := g.Status()[0]
	expect.Equal(t, fmt.Sprintln(status.State, status.Tools, status.Denied, status.Direct, status.UnapprovedWrites, status.Unmatched), "ready 4 8 2 1 [typo]\n")
	expect.Equal(t, status.DeclarationBytes, len(g.catalog.Declarations()))
	expect.Equal(t, status.SchemaBytes > status.DirectBytes && status.DirectBytes == 66, true)
	expect.Equal(t, g.Status()[1].State, mcpclient.Skipped)
	expect.Equal(t, len(g.catalog.Servers()), 1)

	expect.Equal(t, underRules(t, child("unsound"), rules, true).offers(), "say pid direct:say")
}

func TestConcurrencyBound(t *testing.T) {
	t.Parallel()
	g := underRules(t, child("sound"), mcpconfig.Rules{Concurrency: map[string]int{"*": 2, "*l": 1}}, false)
	cancel := g.stall(t.Context())
	g.call("grow", "{}") // the bound outlasts a new list
	eventually(t, "the new tool is listed", func() bool { return g.has("grown") })

	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	_, err := g.try(ctx, "stall", "{}")
	expect.Equal(t, errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, runtime.ErrOutcomeUnknown), true) // never sent
	wantError(t, cancel(), "canceled")
}
