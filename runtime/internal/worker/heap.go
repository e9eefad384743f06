package worker

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// Between two collections the heap may grow by nurseryBytes, or by a share of
	// what is live if that is more. Most runs so end before their first.
	nurseryBytes  = 56 << 20
	growthPercent = 35
	// inputFactor is about what a result's objects take, over its JSON. Until the heap has
	// that size, collecting would find little but them.
	inputFactor = 11
	// goMinimumHeap is the size below which Go does not collect, at 100 percent.
	goMinimumHeap = 4 << 20
	// tidyBytes is the garbage that is worth collecting between runs.
	tidyBytes = 24 << 20
	// softShare is the part of the limit at which collection turns eager. The rest
	// is for one large allocation, and for free space that is too scattered to use.
	softShare = 0.7
	// idleRelease is how long a resting worker keeps the pages that the next run would fault in again.
	idleRelease = 5 * time.Second
)

// heap tunes Go's garbage collector for short runs.
type heap struct {
	limit   atomic.Int64
	percent atomic.Int64
	// input is the size of the run's largest answer in JSON.
	input atomic.Int64
}

func newHeap() *heap {
	h := new(heap)
	h.limit.Store(math.MaxInt64)
	h.pace(0)
	return h
}

func (h *heap) setLimit(limit int64) {
	if h.limit.Swap(limit) != limit {
		debug.SetMemoryLimit(int64(softShare * float64(limit)))
	}
}

// pace turns the allowed growth into the percentage that Go takes.
func (h *heap) pace(live int64) {
	growth := max(nurseryBytes, inputFactor*h.input.Load()-live)
	if percent := max(100*growth/max(live, goMinimumHeap), growthPercent); h.percent.Swap(percent) != percent {
		debug.SetGCPercent(int(percent))
	}
}

// expect makes room for the objects of an answer.
func (h *heap) expect(size int) {
	if size := int64(size); size > max(h.input.Load(), nurseryBytes/inputFactor) {
		h.input.Store(size)
		h.check()
	}
}

func read(names ...string) []int64 {
	samples := make([]metrics.Sample, len(names))
	for i, name := range names {
		samples[i].Name = name
	}
	metrics.Read(samples)
	values := make([]int64, len(names))
	for i := range samples {
		values[i] = int64(samples[i].Value.Uint64())
	}
	return values
}

const (
	mappedMetric  = "/memory/classes/total:bytes"
	liveMetric    = "/gc/heap/live:bytes"
	objectsMetric = "/memory/classes/heap/objects:bytes"
)

// check paces the collector, and returns the memory that holds something, garbage included.
func (h *heap) check() (used int64) {
	m := read(liveMetric, mappedMetric, "/memory/classes/heap/released:bytes", "/memory/classes/heap/free:bytes")
	h.pace(m[0])
	return m[1] - m[2] - m[3]
}

// hasGrown reports whether so much is mapped that the next run could not get half of its memory in one piece:
// the system's limit also counts pages that Go has given back.
func (h *heap) hasGrown() bool {
	return read(mappedMetric)[0] > min(h.limit.Load()/2, 256<<20)+wire.Headroom
}

// tidy collects a run's garbage while the next run is likely to be on another worker.
func (h *heap) tidy() {
	h.input.Store(0)
	if read(objectsMetric)[0] > tidyBytes {
		runtime.GC()
		h.check()
	}
}

func (h *heap) releaseWhenIdle() *time.Timer { return time.AfterFunc(idleRelease, debug.FreeOSMemory) }
