package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/idna"
)

// Host is a host that programs may reach, with the headers that go to it.
type Host struct {
	Pattern  string
	Header   http.Header
	ReadOnly bool
}

// endpoint is a host and port in their one spelling.
type endpoint struct {
	name string // lower-case ASCII with no last dot, or an address
	port uint16
}

func (e endpoint) String() string {
	if strings.Contains(e.name, ":") {
		return fmt.Sprintf("[%s]:%d", e.name, e.port)
	}
	return fmt.Sprintf("%s:%d", e.name, e.port)
}

// endpointOf reads a URL's host. The port is 0 if neither it nor the scheme gives one.
func endpointOf(u *url.URL) (endpoint, error) {
	var e endpoint
	switch {
	case u.Port() != "":
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return e, fmt.Errorf("%s is not a port", u.Port())
		}
		e.port = uint16(port)
	case u.Scheme == "http":
		e.port = 80
	case u.Scheme == "https":
		e.port = 443
	}
	if address, err := netip.ParseAddr(u.Hostname()); err == nil {
		e.name = address.Unmap().String()
		return e, nil
	}
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false)).ToASCII(strings.TrimSuffix(u.Hostname(), "."))
	if err != nil || name == "" || strings.ContainsAny(name, "*,;: ") {
		return e, fmt.Errorf("%q is not a host name", u.Hostname())
	}
	e.name = name
	return e, nil
}

// rule is a Host that has been read.
type rule struct {
	endpoint        // port 0 stands for any
	scheme   string // "" stands for both
	wildcard bool   // for the names under name, and not name itself
	header   http.Header
	readOnly bool
}

func parseRule(host Host) (rule, error) {
	r := rule{header: http.Header{}, readOnly: host.ReadOnly}
	text := strings.TrimSuffix(strings.TrimSpace(host.Pattern), "/")
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		r.scheme, text = strings.ToLower(scheme), rest
	}
	text, r.wildcard = strings.CutPrefix(text, "*.")
	if address, err := netip.ParseAddr(text); err == nil && address.Is6() {
		text = "[" + text + "]"
	}
	u, err := url.Parse("//" + text)
	if err != nil || u.Host != text || r.scheme != "" && r.scheme != "http" && r.scheme != "https" {
		return r, errors.New("want a name such as api.example.com or *.example.com, or an address, with an optional :port and no path")
	}
	u.Scheme = r.scheme
	if r.endpoint, err = endpointOf(u); err != nil {
		return r, err
	}
	for name, values := range host.Header {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return r, fmt.Errorf("the header %q has a character that HTTP does not allow", name)
			}
			r.header.Add(name, value)
		}
	}
	return r, nil
}

func (r rule) covers(e endpoint) bool {
	if r.port != 0 && r.port != e.port {
		return false
	}
	if !r.wildcard {
		return r.name == e.name
	}
	_, notAddress := netip.ParseAddr(e.name) // *.0.0.1 is no way to list 127.0.0.1
	return notAddress != nil && strings.HasSuffix(e.name, "."+r.name)
}
