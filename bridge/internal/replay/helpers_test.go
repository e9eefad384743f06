package replay_test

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

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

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
			return expect.Must(get(ctx, args)), err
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
	engine := expect.Must(runtime.New(&options))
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
func (b *bench) record(source string, options *replay.MakeOptions) string {
	b.Helper()
	result, _ := b.live.Run(b.Context(), source, runtime.WithJournal())
	journal := expect.Must(runtime.ParseJournal(expect.Must(replay.MarshalJournal(result.Journal, nil))))
	made := expect.Must(replay.Make(b.Context(), b.bare, journal, options))
	file := string(expect.Must(made.Marshal()))
	if b.expect(file, source, ""); made.Problems != nil {
		b.Fatalf("%q\n%s", made.Problems, file)
	}
	return file
}

func (b *bench) play(file, source string, options *replay.Options) *replay.Outcome {
	return expect.Must(replay.Play(b.Context(), b.bare, source, expect.Must(replay.Parse([]byte(file))), options))
}

// expect holds a replay's problems to a pattern, or with "" expects none.
func (b *bench) expect(file, source, pattern string) {
	b.Helper()
	problems := strings.Join(b.play(file, source, nil).Problems(), "\n")
	if (pattern == "") != (problems == "") || !regexp.MustCompile(pattern).MatchString(problems) {
		b.Errorf("%s\ngave %q, want %q, against\n%s", source, problems, pattern, file)
	}
}
