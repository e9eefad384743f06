package responses_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/runtime"
)

const twoPauses = `const paid = await tools.shop.pay();
const all = await Promise.all([1, 2, 3].map(n => tools.ticket({n})));
const last = await tools.note();
return [paid, all.length, all[2].state, last.length].join()`

func TestPauseAndResume(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		for _, store := range []bool{true, false} {
			for _, stream := range []bool{true, false} {
				// Each request goes to another replica than the one before.
				one := (&rig{api: api}).start(t)
				two := (&rig{api: api, store: one.store}).start(t)
				body := request(twoPauses, Fields{"store": store, "stream": stream})
				response := one.create(body)
				expect.Equal(t, kinds(response.List("output")), "program function_call function_call function_call")
				expect.Equal(t, response.Str("output.4.arguments")+response.Str("output.4.caller.caller_id"), `{"n":3}`+response.Str("output.1.call_id"))

				body = goOn(body, response, open)
				response = two.create(body)
				expect.Equal(t, kinds(response.List("output")), "function_call")
				expect.Equal(t, response.Int("usage.total_tokens"), 0)

				response = one.create(goOn(body, response, strings.Repeat("SECRET", 100_000)))
				expect.Equal(t, kinds(response.List("output")), "program_output message")
				expect.Equal(t, answerOf(response), "It gave: 1,3,open,600000")
				expect.Equal(t, one.payments.Load()+two.payments.Load(), 1)
				seen := append(one.model.Take(), two.model.Take()...)
				expect.Equal(t, len(seen), 2)
				expect.Equal(t, strings.Contains(seen[1].Body, "SECRET"), false)
			}
		}
	})
}

func TestOutputsOfFunctions(t *testing.T) {
	r := (&rig{}).start(t)
	for _, test := range []struct{ function, output, want string }{
		{"ticket", open, "object"},
		{"ticket", "An error occurred.", "the output is not JSON: An error occurred."},
		{"ticket", `{"error":"down"}`, "does not fit its output_schema"},
		{"note", "[1]", "object"},
		{"note", "007", "string"},
		{"note", "", "string"},
	} {
		body := request(fmt.Sprintf("try { return typeof await tools.%s({}) } catch (e) { return e.message }", test.function), nil)
		contains(t, answerOf(r.create(goOn(body, r.create(body), test.output))), test.want)
	}
}

func TestNamespace(t *testing.T) {
	r := (&rig{}).start(t)
	body := request("return (await tools.desk.ticket({n: 1})).state", Fields{"tools": []JSON{programs, model.Encode(Fields{"type": "namespace", "name": "desk", "tools": []JSON{ticket}})}})
	response := r.create(body)
	expect.Equal(t, response.Str("output.2.namespace")+" "+response.Str("output.2.name"), "desk ticket")
	expect.Equal(t, answerOf(r.create(goOn(body, response, open))), "It gave: open")
}

func TestResumeSentTwiceRepeatsNoWrite(t *testing.T) {
	// The model follows the resumed program with another, which writes too.
	r := (&rig{script: func(seen Conversation) Turn {
		if len(seen.Results) == 1 {
			return writes("return await tools.shop.pay()")
		}
		return modeltest.Echo(seen)
	}}).start(t)
	first := request("await tools.ticket({n: 1}); await tools.shop.pay()", Fields{"store": false})
	paused := r.create(first)
	answers := make([]JSON, 6)
	var sending sync.WaitGroup
	for i := range answers {
		sending.Go(func() { answers[i] = r.create(goOn(first, paused, open).With(Fields{"stream": i%2 == 0})) })
	}
	sending.Wait()
	expect.Equal(t, len(slices.Compact(answers)), 1)
	expect.Equal(t, answerOf(answers[0]), "It gave: 2")
	expect.Equal(t, r.payments.Load(), 2)
	expect.Equal(t, r.post(goOn(first, paused, `{"state":"closed"}`)).Str("error.code"), "program_already_resumed")
}

func TestIdempotencyKey(t *testing.T) {
	failure := Turn{Status: 500, Header: http.Header{"Retry-After": {"3600"}}}
	pay := writes("return await tools.shop.pay()")
	r := (&rig{script: turns(pay, failure, pay, failure)}).start(t)
	body := request("return await tools.shop.pay()", nil)

	got := r.post(body)
	expect.Equal(t, got.header.Get("X-Should-Retry"), "false")
	contains(t, got.Str("error.message"), "shop.pay")

	// With a key, the second try goes on from where the first one failed.
	expect.Equal(t, r.post(body, "Idempotency-Key", "k").header.Get("X-Should-Retry"), "true")
	response := r.create(body.With(Fields{"stream": true}), "Idempotency-Key", "k")
	expect.Equal(t, kinds(response.List("output"))+" "+answerOf(response), "program program_output message It gave: 2")
	expect.Equal(t, r.create(body, "Idempotency-Key", "k"), response)
	expect.Equal(t, r.payments.Load(), 2)

	expect.Equal(t, r.post(request("other", nil), "Idempotency-Key", "k").Str("error.code"), "idempotency_key_reused")
	expect.Equal(t, answerOf(r.create(body, "Idempotency-Key", "k", "Authorization", "Bearer b")), "It gave: 3")
}

func TestClientLeavesDuringAProgram(t *testing.T) {
	r := &rig{}
	leaving, leave := context.WithCancel(t.Context())
	left := make(chan struct{})
	r.tools = append(r.shop(), runtime.Tool{Name: "slow", Call: func(context.Context, json.RawMessage) (runtime.Reply, error) {
		leave()
		<-left
		return runtime.Reply{}, nil
	}})
	r.start(t)
	body := request("await tools.shop.pay(); await tools.slow(); return await tools.shop.pay()", nil)
	post, err := http.NewRequestWithContext(leaving, http.MethodPost, r.url+"/responses", strings.NewReader(string(body)))
	expect.NoError(t, err)
	post.Header = http.Header{"Authorization": {"Bearer a"}, "Idempotency-Key": {"k"}}
	if got, err := http.DefaultClient.Do(post); err == nil {
		got.Body.Close()
		t.Fatal("the request was answered")
	}
	close(left)
	expect.Equal(t, answerOf(r.create(body, "Idempotency-Key", "k")), "It gave: 2")
	expect.Equal(t, r.payments.Load(), 2)
}

func TestChangedStateIsRefused(t *testing.T) {
	r := (&rig{}).start(t)
	first := request("await Promise.all([tools.ticket({n: 1}), tools.ticket({n: 2})]); return await tools.shop.pay()", Fields{"store": false})
	body := goOn(first, r.create(first), open)
	other := goOn(first, r.create(first), open).List("input")
	// The items are: user, reasoning, program, two calls, two outputs.
	for want, change := range map[string]func([]JSON) []JSON{
		"has been changed": func(items []JSON) []JSON { items[2] = items[2].With(Fields{"code": "return 1"}); return items },
		"was not made here": func(items []JSON) []JSON {
			items[2] = items[2].With(Fields{"fingerprint": other[2].Get("fingerprint")})
			return items
		},
		"no function_call_output":       func(items []JSON) []JSON { return items[:6] },
		"send them all":                 func(items []JSON) []JSON { return append(items[:4], items[5]) },
		"neither a program_output":      func(items []JSON) []JSON { return items[:3] },
		"which does not come before it": func(items []JSON) []JSON { return slices.Delete(items, 2, 3) },
		"not those that it made": func(items []JSON) []JSON {
			for i := 3; i < len(items); i++ {
				items[i] = items[i].With(Fields{"call_id": other[i].Get("call_id")})
			}
			return items
		},
	} {
		got := r.post(body.With(Fields{"input": change(body.List("input"))}))
		expect.Equal(t, got.status, http.StatusBadRequest)
		contains(t, got.Str("error.message"), want)
	}
	expect.Equal(t, r.post(body, "Authorization", "Bearer b").Str("error.param"), "input[2].fingerprint")
	contains(t, r.post(body.With(Fields{"tools": []JSON{programs}})).Str("error.message"), "send the same tools again")
	expect.Equal(t, answerOf(r.create(body)), "It gave: 1")
}

// A forgetful store has let its journals expire.
type forgetful struct{ runtime.Store }

func (f forgetful) Get(ctx context.Context, key runtime.Key) ([]byte, error) {
	if strings.HasPrefix(key.Name, "journal/") {
		return nil, nil
	}
	return f.Store.Get(ctx, key)
}

func TestExpiredProgram(t *testing.T) {
	r := (&rig{store: forgetful{runtime.NewMemoryStore(1 << 20)}}).start(t)
	body := request("await tools.note()", nil)
	expect.Equal(t, r.post(goOn(body, r.create(body), "")).Str("error.code"), "program_expired")
}

func TestApprovalIsDenied(t *testing.T) {
	r := (&rig{}).start(t)
	contains(t, answerOf(r.create(request("await tools.shop.refund()", nil))), "nobody can be asked")
	expect.Equal(t, r.payments.Load(), 0)
}

func TestNoProgramsUnlessAskedFor(t *testing.T) {
	r := (&rig{script: turns(Turn{Calls: []Call{{Name: "ask", Arguments: "{}"}}})}).start(t)
	body := request("go", Fields{"tools": []JSON{ask}, "stream": true})
	expect.Equal(t, answerOf(r.create(goOn(body, r.create(body), "yes"))), "It gave: yes")
	expect.Equal(t, fmt.Sprint(r.model.Take()[0].Tools), "[ask]")

	r.create(request("go", Fields{"tool_choice": Fields{"type": "allowed_tools", "mode": "auto", "tools": []JSON{note}}}))
	expect.Equal(t, fmt.Sprint(r.model.Take()[0].Tools), "[note]")
}

func TestStoredResponses(t *testing.T) {
	r := (&rig{script: func(seen Conversation) Turn { return Turn{Text: fmt.Sprint(len(JSON(seen.Body).List("input")))} }}).start(t)
	var response JSON
	for turn := range 70 {
		response = r.create(request("more", Fields{"previous_response_id": response.Get("id")}))
		expect.Equal(t, answerOf(response), fmt.Sprint(2*turn+1))
	}
	address, next := r.url+"/responses/"+response.Str("id"), request("more", Fields{"previous_response_id": response.Get("id")})
	expect.Equal(t, r.send(http.MethodGet, address, "").JSON, response)
	expect.Equal(t, r.send(http.MethodGet, address, "", "Authorization", "Bearer b").status, http.StatusNotFound)
	expect.Equal(t, r.post(next, "Authorization", "Bearer b").Str("error.code"), "previous_response_not_found")
	expect.Equal(t, r.send(http.MethodDelete, address, "").Get("deleted"), "true")
	expect.Equal(t, r.post(next).Str("error.code"), "previous_response_not_found")
	expect.Equal(t, r.send(http.MethodGet, r.url+"/responses/"+r.create(request("go", Fields{"store": false})).Str("id"), "").status, http.StatusNotFound)
}

func TestRefusalsNameTheField(t *testing.T) {
	r := (&rig{api: responses.Chat}).start(t)
	for _, test := range []struct {
		param string
		body  JSON
	}{
		{"", `{"model":`},
		{"", `[]`},
		{"", `{"model":"a","model":"b"}`},
		{"", JSON(strings.Repeat("[", 100_000))},
		{"model", `{"input":"hi"}`},
		{"input", `{"model":"m"}`},
		{"input", request("go", Fields{"input": 7})},
		{"input[0]", request("go", Fields{"input": JSON(`[7]`)})},
		{"input[0]", request("go", Fields{"input": JSON(`[{"type":"item_reference","id":"x"}]`)})},
		{"stream", request("go", Fields{"stream": "yes"})},
		{"background", request("go", Fields{"background": true, "stream": true})},
		{"conversation", request("go", Fields{"conversation": "c"})},
		{"max_output_tokens", request("go", Fields{"max_output_tokens": 1.5})},
		{"truncation", request("go", Fields{"truncation": "auto", "stream": true})},
		{"tools", request("go", Fields{"tools": []JSON{ticket}})},
		{"tools", request("go", Fields{"tools": JSON(`[{"type":"web_search"}]`)})},
		{"tools[1].name", request("go", Fields{"tools": []JSON{ask, ask}})},
		{"tools[0].allowed_callers", request("go", Fields{"tools": []JSON{ask.With(Fields{"allowed_callers": []JSON{}})}})},
		{"tools[0].allowed_callers", request("go", Fields{"tools": []JSON{note.With(Fields{"type": "custom"}), programs}})},
		{"tool_choice", request("go", Fields{"tool_choice": Fields{"type": "function", "name": "ticket"}})},
		{"tool_choice", request("go", Fields{"tools": []JSON{ask}, "tool_choice": programs})},
	} {
		got := r.post(test.body)
		if got.status != http.StatusBadRequest || got.Str("error.type") != "invalid_request_error" || got.Str("error.param") != test.param {
			t.Errorf("%.200s\ngot %d %.300s, want a refusal of %q", test.body, got.status, got.JSON, test.param)
		}
	}
	expect.Equal(t, len(r.model.Take()), 0)
}

func TestFailuresOfTheModel(t *testing.T) {
	r := (&rig{script: turns(Turn{Status: 401}, Turn{Status: 429, Header: http.Header{"Retry-After": {"120"}}}, writes("return 1"), Turn{Status: 400})}).start(t)
	body := request("go", Fields{"stream": true})
	expect.Equal(t, r.post(body).Str("error.code"), "model_key_refused")
	got := r.post(body)
	expect.Equal(t, fmt.Sprint(got.status, " ", got.header.Get("Retry-After")), "429 120")
	response := r.create(body)
	expect.Equal(t, response.Str("status")+" "+kinds(response.List("output")), "failed program program_output")
	contains(t, response.Str("error.message"), "the script says no")
}

func TestAWrongTokenIsRefusedInOpenAIsShape(t *testing.T) {
	r := (&rig{script: turns()}).start(t)
	got := r.send(http.MethodPost, r.url+"/responses", JSON(`{}`), "Authorization", "Bearer wrong")
	if got.status != http.StatusUnauthorized || !strings.HasPrefix(string(got.JSON), `{"error":{`) || !strings.Contains(string(got.JSON), "invalid_request_error") {
		t.Errorf("got %d %s", got.status, got.JSON)
	}
}
