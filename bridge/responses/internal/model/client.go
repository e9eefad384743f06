package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tmaxmax/go-sse"
)

const (
	defaultRetries = 4
	// A server that asks for a longer wait than this gets its error passed on instead.
	longestWait    = time.Minute
	longestSilence = 10 * time.Minute
	maxEventBytes  = 64 << 20
	maxReplyBytes  = 256 << 20
	maxErrorBytes  = 16 << 10
)

// Options say which model server to use. Those of package responses explain them.
type Options struct {
	API        API
	BaseURL    string
	Key        string
	Retries    int
	OnRetry    func(failure error, wait time.Duration)
	HTTPClient *http.Client
}

// An adapter translates between the Responses API and another.
type adapter interface {
	encode(*Request) (Fields, error)
	// decode reads a stream up to its last event, and returns errCutShort if that never comes.
	decode(request *Request, events iter.Seq[JSON], emit func(JSON)) (*Reply, error)
}

var errCutShort = errors.New("the stream ended early")

// Client talks to one model server. It is safe for concurrent use.
type Client struct {
	adapter adapter
	address *url.URL
	header  http.Header
	key     string
	// keyAdvice goes with a 401, and pathAdvice with a 404.
	keyAdvice, pathAdvice string
	tries                 uint
	onRetry               func(error, time.Duration)
	http                  *http.Client
}

// New checks the options. It sends nothing.
func New(options Options) (*Client, error) {
	c := &Client{
		header:  http.Header{"Content-Type": {"application/json"}, "User-Agent": {"codemode"}},
		tries:   1 + uint(max(cmp.Or(options.Retries, defaultRetries), 0)),
		http:    options.HTTPClient,
		onRetry: options.OnRetry,
	}
	path, vendor, home := "responses", "OPENAI", "https://api.openai.com/v1"
	switch cmp.Or(options.API, Responses) {
	case Responses:
		c.adapter = responsesAPI{}
	case Chat:
		c.adapter, path = chatAPI{}, "chat/completions"
	case Anthropic:
		c.adapter, path, vendor, home = anthropicAPI{}, "v1/messages", "ANTHROPIC", "https://api.anthropic.com"
	default:
		return nil, fmt.Errorf("there is no API named %q: choose responses, chat or anthropic", options.API)
	}
	base, err := url.Parse(strings.TrimSpace(cmp.Or(options.BaseURL, os.Getenv(vendor+"_BASE_URL"), home)))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, errors.New("the model's base URL must begin with http:// or https://, such as http://127.0.0.1:8000/v1")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/"+path)

	if options.API == Anthropic {
		base.Path = strings.TrimSuffix(base.Path, "/v1")
		c.header.Set("Anthropic-Version", "2023-06-01")
	}
	c.address = base.JoinPath(path)
	c.setKey(options, vendor+"_API_KEY")
	c.pathAdvice = "check the base URL and --api"
	if options.API != Anthropic && !strings.HasSuffix(base.Path, "/v1") {
		c.pathAdvice = "most base URLs end in /v1"
	} else if c.adapter == (responsesAPI{}) {
		c.pathAdvice = "a server that has only Chat Completions needs --api chat"
	}
	if c.http == nil {
		c.http = &http.Client{
			Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
	}
	return c, nil
}

func (c *Client) setKey(options Options, variable string) {
	const tokenVariable = "ANTHROPIC_AUTH_TOKEN"
	header, scheme := "Authorization", "Bearer "
	switch c.key = strings.TrimSpace(cmp.Or(options.Key, os.Getenv(variable))); {
	case options.API != Anthropic:
	case c.key == "" && os.Getenv(tokenVariable) != "":
		variable, c.key = tokenVariable, strings.TrimSpace(os.Getenv(tokenVariable))
	default:
		header, scheme = "X-Api-Key", ""
	}
	if c.key == "" {
		c.keyAdvice = " (" + variable + " is not set)"
		return
	}
	if c.header.Set(header, scheme+c.key); options.Key == "" {
		c.keyAdvice = " (check " + variable + ")"
	}
}

// Check returns the *[Error] with which Send would refuse a request without sending it.
func (c *Client) Check(request *Request) error {
	_, err := c.adapter.encode(request)
	return err
}

// Send asks the model once, and gives emit, which may be nil, the stream's events about output items.
// It tries again until something has been emitted. The error is an *[Error] or the context's.
func (c *Client) Send(ctx context.Context, request *Request, emit func(event JSON)) (*Reply, error) {
	fields, err := c.adapter.encode(request)
	if err != nil {
		return nil, err
	}
	fields["model"], fields["stream"] = optional(request.Model), true
	body, emitted := Encode(fields), false
	pace := &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, Multiplier: 2, MaxInterval: 8 * time.Second, RandomizationFactor: 0.25}
	var failure *Error
	reply, _ := backoff.Retry(ctx, func() (reply *Reply, _ error) {
		reply, failure = c.try(ctx, request, body, func(event JSON) {
			if emit != nil {
				emitted = true
				emit(event)
			}
		})
		if failure == nil {
			return reply, nil
		}
		if len(c.key) >= 8 { // Local servers take keys such as "x", which would blot out the message.
			failure.Message = strings.ReplaceAll(failure.Message, c.key, "[key]")
		}
		switch {
		case !failure.Temporary || emitted || failure.RetryAfter > longestWait:
			return nil, backoff.Permanent(failure)
		case failure.RetryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: failure.RetryAfter}
		}
		return nil, failure
	}, backoff.WithBackOff(pace), backoff.WithMaxTries(c.tries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(_ error, wait time.Duration) {
		if c.onRetry != nil {
			c.onRetry(failure, wait)
		}
	}))
	switch {
	case reply != nil:
		return reply, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, failure
}

func (c *Client) try(ctx context.Context, request *Request, body JSON, emit func(JSON)) (*Reply, *Error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(longestSilence, func() { cancel(fmt.Errorf("it was silent for %v", longestSilence)) })
	defer silence.Stop()

	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), strings.NewReader(string(body)))
	if err != nil {
		return nil, broken(err)
	}
	post.Header = c.header.Clone()
	answer, err := c.http.Do(post) //nolint:bodyclose // It is deferred below; the closure hides that from the linter.
	if err != nil {
		err = errors.Unwrap(err) // The outer error quotes the address, whose query may hold a key.
		failure := broken(err)
		if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
			failure.Message = fmt.Sprintf("the model's server at %s cannot be reached: %v", c.address.Host, dial.Err)
		}
		return nil, failure
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK || !strings.HasPrefix(answer.Header.Get("Content-Type"), "text/event-stream") {
		return nil, c.refusal(answer)
	}

	var readErr error
	reply, err := c.adapter.decode(request, func(yield func(JSON) bool) {
		for event, err := range sse.Read(io.LimitReader(answer.Body, maxReplyBytes), &sse.ReadConfig{MaxEventSize: maxEventBytes}) {
			silence.Reset(longestSilence)
			if readErr = err; err != nil || event.Data == "[DONE]" {
				return
			}
			if event.Data == "" {
				continue
			}
			var data JSON
			if data, readErr = Parse([]byte(event.Data)); readErr != nil || !yield(data) {
				return
			}
		}
	}, emit)
	if failure, reported := errors.AsType[*Error](err); reported {
		return nil, failure
	} else if err != nil {
		return nil, broken(cmp.Or(readErr, err))
	}
	silence.Reset(50 * time.Millisecond) // The connection serves the next request only if its body is read to the end.
	_, _ = io.CopyN(io.Discard, answer.Body, maxErrorBytes)
	return reply, nil
}
