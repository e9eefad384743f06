package responses

import (
	"net/http"
	"sync"
	"time"

	"github.com/tmaxmax/go-sse"

	"github.com/codemode/codemode/bridge/responses/internal/model"
)

// heartbeat keeps proxies from closing a stream while a program runs or a model thinks.
const heartbeat = 15 * time.Second

// A stream sends a response as server-sent events. It opens at the first of them,
// so that a request that fails before then gets an HTTP status, which clients act on.
type stream struct {
	mu      sync.Mutex
	session *sse.Session
	// opening is the response as response.created shows it.
	opening  model.JSON
	sequence int
	beat     *time.Timer
	closed   bool
}

func newStream(w http.ResponseWriter, r *http.Request, opening model.JSON) (*stream, error) {
	session, err := sse.Upgrade(w, r)
	if err != nil {
		return nil, err
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	s := &stream{session: session, opening: opening}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.beat = time.AfterFunc(heartbeat, func() { s.send("") })
	return s, nil
}

// send writes an event, or a comment for an empty one. A client that has gone shows in the request's context.
func (s *stream) send(event model.JSON) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if s.sequence == 0 {
		s.write(responseEvent("created", s.opening))
		s.write(responseEvent("in_progress", s.opening))
	}
	s.write(event)
	_ = s.session.Flush()
	s.beat.Reset(heartbeat)
}

func (s *stream) write(event model.JSON) {
	var message sse.Message
	if event == "" {
		message.AppendComment("working")
	} else {
		message.Type, _ = sse.NewType(event.Type()) // One with a line break goes without a name.
		message.AppendData(string(event.With(model.Fields{"sequence_number": s.sequence})))
		s.sequence++
	}
	_ = s.session.Send(&message)
}

func responseEvent(stage string, response model.JSON) model.JSON {
	return model.Encode(model.Fields{"type": "response." + stage, "response": response})
}

// replay tells of the items of a response that was made for an earlier request.
func (s *stream) replay(response model.JSON) {
	s.mu.Lock()
	s.opening = response.With(model.Fields{"status": "in_progress", "output": []model.JSON{}, "usage": model.Null})
	s.mu.Unlock()
	for i, item := range response.List("output") {
		model.Announce(item, i, s.send)
	}
}

// abandon closes a stream that has not opened, and reports whether it was one.
func (s *stream) abandon() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = s.sequence == 0
	return s.closed
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.beat.Stop()
}
