package responses

import (
	"encoding/json"
	"slices"

	"github.com/codemode/codemode/bridge/responses/internal/model"
)

// Response is what a request added to the conversation.
type Response struct {
	// Output holds the items: the model's own, its programs, their calls and their outputs.
	Output []json.RawMessage
	// Incomplete is why the model did not finish, or "": "max_messages" for the bound
	// on turns, "max_output_tokens" or "content_filter".
	Incomplete string
	// Turns counts the requests to the model, and Usage their tokens.
	Turns int
	Usage Usage
}

// Usage counts tokens. Input includes Cached and CacheWrite, and Output includes Reasoning.
type Usage struct{ Input, Cached, CacheWrite, Output, Reasoning int }

// MarshalJSON gives the usage object of the Responses API.
func (u Usage) MarshalJSON() ([]byte, error) { return []byte(model.Usage(u).JSON()), nil }

// Text returns the last message's text.
func (r *Response) Text() string {
	for _, text := range slices.Backward(r.Output) {
		if item := model.JSON(text); item.Type() == "message" {
			return model.Text(item.Get("content"))
		}
	}
	return ""
}

// Call is a call of one of the request's Tools, by the model or by a program.
type Call struct {
	ID, Namespace, Name string
	// Arguments is JSON if a program made the call. A model may write anything.
	Arguments string
	// Item is the whole item, which says more about a call of a tool that is no function.
	Item json.RawMessage
}

// Output returns the item that answers a function's call. A program gets text parsed, if it is a JSON
// object or array or fits the function's "output_schema".
func (c Call) Output(text string) json.RawMessage {
	return json.RawMessage(outputItem(c.ID, model.Encode(text)))
}

// Calls returns the calls that wait for the caller's answer.
func (r *Response) Calls() (calls []Call) {
	items := make([]model.JSON, len(r.Output))
	for i, text := range r.Output {
		items[i] = model.JSON(text)
	}
	for _, item := range waiting(items) {
		calls = append(calls, Call{
			ID: item.Str("call_id"), Namespace: item.Str("namespace"), Name: item.Str("name"), Arguments: item.Str("arguments"), Item: json.RawMessage(item),
		})
	}
	return calls
}

// waiting picks out the calls that have no output.
func waiting(items []model.JSON) (calls []model.JSON) {
	answered := map[string]bool{}
	for _, item := range slices.Backward(items) {
		// Whatever the kind of tool, a call and its output share a call_id.
		switch id := item.Str("call_id"); {
		case item.Type() == "mcp_approval_request":
			calls = append(calls, item)
		case id == "" || item.Type() == "program":
		case isOutput(item):
			answered[id] = true
		case !answered[id]:
			calls = append(calls, item)
		}
	}
	slices.Reverse(calls)
	return calls
}

// progress is a response as far as an exchange has got with it.
type progress struct {
	Output     []model.JSON `json:"output"`
	Turns      int          `json:"turns"`
	Usage      model.Usage  `json:"usage"`
	incomplete string
}

func (p *progress) response() *Response {
	response := &Response{Output: make([]json.RawMessage, len(p.Output)), Incomplete: p.incomplete, Turns: p.Turns, Usage: Usage(p.Usage)}
	for i, item := range p.Output {
		response.Output[i] = json.RawMessage(item)
	}
	return response
}
