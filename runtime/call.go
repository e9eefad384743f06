package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// ErrOutcomeUnknown is for a handler to wrap when it cannot tell whether its
// call took effect, as when a connection drops before the reply.
var ErrOutcomeUnknown = errors.New("the call may or may not have taken effect")

// toolHandle is how a worker names a tool: the server's name and the tool's, both exact.
type toolHandle [2]string

func (r *run) planCall(req *request) *RunError {
	if r.calls.made++; r.calls.made > r.limits.MaxCalls {
		return failf(KindLimit, "the program made more than %d tool calls (--max-calls)", r.limits.MaxCalls).
			advise("Ask for more in each call, or split the work over several runs with store() and load().")
	}
	req.lane = &r.callLane
	if req.tool = r.handles[string(req.Args)]; req.tool == nil {
		var handle toolHandle
		if wire.Unmarshal(req.Args, &handle) != nil {
			return workerDied(errProtocol)
		}
		current := r.catalog.snapshot()
		if req.tool = current.tool(handle[0], handle[1]); req.tool == nil {
			gone := refusal(KindTool, "%s", missingMember(current, handle[0], handle[1]))
			req.perform = func(context.Context, *request) realm.Answer { return gone }
			return nil
		}
		if r.handles == nil {
			r.handles = map[string]*toolEntry{}
		}
		r.handles[string(req.Args)] = req.tool
	}
	req.label, req.write, req.perform = req.tool.Label(), !req.tool.ReadOnly, r.call
	return nil
}

func (r *run) call(ctx context.Context, req *request) realm.Answer {
	tool := req.tool
	if err := tool.schema().Validate(req.Data); err != nil {
		return refusal(KindTool, "wrong arguments for %s: %v\n%s", req.label, err, r.signature(tool))
	}
	if tool.Call == nil {
		return refusal(KindTool, "%s is only declared here, and cannot be called", req.label)
	}
	index, open := r.logCall(req)
	if !open {
		return tooLate()
	}
	reply, err := r.invokeInSpan(ctx, req)
	if err == nil {
		r.catalog.learned.learn(r.caller, tool, reply)
	}
	r.endCall(index, req, reply, err, outcomeUnknown(ctx, err))

	if err != nil && (req.Op != wire.OpCallRaw || reply.Raw == nil) {
		return refusal(KindTool, "%v", err)
	}
	return reply.answer(req.Op)
}

func outcomeUnknown(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, ErrOutcomeUnknown))
}

func (r Reply) answer(op string) realm.Answer {
	switch {
	case op == wire.OpCallRaw:
		return realm.Answer{Value: r.raw()}
	case r.Value != nil:
		return realm.Answer{Value: r.Value}
	}
	return realm.Answer{Data: wire.Bytes(r.Text)}
}

func invoke(ctx context.Context, tool *toolEntry, args json.RawMessage) (reply Reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			reply, err = Reply{}, fmt.Errorf("the tool panicked: %v", cause)
		}
	}()
	return tool.Call(ctx, args)
}

// raw is the reply as an MCP result, which a Go handler need not have given.
func (r Reply) raw() json.RawMessage {
	switch {
	case r.Raw != nil:
		return r.Raw
	case r.Value == nil:
		return fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, wire.Marshal(r.Text))
	}
	return fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}],"structuredContent":%s}`, wire.Marshal(string(r.Value)), r.Value)
}

func (r *run) signature(tool *toolEntry) string {
	return codegen.Signature(r.catalog.learned.declare(r.caller, tool))
}
