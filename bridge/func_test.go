package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/runtime"
)

func ExampleFunc() {
	type Query struct {
		City string `json:"city" jsonschema_description:"A name, such as Lyon."`
		Days int    `json:"days,omitempty" jsonschema:"maximum=7"`
	}
	forecast, err := bridge.Func("forecast", "Daily highs in °C.", func(_ context.Context, in Query) ([]float64, error) {
		return []float64{11.5, 13}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	forecast.Server, forecast.ReadOnly = "weather", true

	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{forecast}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	result, _ := engine.Run(context.Background(), `return Math.max(...await tools.weather.forecast({city: "Lyon"}))`)
	fmt.Println(result.Text)
	// Output: 13
}

type Base struct {
	Labels map[string]string `json:"labels"`
}

type Node struct {
	Base
	ID       int64           `json:"id"`
	Children []Node          `json:"children"`
	Parent   *Node           `json:"parent"`
	Scores   []*float64      `json:"scores,omitempty"`
	At       time.Time       `json:"at,omitzero"`
	Wait     time.Duration   `json:"wait,omitempty"`
	Address  netip.Addr      `json:"address,omitzero"`
	Bytes    []byte          `json:"bytes"`
	Extra    any             `json:"extra,omitempty"`
	Raw      json.RawMessage `json:"raw,omitempty"`
}

func validate(schema, value json.RawMessage) error {
	compiler := jsonschema.NewCompiler()
	expect.Must(0, compiler.AddResource("mem:///schema", expect.Must(jsonschema.UnmarshalJSON(strings.NewReader(string(schema))))))
	return expect.Must(compiler.Compile("mem:///schema")).Validate(expect.Must(jsonschema.UnmarshalJSON(strings.NewReader(string(value)))))
}

func TestWhatAFunctionReturnsFitsItsSchema(t *testing.T) {
	const full = `{"labels":{"a":"<é>"},"id":9007199254740993,"children":[{"labels":{},"id":1,"children":[],"parent":null,"bytes":""}],"parent":null,` +
		`"scores":[1.5,null],"at":"2026-01-02T03:04:05Z","wait":5,"address":"192.0.2.1","bytes":"AQI=","extra":[9007199254740993],"raw":{"z":1,"a":2}}`
	echo := expect.Must(bridge.Func("echo", "", func(_ context.Context, in Node) (Node, error) { return in, nil }))
	for args, want := range map[string]string{`{}`: `{"labels":{},"id":0,"children":[],"parent":null,"bytes":""}`, full: full} {
		reply := expect.Must(echo.Call(t.Context(), json.RawMessage(args)))
		if err := validate(echo.OutputSchema, reply.Value); err != nil || string(reply.Value) != want {
			t.Errorf(" got %s\nwant %s\n%v", reply.Value, want, err)
		}
	}
	if err := validate(echo.InputSchema, json.RawMessage(`{"labels":{},"id":0,"children":[],"bytes":""}`)); err != nil {
		t.Errorf("a pointer is not optional: %v", err)
	}

	none := expect.Must(bridge.Func("none", "", func(context.Context, struct{}) (*Node, error) { return nil, nil }))
	if err := validate(none.OutputSchema, expect.Must(none.Call(t.Context(), json.RawMessage(`{}`))).Value); err != nil {
		t.Error(err)
	}
}

func TestArgumentsAreValidatedBeforeTheFunctionSeesThem(t *testing.T) {
	type Order struct {
		Size string `json:"size" jsonschema:"enum=small,enum=large"`
	}
	tool := expect.Must(bridge.Func("order", "", func(_ context.Context, in Order) (string, error) { return `{"text":"` + in.Size + `"}`, nil }))
	engine := expect.Must(runtime.New(&runtime.Options{Tools: []runtime.Tool{tool}}))
	defer engine.Close()
	if result := expect.Must(engine.Run(t.Context(), `return typeof order({size: "small"})`)); result.Text != "string" {
		t.Errorf("a string result is a %s", result.Text)
	}
	result, err := engine.Run(t.Context(), `const size = "hu" + "ge"; order({size})`)
	if err == nil || len(result.Calls) > 0 || !strings.Contains(result.Text, `"large"`) {
		t.Errorf("got %s", result.Text)
	}
}

func TestTypesThatCannotBeToolsAreRefused(t *testing.T) {
	_, scalar := bridge.Func("a", "", func(context.Context, int) (int, error) { return 0, nil })
	_, channel := bridge.Func("b", "", func(context.Context, struct{}) (struct{ C chan int }, error) { panic("unused") })
	_, unnamed := bridge.Func("", "", func(context.Context, struct{}) (int, error) { return 0, nil })
	if scalar == nil || channel == nil || unnamed == nil {
		t.Errorf("got %v; %v; %v", scalar, channel, unnamed)
	}
}
