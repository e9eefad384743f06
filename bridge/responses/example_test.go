package responses_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/model"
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
	client, err := model.New(model.Options{API: model.Chat, BaseURL: server.URL + "/v1"})
	if err != nil {
		log.Fatal(err)
	}
	loop, err := responses.New(engine, client, nil)
	if err != nil {
		log.Fatal(err)
	}

	response, err := loop.Respond(context.Background(), &responses.Request{Request: model.Request{
		Model: "any", Input: []model.JSON{model.User("How large is the team?")},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range response.Output {
		fmt.Println(item.Type())
	}
	fmt.Println(response.Text())
	// Output:
	// program
	// function_call
	// function_call_output
	// program_output
	// message
	// The team has 20 members.
}
