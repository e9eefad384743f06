package mcpclient_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

const exactSchema = `{"type":"object","properties":{"z":{"maximum":9223372036854775807},"a":{}}}`

// soundServer is a server on the official SDK.
func soundServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sound", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
	text := func(value any) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(value)}}}
	}
	add := func(name, schema string, answer func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(schema)},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return answer(ctx, request), nil
			})
	}
	const anything = `{"type":"object"}`
	echo := func(_ context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
		return &mcp.CallToolResult{StructuredContent: request.Params.Arguments}
	}
	add("echo", exactSchema, echo)
	add("routed", `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`, echo)
	add("grow", anything, func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		add("grown", anything, echo)
		return text("ok")
	})
	add("count", anything, func(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
		for i := range 3 {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: request.Params.GetProgressToken(), Message: "step", Progress: float64(i + 1), Total: 3,
			})
		}
		return text("ok")
	})
	add("ask", anything, func(_ context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
		if answer, ok := request.Params.InputResponses["name"].(*mcp.ElicitResult); ok {
			return text(answer.Content["name"])
		}
		schema := json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`)
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"name": &mcp.ElicitParams{Message: "Who?", RequestedSchema: schema}}}
	})
	var stalled atomic.Int64
	add("stall", anything, func(ctx context.Context, _ *mcp.CallToolRequest) *mcp.CallToolResult {
		stalled.Add(1)
		defer stalled.Add(-1)
		<-ctx.Done()
		return text("cancelled")
	})
	add("stalled", anything, func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult { return text(stalled.Load()) })
	return server
}

func serveHTTP(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func streamable(options *mcp.StreamableHTTPOptions) http.Handler {
	server := soundServer()
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func oldSSE() http.Handler {
	server := soundServer()
	return mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

// A request is what the unsound server reads.
type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, Cursor string
		Arguments    struct {
			Result, Line string
			Repeat       int
		}
	}
}

const unsoundTools = `[
	{"name":"say","annotations":{"readOnlyHint":true}},
	{"name":"string","outputSchema":{"type":"string"}},
	{"name":"wrapped","outputSchema":{"type":"object","x-fastmcp-wrap-result":true}},
	{"name":"write"}, {"name":"drop","annotations":{"destructiveHint":true}},
	{"name":"crash"}, {"name":"deaf"}, {"name":"env"}, {"name":"pid"}, {"name":"never"},
	{"name":"header","inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A B"}}}},
	null, {"description":"no name"}, {"name":"say"}, {"name":"odd","description":7,"annotations":[]}]`

// answer is a server written by hand, so that it can send what no SDK would. Its tools answer with the result or
// the line in their arguments. It ignores methods that it does not know.
func (r *request) answer() string {
	result := r.Params.Arguments.Result
	switch {
	case r.Method == "initialize":
		result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"unsound","version":"1"}}`
	case r.Method == "tools/list" && r.Params.Cursor == "":
		result = `{"tools":` + strings.NewReplacer("\n", "", "\t", "").Replace(unsoundTools) + `,"nextCursor":"again"}`
	case r.Method == "tools/list":
		result = `{"tools":[{"name":"last"}],"nextCursor":"again"}`
	case r.Method != "tools/call" || r.Params.Name == "never":
		return ""
	case r.Params.Arguments.Line != "":
		return strings.ReplaceAll(r.Params.Arguments.Line, "$ID", string(r.ID))
	case r.Params.Arguments.Repeat > 0:
		result = strings.ReplaceAll(result, "$", strings.Repeat("x", r.Params.Arguments.Repeat))
	case r.Params.Name == "env":
		result = textResult(strings.Join(os.Environ(), "\n"))
	case r.Params.Name == "pid":
		result = textResult(fmt.Sprint(os.Getpid()))
	}
	return `{"result":` + result + `,"jsonrpc":"2.0","id":` + string(r.ID) + `}`
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func textResult(texts ...string) string {
	for i, text := range texts {
		texts[i] = `{"type":"text","text":` + quote(text) + `}`
	}
	return `{"content":[` + strings.Join(texts, ",") + `]}`
}

// giving makes the arguments for which the unsound server gives that result.
func giving(result string) string { return `{"Result":` + quote(result) + `}` }

func saying(line string) string { return `{"Line":` + quote(line) + `}` }

// unsoundHTTP answers with a JSON body or an event stream. interfere may answer instead.
func unsoundHTTP(events bool, interfere func(http.ResponseWriter, *http.Request, request) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message request
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &message)
		if interfere != nil && interfere(w, r, message) {
			return
		}
		switch answer := message.answer(); {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case message.ID == nil:
			w.WriteHeader(http.StatusAccepted)
		case answer == "":
			w.WriteHeader(http.StatusBadRequest)
		case events:
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, ": hello\r\n\r\ndata: ping\r\n\r\nevent: message\r\ndata: ")
			_, _ = io.WriteString(w, strings.ReplaceAll(answer, "\n", "\ndata: "))
			_, _ = io.WriteString(w, "\r\n\r\n")
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer)
		}
	})
}

// note adds a line to the file that the test reads.
func note(line any) {
	if file, err := os.OpenFile(os.Getenv("NOTES"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(file, line)
		file.Close()
	}
}

func notes(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.Fields(string(text))
}

func play(role string) {
	const long = time.Minute
	switch role {
	case "sound":
		_ = soundServer().Run(context.Background(), &mcp.StdioTransport{})
	case "newest only":
		server := soundServer()
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if method == "initialize" {
					return nil, fmt.Errorf("unsupported protocol version")
				}
				return next(ctx, method, request)
			}
		})
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
	case "unsound":
		serveUnsound("")
	case "noisy":
		serveUnsound("Listening…\r\n\n{\"level\":30,\"id\":1,\"msg\":\"a log\"}\n[1]\n{ id: 1,\n\xff\xfe\n" +
			`Got: {"result":{},"jsonrpc":"2.0","id":4}` + "\nLoading... ")
	case "careful":
		signal.Ignore(syscall.SIGTERM) // which a loaded machine might send first
		serveUnsound("")
		note("saved")
	case "silent":
		time.Sleep(long)
	case "fails first":
		if note("started"); len(notes(os.Getenv("NOTES"))) > 1 {
			serveUnsound("")
		}
	case "broken":
		fmt.Fprintf(os.Stderr, "\x1b[31mError: the key %s is wrong\x1b[0m\n    at main (index.js:1:1)\n\nNode.js v26\n", os.Getenv("API_KEY"))
		os.Exit(3)
	case "family", "grandchild":
		// Neither a request to stop nor the end of input moves these two.
		signal.Ignore(syscall.SIGTERM)
		if note(os.Getpid()); role == "family" {
			self, _ := os.Executable()
			grandchild := exec.Command(self)
			grandchild.Env, grandchild.Stdout = append(os.Environ(), roleVariable+"=grandchild"), os.Stdout
			_ = grandchild.Start()
			serveUnsound("")
		}
		time.Sleep(long)
	case "host":
		catalog, _ := runtime.NewCatalog()
		config := &mcpconfig.Config{Path: os.Getenv("CONFIG"), Servers: []mcpconfig.Server{child("family", "NOTES="+os.Getenv("NOTES"))}}
		if _, err := mcpclient.Connect(context.Background(), catalog, config, nil); err != nil {
			fmt.Fprintln(os.Stderr, "codemode:", err)
			os.Exit(2)
		}
		time.Sleep(long)
	}
}

func serveUnsound(noise string) {
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var message request
		_ = json.Unmarshal(line, &message)
		if message.Params.Name == "crash" {
			note("crash")
			fmt.Fprintln(os.Stderr, "out of luck")
			os.Exit(7)
		}
		if answer := message.answer(); answer != "" {
			_, _ = os.Stdout.WriteString(noise + answer + "\n")
		}
		if message.Params.Name == "deaf" {
			time.Sleep(time.Minute)
		}
	}
}
