package mcpclient

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A tap sits between a transport and the SDK. The SDK would decode a result into maps, which loses the order of keys,
// fails on a block that it does not know, and scans the bytes many times over. So the tap keeps the result for
// whoever asked, and gives the SDK an empty one.
type tap struct {
	stale chan<- struct{} // has the tools listed again

	mu      sync.Mutex
	serial  int64
	active  map[int64]*exchange // by serial, which is also the progress token
	pending map[jsonrpc.ID]*exchange
}

// An exchange is one tools/call or tools/list. It takes several requests if the server asks for input.
type exchange struct {
	ctx        context.Context // carries the exchange to the transport
	serial     int64
	method     string
	front      *Front
	cancelling chan struct{} // gets a signal when the SDK sends its notice of cancellation
	arguments  []byte        // for the transport to put into the request, if the SDK was given none

	// Guarded by tap.mu.
	id         jsonrpc.ID // of the latest request
	deliveries int
	questions  []jsonrpc.ID // that came on this exchange's own stream
	asking     []byte       // the latest result that asked for input
	reports    reportQueue
	outcome    outcome
}

// An outcome is what is known of an exchange at its end.
type outcome struct {
	result     *result
	refusal    *jsonrpc.Error
	unreadable error
	delivered  bool // the server may have acted on it
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

func (t *tap) begin(ctx context.Context, method string) *exchange {
	x := &exchange{method: method, cancelling: make(chan struct{}, 1)}
	x.front, _ = ctx.Value(frontKey{}).(*Front)
	x.ctx = context.WithValue(ctx, exchangeKey{}, x)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.active == nil {
		t.active, t.pending = map[int64]*exchange{}, map[jsonrpc.ID]*exchange{}
	}
	t.serial++
	x.serial, t.active[t.serial] = t.serial, x
	return x
}

func (t *tap) finish(x *exchange) outcome {
	t.mu.Lock()
	delete(t.active, x.serial)
	delete(t.pending, x.id)
	outcome := x.outcome
	outcome.delivered = x.deliveries > 0
	t.mu.Unlock()
	x.reports.flush()
	return outcome
}

// sending notes a message on its way out. It gives the exchange whose request that is, or nil.
func (t *tap) sending(ctx context.Context, outgoing jsonrpc.Message) *exchange {
	x := exchangeOf(ctx)
	request, ok := outgoing.(*jsonrpc.Request)
	if x == nil || !ok {
		return nil
	}
	if request.Method == "notifications/cancelled" {
		poke(x.cancelling)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if request.Method != x.method || t.active[x.serial] != x {
		return nil
	}
	x.id, x.outcome, t.pending[request.ID] = request.ID, outcome{}, x
	x.deliveries++
	return x
}

// notDelivered takes back sending, for a request that the server certainly did not act on. x may be nil.
func (t *tap) notDelivered(x *exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if x != nil {
		x.deliveries--
	}
}

// requestOf gives the id of the exchange's latest request, or the zero ID if x is nil.
func (t *tap) requestOf(x *exchange) jsonrpc.ID {
	t.mu.Lock()
	defer t.mu.Unlock()
	if x == nil {
		return jsonrpc.ID{}
	}
	return x.id
}

func (t *tap) answered(x *exchange) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return x.outcome.result != nil || x.outcome.refusal != nil
}

// receive gives what the SDK should see in place of a message, or nil for nothing. owner is the exchange on whose
// stream it came, where the transport knows that.
func (t *tap) receive(m message, owner *exchange) jsonrpc.Message {
	if m.method == "notifications/progress" {
		t.progress(m.params)
		return nil
	}
	if m.method == "notifications/subscriptions/acknowledged" {
		poke(t.stale) // a change before this moment sent no notice
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if m.method != "" {
		if owner != nil && m.method == "elicitation/create" {
			owner.questions = append(owner.questions, m.id)
		}
		return &jsonrpc.Request{ID: m.id, Method: m.method, Params: m.params}
	}

	x := t.pending[m.id]
	delete(t.pending, m.id)
	response := &jsonrpc.Response{ID: m.id}
	switch {
	case m.unreadable != nil:
		if response.Error = m.unreadable; x != nil {
			x.outcome.unreadable = m.unreadable
		}
	case m.refusal != nil:
		if response.Error = m.refusal; x != nil {
			x.outcome.refusal = m.refusal
		}
	case x == nil:
		response.Result = m.result.raw
	case m.result.needsInput:
		x.asking, response.Result = m.result.raw, m.result.raw
	case x.method == methodList:
		x.outcome.result, response.Result = m.result, headerTools(m.result.raw)
	default:
		x.outcome.result, response.Result = m.result, json.RawMessage(`{"content":[]}`)
	}
	return response
}

// headerTools cuts a page of tools down to those that the SDK must know, as it copies their arguments into HTTP
// headers. Without the page's ttlMs the SDK never answers a later list from its cache, past the tap.
func headerTools(raw []byte) json.RawMessage {
	var page listPage
	if hasHeaderArguments(raw) {
		_ = json.Unmarshal(raw, &page) // whoever asked for the page reports its faults
	}
	kept := []*mcp.Tool{}
	definitions, _ := readDefinitions(page.Tools)
	for _, d := range definitions {
		if hasHeaderArguments(d.inputSchema) {
			kept = append(kept, &mcp.Tool{Name: d.name, InputSchema: d.inputSchema})
		}
	}
	encoded, _ := json.Marshal(map[string]any{"tools": kept})
	return encoded
}

// tapped puts the tap into a transport of the caller's.
func (s *session) tapped(transport mcp.Transport) mcp.Transport {
	switch t := transport.(type) {
	case *mcp.StreamableClientTransport:
		// A wrapper would hide an unexported method of this connection, which sets the protocol's headers.
		tapped := *t
		link := &link{session: s, ownAuthorization: t.OAuthHandler != nil}
		tapped.HTTPClient = link.client(t.HTTPClient)
		return &tapped
	case *mcp.LoggingTransport:
		return &mcp.LoggingTransport{Transport: s.tapped(t.Transport), Writer: t.Writer}
	}
	return &tappedTransport{transport, s}
}

type tappedTransport struct {
	inner   mcp.Transport
	session *session
}

func (t *tappedTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.inner.Connect(ctx)
	if err != nil {
		return nil, err
	}
	// This frees a write that the other end does not read, for which the SDK's Close would wait.
	context.AfterFunc(t.session.alive, func() { time.AfterFunc(exitGrace, func() { _ = connection.Close() }) })
	return &tappedConnection{connection, &t.session.tap}, nil
}

type tappedConnection struct {
	mcp.Connection
	tap *tap
}

func (c *tappedConnection) Write(ctx context.Context, outgoing jsonrpc.Message) error {
	c.tap.sending(ctx, outgoing)
	return c.Connection.Write(ctx, outgoing)
}

func (c *tappedConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		incoming, err := c.Connection.Read(ctx)
		if err != nil {
			return nil, err
		}
		if passed := c.tap.receive(fromSDK(incoming), nil); passed != nil {
			return passed, nil
		}
	}
}
