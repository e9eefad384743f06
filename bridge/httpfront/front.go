// Package httpfront is the HTTP server that codemode's endpoints stand behind. It checks bearer tokens and
// origins, bounds request bodies, answers /healthz and stops gracefully.
//
//	front, err := httpfront.Listen("127.0.0.1:8080", &httpfront.Options{Tokens: tokens})
//	gateway.Mount(front) // or front.Handle(pattern, handler, drain)
//	err = front.Serve(ctx)
package httpfront

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.opentelemetry.io/otel/propagation"
)

// DefaultGrace ends before the 30 seconds after which container platforms kill a process.
const DefaultGrace = 25 * time.Second

const (
	// defaultMaxBody leaves room for a program of 1 MiB in which JSON escapes every character.
	defaultMaxBody = 8 << 20

	headerTimeout = 10 * time.Second
	// bodyTimeout does not limit an answer: net/http lifts the deadline once the body has been read.
	bodyTimeout  = time.Minute
	idleTimeout  = 2 * time.Minute
	flushTimeout = 2 * time.Second
)

// Options configure a [Front]. Either Tokens or NoAuth must be set.
type Options struct {
	// Tokens are the bearer tokens that the front accepts.
	Tokens []Token
	// NoAuth serves every request as the caller "". It is accepted on a loopback address only.
	NoAuth bool
	// MaxBody is the largest request body in bytes. Zero means 8 MiB.
	MaxBody int64
	// Grace is how long work under way may go on after the stop begins. Zero means DefaultGrace.
	Grace time.Duration
	// Logger gets the HTTP server's own errors. Nil discards them.
	Logger *slog.Logger
}

// A Front is a listening HTTP server. Add its endpoints with Handle, then call Serve.
type Front struct {
	options  Options
	listener net.Listener
	mux      *http.ServeMux
	admit    func(http.Handler) http.Handler
	patterns []string
	drains   []func(context.Context)
	stopping atomic.Bool
}

// Listen opens address, which is HOST:PORT. Port 0 picks a free one.
func Listen(address string, options *Options) (*Front, error) {
	f := &Front{mux: http.NewServeMux()}
	if options != nil {
		f.options = *options
	}
	f.options.MaxBody = cmp.Or(f.options.MaxBody, defaultMaxBody)
	f.options.Grace = cmp.Or(f.options.Grace, DefaultGrace)
	f.options.Logger = cmp.Or(f.options.Logger, slog.New(slog.DiscardHandler))

	local, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || address == "" {
		return nil, fmt.Errorf("cannot listen on %q: the address must be HOST:PORT, such as 127.0.0.1:8080", address)
	}
	switch {
	case !f.options.NoAuth:
		if f.admit, err = requireToken(f.options.Tokens); err != nil {
			return nil, err
		}
	case len(f.options.Tokens) > 0:
		return nil, errors.New("tokens were given, and authentication is turned off: choose one")
	case !local.IP.IsLoopback():
		return nil, fmt.Errorf("%s can be reached from other machines, so it needs a token: to serve without one, listen on 127.0.0.1", address)
	default:
		f.admit = requireLocalHost
	}
	if f.listener, err = net.ListenTCP("tcp", local); errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("cannot listen on %s: the port is in use; choose another, or port 0 for any", address)
	} else if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, errors.Unwrap(err))
	}
	f.mux.HandleFunc("/", f.notFound)
	f.mux.HandleFunc("GET /healthz", f.health)
	return f, nil
}

// Address returns the HOST:PORT that the front listens on.
func (f *Front) Address() string { return f.listener.Addr().String() }

// Handle serves an [http.ServeMux] pattern other than "/" to admitted requests; the handler learns who asks from [Caller].
//
// When the front stops it calls drain, which may be nil, and goes on serving until that returns: work under
// way may need further requests to finish. The drain's context ends with the grace period.
func (f *Front) Handle(pattern string, handler http.Handler, drain func(context.Context)) {
	guards := func(next http.Handler) http.Handler { return refuseOtherOrigins(f.admit(f.boundBody(joinTrace(next)))) }
	if refuser, ok := handler.(Refuser); ok {
		f.mux.Handle(pattern, inWordsOf(refuser, guards))
	} else {
		f.mux.Handle(pattern, guards(handler))
	}
	f.patterns = append(f.patterns, pattern)
	if drain != nil {
		f.drains = append(f.drains, drain)
	}
}

// Serve answers requests until ctx ends, then drains the endpoints and closes every connection.
func (f *Front) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           f.mux,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(f.options.Logger.Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(f.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	f.stopping.Store(true)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), f.options.Grace)
	defer cancel()
	var draining sync.WaitGroup
	for _, drain := range f.drains {
		draining.Go(func() { drain(grace) })
	}
	draining.Wait()

	// Only the last answers are left to send. A client that will not take them is cut off by Close.
	flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	_ = server.Shutdown(flush)
	return nil
}

// Close gives up the address. It is needed only when Serve is never called.
func (f *Front) Close() error { return f.listener.Close() }

func (f *Front) health(w http.ResponseWriter, _ *http.Request) {
	if f.stopping.Load() {
		http.Error(w, "stopping", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

// notFound helps whoever has left the path out of a URL.
func (f *Front) notFound(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "nothing is served at this path; the paths are "+strings.Join(f.patterns, ", ")+" and /healthz", http.StatusNotFound)
}

func (f *Front) boundBody(next http.Handler) http.Handler {
	bounded := http.MaxBytesHandler(next, f.options.MaxBody)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > f.options.MaxBody {
			http.Error(w, fmt.Sprintf("the request body is over %d bytes", f.options.MaxBody), http.StatusRequestEntityTooLarge)
			return
		}
		bounded.ServeHTTP(w, r)
	})
}

// joinTrace makes the spans of a request part of the trace that its traceparent header names.
func joinTrace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))))
	})
}

// refuseOtherOrigins keeps other sites' pages out.
func refuseOtherOrigins(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The standard check lets any GET through, and MCP's GET opens a stream of messages.
		asPost := *r
		asPost.Method = http.MethodPost
		if err := protection.Check(&asPost); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// requireLocalHost stops DNS rebinding, by which a site becomes same-origin with a loopback server. Where a
// token is needed such a page gains nothing, and a reverse proxy may keep its public name.
func requireLocalHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "without a token, the Host header must name this machine", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
