package runtime

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// These bound what a worker can make the host hold.
const (
	maxPending      = 100_000
	maxPendingBytes = 2 * wire.MaxData
	maxMessage      = 64 << 10
	// requestOverhead makes small requests count too: one that is withdrawn may stay in its lane.
	requestOverhead = 384
)

// request is something that the worker has asked for.
type request struct {
	realm.Request
	id uint32
	// label names it for the model.
	label string
	write bool
	// together says that the worker has not waited since its last request.
	together bool

	tool    *toolEntry // of a call
	perform func(context.Context, *request) realm.Answer
	lane    *lane
	abort   context.CancelFunc // of an effect under way

	// launched says that it has passed the gate, and is in a lane or the timer queue.
	launched bool

	// What came of it, for the history.
	reached, unknown, reused bool
	err                      string

	timer    wire.Timer
	due      time.Time
	position int // in the timer queue
}

// lane bounds the requests of one sort that are under way. The rest wait in order.
type lane struct {
	free  int
	queue []*request
}

// requests is a run's account of what the worker waits for. run.mu guards it.
type requests struct {
	pending      map[uint32]*request
	pendingBytes int
	// reading counts the pending requests that are neither writes nor timers.
	reading int
	// writing counts the writes that are queued or under way, pending or not.
	writing int
	sent    uint32
	// Slow calls must not hold up files, nor either of them what blocks the VM.
	callLane, effectLane, blockingLane lane
}

func newRequests(limits Limits) requests {
	return requests{
		pending:      map[uint32]*request{},
		callLane:     lane{free: limits.Concurrency},
		effectLane:   lane{free: limits.Concurrency},
		blockingLane: lane{free: 1},
	}
}

// accept takes on a request. A failure ends the run.
func (r *run) accept(frame wire.Frame, arrived time.Time) *RunError {
	req := &request{Request: realm.Request{Op: frame.Op, Args: frame.Args, Data: frame.Data}, id: frame.ID, label: frame.Op}
	var failure *RunError
	switch req.Op {
	case wire.OpCall, wire.OpCallRaw:
		failure = r.planCall(req)
	case wire.OpTimer:
		if wire.Unmarshal(req.Args, &req.timer) != nil {
			failure = workerDied(errProtocol)
		}
	default:
		failure = r.planEffect(req, frame.Kind == wire.Ask)
	}
	if failure != nil {
		return failure
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending[req.id] != nil {
		return workerDied(errProtocol)
	}
	r.pending[req.id] = req
	r.pendingBytes += req.size()
	if len(r.pending) > maxPending || r.pendingBytes > maxPendingBytes {
		return failf(KindLimit, "more than %d calls and timers, or %s of arguments, are waiting at once", maxPending, formatBytes(maxPendingBytes)).
			advise("Work in batches, and await each before the next.")
	}
	r.reader.keeping = true
	failure = r.route(req, arrived)
	r.reader.keeping = false
	return failure
}

// launch has a request carried out. The caller holds mu.
func (r *run) launch(req *request) {
	switch req.launched = true; {
	case req.isTimer():
		r.schedule(req)
		return
	case req.write:
		r.writing++
	default:
		r.reading++
	}
	if req.lane.free == 0 {
		req.lane.queue = append(req.lane.queue, req)
		return
	}
	req.lane.free--
	r.dispatch(req)
}

func (req *request) isTimer() bool { return req.Op == wire.OpTimer }
func (req *request) size() int     { return requestOverhead + len(req.Args) + len(req.Data) }

// work carries out a request, and then those that wait in its lane.
func (r *run) work(req *request) {
	for req != nil {
		r.carryOut(req)
		req = r.nextAfter(req)
	}
}

func (r *run) carryOut(req *request) {
	if req.tool != nil && req.tool.server.slots != nil {
		if !r.takeServerSlot(req) {
			return
		}
		defer func() { <-req.tool.server.slots }()
	}
	ctx := r.begin(req)
	writes := req.write && !req.reused
	if ctx == nil || writes && !r.intend(req) {
		return
	}
	answer := req.perform(ctx, req)
	if answer.Failure != nil && ctx.Err() != nil && !req.write {
		return // The read was cancelled, and a resumed run makes it again.
	}
	if r.record(req, answer); writes {
		r.checkpoint()
	}
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.deliver(req, answer)
}

// takeServerSlot waits for the tool's server to have room, or returns false once the call is no longer wanted.
func (r *run) takeServerSlot(req *request) bool {
	for stopped := r.readCtx.Done(); ; stopped = r.ctx.Done() {
		select {
		case req.tool.server.slots <- struct{}{}:
			return true
		case <-stopped:
		}
		// A write keeps its place after the program has ended well.
		if r.begin(req) == nil {
			return false
		}
	}
}

// begin returns the context of a request, or nil if it is no longer wanted.
func (r *run) begin(req *request) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx := r.readCtx
	if req.write {
		ctx = r.ctx
	}
	if ctx.Err() != nil || r.ending.failed || r.paused || r.pending[req.id] != req {
		return nil
	}
	if req.lane == &r.effectLane { // Only these can be withdrawn.
		ctx, req.abort = context.WithCancel(ctx)
	}
	return ctx
}

func (r *run) nextAfter(req *request) *request {
	r.mu.Lock()
	defer r.mu.Unlock()
	if req.abort != nil {
		req.abort()
	}
	// A withdrawn request keeps its bytes for as long as it is queued.
	r.pendingBytes -= req.size()
	if req.write {
		r.writing--
	}
	defer r.workEnded()
	l := req.lane
	if len(l.queue) == 0 {
		l.free++
		return nil
	}
	next := l.queue[0]
	l.queue[0], l.queue = nil, l.queue[1:]
	return next
}

// withdraw drops a request that the program no longer wants.
func (r *run) withdraw(id uint32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if req := r.pending[id]; req != nil {
		r.forget(req)
		if !req.launched {
			r.held = slices.DeleteFunc(r.held, func(call Waiting) bool { return call.ID == id })
			r.doubted = slices.DeleteFunc(r.doubted, func(other *request) bool { return other == req })
		}
		if req.abort != nil {
			req.abort()
		}
	}
}

// forget takes a request off the pending ones. The caller holds mu.
func (r *run) forget(req *request) {
	delete(r.pending, req.id)
	switch {
	case !req.launched:
		r.pendingBytes -= req.size()
	case req.isTimer():
		r.pendingBytes -= req.size()
		r.timers.remove(req)
	case !req.write:
		r.reading--
	}
}

func refusal(kind Kind, format string, args ...any) realm.Answer {
	return realm.Answer{Failure: &realm.Failure{Kind: string(kind), Message: fmt.Sprintf(format, args...)}}
}
