package recording_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

func adder() runtime.Tool {
	add, err := bridge.Func("add", "Add two numbers.", func(_ context.Context, in struct{ A, B int }) (int, error) { return in.A + in.B, nil })
	if err != nil {
		log.Fatal(err)
	}
	return add
}

// Record a program, change it, and see its test fail.
func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "programs")
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "sum.js")
	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{adder()}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	_ = os.WriteFile(program, []byte(`return await tools.add({A: 1, B: 2})`), 0o600)
	made, err := recording.Record(ctx, engine, program, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filepath.Base(made.Path), made.Calls)

	_ = os.WriteFile(program, []byte(`return -await tools.add({A: 1, B: 2})`), 0o600)
	verdicts, err := recording.Replay(ctx, engine, nil, folder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdicts[0].Problems)
	// Output:
	// sum.recording.json 1
	// [value: recorded 3, now -3]
}

// Keep a run that a model wrote as a test, and try another program on its data.
func ExampleFromRun() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "programs")
	defer os.RemoveAll(folder)
	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{adder()}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	result, err := engine.Run(ctx, `return await tools.add({A: 1, B: 2})`, runtime.WithJournal())
	if err != nil {
		log.Fatal(err)
	}
	made, err := recording.FromRun(ctx, engine, result.Journal, filepath.Join(folder, "sum.js"), nil)
	if err != nil {
		log.Fatal(err)
	}

	result, differences, err := recording.Try(ctx, engine, made.Path, `return 10 * await tools.add({A: 1, B: 2})`)
	fmt.Println(result.Text, differences, err)
	// Output: 30 [value: recorded 3, now 30] <nil>
}
