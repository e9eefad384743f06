package responses_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/runtime"
)

func Example() {
	// A scripted model stands in for a real one.
	server := httptest.NewServer(modeltest.New(func(seen modeltest.Conversation) modeltest.Turn {
		if len(seen.Results) == 0 {
			return modeltest.Turn{Calls: []modeltest.Call{modeltest.Program("return (await tools.demo.team()).length")}}
		}
		return modeltest.Turn{Text: "The team has " + seen.Results[0] + " members."}
	}))
	defer server.Close()

	tools, err := demo.Tools()
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: tools})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	loop, err := responses.New(engine, &responses.Options{API: responses.Chat, BaseURL: server.URL + "/v1"})
	if err != nil {
		log.Fatal(err)
	}

	response, err := loop.Respond(context.Background(), &responses.Request{
		Model: "any", Input: []json.RawMessage{responses.User("How large is the team?")},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.Text())
	// Output: The team has 20 members.
}

// echoLoop returns a loop whose scripted model runs the prompt as a program, and then repeats the result.
func echoLoop() (loop *responses.Loop, stop func()) {
	server := httptest.NewServer(modeltest.New(modeltest.Echo))
	engine, err := runtime.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	if loop, err = responses.New(engine, &responses.Options{BaseURL: server.URL + "/v1"}); err != nil {
		log.Fatal(err)
	}
	return loop, func() {
		_ = engine.Close()
		server.Close()
	}
}

// A program that calls the request's own functions pauses, and goes on when the next request brings their outputs.
func ExampleResponse_Calls() {
	loop, stop := echoLoop()
	defer stop()

	request := &responses.Request{
		Model: "any",
		Input: []json.RawMessage{responses.User("return (await tools.ticket({id: 7})).state")},
		Tools: []json.RawMessage{json.RawMessage(`{"type": "function", "name": "ticket", "allowed_callers": ["programmatic"]}`)},
	}
	for {
		response, err := loop.Respond(context.Background(), request)
		if err != nil {
			log.Fatal(err)
		}
		calls := response.Calls()
		if len(calls) == 0 {
			fmt.Println(response.Text())
			break
		}
		request.Input = append(request.Input, response.Output...)
		for _, call := range calls {
			fmt.Println(call.Name, call.Arguments)
			request.Input = append(request.Input, call.Output(`{"state": "open"}`))
		}
	}
	// Output:
	// ticket {"id":7}
	// It gave: open
}

func ExampleEndpoint() {
	loop, stop := echoLoop()
	defer stop()
	endpoint := responses.NewEndpoint(loop, nil)

	answer := httptest.NewRecorder()
	endpoint.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/v1/responses", strings.NewReader(
		`{"model": "any", "input": "return 6 * 7", "tools": [{"type": "programmatic_tool_calling"}]}`)))

	var response struct{ Output []struct{ Type string } }
	if err := json.NewDecoder(answer.Body).Decode(&response); err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.Output)
	// Output: [{reasoning} {program} {program_output} {message}]
}
