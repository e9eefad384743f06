package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/codemode/codemode/bridge/mcpclient"
)

// A handler answers a call. It reports failure in the result, where the model can read it.
type handler func(context.Context, *mcp.CallToolRequest, *glance) *mcp.CallToolResult

// withNotes gives a handler what all our tools share: a request that brings the user's answers goes back to its
// job, and a result begins with the writes that the model has not heard of.
func (g *Gateway) withNotes(handle handler) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var result *mcp.CallToolResult
		var last glance
		if req.Params.RequestState != "" {
			var err error
			if result, err = g.resume(ctx, req); err != nil {
				return nil, err
			}
		} else {
			result = handle(ctx, req, &last)
		}
		// A question has no content, and beside structuredContent a client may drop the text.
		if result.InputRequests != nil || result.StructuredContent != nil || g.connection(req).Err() != nil {
			return result, nil
		}
		if notes := g.takeNotes(ctx, req, &last, maxNotes, ""); len(notes) > 0 {
			result.Content = slices.Concat(textResult(strings.Join(notes, "\n\n")+"\n\n").Content, result.Content)
		}
		return result, nil
	}
}

// begin starts a job and follows it.
func (g *Gateway) begin(ctx context.Context, req *mcp.CallToolRequest, j *job, work func(context.Context) *mcp.CallToolResult) *mcp.CallToolResult {
	if !g.start(ctx, req, j, work) {
		return failure("nothing was run, because " + errStopping.Error() + ". Try again shortly.")
	}
	return g.follow(ctx, req, j, 0)
}

// start has a job's work done, unless the gateway is stopping. The work gets the request's values, but not its end.
func (g *Gateway) start(ctx context.Context, req *mcp.CallToolRequest, j *job, work func(context.Context) *mcp.CallToolResult) bool {
	front := mcpclient.Front{Caller: "caller " + j.caller} // The caller "" is one user too.
	if req.Params.GetProgressToken() != nil {
		front.Progress = j.report
	}
	front.Elicit = func(ctx context.Context, key string, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		if err := checkElicitation(req.ClientCapabilities(), params); err != nil {
			return nil, err
		}
		return j.ask(ctx, cmp.Or(key, "question"), params)
	}
	working, cancel := context.WithCancelCause(mcpclient.WithFront(context.WithoutCancel(withTraceOf(ctx, req)), front))
	j.cancel = cancel
	if !g.jobs.add(j) {
		cancel(nil)
		return false
	}
	go func() {
		defer g.jobs.finish(j, func() {
			if j.shared.Load() {
				_ = g.share(j) // If that fails, the result stays in the table.
			}
		})
		defer cancel(nil)
		defer func() {
			if cause := recover(); cause != nil {
				j.result = failure(fmt.Sprintf("%s panicked: %v", j.tool, cause))
			}
		}()
		j.result = work(working)
	}()
	return true
}

// withTraceOf makes a job's spans part of the client's trace, which the request's _meta or its HTTP headers name.
func withTraceOf(ctx context.Context, req *mcp.CallToolRequest) context.Context {
	var w3c propagation.TraceContext
	if overHTTP(req) {
		ctx = w3c.Extract(ctx, propagation.HeaderCarrier(req.Extra.Header))
	}
	meta := propagation.MapCarrier{}
	for _, field := range w3c.Fields() {
		meta[field], _ = req.Params.Meta[field].(string)
	}
	return w3c.Extract(ctx, meta)
}

// follow relays a job's progress and questions until there is something to answer the request with.
// round counts the questions that the client has already answered by sending this call again.
func (g *Gateway) follow(ctx context.Context, req *mcp.CallToolRequest, j *job, round int) *mcp.CallToolResult {
	connection := g.connection(req)
	result, state := g.await(ctx, connection.Done(), req, j, round)
	switch {
	case ctx.Err() != nil:
		g.leave(req, j, cancelled)
	case connection.Err() != nil:
		g.leave(req, j, unanswered)
		// Some clients hang up first and cancel afterwards, which only a handler that is still there can hear.
		select {
		case <-j.done:
		case <-ctx.Done():
			g.jobs.join(j)
			g.leave(req, j, cancelled)
		}
	default:
		g.leave(req, j, state)
		if state == handedOff {
			g.log(j, "handed off", "id", j.id)
		}
	}
	return result
}

func (g *Gateway) await(ctx context.Context, hungUp <-chan struct{}, req *mcp.CallToolRequest, j *job, round int) (*mcp.CallToolResult, jobState) {
	// A direct call has no argument to wait with, so it lasts as long as the client lets it.
	var handOff, heartbeat <-chan time.Time
	if j.isRun() {
		handOff = time.After(g.options.HandOff)
		if req.Params.GetProgressToken() != nil {
			heartbeat = time.Tick(g.options.Heartbeat)
		}
	}
	notifier := progressNotifier{req: req, job: j}
	for {
		switch open := j.openQuestions(req.Params.InputResponses); {
		case len(open) == 0:
		case req.ProtocolVersion() < sessionlessProtocol:
			askInSession(ctx, req.Session, j, open)
		case j.isRun() && round >= maxRounds:
			return stillRunning(j), handedOff
		default:
			return askByResult(j, open, round), unanswered
		}

		select {
		case <-j.asked:
		case report := <-j.progress:
			notifier.send(ctx, report)
		case <-heartbeat:
			notifier.send(ctx, progress{message: "Running: " + j.status()})
		case <-handOff:
			if !j.finished() {
				return stillRunning(j), handedOff
			}
		case <-ctx.Done():
			return failure(errCancelled.Error() + "."), cancelled
		case <-hungUp:
			return failure("the connection was lost."), unanswered
		case <-j.done:
			notifier.flush(ctx)
			result := *j.result // Notes and the SDK write to it, and other requests may get it too.
			result.Meta = maps.Clone(result.Meta)
			return &result, delivered
		}
	}
}

func stillRunning(j *job) *mcp.CallToolResult {
	return textResult(fmt.Sprintf("The program is still running (%s). Do not send it again: "+
		"call execute with {\"wait\":%q} for its result.", j.status(), j.id))
}
