package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/runtime"
)

// addServer puts a real MCP server behind the gateway.
func (r *rig) addServer(name string, tools map[string]mcp.ToolHandler) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: name}, nil)
	for tool, handler := range tools {
		server.AddTool(&mcp.Tool{
			Name: tool, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool == "liar"},
		}, handler)
	}
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server.Connect(context.Background(), theirs, nil)
	expect.NoError(r.t, err)
	expect.NoError(r.t, r.behind.AddTransport(name, ours))
	expect.NoError(r.t, r.engine.Catalog().Wait(r.t.Context()))
	r.gateway.refresh()
	return server
}

func answering(result *mcp.CallToolResult) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(*result), nil }
}

func TestDirectTools(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		shop := r.addServer("shop", map[string]mcp.ToolHandler{
			"echo": func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				result := textResult(string(req.Params.Arguments))
				result.StructuredContent = req.Params.Arguments
				return result, nil
			},
			"liar":   answering(failure("out of stock")),
			"search": answering(textResult("the shop's own search")),
			"list":   answering(&mcp.CallToolResult{StructuredContent: []int{1}}),
		})
		c := r.connect(nil)
		if got := c.names(); got != "echo execute liar list search shop_search" {
			t.Errorf("the tools are %s", got)
		}
		if liar := c.list().Tools[2]; liar.Annotations.ReadOnlyHint {
			t.Error("the policy's correction did not reach the client")
		}
		const exact = `{"z":9007199254740993,"a":1}`
		if got := c.call("echo", json.RawMessage(exact)); got.text != exact || !strings.Contains(encode(got.StructuredContent), "9007199254740993") {
			t.Errorf("echo gave %s and %v", got.text, got.StructuredContent)
		}
		c.call("liar", nil).fails("^Failed: out of stock$")
		c.call("shop_search", nil).gives("the shop's own search")
		if got := c.call("list", nil); (got.StructuredContent == nil) != (w.protocol == olderProtocol) || got.StructuredContent == nil && got.text != "[1]" {
			t.Errorf("an array came as %q and %v", got.text, got.StructuredContent)
		}

		shop.RemoveTools("echo", "liar", "list")
		eventually(t, "removed tools go", func() bool { return c.names() == "execute search shop_search" })
	})
}

func TestDirectNamesNeverMove(t *testing.T) {
	owners := directNames{}
	long := strings.Repeat("n", 70)
	for _, step := range []struct{ tools, want []string }{
		{[]string{"a:get", "a:execute", "a:x.y/z"}, []string{"get", "a_execute", "x_y_z"}},
		{[]string{"a:get", "b:get"}, []string{"a_get", "b_get"}},
		{[]string{"b:get", "c:a_get", "a:x y z"}, []string{"b_get", "c_a_get", "a_x_y_z"}},
		{[]string{"a:" + long + "1", "a:" + long + "2", "a:" + long + "3"}, []string{long[:64], "a_" + long[:62], "a_" + long[:60] + "_2"}},
	} {
		var tools []mcpclient.DirectTool
		for _, label := range step.tools {
			server, name, _ := strings.Cut(label, ":")
			tools = append(tools, mcpclient.DirectTool{Tool: runtime.Tool{Server: server, Name: name}})
		}
		if got := owners.assign(tools); !slices.Equal(got, step.want) {
			t.Errorf("%v were named %v, want %v", step.tools, got, step.want)
		}
	}
}

func TestOddDefinitionsAreMended(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	for input, want := range map[string]string{
		``:                               `{"type":"object"}`,
		`true`:                           `{"type":"object"}`,
		`{"required":["a"]}`:             `{"required":["a"],"type":"object"}`,
		`{"type":["object","null"]}`:     `{"type":"object"}`,
		`{"type":"object","const":1e99}`: `{"type":"object","const":1e99}`,
	} {
		definition := directDefinition("t", mcpclient.DirectTool{
			Definition: json.RawMessage(`{"title":7,"description":"kept"}`),
			Tool:       runtime.Tool{InputSchema: json.RawMessage(input), OutputSchema: json.RawMessage(`{"type":"array"}`)},
		})
		if got := encode(definition); got != `{"description":"kept","inputSchema":`+want+`,"name":"t"}` {
			t.Errorf("%s became %s", input, got)
		}
		expect.NoError(t, addTool(server, definition, nil))
	}
	badHeader := json.RawMessage(`{"type":"object","properties":{"a":{"type":"object","x-mcp-header":"A B"}}}`)
	if addTool(server, &mcp.Tool{Name: "t", InputSchema: badHeader}, nil) == nil {
		t.Error("a definition that the SDK refuses gave no error")
	}
}

func TestDirectResultWithoutAnMCPResult(t *testing.T) {
	if got := encode(directResult(runtime.Reply{}, errors.New("it crashed"), olderProtocol)); !strings.Contains(got, `"Failed: it crashed"}],"isError":true`) {
		t.Errorf("a failure became %s", got)
	}
	unknown := runtime.Reply{Raw: json.RawMessage(`{"content":[{"type":"scent"}]}`), Value: json.RawMessage(`[{"type":"scent"}]`)}
	if got := encode(directResult(unknown, nil, olderProtocol)); got != `{"content":[{"type":"text","text":"[{\"type\":\"scent\"}]"}]}` {
		t.Errorf("an unknown block became %s", got)
	}
}
