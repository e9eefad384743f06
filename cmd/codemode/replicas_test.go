//go:build interop

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/testdata/daemon"
)

// A cluster is two replicas on one Valkey, behind nginx. Their tool bank.pay counts its calls.
type cluster struct {
	t        *testing.T
	balancer string
	replicas [2]string
	kill     [2]func()

	mu       sync.Mutex
	payments map[string]int
}

// newCluster calls during in the middle of each payment, with the replica that makes it.
func newCluster(t *testing.T, during func(c *cluster, replica int)) *cluster {
	c, store := &cluster{t: t, payments: map[string]int{}}, daemon.FreeAddress(t)
	daemon.Valkey(t, store)
	scripted := httptest.NewServer(modeltest.New(modeltest.Echo))
	t.Cleanup(scripted.Close)
	for i := range c.replicas {
		config := saveFile(t, "servers.json", fmt.Sprintf(`{"mcpServers": {"bank": {"url": %q}}}`, c.bank(func() { during(c, i) })))
		c.replicas[i] = daemon.FreeAddress(t)
		cmd := exec.Command("codemode", "serve", "--config", config, "--state", t.TempDir(), "--store", "redis://"+store, "--log-level", "warn",
			"--http", c.replicas[i], "--hand-off", "50ms", "--responses", scripted.URL+"/v1", "--api", "chat")
		cmd.Env = append(os.Environ(), tokenVariable+"=token")
		c.kill[i] = daemon.Start(t, c.replicas[i], cmd)
	}

	c.balancer = daemon.FreeAddress(t)
	site := strings.NewReplacer("127.0.0.1:8080", c.balancer, "127.0.0.1:8081", c.replicas[0], "127.0.0.1:8082", c.replicas[1]).
		Replace(codeBlock(t, "docs/replicas.md", "nginx"))
	config := saveFile(t, "nginx.conf", `daemon off; master_process off; pid pid; error_log stderr crit; events {}
		http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t; `+site+"}")
	daemon.Start(t, c.balancer, exec.Command("nginx", "-e", "stderr", "-p", filepath.Dir(config), "-c", config))
	return c
}

func (c *cluster) bank(during func()) (url string) {
	type payment struct {
		ID string `json:"id"`
	}
	bank := mcp.NewServer(&mcp.Implementation{Name: "bank"}, nil)
	for name, destructive := range map[string]bool{"pay": false, "close": true} {
		mcp.AddTool(bank, &mcp.Tool{Name: name, Annotations: &mcp.ToolAnnotations{DestructiveHint: &destructive}},
			func(_ context.Context, _ *mcp.CallToolRequest, in payment) (*mcp.CallToolResult, payment, error) {
				c.mu.Lock()
				c.payments[in.ID]++
				c.mu.Unlock()
				during()
				return nil, in, nil
			})
	}
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return bank }, &mcp.StreamableHTTPOptions{Stateless: true}))
	c.t.Cleanup(server.Close)
	return server.URL
}

func (c *cluster) paid(id string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.payments[id]
}

// send gives "" for a request that met a dead replica.
func (c *cluster) send(address, body string) string {
	request, _ := http.NewRequestWithContext(c.t.Context(), http.MethodPost, "http://"+address+"/v1/responses", strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusBadGateway {
		return ""
	}
	return string(text)
}

// ask is a client that tries again, as the SDKs do.
func (c *cluster) ask(body string) (response string) {
	for try := 0; try < 5 && response == ""; try++ {
		response = c.send(c.balancer, body)
	}
	return response
}

// resume sends a request to each replica and to the balancer, all at once.
func (c *cluster) resume(body string) string {
	var twins [2]string
	var sending sync.WaitGroup
	for i, replica := range c.replicas {
		sending.Go(func() { twins[i] = c.send(replica, body) })
	}
	response := c.ask(body)
	sending.Wait()
	for _, twin := range twins {
		if twin != "" && gjson.Get(twin, "output").Raw != gjson.Get(response, "output").Raw {
			c.t.Errorf("one resume had two answers:\n%s\n%s", twin, response)
		}
	}
	return response
}

// converse answers a program's calls until it ends, and returns what the model reads of it.
func (c *cluster) converse(program string) string {
	prompt, _ := json.Marshal(program)
	input := fmt.Sprintf(`{"role": "user", "content": %s}`, prompt)
	const request = `{"model": "m", "store": false, "input": [%s],
		"tools": [{"type": "programmatic_tool_calling"}, {"type": "function", "name": "ticket", "allowed_callers": ["programmatic"]}]}`
	for response := c.ask(fmt.Sprintf(request, input)); ; response = c.resume(fmt.Sprintf(request, input)) {
		items := gjson.Get(response, "output").Array()
		if end := slices.IndexFunc(items, func(item gjson.Result) bool { return item.Get("type").Str == "program_output" }); end >= 0 {
			return items[end].Get("result").Str
		}
		if len(items) == 0 || items[len(items)-1].Get("type").Str != "function_call" {
			return "an answer with no call: " + response
		}
		for _, item := range items {
			input += "," + item.Raw
		}
		input += fmt.Sprintf(`,{"type": "function_call_output", "call_id": %s, "output": "go on"}`, items[len(items)-1].Get("call_id").Raw)
	}
}

func TestReplicasOutliveAKill(t *testing.T) {
	t.Parallel() // Most of its time is the wait for a lease.
	const programs, steps, fatalPayment = 24, 3, 10
	var made [2]atomic.Int32
	var killed atomic.Bool
	c := newCluster(t, func(c *cluster, replica int) {
		if made[replica].Add(1) == fatalPayment && !killed.Swap(true) {
			c.kill[replica]()
		}
		time.Sleep(20 * time.Millisecond)
	})
	results := make([]string, programs)
	var load sync.WaitGroup
	for i := range results {
		load.Go(func() {
			results[i] = c.converse(fmt.Sprintf(`for (let step = 0; step < %d; step++) {
				await tools.ticket({step});
				await tools.bank.pay({id: "%d/" + step});
			}
			return "done";`, steps, i))
		})
	}
	load.Wait()

	unknown := 0
	for i, result := range results {
		// The payments before the one in doubt were made, and none after it.
		doubted := steps
		if match := regexp.MustCompile(`may or may not have happened:\n- bank.pay\(\{"id":"\d+/(\d)"`).FindStringSubmatch(result); match != nil {
			doubted, unknown = int(match[1][0]-'0'), unknown+1
		} else if result != "done" {
			t.Errorf("program %d gave %s", i, result)
		}
		for step := range steps {
			if n := c.paid(fmt.Sprintf("%d/%d", i, step)); n > 1 || step < doubted && n != 1 || step > doubted && n != 0 {
				t.Errorf("program %d made payment %d %d times, and gave %s", i, step, n, result)
			}
		}
	}
	if t.Logf("%d programs finished, and %d reported a write as unknown", programs-unknown, unknown); unknown == 0 {
		t.Error("the kill cut no write off")
	}
}

func (c *cluster) connect(address string, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(c.t.Context(), &mcp.StreamableClientTransport{
		Endpoint: "http://" + address + "/mcp", HTTPClient: &http.Client{Transport: bearer{"token", &http.Transport{}}},
	}, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { session.Close() })
	return session
}

// Each request goes to the other replica than the one before.
func TestReplicasShareApprovalsAndHandOffs(t *testing.T) {
	c := newCluster(t, func(*cluster, int) { time.Sleep(200 * time.Millisecond) })
	var asked atomic.Int32
	session := c.connect(c.balancer, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked.Add(1)
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{}}, nil
		},
	})
	text, err := call(session, "execute", map[string]string{"code": `for (const id of "abc") await tools.bank.close({id}); return "done"`})
	for id := regexp.MustCompile(`"wait":"(\w+)"`); err == nil && id.MatchString(text); {
		text, err = call(session, "execute", map[string]string{"wait": id.FindStringSubmatch(text)[1]})
	}
	if got := fmt.Sprint(text, asked.Load(), c.paid("a"), c.paid("b"), c.paid("c")); err != nil || got != "done3 1 1 1" {
		t.Errorf("got %s, %v", got, err)
	}
}

// followUp gives the request that a result calls for: one that allows its calls, one that waits, or nil.
func followUp(result *mcp.CallToolResult) *mcp.CallToolParams {
	if result.InputRequests != nil {
		answers := mcp.InputResponseMap{}
		for key := range result.InputRequests {
			answers[key] = &mcp.ElicitResult{Action: "accept"}
		}
		return &mcp.CallToolParams{Name: "execute", RequestState: result.RequestState, InputResponses: answers}
	}
	if id := regexp.MustCompile(`"wait":"(\w+)"`).FindStringSubmatch(lastText(result)); id != nil {
		return &mcp.CallToolParams{Name: "execute", Arguments: map[string]string{"wait": id[1]}}
	}
	return nil
}

func lastText(result *mcp.CallToolResult) string {
	return result.Content[len(result.Content)-1].(*mcp.TextContent).Text
}

// The first replica dies with one run that waits for approval, and one in the middle of an approved write.
func TestReplicasTakeOverApprovals(t *testing.T) {
	t.Parallel()
	killed := make(chan struct{})
	c := newCluster(t, func(c *cluster, replica int) {
		if replica == 0 && c.paid("cut/2") > 0 {
			c.kill[0]()
			close(killed)
		}
	})
	byHand := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}
	send := func(session *mcp.ClientSession, params *mcp.CallToolParams) *mcp.CallToolResult {
		result, err := session.CallTool(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	first, questions := c.connect(c.replicas[0], byHand), map[string]*mcp.CallToolResult{}
	for _, run := range []string{"waits", "cut"} {
		code := fmt.Sprintf(`const id = n => ({id: "%s/" + n}), {pay, close} = tools.bank;
			await pay(id(1)); await close(id(2)); await pay(id(3)); return "done"`, run)
		result := send(first, &mcp.CallToolParams{Name: "execute", Arguments: map[string]string{"code": code}})
		for result.InputRequests == nil && followUp(result) != nil {
			result = send(first, followUp(result))
		}
		if questions[run] = result; result.InputRequests == nil {
			t.Fatal(lastText(result))
		}
	}
	_, _ = first.CallTool(t.Context(), followUp(questions["cut"]))
	<-killed

	balanced := c.connect(c.balancer, byHand)
	for run, want := range map[string]string{"waits": `^1 1 1 done$`, "cut": `(?s)^1 1 0 .*may or may not have happened:\n- bank.close`} {
		result := questions[run]
		for deadline := time.Now().Add(time.Minute); followUp(result) != nil && time.Now().Before(deadline); {
			result = send(balanced, followUp(result))
		}
		if got := fmt.Sprint(c.paid(run+"/1"), c.paid(run+"/2"), c.paid(run+"/3"), " ", lastText(result)); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("the run %q gave %s", run, got)
		}
	}
}
