package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func Example() {
	type Pair struct{ A, B int }
	add, err := bridge.Func("add", "Add two numbers.", func(_ context.Context, in Pair) (int, error) {
		return in.A + in.B, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{add}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	result, err := engine.Run(context.Background(), `return await Promise.all([1, 2, 3].map(n => tools.add({A: n, B: 10})))`)
	fmt.Println(result.Text, err)
	// Output: [11,12,13] <nil>
}

func ExampleRunError() {
	engine, err := runtime.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	result, err := engine.Run(context.Background(), "const rows = [];\nthrow new RangeError('no rows');")
	if failure, ok := errors.AsType[*runtime.RunError](err); ok {
		fmt.Println(failure.Kind, failure.Line)
	}
	fmt.Println(result.Text)
	// Output:
	// exception 2
	// Failed (exception) at line 2: RangeError: no rows
	// > throw new RangeError('no rows');
}

// orFail keeps the examples short.
func orFail[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleEngine_Check() {
	type Pair struct{ A, B int }
	add := orFail(bridge.Func("add", "Add two numbers.", func(_ context.Context, in Pair) (int, error) { return in.A + in.B, nil }))
	engine := orFail(runtime.New(&runtime.Options{Tools: []runtime.Tool{add}}))
	defer engine.Close()

	_, err := engine.Check(context.Background(), `return tools.adds({A: 1, B: 2})`)
	if failure, ok := errors.AsType[*runtime.RunError](err); ok {
		fmt.Println(failure.Kind, strings.Contains(failure.Message, "Did you mean"))
	}
	// Output: check true
}

// A deferred tool is answered by the caller, later and perhaps in another process.
func ExampleEngine_Resume() {
	engine := orFail(runtime.New(&runtime.Options{Tools: []runtime.Tool{{Name: "ask", Deferred: true}}}))
	defer engine.Close()

	_, err := engine.Run(context.Background(), `return "Hello, " + await tools.ask({question: "Your name?"})`)
	pause, ok := errors.AsType[*runtime.Pause](err)
	if !ok {
		log.Fatal(err)
	}
	call := pause.Calls[0]
	fmt.Println(call.Tool, string(call.Args))

	answer := runtime.Answer{Call: call.ID, Reply: runtime.Reply{Text: "world"}}
	fmt.Println(orFail(engine.Resume(context.Background(), pause.ID, []runtime.Answer{answer})).Text)
	// Output:
	// ask {"question":"Your name?"}
	// Hello, world
}

func ExampleApprover() {
	type Refund struct{ Cents int }
	refund := orFail(bridge.Func("refund", "Refund a customer.", func(context.Context, Refund) (string, error) { return "refunded", nil }))
	refund.NeedsApproval = true
	engine := orFail(runtime.New(&runtime.Options{
		Tools: []runtime.Tool{refund},
		Approver: func(_ context.Context, calls []runtime.Waiting) (decisions []runtime.Decision, err error) {
			for _, call := range calls {
				fmt.Println("allowing", call.Tool, string(call.Args))
				decisions = append(decisions, runtime.Allow)
			}
			return decisions, nil
		},
	}))
	defer engine.Close()

	fmt.Println(orFail(engine.Run(context.Background(), `return await tools.refund({Cents: 250})`)).Text)
	// Output:
	// allowing refund {"Cents":250}
	// refunded
}

// A corrected program gets the recorded result of a write that has already happened.
func ExampleWithRetry() {
	sent := 0
	send := orFail(bridge.Func("send", "Send the report.", func(context.Context, struct{}) (int, error) {
		sent++
		return sent, nil
	}))
	engine := orFail(runtime.New(&runtime.Options{Tools: []runtime.Tool{send}}))
	defer engine.Close()

	failed, _ := engine.Run(context.Background(), `const id = await tools.send({}); return id.toUpperCase()`)
	mended := orFail(engine.Run(context.Background(), `const id = await tools.send({}); return "report " + id`, runtime.WithRetry(failed.RetryID)))
	fmt.Println(mended.Text, "was sent", sent, "time")
	// Output: report 1 was sent 1 time
}

// One engine serves callers whose tools and stored values differ.
func ExampleCatalog_With() {
	engine := orFail(runtime.New(nil))
	defer engine.Close()

	for _, tenant := range []string{"north", "south"} {
		own := orFail(bridge.Func("region", "Name the region.", func(context.Context, struct{}) (string, error) { return tenant, nil }))
		catalog := orFail(engine.Catalog().With(own))
		fmt.Println(orFail(engine.Run(context.Background(), `return tools.region()`, runtime.WithCatalog(catalog), runtime.WithCaller(tenant))).Text)
	}
	// Output:
	// north
	// south
}

func ExampleOptions_mounts() {
	files := fstest.MapFS{"notes.txt": {Data: []byte("one\ntwo\n")}}
	engine := orFail(runtime.New(&runtime.Options{Mounts: []fsshim.Mount{{FS: files, Guest: "/data"}}}))
	defer engine.Close()

	fmt.Println(orFail(engine.Run(context.Background(), `return require("fs").readFileSync("notes.txt", "utf8").trim().split("\n")`)).Text)
	// Output: ["one","two"]
}
