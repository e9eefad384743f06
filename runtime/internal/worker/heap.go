package worker

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// ballastBytes puts off garbage collection until a run has allocated that much.
	// The ballast is never touched, so it takes address space only.
	ballastBytes = 48 << 20
	// tidyBytes is the garbage that is worth collecting between runs.
	tidyBytes = 24 << 20
	// softShare is the part of the limit at which collection turns eager. The rest
	// is for one large allocation, and for free space that is too scattered to use.
	softShare = 0.7
	// idleRelease is how long a resting worker keeps the pages that the next run would fault in again.
	idleRelease = time.Second
)

// heap tunes Go's garbage collector for short runs.
type heap struct {
	ballast []byte
	limit   atomic.Int64
}

func newHeap() *heap {
	h := &heap{ballast: make([]byte, ballastBytes)}
	h.limit.Store(math.MaxInt64)
	debug.SetGCPercent(100)
	return h
}

func (h *heap) setLimit(limit int64) {
	if h.limit.Swap(limit) != limit {
		debug.SetMemoryLimit(ballastBytes + int64(softShare*float64(limit)))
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
	objectsMetric = "/memory/classes/heap/objects:bytes"
)

// used is the memory that holds something, garbage included.
func (h *heap) used() int64 {
	m := read(mappedMetric, "/memory/classes/heap/released:bytes", "/memory/classes/heap/free:bytes")
	return m[0] - m[1] - m[2] - ballastBytes
}

// hasGrown reports whether so much is mapped that the next run could miss it:
// the system's limit also counts pages that Go has given back.
func (h *heap) hasGrown() bool {
	return read(mappedMetric)[0]-ballastBytes > min(h.limit.Load()/2, 256<<20)
}

// tidy collects a run's garbage while the next run is likely to be on another worker.
func (h *heap) tidy() {
	if read(objectsMetric)[0]-ballastBytes > tidyBytes {
		runtime.GC()
	}
}

func (h *heap) releaseWhenIdle() *time.Timer { return time.AfterFunc(idleRelease, debug.FreeOSMemory) }
