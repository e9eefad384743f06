package responses_test

import (
	"fmt"
	"net/http"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

func fileStore(t testing.TB) runtime.Store {
	store, err := runtime.NewFileStore(t.TempDir())
	expect.NoError(t, err)
	return store
}

// added sends a request through the endpoint, and then what the model got straight to the model. It gives the time of each.
func (r *rig) added(body JSON, want string) (through, straight time.Duration) {
	r.model.Take()
	began := time.Now()
	got := r.post(body)
	through, began = time.Since(began), time.Now()
	for _, seen := range r.model.Take() {
		expect.Equal(r, r.send(http.MethodPost, r.modelURL+"/responses", JSON(seen.Body)).status, http.StatusOK)
	}
	straight = time.Since(began)
	contains(r, got.JSON, want)
	return through, straight
}

// reportAdded reports the difference between the medians, for the requests that next makes.
func (r *rig) reportAdded(b *testing.B, want string, next func() JSON) (added time.Duration) {
	var through, straight []time.Duration
	for b.Loop() {
		one, other := r.added(next(), want)
		through, straight = append(through, one), append(straight, other)
	}
	slices.Sort(through)
	slices.Sort(straight)
	added = through[b.N/2] - straight[b.N/2]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(added.Microseconds()), "added-µs")
	return added
}

const allIsWell = "All is well."

func briefModel(seen Conversation) Turn {
	if seen.Prompt == "Hello" || len(seen.Results) > 0 {
		return Turn{Text: allIsWell}
	}
	return writes(seen.Prompt)
}

// BenchmarkOverhead gives the time that the endpoint adds to each kind of request, with the store in files.
func BenchmarkOverhead(b *testing.B) {
	const pauses = `"type":"function_call"`
	for _, kind := range []struct {
		name, prompt, want string
		stream, resume     bool
	}{
		{name: "answer", prompt: "Hello", want: allIsWell},
		{name: "streamed", prompt: "Hello", want: allIsWell, stream: true},
		{name: "program", prompt: "return 1", want: allIsWell},
		{name: "pause", prompt: "return await tools.note()", want: pauses},
		{name: "resume-to-end", prompt: "return await tools.note()", want: allIsWell, resume: true},
		{name: "resume-to-pause", prompt: "await tools.note(); await tools.note()", want: pauses, resume: true},
		{name: "resume-and-write", prompt: "await tools.note(); await tools.shop.pay()", want: allIsWell, resume: true},
	} {
		for _, store := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/store=%v", kind.name, store), func(b *testing.B) {
				r := (&rig{store: fileStore(b), script: briefModel}).start(b)
				body := request(kind.prompt, Fields{"store": store, "stream": kind.stream})
				r.reportAdded(b, kind.want, func() JSON {
					if kind.resume {
						return goOn(body, r.create(body), "done")
					}
					return body
				})
			})
		}
	}
}

// BenchmarkLongConversation resumes a program after many that have ended, or with one large output.
// The time for each byte should not grow.
func BenchmarkLongConversation(b *testing.B) {
	for _, size := range []struct{ programs, output int }{{10, 1}, {100, 1}, {1000, 1}, {0, 40_000}, {0, 400_000}, {0, 4_000_000}} {
		b.Run(fmt.Sprintf("programs=%d/output=%d", size.programs, size.output), func(b *testing.B) {
			r := (&rig{store: fileStore(b), script: func(seen Conversation) Turn {
				if len(seen.Results) > size.programs {
					return Turn{Text: allIsWell}
				}
				return writes("return (await tools.note()).length")
			}}).start(b)
			input := []JSON{model.User("Go on.")}
			for i := range size.programs {
				id := fmt.Sprint("call_", i)
				input = append(input,
					model.Encode(Fields{"type": "program", "call_id": id, "code": strings.Repeat("await tools.note();", 10)}),
					model.Encode(Fields{"type": "program_output", "call_id": id, "result": strings.Repeat("done ", 100)}))
			}
			body, bytes := request("", Fields{"store": false, "input": input}), 0
			added := r.reportAdded(b, allIsWell, func() JSON {
				resume := goOn(body, r.create(body), strings.Repeat("x", size.output))
				bytes = len(resume)
				return resume
			})
			b.ReportMetric(float64(added.Nanoseconds())/float64(bytes), "ns/byte")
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
		expect.Equal(t, answerOf(r.create(body.With(resume.Without()))), "It gave: 1000000!")
	}
	return grown
}

func TestPausedProgramsHoldNoWorker(t *testing.T) { holdPaused(t, 10) }

func BenchmarkThousandPaused(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(holdPaused(b, 1000))/1024, "heap-KiB")
	}
}
