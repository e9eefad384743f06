package mcpconfig_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

func describe(d mcpconfig.Decision) string {
	var words []string
	for word, holds := range map[string]bool{"denied": d.Denied, "program": d.Program, "direct": d.Direct, "read": d.ReadOnly, "approval": d.NeedsApproval} {
		if holds {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	for _, bound := range d.Bounds {
		words = append(words, fmt.Sprint(bound.Pattern, "=", bound.Calls))
	}
	return strings.Join(words, " ")
}

func TestDecide(t *testing.T) {
	read, destructive := mcpconfig.Hints{ReadOnly: true}, mcpconfig.Hints{Destructive: true}
	own := func(rules string) string { return `{"servers": {"my-db": ` + rules + `}}` }
	for _, test := range []struct {
		policy, tool string
		hints        mcpconfig.Hints
		want         string
	}{
		{policy: `{}`, tool: "put", want: "program"},
		{`{}`, "drop", destructive, "approval program"},
		{`{}`, "get", mcpconfig.Hints{ReadOnly: true, Destructive: true}, "program read"},
		{policy: `{}`, tool: "excluded", want: "denied"},

		{policy: `{"deny": ["drop*"]}`, tool: "drop/table", want: "denied"},
		{policy: `{"deny": ["my-db"]}`, tool: "put", want: "denied"},
		{policy: `{"deny": ["put "]}`, tool: "put", want: "denied"},
		{policy: `{"deny": ["my_db.drop_all"]}`, tool: "drop-all", want: "denied"},
		{policy: `{"deny": ["*.a.b"]}`, tool: "a.b", want: "denied"},
		{policy: `{"deny": ["web.*"]}`, tool: "put", want: "program"},
		{policy: own(`{"deny": "a-b"}`), tool: "a_b", want: "program"},
		{policy: own(`{"deny": "*a*ab"}`), tool: "ab", want: "program"},
		{policy: `{"deny": ["put"], "servers": {"my-db": {"allow": ["put"], "direct": ["put"]}}}`, tool: "put", want: "denied"},
		{policy: `{"allow": []}`, tool: "put", want: "denied"},
		{policy: `{"allow": ["web.*"]}`, tool: "web.get", want: "denied"},
		{policy: `{"allow": ["web"]}`, tool: "web", want: "denied"},
		{policy: `{"allow": ["my-db.p*"]}`, tool: "put", want: "program"},
		{policy: `{"allow": ["my_db.put_all"]}`, tool: "put_all", want: "program"},
		{policy: own(`{"allow": ["get"]}`), tool: "put", want: "denied"},

		{policy: `{"direct": ["*"], "both": ["p*"]}`, tool: "put", want: "direct program"},
		{policy: `{"direct": ["*"], "both": ["p*"]}`, tool: "get", want: "direct"},
		{policy: `{"direct": ["put"], "servers": {"my-db": {"program": ["*"]}}}`, tool: "put", want: "program"},

		{policy: own(`{"reads": ["get*"]}`), tool: "get", want: "program read"},
		{own(`{"writes": ["get"], "reads": ["get"]}`), "get", read, "program"},
		{policy: `{"approveWrites": true, "noApproval": ["note"]}`, tool: "put", want: "approval program"},
		{policy: `{"approveWrites": true, "noApproval": ["note"]}`, tool: "note", want: "program"},
		{`{"approveWrites": true}`, "get", read, "program read"},
		{`{"approval": ["get"]}`, "get", read, "approval program read"},
		{own(`{"noApproval": ["*"], "approval": ["drop_*"]}`), "wipe", destructive, "program"},
		{policy: own(`{"noApproval": ["*"], "approval": ["drop_*"]}`), tool: "drop-all", want: "approval program"},

		{policy: `{"concurrency": 8, "servers": {"my-db": {"concurrency": {"put*": 1, "get": 2}}}}`, tool: "put", want: "program *=8 put*=1"},
	} {
		config := load(t, t.TempDir(), "c.json", `{"codemode": `+test.policy+`,
			"mcpServers": {"my-db": {"command": "x", "disabledTools": ["excluded"]}, "web": {"command": "x"}}}`)
		if got := describe(config.Policy.Decide(&config.Servers[0], test.tool, test.hints)); got != test.want {
			t.Errorf("%s, %s: got %q, want %q", test.policy, test.tool, got, test.want)
		}
	}
}

func TestApply(t *testing.T) {
	policy := mcpconfig.Policy{Rules: mcpconfig.Rules{Allow: []string{"db.*"}, Deny: []string{"WebFetch", "*.wipe"}, ApproveWrites: true}}
	var got []string
	for _, tool := range policy.Apply([]runtime.Tool{
		{Name: "WebFetch", ReadOnly: true}, {Server: "demo", Name: "wipe"},
		{Name: "Read", ReadOnly: true}, {Name: "Write"}, {Name: "Salary", ReadOnly: true, NeedsApproval: true},
	}) {
		got = append(got, fmt.Sprint(tool.Name, " ", tool.NeedsApproval))
	}
	if want := []string{"Read false", "Write true", "Salary true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeaderSecrets(t *testing.T) {
	got := mcpconfig.HeaderSecrets(http.Header{"Authorization": {"Bearer hunter22"}, "Accept": {"text/plain"}, "X-Key": {"1"}})
	if want := []string{"Bearer hunter22", "hunter22"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPolicyInTOML(t *testing.T) {
	config := load(t, t.TempDir(), "config.toml", `
		mcp_servers.db.command = "x"
		[codemode]
		deny = ["db.dorp", "wipe"]
		[codemode.servers.db]
		direct = ["get", "gte"]
		concurrency = 2`)
	db := &config.Servers[0]
	if got := describe(config.Policy.Decide(db, "get", mcpconfig.Hints{})); got != "direct *=2" {
		t.Errorf("got %q", got)
	}
	if got := config.Policy.Unmatched(db, []string{"get", "drop"}); !slices.Equal(got, []string{"gte", "dorp"}) {
		t.Errorf("unmatched: %q", got)
	}
}
