package fetch

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const (
	public = "203.0.113.7"
	secret = "sk-0123456789abcdef"
)

// fakeNetwork looks names up in a table, and connects every address to the test's own server.
type fakeNetwork struct {
	names  map[string][]string
	server *httptest.Server

	mu      sync.Mutex
	dialled []string
	lookups int
}

func (f *fakeNetwork) lookup(_ context.Context, _, name string) ([]netip.Addr, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lookups++
	texts, ok := f.names[name]
	if !ok {
		texts = []string{public}
	}
	var addresses []netip.Addr
	for _, text := range texts {
		addresses = append(addresses, netip.MustParseAddr(text))
	}
	return addresses, nil
}

func (f *fakeNetwork) dial(ctx context.Context, _, address string) (net.Conn, error) {
	f.mu.Lock()
	f.dialled = append(f.dialled, address)
	f.mu.Unlock()
	return new(net.Dialer).DialContext(ctx, "tcp", f.server.Listener.Addr().String())
}

func serve(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/has-key":
		fmt.Fprint(w, r.Header.Get("X-Key") == "Token "+secret, r.Referer())
	case "/echo-key":
		w.Header().Set("X-Seen", r.Header.Get("X-Key"))
		fmt.Fprint(w, "bad key: ", r.Header.Get("X-Key"))
	case "/large":
		fmt.Fprint(w, strings.Repeat("x", 1001))
	case "/packed":
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		fmt.Fprint(packer, strings.Repeat("x", 100_000))
		packer.Close()
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Method, " ", r.Host, " ", string(body))
	}
}

func guardOn(t *testing.T, server *httptest.Server, names map[string][]string, hosts ...Host) (*Guard, *fakeNetwork) {
	t.Helper()
	t.Cleanup(server.Close)
	fake := &fakeNetwork{names: names, server: server}
	guard, err := NewGuard(hosts, Network{Lookup: fake.lookup, Dial: fake.dial, TLS: server.Client().Transport.(*http.Transport).TLSClientConfig})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(guard.CloseIdleConnections)
	return guard, fake
}

func plainGuard(t *testing.T, names map[string][]string, patterns ...string) (*Guard, *fakeNetwork) {
	t.Helper()
	var hosts []Host
	for _, pattern := range patterns {
		hosts = append(hosts, Host{Pattern: pattern})
	}
	return guardOn(t, httptest.NewServer(http.HandlerFunc(serve)), names, hosts...)
}

func get(t *testing.T, guard *Guard, url string) (string, error) {
	_, body, err := guard.Fetch(t.Context(), Request{URL: url, Method: http.MethodGet}, nil)
	return string(body), err
}

func wantDenied(t *testing.T, err error, says string) {
	t.Helper()
	if denial, ok := errors.AsType[*DeniedError](err); !ok || !strings.Contains(denial.Reason, says) {
		t.Errorf("got %v, want a denial that says %q", err, says)
	}
}

func TestListedHosts(t *testing.T) {
	for _, test := range []struct {
		pattern, url string
		allowed      bool
	}{
		{"example.com", "http://example.com/", true},
		{"Example.COM.", "http://EXAMPLE.com.:8080/", true},
		{"example.com", "http://www.example.com/", false},
		{"example.com", "http://example.com.other.test/", false},
		{"example.com", "http://example.com@other.test/", false},
		{"*.example.com", "http://a.b.example.com/", true},
		{"*.example.com", "http://example.com/", false},
		{"*.example.com", "http://notexample.com/", false},
		{"example.com:8080", "http://example.com:8080/", true},
		{"example.com:8080", "http://example.com/", false},
		{"example.com:80", "http://example.com/", true},
		{"https://example.com/", "http://example.com:443/", false},
		{"bücher.example", "http://xn--bcher-kva.example/", true},
		{"my_host.example", "http://my_host.example/", true},
		{"10.0.0.5", "http://10.0.0.5:9000/", true},
		{"10.0.0.5", "http://[::ffff:10.0.0.5]/", true},
		{"*.0.0.5", "http://10.0.0.5/", false},
		{"fd00::5", "http://[fd00:0::5]/", true},
		{"[fd00::5]:81", "http://[fd00::5]/", false},
	} {
		t.Run(test.pattern+" "+test.url, func(t *testing.T) {
			guard, fake := plainGuard(t, nil, test.pattern)
			_, err := get(t, guard, test.url)
			if test.allowed {
				if err != nil {
					t.Fatal(err)
				}
				return
			}
			wantDenied(t, err, "--allow-host")
			if fake.lookups+len(fake.dialled) > 0 {
				t.Errorf("a refused request made %d lookups and dialled %v", fake.lookups, fake.dialled)
			}
		})
	}
}

func TestBadPatterns(t *testing.T) {
	for _, pattern := range []string{"", "*", "a*.example.com", "example.com/api", "example.com:0", "example.com:99999", "a.com,b.com", "me@example.com", "ftp://example.com", "10.0.0.0/8"} {
		if _, err := NewGuard([]Host{{Pattern: pattern}}, Network{}); err == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
}

func TestNameMustNotLeadInside(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "127.9.9.9", "::1", "0.0.0.0", "0.1.2.3", "::", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1",
		"fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "::10.0.0.1", "224.0.0.1", "255.255.255.255",
	} {
		guard, fake := plainGuard(t, map[string][]string{"example.com": {address}}, "example.com")
		_, err := get(t, guard, "http://example.com/")
		wantDenied(t, err, "--allow-host")
		if len(fake.dialled) > 0 {
			t.Errorf("%s: dialled %v", address, fake.dialled)
		}
	}
}

func TestDialsOnlyTheCheckedAddress(t *testing.T) {
	names := map[string][]string{"mixed.test": {"10.0.0.1", public}, "inside.test": {"10.0.0.2"}, "nat64.test": {"64:ff9b::" + public}}
	guard, fake := plainGuard(t, names, "*.test", "10.0.0.2:81")
	for _, url := range []string{"http://mixed.test/", "http://inside.test:81/", "http://nat64.test/"} {
		if _, err := get(t, guard, url); err != nil {
			t.Fatal(err)
		}
	}
	_, err := get(t, guard, "http://inside.test:82/")
	wantDenied(t, err, "--allow-host 10.0.0.2:82")

	// The name's answer changes between two connections.
	guard.CloseIdleConnections()
	names["mixed.test"] = []string{"10.0.0.1"}
	_, err = get(t, guard, "http://mixed.test/")
	wantDenied(t, err, "private")

	if want := []string{public + ":80", "10.0.0.2:81", "[64:ff9b::cb00:7107]:80"}; !slices.Equal(fake.dialled, want) {
		t.Errorf("dialled %v, want %v", fake.dialled, want)
	}
}

func TestRedirects(t *testing.T) {
	guard, _ := plainGuard(t, map[string][]string{"inside.test": {"10.0.0.2"}}, "*.test")
	response, body, err := guard.Fetch(t.Context(), Request{URL: "http://a.test/redirect?to=http://b.test/x", Method: http.MethodPut}, []byte("data"))
	if err != nil || string(body) != "PUT b.test data" || !response.Redirected || response.URL != "http://b.test/x" {
		t.Errorf("got %+v, %q, %v", response, body, err)
	}
	for _, target := range []string{"http://other.example/", "http://inside.test/", "http://10.0.0.2/"} {
		_, err := get(t, guard, "http://a.test/redirect?to="+target)
		wantDenied(t, err, "--allow-host")
	}
	for url, says := range map[string]string{"http://a.test/redirect?to=file:///x": "only http", "http://a.test/loop": "redirect count"} {
		if _, err := get(t, guard, url); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", url, err, says)
		}
	}
}

func TestAttachedHeader(t *testing.T) {
	guard, _ := guardOn(t, httptest.NewTLSServer(http.HandlerFunc(serve)), nil,
		Host{Pattern: "example.com", Header: http.Header{"x-key": {"Token " + secret}}}, Host{Pattern: "other.example.com"})
	for url, want := range map[string]string{
		"https://example.com/has-key":                                       "true",
		"https://other.example.com/has-key":                                 "false",
		"https://example.com/redirect?to=https://other.example.com/has-key": "false",
		"https://other.example.com/redirect?to=https://example.com/has-key": "true",
	} {
		if got, err := get(t, guard, url); got != want {
			t.Errorf("%s: got %q, %v; want %s", url, got, err, want)
		}
	}

	request := Request{URL: "https://example.com/echo-key", Method: http.MethodGet, Headers: [][2]string{{"x-key", "mine"}, {"accept-encoding", "br"}}}
	response, body, err := guard.Fetch(t.Context(), request, nil)
	if seen := fmt.Sprint(response, string(body)); err != nil || strings.Contains(seen, secret) || !strings.Contains(seen, "bad key: Token ***") {
		t.Errorf("the program sees %s, %v", seen, err)
	}

	_, err = get(t, guard, "http://example.com/has-key")
	wantDenied(t, err, "use https")
	if _, _, err := guard.Fetch(t.Context(), Request{URL: "https://example.com/", Method: "trace"}, nil); err == nil {
		t.Error("TRACE, which echoes headers, was sent")
	}
}

func TestReadOnlyHost(t *testing.T) {
	guard, _ := guardOn(t, httptest.NewServer(http.HandlerFunc(serve)), nil, Host{Pattern: "a.test", ReadOnly: true})
	if _, err := get(t, guard, "http://a.test/"); err != nil {
		t.Error(err)
	}
	_, _, err := guard.Fetch(t.Context(), Request{URL: "http://a.test/", Method: http.MethodPost}, nil)
	wantDenied(t, err, "--read-only")
}

func TestSizeIsBounded(t *testing.T) {
	guard, _ := plainGuard(t, nil, "a.test")
	guard.maxBody = 1000
	for _, path := range []string{"large", "packed"} {
		_, err := get(t, guard, "http://a.test/"+path)
		if _, ok := errors.AsType[*http.MaxBytesError](err); !ok {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestTimeIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		defer theirs.Close()
		go func() { // a server that starts its answer and never ends it
			_, _ = theirs.Read(make([]byte, 4096))
			fmt.Fprint(theirs, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\npart")
		}()
		guard, err := NewGuard([]Host{{Pattern: "a.test"}}, Network{
			Lookup: new(fakeNetwork).lookup,
			Dial:   func(context.Context, string, string) (net.Conn, error) { return ours, nil },
		})
		if err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		_, err = get(t, guard, "http://a.test/")
		if _, code := Explain(err); code != "ETIMEDOUT" || time.Since(start) != Timeout {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
