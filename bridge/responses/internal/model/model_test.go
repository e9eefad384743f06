package model_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses/internal/model"
)

// canned answers every request with these events, and keeps the last request's body.
func canned(t *testing.T, api model.API, events ...string) (client *model.Client, body *string) {
	body = new(string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		*body = string(sent)
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		for _, event := range events {
			fmt.Fprintf(w, ": keep-alive\r\n\r\ndata: %s\r\n\r\n", event)
		}
	}))
	t.Cleanup(server.Close)
	client, err := model.New(model.Options{API: api, BaseURL: server.URL, Key: "sk-not-a-real-key", Retries: -1})
	if err != nil {
		t.Fatal(err)
	}
	return client, body
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

const stop = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`

func TestWhatAModelWroteGoesBackToIt(t *testing.T) {
	for name, test := range map[string]struct {
		api          model.API
		events, want []string
	}{
		"calls that share an index": {model.Chat, []string{
			delta(`"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\":1}"}}]`),
			delta(`"tool_calls":[{"index":0,"id":"b","function":{"name":"g"}}]`), stop,
		}, []string{`{"function":{"arguments":"{\"n\":1}","name":"f"},"id":"a"`, `{"function":{"arguments":"{}","name":"g"},"id":"b"`}},
		"interleaved calls without ids": {model.Chat, []string{
			delta(`"tool_calls":[{"index":0,"function":{"name":"f","arguments":"{\"n\""}},{"index":1,"function":{"name":"g","arguments":"{}"}}]`),
			delta(`"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]`), stop,
		}, []string{`{"arguments":"{\"n\":1}","name":"f"},"id":"call_`}},
		"unknown fields of a message": {model.Chat, []string{
			delta(`"reasoning":"a","reasoning_details":[{"n":1}]`), delta(`"reasoning":"b","reasoning_details":[{"n":2}]`), delta(`"content":"Hi"`), stop,
		}, []string{`{"content":"Hi","reasoning":"ab","reasoning_details":[{"n":1},{"n":2}],"role":"assistant"}`}},
		"hidden thinking": {model.Anthropic, []string{
			`{"type":"content_block_start","content_block":{"type":"redacted_thinking","data":"xyz"}}`, `{"type":"content_block_stop"}`,
			`{"type":"content_block_start","content_block":{"type":"thinking","thinking":""}}`,
			`{"type":"content_block_delta","delta":{"type":"signature_delta","signature":"s"}}`, `{"type":"content_block_stop"}`, `{"type":"message_stop"}`,
		}, []string{`[{"type":"redacted_thinking","data":"xyz"},{"signature":"s","thinking":"","type":"thinking"}]`}},
		"an unknown item": {model.Responses, []string{
			`{"type":"response.output_item.done","output_index":0,"item":{"type":"new","z":1e400,"a":"\ud83d"}}`, `{"type":"response.completed","response":{}}`,
		}, []string{`{"type":"new","z":1e400,"a":"\ud83d"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			client, body := canned(t, test.api, test.events...)
			request := &model.Request{Model: "m"}
			for range 2 {
				reply, err := client.Send(t.Context(), request, nil)
				if err != nil {
					t.Fatal(err)
				}
				request.Input = reply.Output
			}
			for _, want := range test.want {
				if !strings.Contains(*body, want) {
					t.Errorf("%s\nis not in\n%s", want, *body)
				}
			}
		})
	}
}

func TestBrokenStreams(t *testing.T) {
	for _, test := range []struct {
		api         model.API
		event, want string
	}{
		{model.Chat, `{"error":{"message":"bad key sk-not-a-real-key"}}`, "the model failed: bad key [key]"},
		{model.Chat, `{"choices":[{"finish_reason":"abort"}]}`, "ended early"},
		{model.Chat, `{"choices":`, "no whole answer"},
		{model.Anthropic, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, "Overloaded"},
		{model.Responses, `{"type":"response.failed","response":{"error":{"code":"server_error","message":"Sorry"}}}`, "Sorry"},
		{model.Responses, `{"type":"error","message":"Sorry"}`, "Sorry"},
	} {
		client, _ := canned(t, test.api, test.event)
		if _, err := client.Send(t.Context(), &model.Request{Model: "m"}, nil); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.event, err, test.want)
		}
	}
}

func TestKeysComeFromTheUsualVariables(t *testing.T) {
	var got http.Header
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got = r.Header
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	for _, test := range []struct {
		api                            model.API
		variable, header, want, advice string
	}{
		{model.Responses, "OPENAI_API_KEY", "Authorization", "Bearer sesame", "check OPENAI_API_KEY"},
		{model.Chat, "OPENAI_API_KEY", "Authorization", "Bearer sesame", "check OPENAI_API_KEY"},
		{model.Chat, "ANTHROPIC_API_KEY", "Authorization", "", "OPENAI_API_KEY is not set"},
		{model.Anthropic, "ANTHROPIC_API_KEY", "X-Api-Key", "sesame", "check ANTHROPIC_API_KEY"},
		{model.Anthropic, "ANTHROPIC_AUTH_TOKEN", "Authorization", "Bearer sesame", "check ANTHROPIC_AUTH_TOKEN"},
		{model.Anthropic, "OPENAI_API_KEY", "Authorization", "", "ANTHROPIC_API_KEY is not set"},
	} {
		for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
			t.Setenv(name, "")
		}
		t.Setenv(test.variable, " sesame\r\n")
		client := expect.Must(model.New(model.Options{API: test.api, BaseURL: server.URL}))
		if _, err := client.Send(t.Context(), &model.Request{}, nil); got.Get(test.header) != test.want || !strings.Contains(fmt.Sprint(err), test.advice) {
			t.Errorf("%+v: sent %q, and got %v", test, got.Get(test.header), err)
		}
	}
}

func TestAWrongAddressGetsAdvice(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/chat/completions" {
			http.Error(w, `{"error":{"message":"model \"nope\" not found"}}`, http.StatusNotFound)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for _, test := range []struct {
		api       model.API
		path, end string
	}{
		{model.Responses, "/v1", "at /v1/responses: a server that has only Chat Completions needs --api chat)"},
		{model.Chat, "", "at /chat/completions: most base URLs end in /v1)"},
		{model.Chat, "/v1", `model "nope" not found`},
	} {
		client := expect.Must(model.New(model.Options{API: test.api, BaseURL: server.URL + test.path, Key: "none"}))
		if _, err := client.Send(t.Context(), &model.Request{}, nil); !strings.HasSuffix(fmt.Sprint(err), test.end) {
			t.Errorf("got %v, want it to end in %q", err, test.end)
		}
	}
}
