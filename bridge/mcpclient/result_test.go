package mcpclient_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
)

func unsoundServers(t testing.TB) map[string]mcpconfig.Server {
	return map[string]mcpconfig.Server{
		"stdio":  child("unsound"),
		"json":   remote(serveHTTP(t, unsoundHTTP(false, nil))),
		"events": remote(serveHTTP(t, unsoundHTTP(true, nil))),
	}
}

func TestResults(t *testing.T) {
	t.Parallel()
	const blocks = `[{"type":"text","text":"a"},{"type":"hologram","data":"not base64"}]`
	for name, server := range unsoundServers(t) {
		g := connect(t, server)
		for _, test := range []struct{ tool, result, value, text, err string }{
			{tool: "say", result: `{"content":[{"type":"text","text":"x"}],"structuredContent":{"z": 9007199254740993,"a":1e400}}`, value: `{"z": 9007199254740993,"a":1e400}`},
			{tool: "say", result: `{"structuredContent":false}`, value: `false`},
			{tool: "say", result: `{"structuredContent":null,"content":[{"text":"x","type":"text"}]}`, text: "x"},
			{tool: "say", result: `{"structuredContent":{"result":"hi"}}`, value: `{"result":"hi"}`},
			{tool: "wrapped", result: `{"structuredContent":{"result":"[1]"}}`, value: `"[1]"`},
			{tool: "wrapped", result: `{"structuredContent":{"result":null}}`, value: `null`},
			{tool: "say", result: `{"content":` + blocks + `}`, value: blocks},
			{tool: "say", result: textResult("é\n\"", "two"), text: "é\n\"\ntwo"},
			{tool: "say", result: textResult("\uFEFF {\"b\":1,\"a\":2,\"b\":3}\r\n"), value: `{"b":1,"a":2,"b":3}`},
			{tool: "say", result: textResult("[1,", "2]"), value: "[1,\n2]"},
			{tool: "say", result: textResult("{}", "{}"), text: "{}\n{}"},
			{tool: "say", result: textResult("[INFO] up"), text: "[INFO] up"},
			{tool: "say", result: textResult("10115"), text: "10115"},
			{tool: "string", result: textResult("[1]"), text: "[1]"},
			{tool: "say", result: `{"content":[{"type":"text","text":"cut \ud83d"}]}`, value: `"cut \ud83d"`},
			{tool: "say", result: `{"content":[]}`},
			{tool: "say", result: `null`},
			{tool: "say", result: `{"isError":true,"content":[{"type":"text","text":"closed"}]}`, err: "closed"},
			{tool: "say", result: `{"isError":true,"structuredContent":{"code":7}}`, err: `{"code":7}`},
			{tool: "say", result: `{"isError":true}`, err: "without saying why"},
			{tool: "say", result: `{"content":"text"}`, err: "not a tool result"},
			{tool: "say", result: `7`, err: "not a tool result"},
		} {
			reply, err := g.tool(test.tool).Call(t.Context(), json.RawMessage(giving(test.result)))
			if test.err != "" || err != nil {
				wantError(t, err, cmp.Or(test.err, "no error"))
			}
			if string(reply.Value) != test.value || reply.Text != test.text || string(reply.Raw) != test.result {
				t.Errorf("%s, %s: got value %s, text %q, raw %s", name, test.result, reply.Value, reply.Text, reply.Raw)
			}
		}
	}
}

func TestArgumentsReachAChildAsTheyAre(t *testing.T) {
	t.Parallel()
	g := connect(t, child("sound"))
	large := `{"z":9007199254740993,"text":"` + strings.Repeat("é", 1<<20) + `"}`
	for args, want := range map[string]string{
		`{"arguments":{},"a":"\"arguments\":{}"}`: `{"arguments":{},"a":"\"arguments\":{}"}`,
		"{\r\n\"a\": 1\n}":                        `{"a":1}`,
		"null":                                    `{}`,
		large:                                     large,
	} {
		expect.Equal(t, g.call("echo", args), want)
	}
	// What is not one value must not become a part of the request.
	g.fails("echo", `{},"name":"grow"`, "invalid character")
	expect.Equal(t, g.call("echo", `{"a":2}`), `{"a":2}`)
}

func TestUnreadableAnswerFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	for _, server := range unsoundServers(t) {
		g := connect(t, server)
		pid := g.call("pid", "{}")
		g.fails("say", giving(`{"structuredContent":{"mean":NaN}}`), "not valid JSON")
		g.fails("write", saying(`{"jsonrpc": "2.0", "id": $ID, "result": {"content": [`), "may or may not have taken effect")
		g.fails("say", giving(`{"structuredContent":`+strings.Repeat("[", 100_000)+strings.Repeat("]", 100_000)+`}`), "max depth")
		expect.Equal(t, g.fails("write", saying(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"no such row"}}`), "no such row"), false)
		g.fails("say", saying(`{"jsonrpc":"2.0","id":$ID,"error":"a bare string"}`), "a bare string")
		expect.Equal(t, g.call("pid", "{}"), pid)
	}
}

func TestEventOnSeveralLines(t *testing.T) {
	t.Parallel()
	g := connect(t, remote(serveHTTP(t, unsoundHTTP(true, nil))))
	expect.Equal(t, g.call("say", giving("{\n\"structuredContent\": {\n\"a\": 1}}")), "{\n\"a\": 1}")
}

func TestLargeResults(t *testing.T) {
	for name, server := range unsoundServers(t) {
		g := connect(t, server)
		args := func(size int) string { return fmt.Sprintf(`{"Result":%s,"Repeat":%d}`, quote(textResult("$")), size) }
		if got := g.call("say", args(64<<20)); len(got) != 64<<20 || strings.Trim(got, "x") != "" {
			t.Errorf("%s: got %d bytes", name, len(got))
		}
		expect.Equal(t, g.call("say", args(1)), "x")
	}
}

func TestOddListOfTools(t *testing.T) {
	t.Parallel()
	g := connect(t, child("unsound"))
	var names []string
	for _, tool := range g.catalog.Tools() {
		names = append(names, tool.Name)
	}
	expect.Equal(t, strings.Join(names, " "), "say string wrapped write drop crash deaf env pid never odd last")
	expect.Equal(t, g.tool("say").ReadOnly, true) // the first of that name
}

func TestReadCatalog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my.shop.json")
	const list = `[{"name":"get","description":"Get.","inputSchema":` + exactSchema + `,"annotations":{"readOnlyHint":true}}]`
	for _, text := range []string{list, "\uFEFF{\"tools\":" + list + "}\r\n", `{"id":1,"result":{"tools":` + list + `}}`} {
		expect.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		tools, err := mcpclient.ReadCatalog(path)
		expect.NoError(t, err)
		tool := tools[0]
		expect.Equal(t, fmt.Sprintf("%d %s %s %s %s %t %t", len(tools), tool.Server, tool.Name, tool.Description, tool.InputSchema, tool.ReadOnly, tool.Call == nil),
			"1 my.shop get Get. "+exactSchema+" true true")
	}
	for text, want := range map[string]string{
		"":                      "not valid JSON at line 1",
		"{\n\"tools\": [,]}":    "not valid JSON at line 2",
		`{"mcpServers": {}}`:    "must hold a result of tools/list",
		`null`:                  "must hold a result of tools/list",
		`{"tools":[{"a":"b"}]}`: "tool number 1 has no name",
	} {
		expect.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := mcpclient.ReadCatalog(path)
		wantError(t, err, want)
	}
}

func BenchmarkCall(b *testing.B) {
	for name, server := range unsoundServers(b) {
		g := connect(b, server)
		for _, size := range []int{10, 10 << 20} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				tool, args := g.tool("say"), fmt.Appendf(nil, `{"Result":%s,"Repeat":%d}`, quote(textResult("$")), size)
				b.ReportAllocs()
				for b.Loop() {
					if reply, err := tool.Call(b.Context(), args); err != nil || len(reply.Text) != size {
						b.Fatal(len(reply.Text), err)
					}
				}
			})
		}
	}
}

func BenchmarkConnectAndClose(b *testing.B) {
	for b.Loop() {
		g := connect(b, child("unsound"))
		expect.Equal(b, g.has("say"), true)
		g.Close()
	}
}
