package modeltest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/responses/modeltest"
)

func post(model *modeltest.Model, path, body string) *httptest.ResponseRecorder {
	answer, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	request.Header.Set("Anthropic-Version", "2023-06-01")
	model.ServeHTTP(answer, request)
	return answer
}

func Example() {
	model := modeltest.New(func(seen modeltest.Conversation) modeltest.Turn {
		return modeltest.Turn{Text: "You said: " + seen.Prompt}
	})
	answer := httptest.NewRecorder()
	model.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(
		`{"model": "any", "stream": true, "messages": [{"role": "user", "content": "Hello"}]}`)))
	fmt.Println(answer.Header().Get("Content-Type"), model.Take()[0].Prompt)
	// Output: text/event-stream Hello
}

func TestItRefusesWhatARealServerWould(t *testing.T) {
	const call = `{"type":"function_call","call_id":"%s","name":"f","arguments":"{}"}`
	for _, test := range []struct{ path, fields, want string }{
		{"responses", `"input":[],"messages":[]`, "Unknown parameter: messages"},
		{"responses", `"input":[{"type":"program"}]`, "Invalid item type"},
		{"responses", `"input":[],"tools":[{"type":"function","name":"a.b"}]`, "Invalid function name"},
		{"responses", `"input":[` + fmt.Sprintf(call, "c") + `]`, "No output found"},
		{"responses", `"input":[` + fmt.Sprintf(call, "call_think_1") + `]`, "without its reasoning"},
		{"chat/completions", `"messages":[{"role":"tool","tool_call_id":"c","content":""}]`, "No call found"},
		{"messages", `"messages":[]`, "Missing required parameter: max_tokens"},
		{"messages", `"max_tokens":9,"messages":[{"role":"assistant"}]`, "roles must alternate"},
	} {
		got := post(modeltest.New(modeltest.Echo), "/v1/"+test.path, `{"model":"m","stream":true,`+test.fields+`}`)
		if got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), test.want) {
			t.Errorf("%s: got %d %s, want %q", test.fields, got.Code, got.Body, test.want)
		}
	}
}
