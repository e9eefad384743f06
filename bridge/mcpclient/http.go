package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

const (
	sessionHeader = "Mcp-Session-Id"
	eventStream   = "text/event-stream"
	// httpGrace lets a finished stream reach its end, so that its connection is used again, and lets the request that
	// ends a session get through.
	httpGrace     = time.Second
	maxErrorBytes = 64 << 10
)

var errSessionExpired = errors.New("it has forgotten our session")

var sharedTransport = sync.OnceValue(func() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64, // calls overlap, and the default of 2 would open a connection for most
		// Node closes an idle connection after 5 s. A write that races with that could not be sent again.
		IdleConnTimeout: 4 * time.Second,
	}
})

// dialURL tries the older SSE if a server answers Streamable HTTP as the specification says that such a one does.
func (u *upstream) dialURL(ctx context.Context) (*session, error) {
	s, err := u.dialURLWith(ctx, u.config.Transport)
	refusal, ok := errors.AsType[*httpError](err)
	if !ok || refusal.status != http.StatusBadRequest && refusal.status != http.StatusNotFound && refusal.status != http.StatusMethodNotAllowed {
		return s, err
	}
	// The other way round too: many servers have moved on, and left their users' "type" behind.
	other := mcpconfig.SSE
	if u.config.Transport == mcpconfig.SSE {
		other = mcpconfig.HTTP
	}
	second, secondErr := u.dialURLWith(ctx, other)
	if secondErr == nil || errors.Is(secondErr, errNeedsLogin) {
		s, second, err = second, s, secondErr
	}
	second.close()
	return s, err
}

func (u *upstream) dialURLWith(ctx context.Context, transport mcpconfig.Transport) (*session, error) {
	s := u.newSession()
	endpoint, err := url.Parse(u.config.URL)
	if err != nil || endpoint.Host == "" {
		return s, errors.New("it has neither a command nor a valid URL")
	}
	link := &link{session: s, origin: endpoint, oldSSE: transport == mcpconfig.SSE}
	client := link.client(&http.Client{Transport: sharedTransport()})
	if link.oldSSE {
		return s, s.connect(ctx, &mcp.SSEClientTransport{Endpoint: u.config.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}, handshakeProtocol)
	}
	return s, s.connect(ctx, &mcp.StreamableClientTransport{Endpoint: u.config.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}, newestProtocol)
}

// A link carries a session's HTTP requests. It adds credentials, and leads what comes back through the tap.
type link struct {
	session          *session
	base             http.RoundTripper
	origin           *url.URL // the only place that gets our credentials; nil for a transport of the caller's
	oldSSE           bool
	ownAuthorization bool // the SDK deals with 401 and 403
}

func (l *link) client(base *http.Client) *http.Client {
	client := *cmp.Or(base, http.DefaultClient)
	l.base, client.Transport = cmp.Or(client.Transport, http.DefaultTransport), l
	return &client
}

// An httpError fails one request, and leaves the session as it is.
type httpError struct {
	status int
	cause  error
}

func (e *httpError) Error() string { return e.cause.Error() }

func (e *httpError) Unwrap() []error { return []error{e.cause, errRejected()} }

func (e *httpError) isAboutAccess() bool {
	return e.status == http.StatusUnauthorized || e.status == http.StatusForbidden
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return "the server"
}

func (l *link) RoundTrip(request *http.Request) (*http.Response, error) {
	if l.origin != nil && (request.URL.Scheme != l.origin.Scheme || !strings.EqualFold(request.URL.Host, l.origin.Host)) {
		return nil, &httpError{cause: fmt.Errorf("it sends us on to %s://%s, which is not in its config", request.URL.Scheme, request.URL.Host)}
	}
	owner := exchangeOf(request.Context())
	if request.Method == http.MethodGet && !l.oldSSE && owner == nil && request.Header.Get("Last-Event-ID") == "" {
		return l.listen(request), nil
	}

	var sent *exchange
	if owner != nil && request.GetBody != nil {
		sent = l.session.tap.sending(request.Context(), outgoingMessage(request))
		owner = sent // a request made on the side, such as a notice of cancellation, has no answer to keep
	}
	response, err := l.send(request, owner)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		response, err = l.refused(request, response)
	}
	if certainlyUnsent(response, err) {
		l.session.tap.notDelivered(sent)
	}
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	switch kind := mediaType(response); {
	case kind == eventStream:
		response.Body = newEventFilter(response.Body, &l.session.tap, owner)
	case owner != nil && !l.oldSSE:
		response.Body = l.filterBody(response, owner)
		response.Header.Set("Content-Type", "application/json")
	case kind == "text/html":
		_ = response.Body.Close()
		return nil, &httpError{cause: errors.New("it answered with a web page; check its URL")}
	}
	return response, nil
}

func outgoingMessage(request *http.Request) jsonrpc.Message {
	body, err := request.GetBody()
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(body) // it is in memory
	m, _ := scanMessage(data)
	return &jsonrpc.Request{ID: m.id, Method: m.method}
}

func mediaType(response *http.Response) string {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind
}

// certainlyUnsent is false after a 5xx, which a proxy may give while the server works on.
func certainlyUnsent(response *http.Response, err error) bool {
	if refusal, ok := errors.AsType[*httpError](err); ok {
		return refusal.status < http.StatusInternalServerError
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op == "dial"
	}
	return err == nil && response.StatusCode >= http.StatusMultipleChoices && response.StatusCode < http.StatusInternalServerError
}

// send gives the request a context of its own, which lasts until the body is closed or nobody wants it.
func (l *link) send(request *http.Request, owner *exchange) (*http.Response, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(request.Context()))
	end := func(gracefully bool) {
		if gracefully {
			time.AfterFunc(httpGrace, cancel)
		} else {
			cancel()
		}
	}
	stopSession := context.AfterFunc(l.session.alive, func() { end(l.session.established.Load()) })
	stopRequest := context.AfterFunc(request.Context(), func() { end(owner != nil && l.session.tap.answered(owner)) })
	release := func() {
		stopSession()
		stopRequest()
		cancel()
	}
	response, err := l.authorized(request.Clone(ctx))
	if err != nil {
		release()
		return nil, err
	}
	response.Body = &releasingBody{response.Body, release}
	return response, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b *releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}

// authorized adds the config's headers and the OAuth token. After a 401, which means that the server did nothing,
// it refreshes the token and sends the request once more.
func (l *link) authorized(request *http.Request) (*http.Response, error) {
	u := l.session.upstream
	setHeaders(request, u.config.Headers)
	if u.tokens == nil || request.Header.Get("Authorization") != "" {
		return l.base.RoundTrip(request)
	}
	for refused := ""; ; {
		token, err := u.tokens.access(request.Context(), refused)
		if err != nil {
			return nil, &httpError{cause: err}
		}
		attempt := request.Clone(request.Context())
		if token != "" {
			attempt.Header.Set("Authorization", "Bearer "+token)
		}
		if request.GetBody != nil {
			attempt.Body, _ = request.GetBody() // it is in memory
		}
		response, err := l.base.RoundTrip(attempt)
		if err != nil || response.StatusCode != http.StatusUnauthorized || token == "" || refused != "" {
			return response, err
		}
		_ = response.Body.Close()
		refused = token
	}
}

// setHeaders leaves the protocol's own headers as the SDK set them.
func setHeaders(request *http.Request, headers map[string]string) {
	for name, value := range headers {
		if strings.EqualFold(name, "Host") {
			request.Host = value
		} else if request.Header.Get(name) == "" {
			request.Header.Set(name, value)
		}
	}
}

// refused turns an error status into the failure of one request. The SDK would end the session for most, and with
// it every other call.
func (l *link) refused(request *http.Request, response *http.Response) (*http.Response, error) {
	status := response.StatusCode
	if l.ownAuthorization && (status == http.StatusUnauthorized || status == http.StatusForbidden) {
		return response, nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	_ = response.Body.Close()
	fail := func(cause error) (*http.Response, error) { return nil, &httpError{status, cause} }

	u := l.session.upstream
	// The specification says 404, and servers that follow the TypeScript SDK's examples say 400.
	forgot := status == http.StatusNotFound || status == http.StatusBadRequest && bytes.Contains(bytes.ToLower(body), []byte("session"))
	switch {
	case forgot && request.Method == http.MethodPost && (request.Header.Get(sessionHeader) != "" || l.oldSSE):
		l.session.lose(errSessionExpired)
		return fail(errSessionExpired)
	case status == http.StatusUnauthorized && (u.tokens == nil || hasAuthorization(u.config)):
		return fail(errors.New("it does not accept the credentials in its config (HTTP 401)"))
	case status == http.StatusUnauthorized,
		status == http.StatusForbidden && u.tokens != nil && u.tokens.wantScopes(request.Context(), response):
		return fail(needsLogin(u.config.Name))
	}
	cause := fmt.Errorf("it answered HTTP %d %s", status, http.StatusText(status))
	if m, _ := scanMessage(body); m.refusal != nil {
		if m.id.IsValid() && status == http.StatusBadRequest && !l.oldSSE {
			// The SDK reads this error to agree on a version, and to correct its headers.
			response.Body = io.NopCloser(bytes.NewReader(body))
			return response, nil
		}
		return fail(fmt.Errorf("%w: %w", cause, m.refusal))
	}
	if len(body) > 0 && len(body) < maxErrorBytes && mediaType(response) != "text/html" {
		cause = errors.New(u.oneLine(fmt.Errorf("%w: %s", cause, body)))
	}
	return fail(cause)
}

func hasAuthorization(server mcpconfig.Server) bool {
	for name := range server.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}

// filterBody reads an answer that is the whole body. The SDK would read it without a limit.
func (l *link) filterBody(response *http.Response, owner *exchange) io.ReadCloser {
	defer response.Body.Close()
	tap := &l.session.tap
	var body bytes.Buffer
	var err error
	if response.ContentLength <= maxMessageBytes {
		body.Grow(int(max(response.ContentLength, 0)) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(response.Body, maxMessageBytes+1))
	}
	id := tap.requestOf(owner)
	m, _ := frame{body.Bytes(), max(response.ContentLength, int64(body.Len())) > maxMessageBytes}.message(id)
	if err != nil {
		m = message{id: id, unreadable: fmt.Errorf("its answer broke off: %w", err)}
	} else if m.id != id || m.method != "" {
		m = message{id: id, unreadable: errors.New("it answered another request than ours")}
	}
	return io.NopCloser(bytes.NewReader(encode(tap.receive(m, owner))))
}

// encode gives nil for a nil message.
func encode(passed jsonrpc.Message) []byte {
	if passed == nil {
		return nil
	}
	data, _ := jsonrpc.EncodeMessage(passed) // its parts have been scanned
	return data
}
