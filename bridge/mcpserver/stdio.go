package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers bounds the wait for answers that are still unsent when every run has ended.
const lastAnswers = defaultStartupWait + time.Second

// Serve serves one client on a stream, such as [mcp.StdioTransport], until the client closes it or ctx ends.
// It then gives runs under way the grace period to finish, sends their results and shuts the gateway down.
func (g *Gateway) Serve(ctx context.Context, transport mcp.Transport, grace time.Duration) error {
	conn, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	stream := &lingeringStream{
		Connection: conn,
		open:       map[jsonrpc.ID]bool{},
		answered:   make(chan struct{}, 1),
		inputEnded: make(chan struct{}),
		released:   make(chan struct{}),
	}
	session, err := g.server.Connect(context.WithoutCancel(ctx), stream, nil)
	if err != nil {
		return err
	}
	closed := make(chan error, 1)
	go func() { closed <- session.Wait() }()

	stopping, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	select {
	case err := <-closed: // The client sent something that is not MCP.
		close(stream.released)
		return errors.Join(err, g.Close())
	case <-stream.inputEnded:
		defer time.AfterFunc(grace, cancel).Stop()
		defer context.AfterFunc(ctx, cancel)() // A client that has waited long enough follows up with a signal.
		stream.awaitAnswers(stopping)          // The last requests may not have reached their handlers yet.
	case <-ctx.Done():
		defer time.AfterFunc(grace, cancel).Stop()
	}
	g.Shutdown(stopping)

	flushing, stopFlushing := context.WithTimeout(context.WithoutCancel(ctx), lastAnswers)
	defer stopFlushing()
	stream.awaitAnswers(flushing)
	close(stream.released)
	_ = session.Close() // Its only error is that the last answers found the client gone.
	return nil
}

// A lingeringStream keeps the end of its input from the SDK until it is released. At that end the SDK would
// cancel every call, writes in flight included, and send no answer.
type lingeringStream struct {
	mcp.Connection
	answered             chan struct{} // signalled when a request leaves open
	inputEnded, released chan struct{}

	mu        sync.Mutex
	open      map[jsonrpc.ID]bool // requests that have not ended; false once the client wants no answer
	inSession bool                // the client began with initialize
}

func (s *lingeringStream) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *lingeringStream) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		close(s.inputEnded)
		<-s.released
	}
	if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() && req.Method != "subscriptions/listen" {
		s.mu.Lock()
		s.open[req.ID], s.inSession = true, s.inSession || req.Method == "initialize"
		s.mu.Unlock()
	}
	return message, err
}

func (s *lingeringStream) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer s.settle(response.ID)
		s.mu.Lock()
		wanted, known := s.open[response.ID]
		s.mu.Unlock()
		if known && !wanted {
			return nil
		}
	}
	return s.Connection.Write(ctx, message)
}

// DropResponse is how the SDK tells of a cancelled request, which the sessionless protocol forbids to answer.
// The connection inside cannot see to that: only an unexported method would tell it the version.
func (s *lingeringStream) DropResponse(id jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[id] && !s.inSession {
		s.open[id] = false
	}
}

func (s *lingeringStream) settle(id jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
	select {
	case s.answered <- struct{}{}:
	default:
	}
}

func (s *lingeringStream) awaitAnswers(ctx context.Context) {
	for {
		s.mu.Lock()
		open := len(s.open)
		s.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-ctx.Done():
			return
		}
	}
}
