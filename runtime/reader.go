package runtime

import (
	"errors"
	"time"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// reliefAfter is how long the worker's frames may go unread while the reader is in a handler.
const reliefAfter = 10 * time.Millisecond

// readerState is the state of the goroutine that reads the worker's frames.
//
// Waking another goroutine costs more than a small call does. So when the worker
// waits for one request and nothing else, the reader carries it out itself. If
// that takes long, a new reader relieves it. run.mu guards these fields.
type readerState struct {
	// own is a request that the reader has kept for itself, from frames that it is still reading.
	own     *request
	keeping bool
	// away is the request that the reader is carrying out, and watched the one that relief was set for.
	away, watched *request
	relief        *time.Timer

	ended chan conclusion
}

// conclusion is how the conversation with a worker ended.
type conclusion struct {
	outcome wire.Outcome
	value   []byte
	err     error
}

var errProtocol = errors.New("it broke the protocol")

// converse has the worker's frames read until it is done.
func (r *run) converse() conclusion {
	r.reader.ended = make(chan conclusion, 1)
	go r.read()
	return <-r.reader.ended
}

func (r *run) read() {
	arrived := time.Now()
	for {
		fresh := !r.worker.Buffered()
		if fresh {
			relieved, quiet := r.workOwn()
			if relieved {
				return
			}
			if quiet {
				r.worker.Expect()
			}
		}
		frame, err := r.worker.Read()
		// Timers that were set together count from one moment, and so fire in order of delay.
		if fresh {
			arrived = time.Now()
		}
		if err == nil && frame.Kind != wire.Done {
			if err = r.take(frame, arrived); err == nil {
				continue
			}
		}
		r.mu.Lock()
		r.handOver()
		r.mu.Unlock()
		r.reader.ended <- conclude(frame, err)
		return
	}
}

// take acts on a frame. An error ends the run.
func (r *run) take(frame wire.Frame, arrived time.Time) error {
	var failure *RunError
	switch frame.Kind {
	case wire.Ask, wire.Request:
		failure = r.accept(frame, arrived)
	case wire.Cancel:
		r.withdraw(frame.ID)
	case wire.Idle, wire.Settled:
		r.idle(frame.ID, frame.Kind == wire.Settled)
	case wire.Log, wire.Text, wire.Image:
		failure = r.transcript.add(frame)
	case wire.Clock:
		var reading Reading
		if wire.Unmarshal(frame.Args, &reading) != nil {
			return errProtocol
		}
		r.history.read(reading)
	case wire.Unhandled:
		r.mu.Lock()
		r.unhandled = output.Cut(string(frame.Data), maxKeptError)
		r.mu.Unlock()
	case wire.Memory:
		r.engine.pool.Report(r.worker, int64(frame.ID)<<10)
	default:
		return errProtocol
	}
	if failure != nil {
		return failure
	}
	return nil
}

func conclude(done wire.Frame, err error) conclusion {
	c, valid := conclusion{err: err}, true
	if err != nil {
		return c
	}
	if done.Data != nil {
		c.value, valid = output.Compact(done.Data)
	}
	if !valid || wire.Unmarshal(done.Args, &c.outcome) != nil {
		return conclusion{err: errProtocol}
	}
	return c
}

// dispatch has a goroutine work on a request. The caller holds mu.
func (r *run) dispatch(req *request) {
	if r.handOver(); r.reader.keeping && len(r.pending) == 1 {
		r.reader.own = req
		return
	}
	go r.work(req)
}

// handOver gives the request that the reader had kept to another goroutine. The caller holds mu.
func (r *run) handOver() {
	if r.reader.own != nil {
		go r.work(r.reader.own)
		r.reader.own = nil
	}
}

// workOwn carries out the request that the reader has kept. It reports whether a
// new reader took over meanwhile, and whether the worker now waits for nothing.
func (r *run) workOwn() (relieved, quiet bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	req := r.reader.own
	if req == nil || !r.ending.waiting || len(r.pending) > 1 {
		r.handOver()
		return false, len(r.pending) == 0
	}
	r.reader.own, r.reader.away = nil, req
	if r.reader.watched == nil {
		r.watchReader()
	}
	func() {
		r.mu.Unlock()
		defer r.mu.Lock()
		r.work(req)
	}()
	if r.reader.away != req {
		return true, false
	}
	r.reader.away = nil
	return false, true
}

// watchReader sets the time at which a reader that is still away is relieved. The caller holds mu.
func (r *run) watchReader() {
	r.reader.watched = r.reader.away
	r.reader.relief = time.AfterFunc(reliefAfter, func() {
		r.mu.Lock()
		stuck := r.reader.away == r.reader.watched
		if r.reader.watched = nil; stuck {
			r.reader.away = nil
		} else if r.reader.away != nil {
			r.watchReader()
		}
		r.mu.Unlock()
		if stuck {
			r.read()
		}
	})
}
