package responses_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/runtime"
)

type (
	JSON         = model.JSON
	Fields       = model.Fields
	Turn         = modeltest.Turn
	Call         = modeltest.Call
	Conversation = modeltest.Conversation
)

const (
	programs JSON = `{"type":"programmatic_tool_calling"}`
	ticket   JSON = `{"type":"function","name":"ticket","allowed_callers":["programmatic"],"parameters":{"type":"object","properties":{"n":{"type":"number"}}},
		"output_schema":{"type":"object","properties":{"state":{"type":"string"}},"required":["state"]}}`
	note  JSON = `{"type":"function","name":"note","allowed_callers":["direct","programmatic"]}`
	ask   JSON = `{"type":"function","name":"ask"}`
	open       = `{"state":"open"}`
	pixel      = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)

// A rig is an engine, a loop and an endpoint in front of a scripted model. The zero value uses modeltest.Echo.
type rig struct {
	api     responses.API
	script  func(Conversation) Turn
	store   runtime.Store
	tools   []runtime.Tool
	workers int
	options responses.Options

	testing.TB
	model         *modeltest.Model
	engine        *runtime.Engine
	loop          *responses.Loop
	modelURL, url string
	payments      atomic.Int32
}

func contains[T ~string](t testing.TB, got T, want string) {
	t.Helper()
	if !strings.Contains(string(got), want) {
		t.Fatalf("%q is not in %.2000s", want, got)
	}
}

func eachAPI(t *testing.T, test func(*testing.T, responses.API)) {
	for _, api := range []responses.API{responses.Responses, responses.Chat, responses.Anthropic} {
		t.Run(string(api), func(t *testing.T) { test(t, api) })
	}
}

func (r *rig) shop() []runtime.Tool {
	pay := func(context.Context, json.RawMessage) (runtime.Reply, error) {
		return runtime.Reply{Value: json.RawMessage(model.Encode(r.payments.Add(1)))}, nil
	}
	return []runtime.Tool{
		{Server: "shop", Name: "pay", Call: pay},
		{Server: "shop", Name: "refund", Call: pay, NeedsApproval: true},
		{Server: "shop", Name: "dump", ReadOnly: true, Call: func(context.Context, json.RawMessage) (runtime.Reply, error) {
			return runtime.Reply{Text: strings.Repeat("SECRET\n", 100_000)}, nil
		}},
	}
}

func (r *rig) start(t testing.TB) *rig {
	if r.script == nil {
		r.script = modeltest.Echo
	}
	if r.tools == nil {
		r.tools = r.shop()
	}
	r.TB, r.model, r.store = t, modeltest.New(r.script), cmp.Or(r.store, runtime.NewMemoryStore(1<<30))
	server := httptest.NewServer(r.model)
	t.Cleanup(server.Close)
	r.modelURL = server.URL + "/v1"

	var err error
	r.engine, err = runtime.New(&runtime.Options{Tools: r.tools, Store: r.store, Workers: r.workers, Approver: func(_ context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
		return []runtime.Decision{runtime.Allow}, nil
	}})
	expect.NoError(t, err)
	t.Cleanup(func() { _ = r.engine.Close() })
	r.options.API, r.options.BaseURL, r.options.Key = r.api, r.modelURL, "the model's key"
	r.loop, err = responses.New(r.engine, &r.options)
	expect.NoError(t, err)

	front, err := httpfront.Listen("127.0.0.1:0", &httpfront.Options{Tokens: []httpfront.Token{{Caller: "a", Secret: "a"}, {Caller: "b", Secret: "b"}}})
	expect.NoError(t, err)
	responses.NewEndpoint(r.loop, nil).Mount(front)
	r.url = "http://" + front.Address() + "/v1"
	stopped := make(chan error)
	go func() { stopped <- front.Serve(t.Context()) }()
	t.Cleanup(func() { expect.NoError(t, <-stopped) })
	return r
}

func (r *rig) respond(prompt string, change func(*responses.Request)) (*responses.Response, error) {
	request := &responses.Request{Model: "m", Input: []json.RawMessage{responses.User(prompt)}}
	if change != nil {
		change(request)
	}
	return r.loop.Respond(r.Context(), request)
}

type answer struct {
	JSON
	status int
	header http.Header
}

// send makes a request as the caller "a", unless the pairs of headers say otherwise.
func (r *rig) send(method, address string, body JSON, headers ...string) answer {
	request, err := http.NewRequestWithContext(r.Context(), method, address, strings.NewReader(string(body)))
	expect.NoError(r, err)
	request.Header.Set("Authorization", "Bearer a")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	got, err := http.DefaultClient.Do(request)
	expect.NoError(r, err)
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	expect.NoError(r, err)
	return answer{JSON(text), got.StatusCode, got.Header}
}

func (r *rig) post(body JSON, headers ...string) answer {
	return r.send(http.MethodPost, r.url+"/responses", body, headers...)
}

// create returns the response to a request that must be accepted. It holds a stream to the rules of the clients.
func (r *rig) create(body JSON, headers ...string) JSON {
	r.Helper()
	got := r.post(body, headers...)
	if got.status != http.StatusOK {
		r.Fatalf("%d: %s", got.status, got.JSON)
	}
	if body.Get("stream") != "true" {
		return got.JSON
	}
	var events, added, done []JSON
	for line := range strings.Lines(string(got.JSON)) {
		if data, ok := strings.CutPrefix(strings.TrimSpace(line), "data: "); ok {
			event := JSON(data)
			expect.Equal(r, event.Int("sequence_number"), len(events))
			switch events = append(events, event); event.Type() {
			case "response.output_item.added":
				expect.Equal(r, event.Int("output_index"), len(added))
				added = append(added, event.Get("item"))
			case "response.output_item.done":
				expect.Equal(r, event.Str("item.id"), added[event.Int("output_index")].Str("id"))
				done = append(done, event.Get("item"))
			}
		}
	}
	response := events[len(events)-1].Get("response")
	expect.Equal(r, events[0].Type()+" "+events[0].Str("response.id"), "response.created "+response.Str("id"))
	expect.Equal(r, events[len(events)-1].Type(), "response."+response.Str("status"))
	expect.Equal(r, model.Encode(done), response.Get("output"))
	return response
}

func request(prompt string, changes Fields) JSON {
	return model.Encode(Fields{"model": "m", "input": []JSON{model.User(prompt)}, "tools": []JSON{programs, ticket, note, ask}}).With(changes)
}

// goOn makes the request that answers every call of a response with output: by its id if it is stored, and else with all the items.
func goOn(body, response JSON, output any) JSON {
	var outputs []JSON
	for _, call := range parsed(response).Calls() {
		outputs = append(outputs, model.Encode(Fields{"type": "function_call_output", "call_id": call.ID, "caller": JSON(call.Item).Get("caller"), "output": output}))
	}
	if body.Get("store") != "false" {
		return body.With(Fields{"previous_response_id": response.Get("id"), "input": outputs})
	}
	return body.With(Fields{"input": append(append(body.List("input"), response.List("output")...), outputs...)})
}

// kinds lists the items' types, without reasoning.
func kinds(items []JSON) string {
	var list []string
	for _, item := range items {
		if item.Type() != "reasoning" {
			list = append(list, item.Type())
		}
	}
	return strings.Join(list, " ")
}

func convert[To, From ~string | ~[]byte](list []From) (converted []To) {
	for _, element := range list {
		converted = append(converted, To(element))
	}
	return converted
}

func parsed(response JSON) *responses.Response {
	return &responses.Response{Output: convert[json.RawMessage](response.List("output"))}
}

func answerOf(response JSON) string { return parsed(response).Text() }

// turns is a script that gives each turn once, and then repeats the last result.
func turns(list ...Turn) func(Conversation) Turn {
	var given atomic.Int32
	return func(seen Conversation) Turn {
		if n := int(given.Add(1)); n <= len(list) {
			return list[n-1]
		}
		return modeltest.Echo(seen)
	}
}

func writes(code string) Turn { return Turn{Calls: []Call{modeltest.Program(code)}} }
