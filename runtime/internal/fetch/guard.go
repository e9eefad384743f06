// Package fetch is the host's side of a program's network access: a transport
// that reaches only the hosts that the operator has listed.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// MaxBody is the most bytes in a response, after decompression.
	MaxBody = 64 << 20
	// Timeout is the longest that a fetch may take, with its redirects and its body.
	Timeout = 2 * time.Minute

	// dialTimeout is shared between a name's addresses, so that a dead one leaves time for the next.
	dialTimeout = 20 * time.Second
)

// Network is what a Guard stands on. Each nil field means the system's own.
type Network struct {
	Lookup func(ctx context.Context, network, name string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	TLS    *tls.Config
}

// Guard is an http.RoundTripper for the listed hosts. A client sends each
// redirect through it anew, so each is checked, and gets only its own host's headers.
type Guard struct {
	rules     []rule
	patterns  []string
	secrets   []string
	network   Network
	transport *http.Transport
	maxBody   int64
}

// DeniedError says that the operator's list forbids a request.
type DeniedError struct{ Reason string }

func (e *DeniedError) Error() string { return e.Reason }

func denied(format string, args ...any) error { return &DeniedError{fmt.Sprintf(format, args...)} }

// NewGuard makes a guard. With no host, it refuses everything.
func NewGuard(hosts []Host, network Network) (*Guard, error) {
	g := &Guard{network: network, maxBody: MaxBody}
	for _, host := range hosts {
		r, err := parseRule(host)
		if err != nil {
			return nil, fmt.Errorf("host %q: %w", host.Pattern, err)
		}
		g.rules = append(g.rules, r)
		g.patterns = append(g.patterns, host.Pattern)
		g.secrets = append(g.secrets, secretsIn(r.header)...)
	}
	if network.Lookup == nil {
		g.network.Lookup = net.DefaultResolver.LookupNetIP
	}
	if network.Dial == nil {
		g.network.Dial = new(net.Dialer).DialContext
	}
	// There is no Proxy: a proxy would pick the address itself.
	g.transport = &http.Transport{
		DialContext:            g.dial,
		TLSClientConfig:        network.TLS,
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    dialTimeout,
		IdleConnTimeout:        time.Minute,
		MaxIdleConns:           64,
		MaxIdleConnsPerHost:    32,
		MaxResponseHeaderBytes: 256 << 10,
	}
	return g, nil
}

// Client returns a client that goes through the guard, and gives up after Timeout.
func (g *Guard) Client() *http.Client { return &http.Client{Transport: g, Timeout: Timeout} }

// String lists the hosts, or is empty if there is none.
func (g *Guard) String() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(g.patterns))), ", ")
}

// CloseIdleConnections closes the connections that are kept for later requests.
func (g *Guard) CloseIdleConnections() { g.transport.CloseIdleConnections() }

// RoundTrip sends one request, if its host is listed.
func (g *Guard) RoundTrip(request *http.Request) (*http.Response, error) {
	attached, err := g.admit(request.Method, request.URL)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	outgoing := request.Clone(request.Context())
	outgoing.Host = ""
	// These belong to the transport. It unpacks a body, and so lets us bound and
	// read it, only if it asked for the encoding itself.
	for _, name := range []string{"Accept-Encoding", "Connection", "Upgrade", "Expect", "Te"} {
		outgoing.Header.Del(name)
	}
	outgoing.Header.Set("User-Agent", cmp.Or(outgoing.UserAgent(), "codemode"))
	for name, values := range attached {
		outgoing.Header[name] = values
	}
	response, err := g.transport.RoundTrip(outgoing)
	if err != nil {
		return nil, err
	}
	response.Request = request
	if response.ContentLength > g.maxBody && request.Method != http.MethodHead {
		response.Body.Close()
		return nil, &http.MaxBytesError{Limit: g.maxBody}
	}
	response.Body = http.MaxBytesReader(nil, response.Body, g.maxBody)
	if len(attached) > 0 {
		if err := g.redact(response); err != nil {
			return nil, err
		}
	}
	return response, nil
}

// admit checks a request against the list, and returns the headers to attach to it.
func (g *Guard) admit(method string, u *url.URL) (http.Header, error) {
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("only http: and https: URLs can be fetched, not %s:", u.Scheme) //nolint:staticcheck // the colon is part of the scheme
	}
	if slices.Contains([]string{http.MethodConnect, http.MethodTrace, "TRACK"}, strings.ToUpper(method)) {
		return nil, fmt.Errorf("the method %s is not supported", method)
	}
	target, err := endpointOf(u)
	if err != nil {
		return nil, err
	}
	attached, listed := http.Header{}, false
	for _, r := range g.rules {
		if !r.covers(target) || r.scheme != "" && r.scheme != u.Scheme {
			continue
		}
		listed = true
		if r.readOnly && Writes(method) {
			return nil, denied("%s may only be read from, as with --read-only, so %s is refused.", target.name, method)
		}
		if address, _ := netip.ParseAddr(target.name); len(r.header) > 0 && u.Scheme == "http" && r.scheme == "" && !address.IsLoopback() {
			return nil, denied("%s has a header attached, so use https. The operator can allow plain HTTP by naming the host as http://%s.", target.name, u.Host)
		}
		for name, values := range r.header {
			attached[name] = values
		}
	}
	switch {
	case listed:
		return attached, nil
	case len(g.rules) == 0:
		return nil, denied("The network is off. Use a tool, or the operator can allow this host with --allow-host %s.", u.Host)
	}
	return nil, denied("%s://%s is not an allowed host; those are %s. The operator can add it with --allow-host %s.",
		u.Scheme, u.Host, g, u.Host)
}

// dial looks a name up once, and dials the very addresses that it has checked:
// a second answer from DNS has no chance to differ from the first.
func (g *Guard) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	target, err := endpointOf(&url.URL{Host: hostPort})
	if err != nil {
		return nil, err
	}
	addresses, err := g.addresses(ctx, target)
	if err != nil {
		return nil, err
	}
	var first error
	for _, address := range addresses {
		attempt, cancel := context.WithTimeout(ctx, max(2*time.Second, dialTimeout/time.Duration(len(addresses))))
		conn, err := g.network.Dial(attempt, network, address.String())
		cancel()
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// addresses returns those of a host's addresses that are public or listed. There is at least one.
func (g *Guard) addresses(ctx context.Context, target endpoint) ([]endpoint, error) {
	if _, err := netip.ParseAddr(target.name); err == nil {
		return []endpoint{target}, nil // admit has found it in the list
	}
	found, err := g.network.Lookup(ctx, "ip", target.name)
	if err != nil || len(found) == 0 {
		return nil, &net.DNSError{Err: "no address was found", Name: target.name, UnwrapErr: err}
	}
	var allowed []endpoint
	for _, address := range found {
		candidate := endpoint{address.Unmap().String(), target.port}
		if isPublic(address) || slices.ContainsFunc(g.rules, func(r rule) bool { return r.covers(candidate) }) {
			allowed = append(allowed, candidate)
		}
	}
	if len(allowed) == 0 {
		private := endpoint{slices.MinFunc(found, netip.Addr.Compare).Unmap().String(), target.port}
		return nil, denied("%s leads to a loopback, private or link-local address. The operator can allow that with --allow-host %s.", target.name, private)
	}
	return allowed, nil
}

// secretsIn picks the words of attached headers that look like credentials.
// Shorter words, such as "Bearer" or a version, could stand in any answer.
func secretsIn(header http.Header) []string {
	const shortest = 12
	var secrets []string
	for name, values := range header {
		if name == "Accept" || name == "Accept-Language" || name == "Content-Type" || name == "User-Agent" {
			continue
		}
		for _, word := range strings.Fields(strings.Join(values, " ")) {
			if len(word) >= shortest {
				secrets = append(secrets, word)
			}
		}
	}
	return secrets
}

// redact blots out credentials that a server sends back, as in "invalid key: …".
// Stars of the same length keep Content-Length true.
func (g *Guard) redact(response *http.Response) error {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	blot := func(text string) string {
		for _, secret := range g.secrets {
			text = strings.ReplaceAll(text, secret, strings.Repeat("*", len(secret)))
		}
		return text
	}
	for _, values := range response.Header {
		for i := range values {
			values[i] = blot(values[i])
		}
	}
	response.Status = blot(response.Status)
	response.Body = io.NopCloser(strings.NewReader(blot(string(body))))
	return nil
}
