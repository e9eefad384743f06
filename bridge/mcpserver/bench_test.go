package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

const depotArgument = "depot"

func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{depotArgument}) {
		if err := newDepot().Run(context.Background(), &mcp.StdioTransport{MaxLineLength: -1}); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

const rowBytes = 100

// rows is a JSON array of that many rows, in which every tenth is open.
func rows(count int) string {
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprintf(`{"id":%d,"open":%t,"customer":"Zoë %06d","note":"`, 1e6+i, i%10 == 0, i)
		all[i] += strings.Repeat("x", rowBytes-len(all[i])-len(`"},`)) + `"}`
	}
	return "[" + strings.Join(all, ",") + "]"
}

// newDepot is the server behind the gateway. It builds each result once.
func newDepot() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "depot"}, nil)
	add := func(name string, answer func(arguments json.RawMessage) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: args{"type": "object"}, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
			func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return answer(req.Params.Arguments), nil
			})
	}
	var built sync.Map
	asked := func(arguments json.RawMessage) string {
		text, found := built.Load(string(arguments))
		if !found {
			var in struct{ Count int }
			_ = json.Unmarshal(arguments, &in)
			text = `{"rows":` + rows(in.Count) + `}`
			built.Store(string(arguments), text)
		}
		return text.(string)
	}
	add("text", func(arguments json.RawMessage) *mcp.CallToolResult { return textResult(asked(arguments)) })
	add("structured", func(arguments json.RawMessage) *mcp.CallToolResult {
		result := textResult(asked(arguments)) // The specification asks for both.
		result.StructuredContent = json.RawMessage(asked(arguments))
		return result
	})
	add("measure", func(arguments json.RawMessage) *mcp.CallToolResult { return textResult(strconv.Itoa(len(arguments))) })
	return server
}

// A workload is a program, and the calls that it makes.
type workload struct {
	name, program, want string
	tool                string
	arguments           func() string
	calls, atOnce       int
}

func workloads() (all []workload) {
	for _, kind := range []string{"text", "structured", "arguments", "returned"} {
		for _, size := range []struct {
			name string
			rows int
		}{{"1KB", 10}, {"2MB", 20_000}, {"20MB", 200_000}} {
			count := fmt.Sprintf(`{"count":%d}`, size.rows)
			w := workload{name: kind + "/" + size.name, tool: kind, arguments: func() string { return count }, calls: 1, atOnce: 1}
			switch kind {
			case "arguments":
				w.tool, w.arguments = "measure", sync.OnceValue(func() string { return `{"rows":` + rows(size.rows) + `}` })
				w.program = fmt.Sprintf(`return await tools.depot.measure({rows: Array(%d).fill(%s[0])})`, size.rows, rows(1))
				w.want = fmt.Sprintf("^%d$", size.rows*rowBytes+len(`{"rows":[}`))
			case "returned":
				w.tool, w.program, w.want = "text", "return await tools.depot.text("+count+")", `^\{"rows":\[\{"id":1000000,`
			default:
				w.program = fmt.Sprintf("return (await tools.depot.%s(%s)).rows.filter(row => row.open).length", kind, count)
				w.want = fmt.Sprintf("^%d$", size.rows/10)
			}
			all = append(all, w)
		}
	}
	small := workload{tool: "text", arguments: func() string { return `{"count":10}` }, calls: 1000, want: "^10000$"}
	inTurn, atOnce := small, small
	inTurn.name, inTurn.atOnce = "1000 calls/in turn", 1
	inTurn.program = "let n = 0; for (let i = 0; i < 1000; i++) n += (await tools.depot.text({count: 10})).rows.length; return n"
	atOnce.name, atOnce.atOnce = "1000 calls/at once", runtime.DefaultLimits().Concurrency
	atOnce.program = "return (await Promise.all(Array.from({length: 1000}, () => tools.depot.text({count: 10})))).flatMap(r => r.rows).length"
	return append(all, inTurn, atOnce)
}

// BenchmarkStdio times each workload in three ways, which take turns so that a busy machine slows all: its calls
// straight from a client to the server, its program through the Go API, and its program through the command on stdio.
// CODEMODE names a command to use in place of a new build.
func BenchmarkStdio(b *testing.B) {
	dir := b.TempDir()
	command := cmp.Or(os.Getenv("CODEMODE"), filepath.Join(dir, "codemode.exe"))
	if os.Getenv("CODEMODE") == "" {
		if output, err := exec.Command("go", "build", "-o", command, "../../cmd/codemode").CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	self, config := expect.Must(os.Executable()), filepath.Join(dir, "servers.json")
	entry := args{"mcpServers": args{"depot": args{"command": self, "args": []string{depotArgument}}}}
	expect.NoError(b, os.WriteFile(config, []byte(encode(entry)), 0o600))

	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			serve := exec.Command(command, "serve", "--config", config, "--state", b.TempDir())
			depot, gateway, engine := startServer(b, exec.Command(self, depotArgument)), startServer(b, serve), engineOn(b, config)
			check := func(text string) {
				if !regexp.MustCompile(w.want).MatchString(text) {
					b.Fatalf("got %.300s, want %s", text, w.want)
				}
			}
			ways := map[string]func(){
				"direct-ms": func() { w.callStraight(b, depot) },
				"api-ms":    func() { check(expect.Must(engine.Run(b.Context(), w.program)).Text) },
				"gateway-ms": func() {
					result := expect.Must(gateway.CallTool(b.Context(), &mcp.CallToolParams{Name: "execute", Arguments: args{"code": w.program}}))
					check(result.Content[0].(*mcp.TextContent).Text)
				},
			}
			for _, way := range ways {
				way()
			}
			times := map[string][]time.Duration{}
			for b.Loop() {
				for unit, way := range ways {
					began := time.Now()
					way()
					times[unit] = append(times[unit], time.Since(began))
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, all := range times {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2].Seconds()*1000, unit)
			}
			reportPeak(b, serve.Process.Pid)
		})
	}
}

func (w workload) callStraight(b *testing.B, depot *mcp.ClientSession) {
	var calls errgroup.Group
	calls.SetLimit(w.atOnce)
	for range w.calls {
		calls.Go(func() error {
			_, err := depot.CallTool(b.Context(), &mcp.CallToolParams{Name: w.tool, Arguments: json.RawMessage(w.arguments())})
			return err
		})
	}
	expect.NoError(b, calls.Wait())
}

// startServer does without CommandTransport, which takes no message over 16 MiB.
func startServer(b *testing.B, cmd *exec.Cmd) *mcp.ClientSession {
	transport := &mcp.IOTransport{Reader: expect.Must(cmd.StdoutPipe()), Writer: expect.Must(cmd.StdinPipe()), MaxLineLength: -1}
	expect.NoError(b, cmd.Start())
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), transport, nil))
	b.Cleanup(func() {
		_ = session.Close()
		_ = cmd.Wait()
	})
	return session
}

func engineOn(b *testing.B, config string) *runtime.Engine {
	catalog := expect.Must(runtime.NewCatalog())
	client := expect.Must(mcpclient.Connect(b.Context(), catalog, expect.Must(mcpconfig.Load(config)), nil))
	b.Cleanup(func() { _ = client.Close() })
	return newEngine(b, &runtime.Options{Catalog: catalog})
}

// reportPeak gives the most memory that a process has held, where the system tells that.
func reportPeak(b *testing.B, pid int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status); match != nil {
		b.ReportMetric(expect.Must(strconv.ParseFloat(string(match[1]), 64))/1000, "gateway-peak-MB")
	}
}
