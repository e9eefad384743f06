package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/runtime"
)

const (
	// maxChoices is the most calls that get a box each. More are allowed or refused together.
	maxChoices  = 20
	alwaysField = "always"
)

// approver returns who is asked about a job's calls: the engine's own approver, or else the client's user, or nil.
// An answer comes only in the protocol's own fields, which no tool argument can reach, so a model cannot give one.
func (g *Gateway) approver(req *mcp.CallToolRequest, j *job) runtime.Approver {
	if own := g.engine.Approver(); own != nil || !canApprove(req) {
		return own
	}
	return func(ctx context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
		return j.askApproval(ctx, "approval", calls)
	}
}

func canApprove(req *mcp.CallToolRequest) bool {
	return checkElicitation(req.ClientCapabilities(), &mcp.ElicitParams{Mode: "form"}) == nil
}

func (j *job) askApproval(ctx context.Context, key string, calls []runtime.Waiting) ([]runtime.Decision, error) {
	result, err := j.ask(ctx, key, approvalForm(calls, j.isRun()))
	switch {
	case err != nil:
		return nil, err
	case result.Action == "cancel":
		return nil, errors.New("the user closed the question without an answer. Do not try it another way")
	}
	decisions := make([]runtime.Decision, len(calls))
	for i := range calls {
		switch chosen, given := result.Content[callField(i)]; {
		case result.Action != "accept" || given && chosen != true:
		case result.Content[alwaysField] == true:
			decisions[i] = runtime.AllowTool
		default:
			decisions[i] = runtime.Allow
		}
	}
	return decisions, nil
}

// callField sorts as the calls do, since some clients order a form by its keys.
func callField(index int) string { return fmt.Sprintf("allow%02d", index+1) }

// approvalForm has no required field: accepting it as it stands allows each call once.
func approvalForm(calls []runtime.Waiting, inRun bool) *mcp.ElicitParams {
	var fields []string
	box := func(key, title string, ticked bool) {
		fields = append(fields, fmt.Sprintf(`%q:{"type":"boolean","title":%s,"default":%t}`, key, encode(title), ticked))
	}
	question, these := "Allow this call?", "this tool"
	if len(calls) > 1 {
		question, these = fmt.Sprintf("Allow these %d calls?", len(calls)), "the ticked tools"
	}
	if len(calls) > 1 && len(calls) <= maxChoices {
		for i, call := range calls {
			box(callField(i), fmt.Sprintf("Allow %d. %s", i+1, approval.Visible(call.Tool)), true)
		}
	}
	if inRun {
		box(alwaysField, "Allow "+these+" for the rest of this run, without asking", false)
	}
	return &mcp.ElicitParams{
		Mode:            "form",
		Message:         question + "\n" + approval.List(calls),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{` + strings.Join(fields, ",") + `}}`),
	}
}
