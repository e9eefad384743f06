package runtime

import (
	"context"
	"errors"
	"net/http"

	"github.com/codemode/codemode/runtime/internal/fetch"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// Host is a host that programs may fetch from.
type Host struct {
	// Pattern is a name, *.name for all under it, or an IP address. A :port or a
	// leading https:// narrows it. A name may lead to a loopback, private or
	// link-local address only if another Host names that address.
	Pattern string
	// Header goes with every request to this host, over HTTPS only unless Pattern
	// starts with http:// or is a loopback address. Programs never see it.
	Header http.Header
	// ReadOnly allows GET, HEAD and OPTIONS only.
	ReadOnly bool
}

// NewHTTPClient returns a client that is held to hosts as a program's fetch is,
// with the same bounds on size and time. It is for tools that fetch what a model names.
func NewHTTPClient(hosts []Host) (*http.Client, error) {
	guard, err := newGuard(hosts)
	if err != nil {
		return nil, err
	}
	return guard.Client(), nil
}

func newGuard(hosts []Host) (*fetch.Guard, error) {
	listed := make([]fetch.Host, len(hosts))
	for i, host := range hosts {
		listed[i] = fetch.Host(host)
	}
	return fetch.NewGuard(listed, fetch.Network{})
}

func fetchEffect() effect {
	return effect{
		run: withArgs((*run).fetch),
		write: func(_ *run, raw realm.Request) string {
			var request fetch.Request
			if wire.Unmarshal(raw.Args, &request) != nil || !fetch.Writes(request.Method) {
				return ""
			}
			return request.Method + " " + request.URL
		},
	}
}

func (r *run) fetch(ctx context.Context, request fetch.Request, body []byte) realm.Answer {
	if r.fetches.Add(1) > int64(r.limits.MaxCalls) {
		return refusal(KindLimit, "the program made more than %d requests (--max-calls)", r.limits.MaxCalls)
	}
	response, body, err := r.engine.network.Fetch(ctx, request, body)
	if denial, ok := errors.AsType[*fetch.DeniedError](err); ok && !fetch.WasSent(err) {
		return refusal(KindDenied, "%s", denial.Reason)
	}
	if err != nil {
		reason, code := fetch.Explain(err)
		return realm.Answer{Failure: &realm.Failure{Message: reason, Code: code, Unknown: fetch.WasSent(err)}}
	}
	return realm.Answer{Value: wire.Marshal(response), Data: body}
}
