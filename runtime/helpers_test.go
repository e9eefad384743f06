package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codemode/codemode/runtime"
)

func newEngine(t testing.TB, options runtime.Options) *runtime.Engine {
	t.Helper()
	engine, err := runtime.New(&options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine
}

// writer is a tool whose handler gives JSON text.
func writer(name string, handle func(ctx context.Context, args string) (string, error)) runtime.Tool {
	return runtime.Tool{Name: name, Call: func(ctx context.Context, args json.RawMessage) (runtime.Reply, error) {
		value, err := handle(ctx, string(args))
		return runtime.Reply{Value: json.RawMessage(value)}, err
	}}
}

func reader(name string, handle func(ctx context.Context, args string) (string, error)) runtime.Tool {
	tool := writer(name, handle)
	tool.ReadOnly = true
	return tool
}

func echo(_ context.Context, args string) (string, error) { return args, nil }

func stall(ctx context.Context, _ string) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func wantValue(t testing.TB, engine *runtime.Engine, source, want string, options ...runtime.RunOption) *runtime.Result {
	t.Helper()
	result, err := engine.Run(t.Context(), source, options...)
	if err != nil {
		t.Fatalf("%s\n%v", source, err)
	}
	if string(result.Value) != want {
		t.Fatalf("%s\n got %.500s\nwant %.500s", source, result.Value, want)
	}
	return result
}

// wantFailure holds a run's outcome to a kind, and to words that the model must read.
func wantFailure(t testing.TB, result *runtime.Result, err error, kind runtime.Kind, words ...string) {
	t.Helper()
	if failure, ok := errors.AsType[*runtime.RunError](err); !ok || failure.Kind != kind {
		t.Fatalf("got %v, want a failure of kind %s", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(result.Text, word) {
			t.Errorf("%q is missing from:\n%s", word, result.Text)
		}
	}
}

// check runs a property on a number of cases that are the same each time.
func check(t *testing.T, cases int, property func(*rapid.T)) {
	must(0, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", strconv.Itoa(cases)), flag.Set("rapid.nofailfile", "true")))
	rapid.Check(t, property)
}
