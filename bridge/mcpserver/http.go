package mcpserver

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/httpfront"
)

const (
	// sessionTimeout frees the sessions of clients that left without a word. It is long, since many clients
	// do not recover from an expired session.
	sessionTimeout = 24 * time.Hour
	// streamKeepAlive is below the idle limits of common proxies.
	streamKeepAlive = 15 * time.Second
	// requestHeader takes an HTTP request's id to the tool handler, to which the SDK gives only the headers.
	requestHeader = "Codemode-Request"
)

// Mount serves the gateway's server on front at /mcp, as Streamable HTTP in every protocol version.
// The front checks each request, and shuts the gateway down when it stops.
func (g *Gateway) Mount(front *httpfront.Front) {
	server := func(*http.Request) *mcp.Server { return g.server }
	options := mcp.StreamableHTTPOptions{
		StreamKeepAlive: streamKeepAlive,
		// The front does both of these.
		DisableLocalhostProtection: true,
		MaxRequestBodyBytes:        -1,
	}
	// One handler cannot serve both: older clients need a session to be asked a question or to cancel.
	older, newer := options, options
	older.SessionTimeout = sessionTimeout
	newer.Stateless, newer.PropagateRequestCancellation = true, true
	inSession, sessionless := mcp.NewStreamableHTTPHandler(server, &older), mcp.NewStreamableHTTPHandler(server, &newer)

	front.Handle("/mcp", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
			defer context.AfterFunc(g.stopped, cancel)() // These streams never end by themselves.
		}
		r = r.Clone(ctx)
		if r.Header.Get("Mcp-Protocol-Version") >= sessionlessProtocol {
			r.Header.Del(requestHeader)
			sessionless.ServeHTTP(w, r)
			return
		}
		id := rand.Text()
		r.Header.Set(requestHeader, id)
		g.requests.Store(id, ctx)
		defer g.requests.Delete(id)
		inSession.ServeHTTP(w, r)
	}), g.Shutdown)
}

// connection returns a context that ends when an answer can no longer reach the client that sent req.
// That matters only in an HTTP session, where to hang up is not to cancel.
func (g *Gateway) connection(req *mcp.CallToolRequest) context.Context {
	if req.Extra == nil || req.Extra.Header.Get(requestHeader) == "" {
		return context.Background()
	}
	if ctx, open := g.requests.Load(req.Extra.Header.Get(requestHeader)); open {
		return ctx.(context.Context)
	}
	gone, cancel := context.WithCancel(context.Background())
	cancel()
	return gone
}
