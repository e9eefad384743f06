package recording_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop has the reads get, slow, say, fail and hang, and the write put. get and slow give their arguments and how many writes there have been.
func shop() []runtime.Tool {
	var writes atomic.Int32
	get := func(_ context.Context, args json.RawMessage) (runtime.Reply, error) {
		return runtime.Reply{Value: fmt.Appendf(nil, `{"writes":%d,"args":%s}`, writes.Load(), args)}, nil
	}
	var tools []runtime.Tool
	for name, call := range map[string]runtime.Handler{
		"get": get,
		"slow": func(ctx context.Context, args json.RawMessage) (runtime.Reply, error) {
			var wait struct{ Micros time.Duration }
			err := json.Unmarshal(args, &wait)
			time.Sleep(wait.Micros * time.Microsecond)
			return must(get(ctx, args)), err
		},
		"say": func(_ context.Context, args json.RawMessage) (runtime.Reply, error) {
			var in struct{ Backwards []string }
			err := json.Unmarshal(args, &in)
			var text string
			for _, part := range in.Backwards {
				text = part + text
			}
			return runtime.Reply{Text: text}, err
		},
		"fail": func(_ context.Context, args json.RawMessage) (runtime.Reply, error) {
			return runtime.Reply{Raw: []byte(`{"isError":true,"content":[]}`)}, errors.New("sold out: " + string(args))
		},
		"hang": func(ctx context.Context, _ json.RawMessage) (runtime.Reply, error) {
			<-ctx.Done()
			return runtime.Reply{}, ctx.Err()
		},
		"put": func(context.Context, json.RawMessage) (runtime.Reply, error) {
			return runtime.Reply{Value: fmt.Append(nil, writes.Add(1))}, nil
		},
	} {
		tools = append(tools, runtime.Tool{Server: "shop", Name: name, ReadOnly: name != "put", Call: call})
	}
	return tools
}

func newEngine(t testing.TB, options runtime.Options) *runtime.Engine {
	engine := must(runtime.New(&options))
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

// A bench has an engine with the shop's tools to record on, and one with nothing to replay on.
type bench struct {
	testing.TB
	live, bare *runtime.Engine
}

func newBench(t testing.TB) *bench {
	return &bench{t, newEngine(t, runtime.Options{Tools: shop()}), newEngine(t, runtime.Options{})}
}

// record returns a recording's file, which the program has passed against.
func (b *bench) record(source string, options *recording.MakeOptions) string {
	b.Helper()
	result, _ := b.live.Run(b.Context(), source, runtime.WithJournal())
	journal := must(runtime.ParseJournal(must(recording.MarshalJournal(result.Journal, nil))))
	made := must(recording.Make(b.Context(), b.bare, journal, options))
	file := string(must(made.Marshal()))
	if b.expect(file, source, ""); made.Problems != nil {
		b.Fatalf("%q\n%s", made.Problems, file)
	}
	return file
}

func (b *bench) play(file, source string, options *recording.Options) *recording.Outcome {
	return must(recording.Play(b.Context(), b.bare, source, must(recording.Parse([]byte(file))), options))
}

// expect holds a replay's problems to a pattern, or with "" expects none.
func (b *bench) expect(file, source, pattern string) {
	b.Helper()
	problems := strings.Join(b.play(file, source, nil).Problems(), "\n")
	if (pattern == "") != (problems == "") || !regexp.MustCompile(pattern).MatchString(problems) {
		b.Errorf("%s\ngave %q, want %q, against\n%s", source, problems, pattern, file)
	}
}
