package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/runtime"
)

func (t *jobTable) size() (jobs int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, list := range t.byCaller {
		jobs += len(list)
	}
	return jobs
}

func TestExecute(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		c := r.connect(nil)
		if got := c.execute("return [await tools.pay(), 9007199254740993]").gives(`^\[\{"receiptNumber":7\},9007199254740993\]$`); got.StructuredContent != nil {
			t.Errorf("the result has structuredContent %v", got.StructuredContent)
		}
		c.execute("await tools.pay(); null.length").fails(`(?i)failed.*line 1.*pay`)
		c.call("execute", args{"code": "return 1", "wait": ""}).gives("^1$")
		for _, wrong := range []any{nil, args{}, args{"code": 1}, args{"program": "return 1"}, args{"code": "tools.pay()", "wait": "x"}} {
			c.call("execute", wrong).fails(`^Failed: nothing was run.*"code"`)
		}
		c.call("execute", args{"wait": "unknown"}).fails("no run has the id")
		r.expectPayments(2)

		got := c.execute(`image({type: "image", mimeType: "image/png", data: "aGk="}); return "a picture"`).gives("a picture")
		if image, ok := got.Content[len(got.Content)-1].(*mcp.ImageContent); !ok || image.MIMEType != "image/png" || string(image.Data) != "hi" {
			t.Errorf("the last block is %+v", got.Content[len(got.Content)-1])
		}
		if kept := r.gateway.jobs.size(); kept != 0 {
			t.Errorf("%d delivered jobs were kept", kept)
		}
	})
}

func TestHandOff(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, &Options{HandOff: 20 * time.Millisecond})
		c := r.connect(nil)
		wait := args{"wait": c.execute("await tools.pay(); return await tools.hold()").gives("still running").id()}
		<-r.held
		c.call("execute", wait).gives(`still running \(\d+ s, tool calls made: 1\)`)
		close(r.release)
		c.finish(c.call("execute", wait)).gives("^released$")
		c.call("execute", wait).gives("^released$") // The first answer may have been lost.
		r.expectPayments(1)
	})
}

func TestKeptResultsAreBounded(t *testing.T) {
	var table jobTable
	request := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Name: executeName}}
	jobs := make([]*job, maxKept+2)
	for i := range jobs {
		jobs[i] = newJob(request)
		table.add(jobs[i])
		table.leave(jobs[i], handedOff)
		if i > 0 { // The oldest is still running.
			table.finish(jobs[i], func() {})
		}
	}
	for i, want := range []bool{true, false, true} {
		if kept := table.find("", executeName, jobs[i].id) != nil; kept != want {
			t.Errorf("job %d: kept is %v", i, kept)
		}
	}
}

func TestCancelledWritesAreListedOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		c := r.connect(nil)
		r.cancelWhenHeld(c, "await tools.pay({invoice: 41}); await tools.hold(); await tools.pay({invoice: 42})")
		c.execute("return 1").gives(`^Note: an earlier program was cancelled.*pay.*41.*\n\n1$`)
		c.execute("return 1").gives("^1$")
		r.expectPayments(1)

		r.cancelWhenHeld(c, "await tools.hold()")
		c.execute("return 1").gives("^1$")

		r.cancelWhenHeld(c, "await tools.pay({invoice: 43}); await tools.hold()")
		c.call("search", args{"query": "pay"}).gives(`cancelled.*43.*declare const tools`)
	})
}

func TestCancelledProgramIsNotRepeatedUnasked(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		c := r.connect(nil)
		const code = "await tools.pay({invoice: 41}); return await tools.hold()"
		r.cancelWhenHeld(c, code)
		close(r.release)
		c.execute(code).fails(`not run.*cancelled.*pay.*41`)
		r.expectPayments(1)
		c.execute(code).gives("^released$")
		r.expectPayments(2)
	})
}

// In a session, a client that hangs up has not cancelled: the run goes on, and its result must not vanish.
func TestResultOutlivesItsConnection(t *testing.T) {
	r := newRig(t, way{true, olderProtocol}, nil)
	c := r.connect(nil)
	ctx, hangUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, strings.NewReader(
		`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"execute","arguments":{"code":"await tools.pay(); return await tools.hold()"}}}`))
	expect.NoError(t, err)
	request.Header = http.Header{
		"Authorization": {"Bearer first"}, "Mcp-Session-Id": {c.ID()}, "Accept": {"*/*"}, "Content-Type": {"application/json"},
	}
	go func() {
		<-r.held
		hangUp()
	}()
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
	}

	var next reply
	eventually(t, "a note", func() bool { next = c.execute("return 1"); return next.text != "1" })
	close(r.release)
	c.call("execute", args{"wait": next.gives("have not had the result.*pay").id()}).gives("^released$")
}

func TestCallersAreKeptApart(t *testing.T) {
	r := newRig(t, way{true, sessionlessProtocol}, nil)
	first, second := r.connectAs("first", nil), r.connectAs("second", nil)

	first.execute(`await store("key", "mine"); await tools.pay()`).gives("")
	second.execute(`return (await load("key")) ?? "nothing"`).gives("^nothing$")
	first.call("search", args{"query": "pay"}).gives("receiptNumber")
	if got := second.call("search", args{"query": "pay"}).gives("pay"); strings.Contains(got.text, "receiptNumber") {
		t.Errorf("a learned type reached another caller: %s", got.text)
	}
	r.cancelWhenHeld(first, "await tools.pay(); await tools.hold()")
	second.execute("return 1").gives("^1$")
	first.execute("return 1").gives("cancelled")

	r = newRig(t, r.way, &Options{HandOff: time.Millisecond})
	id := r.connectAs("first", nil).execute("await tools.hold()").id()
	r.connectAs("second", nil).call("execute", args{"wait": id}).fails("no run has the id")
}

func TestACancelledRequestGetsNoAnswer(t *testing.T) {
	r := newRig(t, way{false, sessionlessProtocol}, nil)
	ours, theirs := mcp.NewInMemoryTransports()
	r.serve(func() error { return r.gateway.Serve(r.life, ours, time.Minute) })
	conn := expect.Must(theirs.Connect(t.Context()))
	defer conn.Close()
	send := func(id any, method string, params args) {
		params["_meta"] = args{mcp.MetaKeyProtocolVersion: sessionlessProtocol, mcp.MetaKeyClientCapabilities: args{}}
		expect.NoError(t, conn.Write(t.Context(), &jsonrpc.Request{ID: expect.Must(jsonrpc.MakeID(id)), Method: method, Params: []byte(encode(params))}))
	}
	send("first", "tools/call", args{"name": "execute", "arguments": args{"code": "await tools.hold()"}})
	<-r.held
	send(nil, "notifications/cancelled", args{"requestId": "first"})
	<-r.dropped
	r.stop() // The gateway sends all that it has to, and hangs up.
	if message, err := conn.Read(t.Context()); err == nil {
		t.Errorf("the client got %s", encode(message))
	}
}

func TestHeartbeat(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, &Options{Heartbeat: time.Millisecond})
		var last float64
		c := r.connect(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			if p := req.Params; p.Progress <= last || p.ProgressToken != "token" || !strings.HasPrefix(p.Message, "Running") {
				t.Errorf("after %v came %+v", last, p)
			}
			if last = req.Params.Progress; last == 3 {
				close(r.release)
			}
		}})
		params := &mcp.CallToolParams{Name: "execute", Arguments: args{"code": "return await tools.hold()"}}
		params.SetProgressToken("token")
		c.send(params).gives("^released$")
	})
}

func TestStopLetsRunsFinish(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRigWithGrace(t, w, nil, time.Hour)
		c := r.connect(nil)
		finished := make(chan reply)
		go func() { finished <- c.execute("await tools.hold(); return await tools.pay()") }()
		<-r.held
		r.stop()
		eventually(t, "new runs are refused", func() bool { return strings.Contains(c.execute("return 1").text, "stopping") })
		close(r.release)
		(<-finished).gives("receiptNumber")
	})
}

func TestStopListsTheWritesOfRunsThatItCuts(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		c := r.connect(nil)
		go func() {
			<-r.held
			r.stop()
		}()
		c.execute("await tools.pay({invoice: 41}); await tools.hold()").fails(`stopping.*pay.*41`)
	})
}

func TestManyClients(t *testing.T) {
	const clients = 64
	r := newRig(t, way{true, olderProtocol}, nil)
	var running sync.WaitGroup
	for i := range clients {
		r.way.protocol = []string{olderProtocol, sessionlessProtocol}[i%2]
		c := r.connect(nil)
		running.Go(func() {
			c.execute(fmt.Sprintf("return (await tools.pay()).receiptNumber + %d", i)).gives(fmt.Sprintf("^%d$", 7+i))
		})
	}
	running.Wait()
	r.expectPayments(clients)
}

func TestSearch(t *testing.T) {
	r := newRig(t, way{false, olderProtocol}, &Options{StartupWait: 1})
	large := runtime.Server{Name: "large"}
	for i := range 30 {
		large.Tools = append(large.Tools, runtime.Tool{Name: fmt.Sprint("report", i), Description: strings.Repeat(fmt.Sprint("A report of kind ", i, ". "), 400)})
	}
	for _, server := range []runtime.Server{large, {Name: "mail", Err: fmt.Errorf("no\nlogin")}, {Name: "slow", Connecting: true}} {
		expect.NoError(t, r.engine.Catalog().SetServer(server))
	}
	c := r.connect(nil)
	c.call("search", args{"query": "pay an invoice", "limit": 1}).gives(`^declare const tools.*pay\(`)
	c.call("search", args{"query": "xylophone"}).gives(`^No tool matches.*"mail" is unavailable: "no\\nlogin".*"slow" is still connecting`)
	c.call("search", args{"query": " "}).fails(`"query"`)
	if got := c.call("search", args{"query": "report", "limit": 1e30}).gives(`report\d+\(`); len(got.text) > 40_000 {
		t.Errorf("the result has %d bytes", len(got.text))
	}
}

func TestCancelledFileWritesAreListed(t *testing.T) {
	r := newRig(t, way{false, olderProtocol}, nil)
	c := r.connect(nil)
	r.cancelWhenHeld(c, `require("fs").writeFileSync("/out/report.txt", "draft"); await tools.hold()`)
	c.execute("return 1").gives(`cancelled.*/out/report.txt`)
}
