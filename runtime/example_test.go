package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/codemode/codemode/bridge"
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
