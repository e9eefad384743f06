// Package pool keeps the workers of an engine: it starts them ahead of need,
// lends each to one run at a time, and bounds their number and their memory.
package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// keptWarm is how many idle workers stay for good. With two, one makes its next VM while the other runs.
	keptWarm = 2
	// idleLife is how long any other idle worker stays.
	idleLife = 30 * time.Second
)

// The refusals of Acquire.
var (
	ErrBusy   = errors.New("every worker is busy and the queue is full")
	ErrClosed = errors.New("the engine is closed")
)

// Config sizes a pool.
type Config struct {
	// Path is the worker binary. Empty means that workers are goroutines.
	Path           string
	Workers, Queue int
	// TotalMemory gives the bound on the memory of all running workers. It is not called before one is large.
	TotalMemory func() int64
}

// Pool is safe for concurrent use.
type Pool struct {
	config  Config
	slots   chan struct{}
	waiting atomic.Int64
	memory  atomic.Int64
	chores  sync.WaitGroup // workers being started or reaped

	mu       sync.Mutex
	idle     []*Worker        // the longest idle first
	busy     map[*Worker]bool // true if it holds a slot
	lent     int
	starting bool
	closed   bool
	reaper   *time.Timer
}

// New returns a pool whose first worker has answered.
func New(config Config) (*Pool, error) {
	first, err := start(config.Path, true)
	if err != nil {
		return nil, err
	}
	return &Pool{config: config, slots: make(chan struct{}, config.Workers), idle: []*Worker{first}, busy: map[*Worker]bool{}}, nil
}

// Acquire lends a worker that has a memory limit and has been sent its first frame, until Release.
// A nested run goes past the bound on workers, because the run that waits for it holds one.
func (p *Pool) Acquire(ctx context.Context, memory int64, nested bool, first wire.Frame) (*Worker, error) {
	if !nested {
		if err := p.takeSlot(ctx); err != nil {
			return nil, err
		}
	}
	w, err := p.started(ctx, memory, first)
	if err != nil {
		if !nested {
			<-p.slots
		}
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy[w] = !nested
	// A command that runs one program needs no second worker.
	if p.lent++; p.lent > 1 && len(p.idle) == 0 && len(p.busy) < p.config.Workers && !p.starting && !p.closed {
		p.starting = true
		p.chores.Go(p.startSpare)
	}
	return w, nil
}

func (p *Pool) takeSlot(ctx context.Context) error {
	select {
	case p.slots <- struct{}{}:
		return nil
	default:
	}
	defer p.waiting.Add(-1)
	if p.waiting.Add(1) > int64(p.config.Queue) {
		return ErrBusy
	}
	select {
	case p.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// started passes over the workers that died while they were idle.
func (p *Pool) started(ctx context.Context, memory int64, first wire.Frame) (*Worker, error) {
	for {
		w, err := p.takeIdle()
		fresh := w == nil && err == nil
		if fresh {
			w, err = p.start()
		}
		if err != nil {
			return nil, err
		}
		// What a worker mapped under a higher limit would count against this one.
		if w.limit <= memory && w.begin(ctx, memory, first) == nil {
			return w, nil
		}
		p.retire(w)
		if fresh || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("a new worker died: %w", w.Wait()))
		}
	}
}

func (p *Pool) takeIdle() (*Worker, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	if len(p.idle) == 0 {
		return nil, nil
	}
	// The newest may still be tidying up, and the oldest should be left to expire.
	i := max(len(p.idle)-keptWarm, 0)
	w := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return w, nil
}

func (p *Pool) start() (*Worker, error) { return start(p.config.Path, len(p.slots) <= keptWarm) }

func (p *Pool) startSpare() {
	w, err := p.start()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.starting = false; err == nil { // The run that needs a worker will meet the error itself.
		p.park(w)
	}
}

// Release takes a worker back. One that is not reusable is ended.
func (p *Pool) Release(w *Worker, reusable bool) {
	p.memory.Add(-w.memory.Swap(0))
	p.mu.Lock()
	defer p.mu.Unlock()
	if reusable && !w.Evicted() {
		p.park(w)
	} else {
		p.retire(w)
	}
	if p.busy[w] {
		<-p.slots
	}
	delete(p.busy, w)
}

func (p *Pool) park(w *Worker) {
	if p.closed {
		p.retire(w)
		return
	}
	w.idleAt = time.Now()
	if p.idle = append(p.idle, w); len(p.idle) > keptWarm && p.reaper == nil {
		p.reaper = time.AfterFunc(idleLife, p.reapIdle)
	}
}

func (p *Pool) reapIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > keptWarm {
		if left := idleLife - time.Since(p.idle[0].idleAt); left > 0 {
			p.reaper.Reset(left)
			return
		}
		p.retire(p.idle[0])
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.reaper = nil
}

func (p *Pool) retire(w *Worker) { p.chores.Go(func() { _ = w.Wait() }) }

// smallTotal is less than any sensible bound on the memory of all workers.
const smallTotal = 32 << 20

// Report takes a lent worker's word for its memory. If all together are past the bound, the largest is killed.
func (p *Pool) Report(w *Worker, bytes int64) {
	if total := p.memory.Add(bytes - w.memory.Swap(bytes)); total <= smallTotal || total <= p.config.TotalMemory() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	var largest *Worker
	var total int64
	for candidate := range p.busy {
		if candidate.Evicted() { // Its memory is as good as free.
			continue
		}
		total += candidate.memory.Load()
		if largest == nil || candidate.memory.Load() > largest.memory.Load() {
			largest = candidate
		}
	}
	if total > p.config.TotalMemory() {
		largest.evicted.Store(true)
		largest.Kill()
	}
}

// Close ends the workers and waits for them. Every lent one must have been released.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for _, w := range p.idle {
		p.retire(w)
	}
	p.idle = nil
	if p.reaper != nil {
		p.reaper.Stop()
	}
	p.mu.Unlock()
	p.chores.Wait()
}
