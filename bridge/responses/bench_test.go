package responses_test

import (
	"net/http"
	goruntime "runtime"
	"slices"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

func fileStore(t testing.TB) runtime.Store {
	store, err := runtime.NewFileStore(t.TempDir())
	check(t, err)
	return store
}

// BenchmarkOverhead sends a request through the endpoint and then what the model got straight to the
// model. It reports the difference between the medians.
func BenchmarkOverhead(b *testing.B) {
	for _, test := range []struct {
		name, prompt string
		changes      Fields
	}{
		{"answer", "Hello", Fields{"store": false}},
		{"streamed", "Hello", Fields{"store": false, "stream": true}},
		{"stored", "Hello", nil},
		{"program", "return 1", Fields{"store": false}},
		{"resumed", "return await tools.note()", Fields{"store": false}},
	} {
		b.Run(test.name, func(b *testing.B) {
			r := (&rig{store: fileStore(b), script: func(seen Conversation) Turn {
				if seen.Prompt == "Hello" || len(seen.Results) > 0 {
					return Turn{Text: "All is well."}
				}
				return writes(seen.Prompt)
			}}).start(b)
			body := request(test.prompt, test.changes)
			var through, straight []time.Duration
			for b.Loop() {
				timed := body
				if test.name == "resumed" {
					timed = goOn(body, r.create(body), "done")
					r.model.Take()
				}
				began := time.Now()
				got := r.post(timed)
				through, began = append(through, time.Since(began)), time.Now()
				for _, seen := range r.model.Take() {
					equal(b, r.send(http.MethodPost, r.modelURL+"/responses", JSON(seen.Body)).status, http.StatusOK)
				}
				straight = append(straight, time.Since(began))
				r.model.Take()
				contains(b, got.JSON, "All is well.")
			}
			slices.Sort(through)
			slices.Sort(straight)
			b.ReportMetric(float64((through[b.N/2] - straight[b.N/2]).Microseconds()), "added-µs")
		})
	}
}

// holdPaused pauses programs on an engine that has one worker, and then finishes them all. It returns how much the heap grew by them.
func holdPaused(t testing.TB, count int) int64 {
	r := (&rig{store: fileStore(t), workers: 1}).start(t)
	body := request("const big = 'x'.repeat(1e6); return big.length + await tools.note()", nil)
	heap := func() int64 {
		r.model.Take()
		var stats goruntime.MemStats
		goruntime.GC()
		goruntime.GC()
		goruntime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	// The client's own share is a few ids for each.
	resumes := make([]JSON, 0, count)
	r.create(body)
	before, held := heap(), int64(0)
	for range count {
		resume := goOn("{}", r.create(body), "!")
		resumes, held = append(resumes, resume), held+int64(len(resume))
	}
	grown := heap() - before - held
	for _, resume := range resumes {
		equal(t, answerOf(r.create(body.With(resume.Without()))), "It gave: 1000000!")
	}
	return grown
}

func TestPausedProgramsHoldNoWorker(t *testing.T) { holdPaused(t, 10) }

func BenchmarkThousandPaused(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(holdPaused(b, 1000))/1024, "heap-KiB")
	}
}
