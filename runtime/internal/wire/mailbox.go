package wire

import (
	"io"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a reader stays awake for a frame that it expects.
	patience = 100 * time.Microsecond
	// On a crowded machine a reader that gives way loses its core for long, where
	// one that sleeps would be woken at once. After such a loss it sleeps for a while.
	crowded    = 10 * patience
	crowdedFor = 50 * time.Millisecond
)

// Mailbox is memory that the two ends of a pipe share. Going to sleep on the
// pipe and being woken costs more than a small call does, so a reader that
// expects a frame watches the mailbox for a moment first, and a writer that
// finds it watching leaves its bytes there.
//
// Either end may scribble on it at any time. The other then reads a broken
// stream, as it would from the pipe, and nothing worse.
type Mailbox struct {
	// state is a number of bytes, shifted to make room for one of the states below.
	state atomic.Uint64
	// piped counts the bytes that the writer has put, or is putting, into the pipe.
	piped atomic.Uint64
	data  [bufferSize - 16]byte
}

const (
	watched   = 1 // with the bytes that the reader has taken from the pipe
	full      = 2 // with the bytes in data
	stateBits = 2
)

// Mailboxes holds one mailbox for each direction.
type Mailboxes struct{ ToWorker, ToHost Mailbox }

type mailWriter struct {
	pipe  io.Writer
	box   *Mailbox
	piped uint64
}

func (w *mailWriter) Write(p []byte) (int, error) {
	// Only a reader that has had all of the pipe may be passed something beside it.
	if upToDate := w.piped<<stateBits | watched; len(p) <= len(w.box.data) && w.box.state.Load() == upToDate {
		copy(w.box.data[:], p)
		if w.box.state.CompareAndSwap(upToDate, uint64(len(p))<<stateBits|full) {
			return len(p), nil
		}
	}
	w.piped += uint64(len(p))
	w.box.piped.Store(w.piped)
	return w.pipe.Write(p)
}

type mailReader struct {
	pipe  io.Reader
	box   *Mailbox
	piped uint64
	// expecting has the next Read watch the mailbox. That Read must have room for all of it.
	expecting bool
	crowdedAt time.Time
}

func (r *mailReader) Read(p []byte) (int, error) {
	if r.expecting {
		r.expecting = false
		if mail := r.watch(); len(mail) > 0 {
			return copy(p, mail), nil
		}
	}
	n, err := r.pipe.Read(p)
	r.piped += uint64(n)
	return n, err
}

func (r *mailReader) watch() []byte {
	began := time.Now()
	if began.Sub(r.crowdedAt) < crowdedFor {
		return nil
	}
	waiting, waited := r.piped<<stateBits|watched, time.Duration(0)
	r.box.state.Store(waiting)
	for r.box.state.Load() == waiting && r.box.piped.Load() == r.piped && waited < patience {
		yieldCore()
		waited = time.Since(began)
	}
	if waited > crowded {
		r.crowdedAt = began
	}
	state := r.box.state.Swap(0)
	if state&full == 0 {
		return nil
	}
	return r.box.data[:min(state>>stateBits, uint64(len(r.box.data)))]
}
