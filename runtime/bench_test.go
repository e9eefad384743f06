package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/runtime"
)

type benchArgs struct {
	N     int `json:"n,omitempty"`
	Size  int `json:"size,omitempty"`
	Lines int `json:"lines,omitempty"`
	Count int `json:"count,omitempty"`
}

type benchMember struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	City string `json:"city,omitempty"`
}

type benchOrder struct {
	ID       int         `json:"id"`
	Status   string      `json:"status"`
	Cents    int         `json:"cents"`
	Created  string      `json:"created"`
	Note     string      `json:"note"`
	Tags     []string    `json:"tags"`
	Customer benchMember `json:"customer"`
}

func pick(i int, choices ...string) string { return choices[(i*7+i>>3)%len(choices)] }

func rows[T any](count int, row func(i int) T) []T {
	all := make([]T, count)
	for i := range all {
		all[i] = row(i)
	}
	return all
}

// built makes a tool that builds each result once, so that a run times the runtime.
func built[T any](name string, build func(benchArgs) T) runtime.Tool {
	var results sync.Map
	return must(bridge.Func(name, name, func(_ context.Context, in benchArgs) (T, error) {
		result, ok := results.Load(in)
		if !ok {
			result, _ = results.LoadOrStore(in, build(in))
		}
		return result.(T), nil
	}))
}

// benchTools are those of testdata/bench/tools.mjs.
func benchTools() []runtime.Tool {
	ping := func(delay time.Duration) func(context.Context, benchArgs) (map[string]int, error) {
		return func(_ context.Context, in benchArgs) (map[string]int, error) {
			time.Sleep(delay)
			return map[string]int{"n": in.N}, nil
		}
	}
	return []runtime.Tool{
		must(bridge.Func("ping", "ping", ping(0))),
		must(bridge.Func("slow", "slow", ping(20*time.Millisecond))),
		built("team", func(in benchArgs) []benchMember {
			return rows(in.Size, func(i int) benchMember { return benchMember{ID: i, Name: fmt.Sprint("member-", i)} })
		}),
		built("log", func(in benchArgs) string {
			return strings.Join(rows(in.Lines, func(i int) string {
				return fmt.Sprintf(`{"result":"%s","text":"我是第%d行"}`+"\n", pick(i, "success", "failed", "success", "warning", "success"), i+1)
			}), "")
		}),
		built("orders", func(in benchArgs) []benchOrder {
			return rows(in.Count, func(i int) benchOrder {
				return benchOrder{
					ID: i, Status: pick(i, "approved", "pending", "approved", "rejected", "approved"), Cents: i * 7919 % 50000,
					Created: fmt.Sprintf("2026-03-%02dT10:00:00Z", 1+i%28), Tags: []string{"web", pick(i, "new", "repeat", "gift")},
					Note:     fmt.Sprintf("Order %d, shipped in two parcels and signed for at the front desk", i),
					Customer: benchMember{i % 977, fmt.Sprint("customer-", i%977), pick(i, "Lyon", "Osaka", "Quito", "Perth", "Tartu", "Accra")},
				}
			})
		}),
	}
}

type benchProgram struct{ source, want string }

// benchPrograms yields the programs of the comparison with other runtimes, each with V8's answer.
func benchPrograms(yield func(name string, program benchProgram) bool) {
	var answers map[string]json.RawMessage
	must(0, json.Unmarshal(must(os.ReadFile("../testdata/bench/answers.json")), &answers))
	for _, file := range must(filepath.Glob("../testdata/bench/*/*.js")) {
		name := strings.TrimSuffix(filepath.Base(file), ".js")
		if !yield(name, benchProgram{string(must(os.ReadFile(file))), string(answers[name])}) {
			return
		}
	}
}

func TestTheComparisonsProgramsGiveV8sAnswers(t *testing.T) {
	engine := newEngine(t, runtime.Options{Tools: benchTools()})
	for name, program := range benchPrograms {
		t.Run(name, func(t *testing.T) { wantValue(t, engine, program.source, program.want) })
	}
}

// BenchmarkPrograms runs in process with CODEMODE_IN_PROCESS=1, where -cpuprofile can see the VM.
func BenchmarkPrograms(b *testing.B) {
	engine := newEngine(b, runtime.Options{Tools: benchTools(), InProcess: os.Getenv("CODEMODE_IN_PROCESS") != ""})
	for name, program := range benchPrograms {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				wantValue(b, engine, program.source, program.want)
			}
		})
	}
}

func BenchmarkEmptyRun(b *testing.B) {
	engine := newEngine(b, runtime.Options{InProcess: os.Getenv("CODEMODE_IN_PROCESS") != ""})
	b.ReportAllocs()
	for b.Loop() {
		wantValue(b, engine, "return 1", "1")
	}
}

// BenchmarkManyWaitingRuns is 200 programs that each wait a second on a tool, on a new engine.
func BenchmarkManyWaitingRuns(b *testing.B) {
	wait := reader("wait", func(_ context.Context, args string) (string, error) {
		time.Sleep(time.Second)
		return args, nil
	})
	for b.Loop() {
		engine := newEngine(b, runtime.Options{Tools: []runtime.Tool{wait}})
		var all sync.WaitGroup
		for i := range 200 {
			all.Go(func() {
				if result, err := engine.Run(b.Context(), fmt.Sprintf("return (await tools.wait({i: %d})).i", i)); err != nil || result.Text != fmt.Sprint(i) {
					b.Errorf("run %d: %v, %v", i, result.Text, err)
				}
			})
		}
		all.Wait()
		must(0, engine.Close())
	}
}

func BenchmarkCatalogSize(b *testing.B) {
	for _, size := range []int{5, 5000} {
		engine := newEngine(b, runtime.Options{Tools: rows(size, func(i int) runtime.Tool { return reader(fmt.Sprint("tool", i), echo) })})
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				wantValue(b, engine, "return (await tools.tool3({n: 1})).n", "1")
			}
		})
	}
}

// BenchmarkThroughput is meant to be run on one core and on two, under taskset.
func BenchmarkThroughput(b *testing.B) {
	engine := newEngine(b, runtime.Options{Tools: benchTools()})
	b.SetParallelism(4)
	b.RunParallel(func(loop *testing.PB) {
		for loop.Next() {
			result, err := engine.Run(b.Context(), `return (await tools.orders({count: 100})).filter(o => o.status === "approved").length`)
			if err != nil || result.Text != "61" {
				b.Error(result.Text, err)
			}
		}
	})
}

func BenchmarkJournal(b *testing.B) {
	engine := newEngine(b, runtime.Options{Tools: benchTools()})
	const source = `let sum = 0; for (let i = 0; i < 10; i++) sum += (await tools.orders({count: 100})).length; return sum`
	// The two take turns, so that a busy machine slows both alike.
	var times [2][]time.Duration
	for b.Loop() {
		for i, options := range [][]runtime.RunOption{nil, {runtime.WithJournal()}} {
			began := time.Now()
			wantValue(b, engine, source, "1000", options...)
			times[i] = append(times[i], time.Since(began))
		}
	}
	median := func(list []time.Duration) float64 { return float64(slices.Sorted(slices.Values(list))[len(list)/2]) }
	b.ReportMetric(median(times[0]), "ns/plain")
	b.ReportMetric(100*(median(times[1])/median(times[0])-1), "%added")
}
