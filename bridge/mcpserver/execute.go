package mcpserver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/runtime"
)

func (g *Gateway) execute(ctx context.Context, req *mcp.CallToolRequest, last *glance) *mcp.CallToolResult {
	var args struct {
		Code  string `json:"code"`
		Retry string `json:"retry"`
		Wait  string `json:"wait"`
	}
	if err := json.Unmarshal(req.Params.Arguments, &args); err != nil || (args.Code == "") == (args.Wait == "") {
		return failure(`nothing was run. execute takes one string: {"code": "a JavaScript program"}, ` +
			`or {"wait": "id"} for a run that has answered with its id.`)
	}
	if args.Wait != "" {
		return g.wait(ctx, req, args.Wait)
	}

	// A client that gives up on a call often sends the same one again, before the model could read any note.
	source := fmt.Sprintf("%x", sha256.Sum256([]byte(args.Code)))
	if notes := g.takeNotes(ctx, req, last, 1, source); notes != nil {
		return failure("the program was not run, because it would repeat writes.\n" + notes[0] +
			"\nSend a program that does only what is left, or the same one once more to repeat them.")
	}
	j := newJob(req)
	j.source = source
	return g.begin(ctx, req, j, func(ctx context.Context) *mcp.CallToolResult {
		approval := runtime.WithApprover(g.approver(req, j))
		if overHTTP(req) && g.engine.Approver() == nil && canApprove(req) {
			approval = runtime.WithPauseForApproval() // The answer may come to another gateway, or outlive this one.
		}
		result, err := g.engine.Run(ctx, args.Code, append(j.runOptions(), runtime.WithRetry(args.Retry), approval)...)
		if result == nil {
			return failure(err.Error())
		}
		j.settleWrites(result.Writes)
		if pause, paused := errors.AsType[*runtime.Pause](err); paused {
			return g.goOn(ctx, req, j, &stop{ID: pause.ID, Calls: pause.Calls})
		}
		return runResult(result, err)
	})
}

func (g *Gateway) wait(ctx context.Context, req *mcp.CallToolRequest, id string) *mcp.CallToolResult {
	result, err := g.rejoin(ctx, req, id, 0)
	switch {
	case errors.Is(err, errNoJob):
		return failure(fmt.Sprintf("no run has the id %.40q. Results are kept for an hour. "+
			"If the run made writes, check them before you run it again.", id))
	case err != nil:
		return failure(fmt.Sprintf("the run could not be looked up: %v. Do not send the program again: wait once more, shortly.", err))
	}
	return result
}

// runResult has no structuredContent: where there is some, a client may drop the text and the images.
func runResult(run *runtime.Result, err error) *mcp.CallToolResult {
	result := textResult(run.Text)
	result.IsError = err != nil
	for _, image := range run.Images {
		result.Content = append(result.Content, &mcp.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	return result
}
