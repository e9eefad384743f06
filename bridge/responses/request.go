package responses

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// Request is a whole conversation so far. The engine's tools need no mention in it.
type Request struct {
	Model        string
	Instructions string
	// Input holds the items. To go on, append the response's Output, and then a [User]'s message or each call's [Call.Output].
	Input []json.RawMessage
	// Tools are the caller's own, and "allowed_callers" says whether the model, its programs or both may
	// call each. A response ends at their calls.
	Tools      []json.RawMessage
	ToolChoice json.RawMessage
	// Fields holds the request's other fields, such as "temperature". One that the model's API has no
	// counterpart for is refused by name. One that this package does not know is passed on.
	Fields map[string]any

	// Caller says whom the request is for. Each caller's paused programs and stored values are apart.
	Caller string
	// Direct offers the engine's tools as plain functions, and no programs.
	Direct bool
	// OnEvent gets the stream's events about output items, one at a time. It may be nil.
	OnEvent func(event json.RawMessage)
	// OnCall gets each call of the engine's tools as it ends, one at a time. It may be nil.
	OnCall func(runtime.Call)
}

// User returns a user's message.
func User(text string) json.RawMessage { return json.RawMessage(model.User(text)) }

// A request is what an exchange works on, whether it came from Go or to the endpoint. Its JSON is valid and compact.
type request struct {
	model.Request
	caller string
	// served says that it came to the endpoint. Nobody can be asked for approval
	// there, and the client would refuse to hear of calls to tools that it does not have.
	served  bool
	direct  bool
	onEvent func(model.JSON)
	onCall  func(runtime.Call)
}

func (r *Request) parse() (parsed *request, err error) {
	parse := func(param string, text []byte) model.JSON {
		value, fault := model.Parse(text)
		if fault != nil && err == nil {
			err = model.Invalid(param, "%s is not JSON: %v", param, fault)
		}
		return value
	}
	parseAll := func(param string, list []json.RawMessage) (values []model.JSON) {
		for i, text := range list {
			values = append(values, parse(fmt.Sprintf("%s[%d]", param, i), text))
		}
		return values
	}
	parsed = &request{caller: r.Caller, direct: r.Direct, onCall: r.OnCall, Request: model.Request{
		Model: r.Model, Instructions: r.Instructions, Input: parseAll("input", r.Input), Tools: parseAll("tools", r.Tools), Fields: map[string]model.JSON{},
	}}
	if len(r.ToolChoice) > 0 {
		parsed.ToolChoice = parse("tool_choice", r.ToolChoice)
	}
	for name, value := range r.Fields {
		if slices.Contains(ownFields, name) {
			return nil, model.Unsupported(name, "it has a field of its own in Request, or means something only to the endpoint")
		}
		text, fault := json.Marshal(value)
		if fault != nil {
			return nil, model.Invalid(name, "%s is not JSON: %v", name, fault)
		}
		parsed.Fields[name] = parse(name, text)
	}
	if r.OnEvent != nil {
		parsed.onEvent = func(event model.JSON) { r.OnEvent(json.RawMessage(event)) }
	}
	return parsed, err
}
