package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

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

// ParseHosts makes a host of each pattern, and attaches headers that are written 'PATTERN=NAME: VALUE'.
// getenv fills in each ${VAR} of a value. Errors leave out the values, which are secrets.
func ParseHosts(patterns, headers []string, getenv func(name string) string) (hosts []Host, err error) {
	for _, pattern := range patterns {
		hosts = append(hosts, Host{Pattern: pattern, Header: http.Header{}})
	}
	for _, spec := range headers {
		pattern, header, _ := strings.Cut(spec, "=")
		name, value, ok := strings.Cut(header, ":")
		if !ok || strings.ContainsAny(pattern, " \t") {
			return nil, errors.New("--host-header: want 'HOST=NAME: VALUE'")
		}
		at := slices.IndexFunc(hosts, func(host Host) bool { return strings.EqualFold(host.Pattern, pattern) })
		if at < 0 {
			return nil, fmt.Errorf("--host-header: give --allow-host %s too, spelled the same", pattern)
		}
		// Only ${VAR} is expanded, so that a $ in a secret stays.
		value = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(value, func(reference string) string {
			content := getenv(strings.Trim(reference, "${}"))
			if content == "" {
				err = fmt.Errorf("--host-header: %s is not set", reference)
			}
			return content
		})
		if err != nil {
			return nil, err
		}
		hosts[at].Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return hosts, nil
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
