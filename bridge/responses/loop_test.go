package responses_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/runtime"
)

func TestLargeResultNeverReachesTheModel(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api}).start(t)
		var calls []runtime.Call
		response, err := r.respond(`return (await tools.shop.dump()).length`, func(request *responses.Request) {
			request.OnCall = func(call runtime.Call) { calls = append(calls, call) }
		})
		expect.NoError(t, err)
		expect.Equal(t, response.Text(), "It gave: 700000")
		items := convert[JSON](response.Output)
		expect.Equal(t, kinds(items), "program function_call function_call_output program_output message")
		program, call, output := items[1], items[2], items[3]
		expect.Equal(t, call.Str("caller.caller_id")+" "+call.Str("namespace")+" "+call.Str("name"), program.Str("call_id")+" shop dump")
		expect.Equal(t, len(output.Str("output")), 700_000)
		expect.Equal(t, len(calls), 1)
		expect.Equal(t, response.Usage, responses.Usage{Input: 200, Cached: 80, Output: 40})

		// Nor does it when the transcript is sent again.
		_, err = r.respond("first", func(request *responses.Request) {
			request.Input = append(append(request.Input, response.Output...), responses.User("And now?"))
		})
		expect.NoError(t, err)
		seen := r.model.Take()
		expect.Equal(t, len(seen), 3)
		for _, request := range seen {
			if strings.Contains(request.Body, "SECRET") || len(request.Body) > 4000 {
				t.Fatalf("the model was sent %d bytes: %.300s", len(request.Body), request.Body)
			}
		}
	})
}

func TestPrefixIsStable(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api, script: turns(
			Turn{Reasoning: "hm", Text: "Looking.", Calls: []Call{{Name: "execute", Arguments: `{ "code" : "return 1" }`}, {Name: "ask", Arguments: "{}"}}},
			writes(`return await tools.ticket({n: 1})`),
		)}).start(t)
		body := request("go", Fields{"store": false, "instructions": "Be brief."})
		for range 2 {
			body = goOn(body, r.create(body), open)
		}
		expect.Equal(t, answerOf(r.create(body)), "It gave: "+open)
		seen := r.model.Take()
		history := func(request Conversation) string {
			return strings.TrimSuffix(string(JSON(request.Body).Get("input")+JSON(request.Body).Get("messages")), "]")
		}
		for i := range seen[1:] {
			expect.Equal(t, JSON(seen[i+1].Body).Get("tools"), JSON(seen[0].Body).Get("tools"))
			if !strings.HasPrefix(history(seen[i+1]), history(seen[i])) {
				t.Fatalf("%s\ndoes not begin with\n%s", history(seen[i+1]), history(seen[i]))
			}
		}
		expect.Equal(t, fmt.Sprint(seen[2].Results), fmt.Sprint([]string{"1", open, open}))
	})
}

func TestCutOffProgramNeverRuns(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		pay := writes("await tools.shop.pay()").Calls
		r := (&rig{api: api, script: turns(Turn{Calls: pay, CutOff: true}, Turn{Text: "Paying.", Calls: pay, Drop: true})}).start(t)
		response := r.create(request("go", Fields{"stream": true}))
		expect.Equal(t, response.Str("status")+" "+response.Str("incomplete_details.reason"), "incomplete max_output_tokens")
		expect.Equal(t, kinds(response.List("output")), "")
		_, err := r.respond("go", func(request *responses.Request) { request.OnEvent = func(json.RawMessage) {} })
		contains(t, fmt.Sprint(err), "the stream ended early")
		expect.Equal(t, r.payments.Load(), 0)
	})
}

func TestRetries(t *testing.T) {
	soon := http.Header{"Retry-After": {"0"}}
	for name, test := range map[string]struct {
		turns            []Turn
		requests, status int
	}{
		"429 and 5xx":   {[]Turn{{Status: 429, Header: soon}, {Status: 503, Header: http.Header{"Retry-After-Ms": {"1"}}}, {Status: 529, Header: soon}}, 5, 0},
		"lost stream":   {[]Turn{{Text: "It", Drop: true}}, 3, 0},
		"400":           {[]Turn{{Status: 400}}, 1, 400},
		"long wait":     {[]Turn{{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}}, 1, 429},
		"told not to":   {[]Turn{{Status: 500, Header: http.Header{"X-Should-Retry": {"false"}}}}, 1, 500},
		"redirect":      {[]Turn{{Status: 307, Header: http.Header{"Location": {"/v1/messages"}}}}, 1, 502},
		"never settles": {[]Turn{{Status: 500, Header: soon}, {Status: 500, Header: soon}, {Status: 500, Header: soon}, {Status: 500, Header: soon}, {Status: 500}}, 5, 500},
	} {
		t.Run(name, func(t *testing.T) {
			retries := 0
			r := (&rig{script: turns(test.turns...), options: responses.Options{OnRetry: func(error, time.Duration) { retries++ }}}).start(t)
			status := 0
			if _, err := r.respond("return 1", nil); err != nil {
				failure, _ := errors.AsType[*responses.Error](err)
				status = failure.Status
			}
			expect.Equal(t, status, test.status)
			expect.Equal(t, len(r.model.Take()), test.requests)
			expect.Equal(t, retries, min(len(test.turns), test.requests-1))
		})
	}
}

func TestBounds(t *testing.T) {
	r := (&rig{script: func(Conversation) Turn { return writes("return 1") }, options: responses.Options{MaxTurns: 3}}).start(t)
	expect.Equal(t, r.create(request("go", nil)).Str("incomplete_details.reason"), "max_messages")
	expect.Equal(t, len(r.model.Take()), 3)

	expect.Equal(t, r.create(request("go", Fields{"max_output_tokens": 50})).Str("incomplete_details.reason"), "max_output_tokens")
	seen := r.model.Take()
	expect.Equal(t, len(seen), 2)
	expect.Equal(t, JSON(seen[1].Body).Int("max_output_tokens"), 50-20)
}

func TestRepairRepeatsNoWrite(t *testing.T) {
	r := (&rig{script: func(seen Conversation) Turn {
		if len(seen.Results) != 1 {
			return modeltest.Echo(seen)
		}
		id := regexp.MustCompile(`retry "(\w+)"`).FindStringSubmatch(seen.Results[0])[1]
		return Turn{Calls: []Call{{Name: "execute", Arguments: string(model.Encode(Fields{"code": "return await tools.shop.pay()", "retry": id}))}}}
	}}).start(t)
	response := r.create(request("await tools.shop.pay(); throw new Error('oops')", nil))
	expect.Equal(t, response.Str("output.2.status"), "incomplete")
	expect.Equal(t, answerOf(response), "It gave: 1")
	expect.Equal(t, r.payments.Load(), 1)
}

func TestWrongCallsGoBackToTheModel(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api, script: turns(Turn{Calls: []Call{
			{Name: "ticket", Arguments: `{"n":1}`}, {Name: "execute", Arguments: `{"code": "return 1`}, modeltest.Program("await tools.ask()"),
		}})}).start(t)
		response := r.create(request("go", Fields{"stream": true}))
		expect.Equal(t, kinds(response.List("output")), "program program program program_output program_output program_output message")
		seen := r.model.Take()[1]
		expect.Equal(t, strings.Join(seen.Tools, " "), "note ask execute")
		contains(t, seen.Results[0], `"ticket" cannot be called directly`)
		contains(t, seen.Results[1], "takes valid JSON")
		contains(t, seen.Results[2], "nothing ran")
		contains(t, strings.ReplaceAll(seen.Body, " ", ""), "state:string")
	})
}

func TestImagesReachTheModel(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api}).start(t)
		body := request("image((await tools.note())[0])", Fields{"store": false})
		body = goOn(body, r.create(body), []Fields{{"type": "input_image", "image_url": "data:image/png;base64," + pixel}})
		body = goOn(body, r.create(body), "")
		r.create(body.With(Fields{"input": append(body.List("input"), model.User("Again?"))}))
		seen := r.model.Take()
		expect.Equal(t, [3]int{seen[0].Images, seen[1].Images, seen[2].Images}, [3]int{0, 1, 1})
	})
}

func TestDirectMode(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api, script: turns(Turn{Reasoning: "hm", Calls: []Call{
			{Name: "shop_dump", Arguments: "{}"}, {Name: "nothing", Arguments: "{}"}, {Name: "shop_pay", Arguments: "[1]"}, {Name: "shop_refund"},
		}})}).start(t)
		response, err := r.respond("go", func(request *responses.Request) { request.Direct = true })
		expect.NoError(t, err)
		expect.Equal(t, response.Text(), "It gave: 1")
		seen := r.model.Take()[1]
		expect.Equal(t, strings.Join(seen.Tools, " "), "shop_pay shop_refund shop_dump")
		expect.Equal(t, len(seen.Results[0]), 700_000)
		contains(t, seen.Results[1], "no function named")
		contains(t, seen.Results[2], "not a valid JSON object")
	})
}

func TestFieldsAreTranslated(t *testing.T) {
	want := map[responses.API]map[string]JSON{
		responses.Responses: {"max_output_tokens": "99", "reasoning.effort": `"high"`, "text.format.name": `"n"`, "tool_choice.name": `"execute"`, "store": "false"},
		responses.Chat:      {"max_completion_tokens": "99", "reasoning_effort": `"high"`, "response_format.json_schema.name": `"n"`, "tool_choice.function.name": `"execute"`},
		responses.Anthropic: {"max_tokens": "99", "output_config.effort": `"high"`, "output_config.format.schema.type": `"object"`,
			"tool_choice": `{"disable_parallel_tool_use":true,"name":"execute","type":"tool"}`},
	}
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api}).start(t)
		response := r.create(request("return 1", Fields{
			"max_output_tokens": 99, "reasoning": Fields{"effort": "high"}, "tool_choice": programs, "parallel_tool_calls": false, "metadata": Fields{"k": "v"},
			"text": JSON(`{"format":{"type":"json_schema","name":"n","schema":{"type":"object"}}}`), "x_id": JSON(`{"z":9007199254740993,"a":1.0}`),
		}))
		seen := r.model.Take()
		for path, value := range want[api] {
			expect.Equal(t, JSON(seen[0].Body).Get(path), value)
		}
		expect.Equal(t, JSON(seen[0].Body).Get("x_id"), `{"z":9007199254740993,"a":1.0}`)
		contains(t, seen[0].Header.Get("Authorization")+seen[0].Header.Get("X-Api-Key"), "the model's key")
		if choice := JSON(seen[1].Body).Get("tool_choice"); strings.Contains(string(choice), "execute") {
			t.Fatalf("the second turn is forced too: %s", choice)
		}
		expect.Equal(t, response.Str("metadata.k"), "v")
		if api == responses.Responses {
			expect.Equal(t, response.Str("x_region")+" "+response.Str("output.3.phase"), "here final_answer")
		}
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	var waits []time.Duration
	r := (&rig{
		script:  turns(Turn{Status: 429, Header: http.Header{"Retry-After": {"0.25"}}}),
		options: responses.Options{OnRetry: func(_ error, wait time.Duration) { waits = append(waits, wait) }},
	}).start(t)
	_, err := r.respond("return 1", nil)
	expect.NoError(t, err)
	expect.Equal(t, fmt.Sprint(waits), "[250ms]")
}

func TestRequestsFromGoAreChecked(t *testing.T) {
	r := (&rig{}).start(t)
	for param, change := range map[string]func(*responses.Request){
		"input[1]":    func(request *responses.Request) { request.Input = append(request.Input, nil) },
		"tools[0]":    func(request *responses.Request) { request.Tools = []json.RawMessage{[]byte(`{"type":`)} },
		"tool_choice": func(request *responses.Request) { request.ToolChoice = []byte("auto") },
		"temperature": func(request *responses.Request) { request.Fields = map[string]any{"temperature": math.NaN()} },
		"store":       func(request *responses.Request) { request.Fields = map[string]any{"store": true} },
	} {
		_, err := r.respond("return 1", change)
		if refusal, ok := errors.AsType[*responses.Error](err); !ok || refusal.Param != param {
			t.Errorf("got %v, want a refusal of %s", err, param)
		}
	}

	response, err := r.respond("return 1", func(request *responses.Request) {
		request.Tools, request.ToolChoice = []json.RawMessage{[]byte("\n " + ask)}, []byte(` "auto" `)
		request.Fields = map[string]any{"temperature": 0.5}
	})
	expect.NoError(t, err)
	expect.Equal(t, response.Text(), "It gave: 1")
	sent := JSON(r.model.Take()[0].Body)
	expect.Equal(t, sent.Get("tools.0")+sent.Get("temperature"), `{"name":"ask","type":"function"}0.5`)
}
