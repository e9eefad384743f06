// Package responses gives programmatic tool calling to any model that can call a function.
//
//	client, err := model.New(model.Options{API: model.Chat, BaseURL: "http://127.0.0.1:11434/v1"})
//	loop, err := responses.New(engine, client, nil)
//	response, err := loop.Respond(ctx, &responses.Request{Request: model.Request{
//		Model: "qwen3", Input: []model.JSON{model.User("Who is over budget?")},
//	}})
//	fmt.Println(response.Text())
//
// The model gets one function, which takes a program and carries the declarations. A [Loop] runs each
// program and goes on until the model answers. The transcript is spelled as in OpenAI's Responses API,
// but of a program the model is sent only the code and the output. An [Endpoint] serves a loop as /v1/responses.
package responses

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/codemode/codemode/bridge/responses/model"
	"github.com/codemode/codemode/runtime"
)

// Defaults of [Options].
const (
	DefaultMaxTurns         = 25
	DefaultDeclarationBytes = 32_000
	defaultLife             = 24 * time.Hour
)

// Options configure a [Loop]. Zero means the default.
type Options struct {
	// Life is how long the engine's store keeps responses, records of requests that may
	// come again, and programs' images. Default: 24 hours.
	Life time.Duration
	// MaxTurns bounds the requests to the model for one response. Default: 25.
	MaxTurns int
	// DeclarationBytes bounds what the model is told of the tools; past it, programs search. Default: 32,000.
	DeclarationBytes int
}

// Loop answers requests with a model and an engine. It is safe for concurrent use, and holds nothing of a conversation.
type Loop struct {
	engine   *runtime.Engine
	client   *model.Client
	options  Options
	catalogs catalogs
}

// New returns a loop. options may be nil.
func New(engine *runtime.Engine, client *model.Client, options *Options) (*Loop, error) {
	l := &Loop{engine: engine, client: client, options: *cmp.Or(options, &Options{})}
	switch o := l.options; {
	case engine == nil || client == nil:
		return nil, errors.New("a loop needs an engine and a model's client")
	case o.Life < 0 || o.MaxTurns < 0 || o.DeclarationBytes < 0:
		return nil, errors.New("a loop's limits cannot be negative")
	}
	l.options.Life = cmp.Or(l.options.Life, defaultLife)
	l.options.MaxTurns = cmp.Or(l.options.MaxTurns, DefaultMaxTurns)
	l.options.DeclarationBytes = cmp.Or(l.options.DeclarationBytes, DefaultDeclarationBytes)
	return l, nil
}

// Request is a conversation so far. The engine's tools need no mention in it.
//
// Its Tools are the caller's own, and "allowed_callers" says whether the model, its programs or both may
// call each. A response ends at their calls. To go on, send Input again with the response's Output and a
// function_call_output item for each call.
type Request struct {
	model.Request
	// Caller says whom the request is for. Each caller's paused programs and stored values are apart.
	Caller string
	// Direct offers the engine's tools as plain functions, and no programs.
	Direct bool
	// OnEvent gets the stream's events about output items, one at a time. It may be nil.
	OnEvent func(event model.JSON)
	// OnCall gets each call of the engine's tools as it ends, one at a time. It may be nil.
	OnCall func(runtime.Call)
}

// Response is what a request added to the conversation.
type Response struct {
	Output []model.JSON
	// Incomplete is why the model did not finish, or "": "max_messages" for the bound
	// on turns, "max_output_tokens" or "content_filter".
	Incomplete string
	// Turns counts the requests to the model, and Usage their tokens.
	Turns int
	Usage model.Usage
}

// Text returns the last message's text.
func (r *Response) Text() string {
	for _, item := range slices.Backward(r.Output) {
		if item.Type() == "message" {
			return model.Text(item.Get("content"))
		}
	}
	return ""
}

// Calls returns the items that wait for the caller's answer.
func (r *Response) Calls() []model.JSON {
	var calls []model.JSON
	answered := map[string]bool{}
	for _, item := range slices.Backward(r.Output) {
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

// Respond asks the model and runs its programs until it answers, or until a function of the
// caller's is called. A program's failure goes to the model, and is no error here.
//
// The error is a *[model.Error] or the context's. The Response then says what had happened so far.
func (l *Loop) Respond(ctx context.Context, request *Request) (*Response, error) {
	x, err := l.begin(ctx, request, false)
	if err != nil {
		return &Response{}, err
	}
	err = x.run(ctx)
	return &x.Response, err
}
