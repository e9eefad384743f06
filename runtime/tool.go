package runtime

import (
	"context"
	"encoding/json"
)

// Tool is something that a program can call.
type Tool struct {
	// Server groups tools: a program calls tools.Server.Name, or tools.Name when Server is empty.
	Server string
	Name   string

	Description string
	// InputSchema is the JSON Schema that every call's arguments are held to. Nil allows any object.
	InputSchema json.RawMessage
	// OutputSchema tells the model what a call gives. It may be nil, and is not enforced.
	OutputSchema json.RawMessage

	// ReadOnly says that a call changes nothing. Every other tool is a write: a
	// run waits for its calls, and lists them when it fails.
	ReadOnly bool
	// NeedsApproval stops a run before each call until a person allows it.
	NeedsApproval bool
	// Deferred says that the caller of Run answers the calls: the run stops with a
	// [Pause], and Resume brings the results. Call is not used.
	Deferred bool

	// Call answers the calls. Nil declares a tool that cannot be called.
	Call Handler
}

// Handler answers one call, whose arguments fit the tool's InputSchema. Calls
// overlap, so it must be safe for concurrent use. ctx carries the values of the
// context given to Run, and ends when the run no longer wants the answer. An
// error or a panic throws in the program.
type Handler func(ctx context.Context, args json.RawMessage) (Reply, error)

// Reply is a tool's result. The engine does not change its bytes.
type Reply struct {
	// Value is the result as JSON.
	Value json.RawMessage
	// Text is the result when Value is nil: a string, which needs no encoding.
	Text string
	// Raw is the whole MCP result, for a program that calls tool.raw(args). It may be nil.
	Raw json.RawMessage
}

// Label is the tool's name in calls and messages: "server.name", or the name alone.
func (t *Tool) Label() string {
	if t.Server == "" {
		return t.Name
	}
	return t.Server + "." + t.Name
}

func (r Reply) size() int { return len(r.Value) + len(r.Text) }
