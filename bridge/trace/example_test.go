package trace_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/trace"
	"github.com/codemode/codemode/runtime"
)

func ExampleText() {
	tools, err := demo.Tools()
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: tools})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	result, _ := engine.Run(context.Background(), `return (await tools.demo.team()).length`, runtime.WithJournal())

	timeline := trace.Text(result.Journal)
	fmt.Print(timeline[strings.Index(timeline, "Tool calls"):]) // The rows above hold times.
	// Output:
	// Tool calls: 1, other requests: 0, writes: 0, errors: 0, most at once: 1
	// Bytes received: 1291, read by the model: 2, kept from the model: 1289 (99.8%)
}
