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
		id := rand.Text()
		r.Header.Set(requestHeader, id)
		g.requests.Store(id, nil)
		defer g.requests.Delete(id)

		if r.Header.Get("Mcp-Protocol-Version") >= sessionlessProtocol {
			sessionless.ServeHTTP(w, r)
		} else {
			inSession.ServeHTTP(w, r)
		}
	}), g.Shutdown)
}

// disconnected reports whether the answer to req would be lost. In a session, a dropped connection does not
// cancel the call.
func (g *Gateway) disconnected(req *mcp.CallToolRequest) bool {
	if req.Extra == nil {
		return false
	}
	id := req.Extra.Header.Get(requestHeader)
	_, connected := g.requests.Load(id)
	return id != "" && !connected
}
