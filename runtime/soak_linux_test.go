//go:build soak

package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

type usage struct{ heap, goroutines, descriptors int }

func measure() usage {
	time.Sleep(200 * time.Millisecond) // for workers that are being reaped
	goruntime.GC()
	goruntime.GC()
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	const perWorker = 4 // three pipes and the process
	descriptors := len(must(os.ReadDir("/proc/self/fd"))) - perWorker*len(workersOf(os.Getpid()))
	return usage{int(stats.HeapAlloc), goruntime.NumGoroutine(), descriptors}
}

// TestSoak makes 20,000 runs from 32 goroutines. One in twenty is a runaway, is cancelled, or has a worker killed under it.
func TestSoak(t *testing.T) {
	const runs, callers, deadline = 20_000, 32, 150 * time.Millisecond
	type cancelKey struct{}
	var kills, deaths, next atomic.Int64
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{
		reader("echo", echo),
		reader("cancel", func(ctx context.Context, args string) (string, error) {
			ctx.Value(cancelKey{}).(context.CancelFunc)()
			return stall(ctx, args)
		}),
		reader("kill", func(_ context.Context, args string) (string, error) {
			if workers := workersOf(os.Getpid()); len(workers) > 0 {
				_ = syscall.Kill(workers[int(kills.Add(1))%len(workers)], syscall.SIGKILL) // It may just have ended.
			}
			return args, nil
		}),
	}})
	var mu sync.Mutex
	var lateness []time.Duration
	one := func(n int64) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		source := fmt.Sprintf(`const all = await Promise.all([1, 2].map(k => tools.echo({n: %d * k}))); return all[0].n + all[1].n`, n)
		var limits runtime.Limits
		var wantErr error
		switch n % 60 {
		case 0:
			source, limits.Timeout, wantErr = []string{`for (;;) {}`, `(7n ** 100000000n).toString()`}[n/60%2], deadline, context.DeadlineExceeded
		case 20:
			source, wantErr = `await tools.cancel({})`, context.Canceled
		case 40:
			source = "await tools.kill({});" + source
		}
		began := time.Now()
		result, err := engine.Run(context.WithValue(ctx, cancelKey{}, cancel), source, runtime.WithLimits(limits))
		took := time.Since(began)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil && strings.Contains(err.Error(), "signal: killed"):
			deaths.Add(1)
		case !errors.Is(err, wantErr) || err == nil && result.Text != fmt.Sprint(3*n):
			t.Errorf("run %d gave %q, %v", n, result.Text, err)
		case limits.Timeout != 0:
			lateness = append(lateness, took-deadline)
		}
	}
	upTo := func(last int64) usage {
		var all sync.WaitGroup
		for range callers {
			all.Go(func() {
				for n := next.Add(1); n <= last; n = next.Add(1) {
					one(n)
				}
			})
		}
		all.Wait()
		next.Store(last)
		return measure()
	}

	warm, end := upTo(runs/10), upTo(runs)
	slices.Sort(lateness)
	t.Logf("after a tenth: %+v; at the end: %+v; %d workers killed and %d runs failed of it; runaways stopped late by %v (median), %v (worst)",
		warm, end, kills.Load(), deaths.Load(), lateness[len(lateness)/2], lateness[len(lateness)-1])
	if end.heap > warm.heap+2<<20 || end.goroutines > warm.goroutines || end.descriptors > warm.descriptors || deaths.Load() > kills.Load() {
		t.Error("the host has grown, or a worker's death failed more than one run")
	}
}
