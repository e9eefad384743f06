package runtime_test

import (
	"bytes"
	"context"
	"errors"
	goruntime "runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// The programs that break goja itself are in testdata/cases/limits.txt.
func TestEachLimitEndsOnlyItsOwnRun(t *testing.T) {
	huge := `"` + strings.Repeat("x", 64<<20) + `"`
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{
		reader("echo", echo), reader("stall", stall), writer("hang", stall),
		reader("huge", func(context.Context, string) (string, error) { return huge, nil }),
	}})
	const brief = 1500 * time.Millisecond
	for _, c := range []struct {
		name, source string
		limits       runtime.Limits
		kind         runtime.Kind
		words        []string
	}{
		{"wall clock", `await Promise.all([tools.stall(), tools.stall()])`, runtime.Limits{Timeout: brief}, runtime.KindTimeout, []string{"--timeout", "waiting for stall ×2"}},
		{"a write that is cut off", `await null; tools.hang({n: 1}); return 1`, runtime.Limits{Timeout: brief}, runtime.KindTimeout, []string{"may or may not have happened", `hang({"n":1})`}},
		{"computing", `console.log("begun"); for (;;) {}`, runtime.Limits{CPU: 200 * time.Millisecond}, runtime.KindTimeout, []string{"--cpu", "begun"}},
		{"computing in bursts", `for (;;) { for (let i = 0; i < 1e5; i++); tools.echo({}) }`, runtime.Limits{CPU: 200 * time.Millisecond}, runtime.KindTimeout, []string{"--cpu"}},
		{"memory, slowly", `for (const all = []; ; ) all.push({n: all.length})`, runtime.Limits{Memory: 32 << 20}, runtime.KindMemory, []string{"32 MiB", "--memory"}},
		{"memory, at once", `new ArrayBuffer(2 ** 34)`, runtime.Limits{}, runtime.KindMemory, []string{"512 MiB"}},
		{"calls", `for (;;) try { tools.echo({}) } catch {}`, runtime.Limits{MaxCalls: 5}, runtime.KindLimit, []string{"more than 5 tool calls"}},
		{"source", strings.Repeat(" ", runtime.MaxSource+1), runtime.Limits{}, runtime.KindLimit, []string{"1 MiB"}},
		{"a tool's result", `tools.huge()`, runtime.Limits{}, runtime.KindLimit, []string{"64 MiB"}},
		{"the value", `return Array(70).fill("x".repeat(2 ** 20))`, runtime.Limits{}, runtime.KindLimit, []string{"64 MiB"}},
		{"text", `for (const line = "x".repeat(2 ** 22); ; ) text(line)`, runtime.Limits{}, runtime.KindLimit, []string{"text()"}},
		{"queued arguments", `await null; for (const x = "x".repeat(2 ** 22); ; ) tools.stall({x})`, runtime.Limits{}, runtime.KindLimit, []string{"waiting at once"}},
		{"timers", `for (;;) setTimeout(Date, 1e6)`, runtime.Limits{CPU: time.Hour, Memory: 1 << 30}, runtime.KindLimit, []string{"waiting at once"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := engine.Run(t.Context(), c.source, runtime.WithLimits(c.limits))
			wantFailure(t, result, err, c.kind, c.words...)
			wantValue(t, engine, `return tools.echo({n: 1}).n`, "1")
		})
	}
}

func TestWaitingIsNotComputing(t *testing.T) {
	wantValue(t, newEngine(t, runtime.Options{Limits: runtime.Limits{CPU: 300 * time.Millisecond}}), `await new Promise(done => setTimeout(done, 600)); return 1`, "1")
}

func TestLogsAreBounded(t *testing.T) {
	result := wantValue(t, newEngine(t, runtime.Options{}), `for (let i = 0; i < 300; i++) console.log(i + "x".repeat(1e5)); return 1`, "1")
	if all := strings.Join(result.Logs, "\n"); len(all) > 9<<20 || !strings.HasPrefix(all, "0x") || !strings.Contains(all, "lines omitted") || !strings.Contains(all, "\n299x") {
		t.Errorf("%d lines of %d bytes were kept", len(result.Logs), len(all))
	}
}

func TestCallsInFlightAreBounded(t *testing.T) {
	for name, c := range map[string]struct{ run, server int }{"by the run": {3, 0}, "by the server": {0, 3}} {
		t.Run(name, func(t *testing.T) {
			var inside atomic.Int64
			meet := gathering(3)
			catalog := must(runtime.NewCatalog())
			must(0, catalog.SetServer(runtime.Server{Name: "s", Concurrency: c.server, Tools: []runtime.Tool{writer("t", func(ctx context.Context, args string) (string, error) {
				defer inside.Add(-1)
				if inside.Add(1) > 3 {
					return "", errors.New("too many at once")
				}
				time.Sleep(time.Millisecond)
				return meet(ctx, args)
			})}}))
			engine := newEngine(t, runtime.Options{Catalog: catalog, Limits: runtime.Limits{Concurrency: c.run}})
			wantValue(t, engine, `return (await Promise.all(Array.from({length: 30}, () => s.t({})))).length`, "30")
		})
	}
}

func TestTheLargestRunStopsWhenAllAreTooLarge(t *testing.T) {
	engine := newEngine(t, runtime.Options{TotalMemory: 128 << 20})
	ctx, cancel := context.WithCancel(t.Context())
	small := blocked(ctx, engine)
	result, err := engine.Run(t.Context(), `const kept = new Uint8Array(2e8); await new Promise(done => setTimeout(done, 1e5)); return kept.length`)
	wantFailure(t, result, err, runtime.KindMemory, "the largest")
	cancel()
	if err := <-small; !errors.Is(err, context.Canceled) {
		t.Errorf("the small run gave %v", err)
	}
}

// A program that keeps one row of each page must not keep the pages.
func TestKeptRowsDoNotKeepTheirPages(t *testing.T) {
	page := `{"rows":[` + strings.Repeat(`{"id":1,"note":"`+strings.Repeat("x", 2000)+`"},`, 1000) + `{"id":2,"tags":["a",{}]}]}`
	engine := newEngine(t, runtime.Options{
		Tools:  []runtime.Tool{reader("page", func(context.Context, string) (string, error) { return page, nil })},
		Limits: runtime.Limits{Memory: 96 << 20},
	})
	wantValue(t, engine, `const kept = []; for (let i = 0; i < 100; i++) kept.push(tools.page().rows.at(-1)); return kept.at(-1)`, `{"id":2,"tags":["a",{}]}`)
}

func TestARunawayLoopStopsInProcessToo(t *testing.T) {
	engine := newEngine(t, runtime.Options{InProcess: true, Workers: 1, Limits: runtime.Limits{Timeout: 200 * time.Millisecond}})
	result, err := engine.Run(t.Context(), "let n = 0; for (;;) n++")
	wantFailure(t, result, err, runtime.KindTimeout)
	for stacks := make([]byte, 1<<20); bytes.Contains(stacks[:goruntime.Stack(stacks, true)], []byte("lambda.(*Loop).Repeat")); {
		time.Sleep(10 * time.Millisecond) // The test's own deadline ends a wait in vain.
	}
}
