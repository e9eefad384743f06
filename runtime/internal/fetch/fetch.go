package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

const maxRedirects = 20 // as in the Fetch standard

// Request is a program's call of fetch, less its body.
type Request struct {
	URL      string      `json:"url"`
	Method   string      `json:"method"`
	Headers  [][2]string `json:"headers"`
	Redirect string      `json:"redirect"` // "follow", "manual" or "error"
}

// Writes reports whether a request with this method may change something.
func Writes(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

// Response is what fetch gives, less its body.
type Response struct {
	URL        string      `json:"url"`
	Status     int         `json:"status"`
	StatusText string      `json:"statusText"`
	Headers    [][2]string `json:"headers"`
	Redirected bool        `json:"redirected"`
}

// Fetch carries out a request, and reads the whole body.
func (g *Guard) Fetch(ctx context.Context, request Request, body []byte) (Response, []byte, error) {
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	response, body, err := g.fetch(ctx, request, body)
	if err != nil && sent.Load() && Writes(request.Method) {
		err = errors.Join(err, errSent)
	}
	return response, body, err
}

var errSent = errors.New("the request was sent, and may have taken effect")

// WasSent reports whether a write that failed had reached a server.
func WasSent(err error) bool { return errors.Is(err, errSent) }

func (g *Guard) fetch(ctx context.Context, request Request, body []byte) (Response, []byte, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(body))
	if err != nil {
		return Response{}, nil, err
	}
	for _, header := range request.Headers {
		outgoing.Header.Add(header[0], header[1])
	}
	redirected := false
	client := g.Client()
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		switch {
		case request.Redirect == "manual":
			return http.ErrUseLastResponse
		case request.Redirect == "error":
			return errors.New("unexpected redirect")
		case len(earlier) > maxRedirects:
			return errors.New("redirect count exceeded")
		}
		redirected = true
		// Go adds a Referer and Node does not: it would tell the next host the last one's query.
		if outgoing.Referer() == "" {
			next.Header.Del("Referer")
		}
		return keepMethod(next, earlier[len(earlier)-1])
	}
	incoming, err := client.Do(outgoing)
	if err != nil {
		return Response{}, nil, err
	}
	defer incoming.Body.Close()
	if body, err = io.ReadAll(incoming.Body); err != nil {
		return Response{}, nil, err
	}
	final := *incoming.Request.URL
	final.Fragment = ""
	response := Response{
		URL:        final.String(),
		Status:     incoming.StatusCode,
		StatusText: strings.TrimSpace(strings.TrimPrefix(incoming.Status, strconv.Itoa(incoming.StatusCode))),
		Redirected: redirected,
	}
	for _, name := range slices.Sorted(maps.Keys(incoming.Header)) {
		for _, value := range incoming.Header[name] {
			response.Headers = append(response.Headers, [2]string{name, value})
		}
	}
	return response, body, nil
}

// keepMethod undoes Go's turning of a PUT or DELETE into a GET on a 301 or 302,
// which would report a write as done that was not. The standard does that to a POST only.
func keepMethod(next, last *http.Request) (err error) {
	if last.Method == next.Method || last.Method == http.MethodPost || next.Response.StatusCode == http.StatusSeeOther {
		return nil
	}
	next.Method, next.GetBody, next.ContentLength = last.Method, last.GetBody, last.ContentLength
	if kind, ok := last.Header["Content-Type"]; ok {
		next.Header["Content-Type"] = kind
	}
	if last.GetBody != nil {
		next.Body, err = last.GetBody()
	}
	return err
}

// Explain gives the reason for a failed request, and Node's code for it if there is one.
func Explain(err error) (reason, code string) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Sprintf("the response is larger than %d MiB; ask for a part of it with a Range header", tooLarge.Limit>>20), "EFBIG"
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "getaddrinfo ENOTFOUND " + lookup.Name, "ENOTFOUND"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return "the server did not answer in time", "ETIMEDOUT"
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused", "ECONNREFUSED"
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the server closed the connection", "ECONNRESET"
	}
	if failure, ok := errors.AsType[*url.Error](err); ok { // it repeats the method and the URL
		err = failure.Err
	}
	return err.Error(), ""
}
