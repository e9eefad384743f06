package runtime_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// megabytes adds up fields of a file about this process's only worker.
func megabytes(file, fields string) (total float64) {
	report := must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", workersOf(os.Getpid())[0], file)))
	for _, field := range regexp.MustCompile(`(?m)^(?:`+fields+`):\s+(\d+) kB`).FindAllSubmatch(report, -1) {
		total += must(strconv.ParseFloat(string(field[1]), 64)) * 1024 / 1e6
	}
	return total
}

// BenchmarkScale runs programs on 2 MB of orders and on 20 MB, and reports the worker's peak memory.
func BenchmarkScale(b *testing.B) {
	for _, program := range []struct{ name, body string }{
		{"filter", `orders.filter(o => o.customer.city !== "Paris").length`},
		{"touch_all", `orders.filter(function (o) { return [o, o.customer].flatMap(Object.values).length === 10 }).length`},
		{"ordinary_objects", `orders.filter(o => !o[Symbol.iterator] && o.customer).length`},
	} {
		for _, count := range []int{8_500, 85_000} {
			b.Run(fmt.Sprint(program.name, "/", count), func(b *testing.B) {
				engine := newEngine(b, runtime.Options{Tools: benchTools(), Workers: 1})
				source := fmt.Sprintf("const orders = await tools.orders({count: %d}); const n = %s; await tools.peak(); return n", count, program.body)
				var peak float64
				catalog := runtime.WithCatalog(must(runtime.NewCatalog(append(engine.Catalog().Tools(), reader("peak", func(context.Context, string) (string, error) {
					peak = max(peak, megabytes("status", "VmHWM"))
					return "0", nil
				}))...)))
				size := wantValue(b, engine, source, fmt.Sprint(count), catalog).Calls[0].Bytes
				for b.Loop() {
					wantValue(b, engine, source, fmt.Sprint(count), catalog)
				}
				b.ReportMetric(float64(size)/1e6, "data-MB")
				b.ReportMetric(peak, "peak-MB")
			})
		}
	}
}

// BenchmarkIdleWorker reports the memory that a worker shares with no other process, when new and after a large run.
func BenchmarkIdleWorker(b *testing.B) {
	for b.Loop() {
		engine := newEngine(b, runtime.Options{Tools: benchTools(), Workers: 1})
		for _, run := range []struct{ name, source string }{{"new-MB", "return 1"}, {"used-MB", "return (await tools.orders({count: 20000}))[1].id"}} {
			wantValue(b, engine, run.source, "1")
			time.Sleep(6 * time.Second)
			b.ReportMetric(megabytes("smaps_rollup", "Anonymous"), run.name)
		}
		must(0, engine.Close())
	}
}
