package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

func TestSpansReachTheCollector(t *testing.T) {
	const traceID = "0af7651916cd43dd8448eb211c80319c"
	batches := make(chan []byte, 10)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		batches <- body
	}))
	defer collector.Close()
	cmd := exec.Command("codemode", "serve", "--demo", "--state", t.TempDir())
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL}
	session, err := connect(&mcp.CommandTransport{Command: cmd})
	if err != nil {
		t.Fatal(err)
	}
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{
		Meta: mcp.Meta{"traceparent": "00-" + traceID + "-b7ad6b7169203331-01"},
		Name: "execute", Arguments: map[string]string{"code": "return (await tools.demo.team()).length"},
	})
	if closing := session.Close(); err != nil || closing != nil {
		t.Fatal(err, closing)
	}

	var got []string
	for len(batches) > 0 {
		for _, span := range gjson.GetBytes(<-batches, "resourceSpans.0.scopeSpans.0.spans").Array() {
			got = append(got, span.Get("traceId").Str, span.Get("name").Str)
		}
	}
	if want := traceID + " execute_tool demo.team " + traceID + " codemode run"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
