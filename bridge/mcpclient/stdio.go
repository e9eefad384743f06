package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// dialProcess starts with initialize, because many servers hang or exit on any other first request. Only a server
// that refuses it is started again and asked in the newest protocol.
func (u *upstream) dialProcess(ctx context.Context) (*session, error) {
	s, err := u.dialProcessWith(ctx, handshakeProtocol)
	if refusalIn(err) != nil && !s.process.broken.Load() && ctx.Err() == nil {
		s.close()
		return u.dialProcessWith(ctx, newestProtocol)
	}
	return s, err
}

func (u *upstream) dialProcessWith(ctx context.Context, protocol string) (*session, error) {
	s := u.newSession()
	var err error
	if s.process, err = u.startProcess(); err != nil {
		return s, err
	}
	return s, s.connect(ctx, &pipes{
		session: s,
		process: s.process,
		lines:   bufio.NewReaderSize(s.process.stdout, 64<<10),
		writing: make(chan struct{}, 1),
	}, protocol)
}

// pipes is the transport to a child, and its connection. The SDK's own ends at the first line that is not a message.
type pipes struct {
	session *session
	process *process
	lines   *bufio.Reader
	writing chan struct{} // held during a write
	closed  atomic.Bool
}

func (p *pipes) Connect(context.Context) (mcp.Connection, error) { return p, nil }

func (p *pipes) SessionID() string { return "" }

// Close does not wait, since the SDK holds a lock that its reader needs.
func (p *pipes) Close() error {
	p.closed.Store(true)
	go p.process.stop()
	return nil
}

func (p *pipes) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := readLine(p.lines, maxMessageBytes)
		if m, ok := p.sift(line); ok {
			p.process.spoke.Store(true)
			if passed := p.session.tap.receive(m, nil); passed != nil {
				return passed, nil
			}
		}
		if err != nil {
			p.process.outputEnded()
			return nil, p.lose()
		}
	}
}

var (
	messageStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\s*"(?:jsonrpc|result|id|method)"\s*:`) })
	labelEnd     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\pL\s|[:=\]"'←→]|[<=-][>-]|<|>>)\s*$`) })
)

// sift finds the message in a line, and sends what is not one to the log.
func (p *pipes) sift(line frame) (message, bool) {
	if bytes.HasPrefix(bytes.TrimSpace(line.data), []byte("{")) {
		if m, ok := line.message(jsonrpc.ID{}); ok {
			return m, true
		}
	}
	// What a server printed without a newline, such as a row of dots or a byte order mark, stands before its next
	// message. But a message after a word or a label is a log of some exchange, which need not be ours. Only the
	// first message, which is no tool's result, is taken from there too.
	start := line.data[:min(len(line.data), maxLogLine)]
	if at := messageStart().FindIndex(start); at != nil && at[0] > 0 && (!p.process.spoke.Load() || !labelEnd().Match(start[:at[0]])) {
		if m, ok := (frame{line.data[at[0]:], line.tooLong}).message(jsonrpc.ID{}); ok {
			p.process.log(frame{data: start[:at[0]]})
			return m, true
		}
	}
	p.process.log(line)
	return message{}, false
}

func (p *pipes) lose() error {
	if p.closed.Load() && !p.process.broken.Load() {
		return io.EOF // we ended it, so how it ended is the reason for nothing
	}
	p.process.broken.Store(true)
	err := p.process.epitaph()
	p.session.lose(err)
	return err
}

// Write returns when ctx ends, even if the server does not read. The write goes on, so that no half message is left.
func (p *pipes) Write(ctx context.Context, outgoing jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(outgoing)
	if err != nil {
		return err
	}
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if ctx.Err() != nil {
		<-p.writing
		return ctx.Err()
	}
	x := p.session.tap.sending(ctx, outgoing)
	line := asLine(data, x)
	done := make(chan error, 1)
	go func() {
		written, err := p.process.stdin.Write(line)
		<-p.writing
		if written < len(line)-len("\n") {
			p.session.tap.notDelivered(x)
		}
		if err != nil {
			err = p.lose()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// fitsInALine reports whether arguments can go into a request as they are. The SDK would compact them twice, at a
// tenth of the speed of this check.
func fitsInALine(arguments []byte) bool {
	return bytes.IndexByte(arguments, '\n') < 0 && bytes.IndexByte(arguments, '\r') < 0 && isContainer(arguments)
}

// asLine ends a message, and gives a call the arguments that were kept from the SDK. x may be nil.
func asLine(message []byte, x *exchange) []byte {
	const key, none = `"arguments":`, `{}`
	if x == nil || x.arguments == nil {
		return append(message, '\n')
	}
	// Only our own _meta and the tool's name come earlier, and in a string these quotes would be escaped.
	before, after, _ := bytes.Cut(message, []byte(key+none))
	return bytes.Join([][]byte{before, []byte(key), x.arguments, after, []byte("\n")}, nil)
}
