package httpfront

import (
	"context"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"
)

// start serves an endpoint that reads the body and answers with the caller's name.
func start(t *testing.T, options *Options, drain func(context.Context)) (url string, stop func()) {
	t.Helper()
	front, err := Listen("127.0.0.1:0", options)
	if err != nil {
		t.Fatal(err)
	}
	front.Handle("/who", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		_, _ = io.WriteString(w, "caller="+Caller(r.Context()))
	}), drain)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- front.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return "http://" + front.Address(), stop
}

type headers map[string]string

func ask(t *testing.T, method, url string, header headers, body io.Reader) (status int, text, challenge string) {
	t.Helper()
	request, err := http.NewRequest(method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data), response.Header.Get("WWW-Authenticate")
}

func TestAdmission(t *testing.T) {
	guarded, _ := start(t, &Options{Tokens: []Token{{"ci", "one"}, {"ci", "two"}, {Secret: "three"}}, MaxBody: 10}, nil)
	open, _ := start(t, &Options{NoAuth: true}, nil)
	long := strings.Repeat("x", 11)
	for _, test := range []struct {
		name, method, url string
		header            headers
		body              io.Reader
		status            int
		says              string
	}{
		{"health needs no token", "GET", guarded + "/healthz", nil, nil, 200, "ok"},
		{"no path", "POST", guarded, nil, nil, 404, "the paths are /who and /healthz"},
		{"a model's key", "POST", guarded + "/who", headers{"Authorization": "Bearer sk-1"}, nil, 401, "CODEMODE_TOKEN"},
		{"no token", "POST", guarded + "/who", nil, nil, 401, "no bearer token"},
		{"wrong token", "POST", guarded + "/who", headers{"Authorization": "Bearer on"}, nil, 401, "invalid token"},
		{"named caller", "POST", guarded + "/who", headers{"Authorization": "Bearer one"}, nil, 200, "caller=ci"},
		{"its second token", "POST", guarded + "/who", headers{"Authorization": "bearer two"}, nil, 200, "caller=ci"},
		{"unnamed caller", "POST", guarded + "/who", headers{"Authorization": "Bearer three"}, nil, 200, "caller=token-8b5b9db0c13db242"},
		{"behind a proxy", "POST", guarded + "/who", headers{"Authorization": "Bearer one", "Host": "tools.example"}, nil, 200, "caller=ci"},
		{"other origin", "POST", guarded + "/who", headers{"Authorization": "Bearer one", "Origin": "https://site.example"}, nil, 403, "cross-origin"},
		{"other origin, GET", "GET", open + "/who", headers{"Origin": "https://site.example"}, nil, 403, "cross-origin"},
		{"own origin", "POST", open + "/who", headers{"Origin": open}, nil, 200, "caller="},
		{"rebound name", "POST", open + "/who", headers{"Host": "site.example", "Origin": "http://site.example"}, nil, 403, "Host"},
		{"localhost", "POST", open + "/who", headers{"Host": "localhost:80"}, nil, 200, "caller="},
		{"long body", "POST", guarded + "/who", headers{"Authorization": "Bearer one"}, strings.NewReader(long), 413, "over 10 bytes"},
		{"long chunked body", "POST", guarded + "/who", headers{"Authorization": "Bearer one"}, io.MultiReader(strings.NewReader(long)), 413, "too large"},
	} {
		t.Run(test.name, func(t *testing.T) {
			status, text, challenge := ask(t, test.method, test.url, test.header, test.body)
			if status != test.status || !strings.Contains(text, test.says) {
				t.Errorf("got %d %q, want %d %q", status, text, test.status, test.says)
			}
			if strings.HasPrefix(challenge, "Bearer") != (status == http.StatusUnauthorized) {
				t.Errorf("status %d came with the challenge %q", status, challenge)
			}
		})
	}
}

func TestListenRefuses(t *testing.T) {
	for _, test := range []struct {
		address string
		options *Options
		says    string
	}{
		{"127.0.0.1:0", nil, "no bearer token"},
		{":0", &Options{NoAuth: true}, "needs a token"},
		{"0.0.0.0:0", &Options{NoAuth: true}, "needs a token"},
		{"8080", &Options{NoAuth: true}, "HOST:PORT"},
		{"127.0.0.1:0", &Options{NoAuth: true, Tokens: []Token{NewToken()}}, "choose one"},
		{"127.0.0.1:0", &Options{Tokens: []Token{{Secret: "two words"}}}, "no spaces"},
		{"127.0.0.1:0", &Options{Tokens: []Token{{"a", "same"}, {"b", "same"}}}, "same token"},
	} {
		if _, err := Listen(test.address, test.options); err == nil || !strings.Contains(err.Error(), test.says) {
			t.Errorf("Listen(%q, %+v) = %v, want %q", test.address, test.options, err, test.says)
		}
	}
}

func TestServesWhileDraining(t *testing.T) {
	draining, drained := make(chan struct{}), make(chan struct{})
	defer close(drained)
	url, stop := start(t, &Options{NoAuth: true, Grace: time.Hour}, func(context.Context) {
		close(draining)
		<-drained
	})
	stop()
	<-draining
	if status, _, _ := ask(t, "GET", url+"/healthz", nil, nil); status != http.StatusServiceUnavailable {
		t.Errorf("/healthz gave %d", status)
	}
	if status, _, _ := ask(t, "POST", url+"/who", nil, nil); status != http.StatusOK {
		t.Errorf("the endpoint gave %d", status)
	}
}

func TestReadingTokens(t *testing.T) {
	if got, want := SplitTokens(" a, b,,"), []Token{{Secret: "a"}, {Secret: "b"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("SplitTokens = %v", got)
	}
	got, err := ParseTokens("# callers\r\nci\tone\r\n\r\n  desk two  ")
	if want := []Token{{"ci", "one"}, {"desk", "two"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("ParseTokens = %v, %v", got, err)
	}
	_, err = ParseTokens("ci one\nhunter2\n")
	if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a line with no name gave %v", err)
	}
}

func TestAPortInUse(t *testing.T) {
	url, _ := start(t, &Options{NoAuth: true}, nil)
	address := strings.TrimPrefix(url, "http://")
	if _, err := Listen(address, &Options{NoAuth: true}); err == nil || !strings.HasPrefix(err.Error(), "cannot listen on "+address+": ") {
		t.Errorf("got %v", err)
	}
}
