package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addAsker adds desk.ask({about}), which asks the user about that and gives the answer.
func (r *rig) addAsker() {
	r.addServer("desk", map[string]mcp.ToolHandler{"ask": func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			said, _ := answer.Content["said"].(string)
			return textResult(answer.Action + " " + said), nil
		}
		var in struct{ About string }
		err := json.Unmarshal(req.Params.Arguments, &in)
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{
			Message: in.About, RequestedSchema: json.RawMessage(`{"type":"object","properties":{"said":{"type":"string"}}}`),
		}}}, err
	}})
}

// parrot is a user who answers a question by repeating it.
func parrot(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	if req.Params.Message == "rude" {
		return &mcp.ElicitResult{Action: "decline"}, nil
	}
	return &mcp.ElicitResult{Action: "accept", Content: args{"said": req.Params.Message}}, nil
}

func TestQuestionsReachTheUser(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, nil)
		r.addAsker()
		c := r.connect(&mcp.ClientOptions{ElicitationHandler: parrot})
		c.call("ask", args{"about": "direct"}).gives("^accept direct$")
		c.execute(`await tools.pay(); return Promise.all(["a", "rude", "c"].map(about => tools.desk.ask({about})))`).
			gives(`^\["accept a","decline ","accept c"\]$`)
		// More questions in a row than a client answers within one call.
		c.finish(c.execute(`let last; for (let i = 1; i <= 16; i++) last = await tools.desk.ask({about: "" + i}); return last`)).gives("^accept 16$")
		r.expectPayments(1)

		r.connect(nil).execute(`return tools.desk.ask({about: "a"})`).fails("cannot ask it")
	})
}

func TestQuestionOutlastsAHandOff(t *testing.T) {
	for _, overHTTP := range []bool{false, true} {
		r := newRig(t, way{overHTTP, olderProtocol}, &Options{HandOff: 10 * time.Millisecond})
		r.addAsker()
		c := r.connect(&mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			r.held <- struct{}{}
			<-r.release
			return parrot(ctx, req)
		}})
		wait := args{"wait": c.execute(`return tools.desk.ask({about: "slowly"})`).id()}
		eventually(t, "the question comes", func() bool { c.call("execute", wait).gives("still running"); return len(r.held) > 0 })
		c.call("execute", wait).gives("still running")
		close(r.release)
		c.finish(c.call("execute", wait)).gives("^accept slowly$")
		if asked := len(r.held); asked != 1 {
			t.Errorf("the user was asked %d times", asked)
		}
	}
}

func TestRequestStateIsNotTrusted(t *testing.T) {
	r := newRig(t, way{true, sessionlessProtocol}, nil)
	r.addAsker()
	byHand := &mcp.ClientOptions{ElicitationHandler: parrot, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}}
	first, second := r.connectAs("first", byHand), r.connectAs("second", byHand)
	code := args{"code": `await tools.pay(); return tools.desk.ask({about: "a"})`}
	asked := first.call("execute", code)
	answers := mcp.InputResponseMap{}
	for key := range asked.InputRequests {
		answers[key] = &mcp.ElicitResult{Action: "accept", Content: args{"said": "yes"}}
	}
	again := func(tool, state string) *mcp.CallToolParams {
		return &mcp.CallToolParams{Name: tool, Arguments: code, RequestState: state, InputResponses: answers}
	}
	refused := func(c client, params *mcp.CallToolParams) {
		t.Helper()
		if result, err := c.CallTool(t.Context(), params); err == nil {
			t.Errorf("%+v gave %s", params, encode(result))
		}
	}
	refused(second, again("execute", asked.RequestState))
	refused(first, again("ask", asked.RequestState))
	refused(first, again("execute", "x"+asked.RequestState))

	// A client that never comes back must not hide the writes from the model.
	first.execute("return 1").gives("have not had the result.*pay")
	if unanswered := first.send(&mcp.CallToolParams{Name: "execute", RequestState: asked.RequestState}); len(unanswered.InputRequests) != 1 {
		t.Errorf("a call with no answer gave %s", encode(unanswered.CallToolResult))
	}
	first.send(again("execute", asked.RequestState)).gives("^accept yes$")
	r.expectPayments(1)
}

func TestToolProgressIsPassedOn(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		r := newRig(t, w, &Options{Heartbeat: time.Hour})
		r.addServer("mill", map[string]mcp.ToolHandler{"grind": func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return textResult("flour"), req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: req.Params.GetProgressToken(), Message: "grinding", Progress: 5, Total: 10,
			})
		}})
		var mu sync.Mutex
		var reports []progress
		c := r.connect(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			mu.Lock()
			defer mu.Unlock()
			reports = append(reports, progress{req.Params.Message, req.Params.Progress, req.Params.Total})
		}})
		for _, params := range []*mcp.CallToolParams{
			{Name: "grind"},
			{Name: "execute", Arguments: args{"code": "tools.mill.grind(); return tools.mill.grind()"}},
		} {
			params.SetProgressToken(params.Name)
			c.send(params).gives("^flour$")
		}
		eventually(t, "three reports", func() bool { mu.Lock(); defer mu.Unlock(); return len(reports) == 3 })
		if want := []progress{{"grinding", 5, 10}, {"grinding (5 of 10)", 1, 0}, {"grinding (5 of 10)", 2, 0}}; !slices.Equal(reports, want) {
			t.Errorf("the reports were %v", reports)
		}
	})
}
