package runtime

import (
	"container/heap"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// timerQueue holds a program's timers, the earliest first. run.mu guards it.
type timerQueue struct {
	waiting []*request
	alarm   *time.Timer
}

// schedule queues a timer. The caller holds mu.
func (r *run) schedule(req *request) {
	heap.Push(&r.timers, req)
	switch {
	case r.timers.alarm == nil:
		r.timers.alarm = time.AfterFunc(time.Until(req.due), r.fireTimers)
	case req.position == 0:
		r.timers.alarm.Reset(time.Until(req.due))
	}
}

// fireTimers holds sendMu throughout, so that two alarms cannot change the order.
func (r *run) fireTimers() {
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	for req := r.dueTimer(); req != nil; req = r.dueTimer() {
		r.record(req, realm.Answer{})
		r.deliver(req, realm.Answer{})
	}
}

// dueTimer returns a timer that is due, or else sets the alarm for the next.
func (r *run) dueTimer() *request {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.timers.waiting) == 0 || r.ending.over || r.paused || r.ctx.Err() != nil {
		return nil
	}
	first := r.timers.waiting[0]
	if left := time.Until(first.due); left > 0 {
		r.timers.alarm.Reset(left)
		return nil
	}
	return first
}

func (q *timerQueue) remove(req *request) { heap.Remove(q, req.position) }

func (q *timerQueue) Len() int { return len(q.waiting) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := q.waiting[i], q.waiting[j]
	return a.due.Before(b.due) || a.due.Equal(b.due) && a.id < b.id
}

func (q *timerQueue) Swap(i, j int) {
	q.waiting[i], q.waiting[j] = q.waiting[j], q.waiting[i]
	q.waiting[i].position, q.waiting[j].position = i, j
}

func (q *timerQueue) Push(item any) {
	req := item.(*request)
	req.position, q.waiting = len(q.waiting), append(q.waiting, req)
}

func (q *timerQueue) Pop() any {
	last := len(q.waiting) - 1
	req := q.waiting[last]
	q.waiting[last], q.waiting = nil, q.waiting[:last]
	return req
}
