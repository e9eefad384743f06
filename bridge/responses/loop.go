// Package responses gives programmatic tool calling to any model that can call a function.
//
//	loop, err := responses.New(engine, &responses.Options{API: responses.Chat, BaseURL: "http://127.0.0.1:11434/v1"})
//	response, err := loop.Respond(ctx, &responses.Request{
//		Model: "qwen3", Input: []json.RawMessage{responses.User("Who is over budget?")},
//	})
//	fmt.Println(response.Text())
//
// The model gets one function, which takes a program and carries the declarations. A [Loop] runs each
// program and goes on until the model answers. Items, tools and events are JSON as OpenAI's Responses API
// spells them, whichever [API] the model speaks. Of a program the model is sent only the code and the output.
//
// An [Endpoint] serves a loop as /v1/responses.
package responses

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// API is a protocol that models speak.
type API string

// The APIs.
const (
	Responses API = "responses"
	Chat      API = "chat"      // Chat Completions
	Anthropic API = "anthropic" // Messages
)

// DefaultMaxTurns is the default of [Options.MaxTurns].
const DefaultMaxTurns = 25

const (
	defaultDeclarationBytes = 32_000
	defaultLife             = 24 * time.Hour
)

// Options configure a [Loop]. Zero means the default.
type Options struct {
	// API is what the model's server speaks. Default: Responses.
	API API
	// BaseURL is the address that the vendor's SDK would take. Default: OPENAI_BASE_URL
	// or ANTHROPIC_BASE_URL, and else the vendor's own.
	BaseURL string
	// Key defaults to OPENAI_API_KEY, or to ANTHROPIC_API_KEY and then ANTHROPIC_AUTH_TOKEN. There may be none.
	Key string
	// Retries bounds the further tries after a 408, 409, 429, 5xx or lost connection. Default: 4. Negative: none.
	Retries int
	// OnRetry hears of each failure that is tried again, before the wait. It may be nil, and must be safe for concurrent use.
	OnRetry func(failure error, wait time.Duration)
	// HTTPClient defaults to one that follows no redirect, which could take the key elsewhere.
	HTTPClient *http.Client

	// MaxTurns bounds the requests to the model for one response. Default: 25.
	MaxTurns int
	// DeclarationBytes bounds what the model is told of the tools; past it, programs search. Default: 32,000.
	DeclarationBytes int
	// Life is how long the engine's store keeps responses, records of requests that may
	// come again, and programs' images. Default: 24 hours.
	Life time.Duration
}

// Check returns the error with which [New] would refuse the options, before there is an engine to start.
func (o *Options) Check() error {
	_, err := o.client()
	return err
}

func (o *Options) client() (*model.Client, error) {
	if o.Life < 0 || o.MaxTurns < 0 || o.DeclarationBytes < 0 {
		return nil, errors.New("a loop's limits cannot be negative")
	}
	return model.New(model.Options{API: model.API(o.API), BaseURL: o.BaseURL, Key: o.Key, Retries: o.Retries, OnRetry: o.OnRetry, HTTPClient: o.HTTPClient})
}

// Loop answers requests with a model and an engine. It is safe for concurrent use, and holds nothing of a conversation.
type Loop struct {
	engine   *runtime.Engine
	client   *model.Client
	options  Options
	catalogs catalogs
}

// New returns a loop whose programs run on engine, with its tools. It sends nothing yet. options may be nil.
func New(engine *runtime.Engine, options *Options) (_ *Loop, err error) {
	if engine == nil {
		return nil, errors.New("a loop needs an engine")
	}
	l := &Loop{engine: engine, options: *cmp.Or(options, &Options{})}
	if l.client, err = l.options.client(); err != nil {
		return nil, err
	}
	l.options.Life = cmp.Or(l.options.Life, defaultLife)
	l.options.MaxTurns = cmp.Or(l.options.MaxTurns, DefaultMaxTurns)
	l.options.DeclarationBytes = cmp.Or(l.options.DeclarationBytes, defaultDeclarationBytes)
	return l, nil
}

// Respond asks the model and runs its programs until it answers, or until a function of the
// caller's is called. A program's failure goes to the model, and is no error here.
//
// The error is an *[Error] or the context's. The Response then says what had happened so far.
func (l *Loop) Respond(ctx context.Context, request *Request) (*Response, error) {
	parsed, err := request.parse()
	if err != nil {
		return &Response{}, publicError(err)
	}
	x, err := l.begin(ctx, parsed)
	if err != nil {
		return &Response{}, publicError(err)
	}
	err = x.run(ctx)
	return x.response(), publicError(err)
}

// Error is a refused or failed request, with the parts of OpenAI's error object.
type Error struct {
	// Status is the HTTP status that fits.
	Status            int
	Type, Code, Param string
	Message           string
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
	// Temporary says that the same request may succeed later.
	Temporary bool
}

func (e *Error) Error() string { return e.Message }

func publicError(err error) error {
	if failure, ok := errors.AsType[*model.Error](err); ok {
		return (*Error)(failure)
	}
	return err
}
