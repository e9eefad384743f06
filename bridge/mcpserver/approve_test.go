package mcpserver

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/runtime"
)

// addVault adds vault.wipe, which its server marks as destructive, and which counts as a payment.
func (r *rig) addVault() {
	server := mcp.NewServer(&mcp.Implementation{Name: "vault"}, nil)
	server.AddTool(&mcp.Tool{Name: "wipe", InputSchema: args{"type": "object"}, Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			r.payments.Add(1)
			return textResult("wiped"), nil
		})
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server.Connect(r.t.Context(), theirs, nil)
	expect.NoError(r.t, err)
	expect.NoError(r.t, r.behind.AddTransport("vault", ours))
	expect.NoError(r.t, r.engine.Catalog().Wait(r.t.Context()))
	r.gateway.refresh()
}

// user gives one answer to every question, and passes the questions on.
func (r *rig) user(answer mcp.ElicitResult) (client, chan string) {
	asked := make(chan string, 100)
	return r.connect(&mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		asked <- req.Params.Message
		return new(answer), nil
	}}), asked
}

func TestApprovalByElicitation(t *testing.T) {
	const three = `return (await Promise.allSettled([1, 2, 3].map(id => tools.vault.wipe({id})))).map(r => r.value ?? "no")`
	const inTurn = `for (let id = 0; id < 9; id++) await tools.vault.wipe({id}); return "done"`
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		r.addVault()

		willing, asked := r.user(mcp.ElicitResult{Action: "accept"})
		willing.execute(`await tools.pay(); return tools.vault.wipe({id: 9007199254740993, why: "a\u202eb"})`).gives("^wiped$")
		if got, want := <-asked, "Allow this call?\n"+`vault.wipe {"id":9007199254740993,"why":"a\u202eb"}`; got != want {
			t.Errorf("the user read %q, want %q", got, want)
		}
		willing.finish(willing.execute(inTurn)).gives("^done$")
		willing.call("wipe", args{}).gives("^wiped$")
		if len(asked) != 10 {
			t.Errorf("ten calls in turn led to %d questions", len(asked))
		}
		r.expectPayments(12)

		choosy, asked := r.user(mcp.ElicitResult{Action: "accept", Content: args{"allow02": false}})
		choosy.execute(three).gives(`^\["wiped","no","wiped"\]$`)
		if len(asked) != 1 || !strings.Contains(<-asked, `3. vault.wipe {"id":3}`) {
			t.Error("parallel calls were not asked about together")
		}
		trusting, asked := r.user(mcp.ElicitResult{Action: "accept", Content: args{"always": true}})
		trusting.execute(inTurn).gives("^done$")
		trusting.execute(inTurn).gives("^done$")
		if len(asked) != 2 {
			t.Errorf("two runs with an allowed tool led to %d questions", len(asked))
		}
		r.expectPayments(32)

		for _, action := range []string{"decline", "cancel"} {
			unwilling, _ := r.user(mcp.ElicitResult{Action: action})
			unwilling.execute(`return tools.vault.wipe({})`).fails(`^Failed \(denied\).*the user`)
			unwilling.call("wipe", args{}).fails("needs approval")
		}
		mute := r.connect(nil)
		mute.call("execute", args{"code": `return tools.vault.wipe({})`, "approve": true, "allow01": true}).fails(`"noApproval"`)
		mute.call("wipe", args{"always": true}).fails(`"noApproval"`)
		r.expectPayments(32)
	})
}

func TestTheEnginesApproverComesFirst(t *testing.T) {
	r := newRig(t, way{false, olderProtocol}, nil)
	var asked atomic.Bool
	r.gateway = New(newEngine(t, &runtime.Options{
		Catalog: r.engine.Catalog(), ApproveWrites: true,
		Approver: func(_ context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
			asked.Store(true)
			return make([]runtime.Decision, len(calls)), nil
		},
	}), "v0", nil)
	defer r.gateway.Close()
	willing, _ := r.user(mcp.ElicitResult{Action: "accept"})
	if willing.execute(`return tools.pay()`).fails("the user refused"); !asked.Load() {
		t.Error("the engine's approver was not asked")
	}
	r.expectPayments(0)
}

func TestRetryMakesNoWriteTwice(t *testing.T) {
	r := newRig(t, way{true, sessionlessProtocol}, nil)
	c := r.connect(nil)
	failed := c.execute(`return (await tools.pay()).receipt.number`).fails(`retry "\w+"`)
	mended := args{"code": `return (await tools.pay()).receiptNumber`, "retry": regexp.MustCompile(`retry "(\w+)"`).FindStringSubmatch(failed.text)[1]}
	r.connectAs("second", nil).call("execute", mended).fails("no such run")
	c.call("execute", mended).gives("^7$")
	r.expectPayments(1)
}
