//go:build interop

package responses_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	sdk "github.com/openai/openai-go/v3/responses"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses"
)

// node runs a script of testdata/interop, where the npm packages are.
func node(t testing.TB, input string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = "../../testdata/interop", strings.NewReader(input), t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v (this needs Node 24, and npm install in testdata/interop)\n%s", err, output)
	}
	return string(output)
}

const ticketsProgram = `await tools.shop.pay();
const all = await Promise.all([1, 2].map(n => tools.ticket({n})));
const last = await tools.ticket({n: 3});
text([...all, last].map(t => t.state).join())`

const ticketsAnswer = "It gave: open 1,open 2,open 3"

func TestNodeClients(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api}).start(t)
		const ways = 8 // two clients, streamed and not, stored and not
		expect.Equal(t, node(t, ticketsProgram, "responses-clients.mjs", r.url, "a"), strings.Repeat(ticketsAnswer+"\n", ways))
		expect.Equal(t, r.payments.Load(), ways)
		expect.Equal(t, len(r.model.Take()), 2*ways)
	})
}

func TestOpenAIGo(t *testing.T) {
	eachAPI(t, func(t *testing.T, api responses.API) {
		r := (&rig{api: api}).start(t)
		client := openai.NewClient(option.WithBaseURL(r.url), option.WithAPIKey("a"))
		for _, stream := range []bool{false, true} {
			for _, store := range []bool{false, true} {
				t.Run(fmt.Sprintf("stream=%v,store=%v", stream, store), func(t *testing.T) {
					expect.Equal(t, converse(t, client, stream, store), ticketsAnswer)
				})
			}
		}
		expect.Equal(t, r.payments.Load(), 4)

		_, err := client.Responses.New(t.Context(), sdk.ResponseNewParams{Model: "m", Background: openai.Bool(true)})
		refusal, _ := errors.AsType[*openai.Error](err)
		expect.Equal(t, refusal.Param+" "+refusal.Code, "background unsupported_parameter")
	})
}

func converse(t *testing.T, client openai.Client, stream, store bool) string {
	params := sdk.ResponseNewParams{Model: "m", Store: openai.Bool(store), Tools: []sdk.ToolUnionParam{
		param.Override[sdk.ToolUnionParam](programs),
		{OfFunction: &sdk.FunctionToolParam{Name: "ticket", Parameters: map[string]any{"type": "object"}, AllowedCallers: []string{"programmatic"}}},
	}}
	input := &params.Input.OfInputItemList
	*input = append(*input, sdk.ResponseInputItemParamOfMessage(ticketsProgram, "user"))
	for range 3 {
		response := &sdk.Response{}
		if stream {
			events := client.Responses.NewStreaming(t.Context(), params)
			for events.Next() {
				*response = events.Current().Response
			}
			expect.NoError(t, events.Err())
		} else {
			var err error
			response, err = client.Responses.New(t.Context(), params)
			expect.NoError(t, err)
		}
		if text := response.OutputText(); text != "" {
			return text
		}
		var items, outputs sdk.ResponseInputParam
		for _, item := range response.Output {
			items = append(items, param.Override[sdk.ResponseInputItemUnionParam](JSON(item.RawJSON())))
			switch item := item.AsAny().(type) {
			case sdk.ResponseOutputItemProgram:
				expect.Equal(t, item.Code, ticketsProgram)
			case sdk.ResponseFunctionToolCall:
				expect.Equal(t, item.Caller.Type, "program")
				output := &sdk.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(item.CallID)}
				output.Output.OfString = openai.String(fmt.Sprintf(`{"state":"open %d"}`, JSON(item.Arguments).Int("n")))
				outputs = append(outputs, sdk.ResponseInputItemUnionParam{OfFunctionCallOutput: output})
			}
		}
		if store {
			params.PreviousResponseID, *input = openai.String(response.ID), outputs
		} else {
			*input = append(append(*input, items...), outputs...)
		}
	}
	return "no answer"
}
