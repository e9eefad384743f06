package responses

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// Endpoint serves a loop as OpenAI's /v1/responses. It checks no token: [Endpoint.Mount] puts it behind a front that does.
//
// Programs, and with them the engine's tools, are offered only to a request that lists the
// programmatic_tool_calling tool. Calls that need approval are denied.
type Endpoint struct {
	loop   *Loop
	logger *slog.Logger
	mux    *http.ServeMux

	mu       sync.Mutex
	stopping bool
	serving  sync.WaitGroup
}

// NewEndpoint returns an endpoint. logger gets one line for each request to create a response, and may be nil.
func NewEndpoint(loop *Loop, logger *slog.Logger) *Endpoint {
	e := &Endpoint{loop: loop, logger: cmp.Or(logger, slog.New(slog.DiscardHandler)), mux: http.NewServeMux()}
	e.mux.HandleFunc("POST /v1/responses", e.create)
	e.mux.HandleFunc("GET /v1/responses/{id}", e.stored)
	e.mux.HandleFunc("DELETE /v1/responses/{id}", e.stored)
	e.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, notFound("%s %.200s is not served: there are POST /v1/responses, and GET and DELETE /v1/responses/ID", r.Method, r.URL.Path))
	})
	return e
}

// Mount serves the endpoint on a front.
func (e *Endpoint) Mount(front *httpfront.Front) { front.Handle("/v1/", e, e.Shutdown) }

// Refuse implements [httpfront.Refuser].
func (*Endpoint) Refuse(w http.ResponseWriter, status int, message string) {
	refusal := model.Invalid("", "%s", message)
	refusal.Status = status
	writeError(w, refusal)
}

// Shutdown refuses new requests, and returns once those under way have ended or ctx has.
func (e *Endpoint) Shutdown(ctx context.Context) {
	e.mu.Lock()
	e.stopping = true
	e.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		e.serving.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-ctx.Done():
	}
}

// ServeHTTP answers a request, as the caller that [httpfront.Caller] names.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	stopping := e.stopping
	if !stopping {
		e.serving.Add(1)
		defer e.serving.Done()
	}
	e.mu.Unlock()
	if stopping {
		writeError(w, errStopping())
		return
	}
	e.mux.ServeHTTP(w, r)
}

func errStopping() *model.Error {
	return &model.Error{Status: http.StatusServiceUnavailable, Type: "server_error", Temporary: true, Message: "the server is stopping"}
}

func notFound(format string, args ...any) *model.Error {
	err := model.Invalid("", format, args...)
	err.Status = http.StatusNotFound
	return err
}

func (e *Endpoint) create(w http.ResponseWriter, r *http.Request) {
	b, err := readBody(w, r)
	var events *stream
	if err == nil && b.streams() {
		events, err = newStream(w, r, b.object("in_progress", &progress{}, ""))
	}
	if err != nil {
		writeError(w, forClient(err, nil))
		return
	}
	if events != nil {
		defer events.close()
	}

	response, x, err := e.respond(r, b, events)
	done := &progress{}
	if x != nil {
		done = &x.progress
	}
	line := []any{"caller", httpfront.Caller(r.Context()), "turns", done.Turns, "input_tokens", done.Usage.Input,
		"output_tokens", done.Usage.Output, "duration", time.Since(b.created)}
	if err != nil {
		failure := forClient(err, x)
		if failure.Code == keyRefused { // Any other message may quote the conversation, so the log gets only the codes.
			line = append(line, "error", forClient(err, nil).Message)
		}
		e.logger.Warn("response failed", append(line, "http", failure.Status, "code", cmp.Or(failure.Code, failure.Type))...)
		if events == nil || events.abandon() {
			writeError(w, failure)
			return
		}
		failure.Code = cmp.Or(failure.Code, "server_error")
		response = b.object("failed", done, "").With(model.Fields{"error": errorObject(failure)})
	} else {
		e.logger.Info("response", append(line, "id", response.Str("id"), "status", response.Str("status"))...)
	}
	if events != nil {
		events.send(responseEvent(response.Str("status"), response))
	} else {
		writeJSON(w, http.StatusOK, response)
	}
}

// respond returns the response object. The exchange is nil if the request was refused before it began.
func (e *Endpoint) respond(r *http.Request, b *body, events *stream) (response model.JSON, x *exchange, err error) {
	ctx, input := r.Context(), b.input()
	asked := &request{caller: httpfront.Caller(ctx), served: true}
	before, err := e.loop.loadChain(ctx, asked.caller, b.fields["previous_response_id"].Str(""))
	if err != nil {
		return "", nil, err
	}
	if asked.Request = b.request(slices.Concat(before.items, input)); len(asked.Input) == 0 && b.fields["prompt"] == "" {
		return "", nil, model.Invalid("input", "input is missing")
	}
	if events != nil {
		asked.onEvent = events.send
	}
	if x, err = e.loop.begin(ctx, asked); err != nil {
		return "", nil, err
	}

	key := r.Header.Get("Idempotency-Key")
	mayComeAgain := key != "" || len(x.past.resumes) > 0
	defer func() {
		// One flush covers the claim and the response, which a client must be able to count on once it has its answer.
		if x.claim.release(ctx, response); err == nil && (mayComeAgain || b.stores()) {
			err = storeFailed(e.loop.engine.Store().Sync(context.WithoutCancel(ctx)))
		}
	}()
	if mayComeAgain {
		if response, err = x.claimRequest(ctx, key, b.raw); err != nil || response != "" {
			if err == nil && events != nil {
				events.replay(response)
			}
			return response, x, err
		}
	}
	if err := x.run(ctx); err != nil {
		return "", x, err
	}
	status := "completed"
	if x.incomplete != "" {
		status = "incomplete"
	}
	if response = b.object(status, &x.progress, x.envelope); b.stores() {
		if err := e.loop.storeResponse(ctx, asked.caller, before, input, response); err != nil {
			return "", x, err
		}
	}
	return response, x, nil
}

// stored gives or deletes a stored response.
func (e *Endpoint) stored(w http.ResponseWriter, r *http.Request) {
	caller, id := httpfront.Caller(r.Context()), r.PathValue("id")
	record, err := e.loop.loadRecord(r.Context(), caller, id)
	answer := record.Get("response")
	switch {
	case err != nil:
	case record == "":
		err = notFound("no response with the id %.100q is stored", id)
	case r.URL.Query().Get("stream") == "true":
		err = model.Unsupported("stream", "a stored response is given whole")
	case r.Method == http.MethodDelete:
		answer = model.Encode(model.Fields{"id": id, "object": "response", "deleted": true})
		err = storeFailed(e.loop.putForGood(r.Context(), storeKey(caller, "response", id), nil))
	}
	if err != nil {
		writeError(w, forClient(err, nil))
		return
	}
	writeJSON(w, http.StatusOK, answer)
}

const keyRefused = "model_key_refused"

// forClient makes an error fit to send. x may be nil.
func forClient(err error, x *exchange) *model.Error {
	failure, ok := errors.AsType[*model.Error](err)
	switch {
	case !ok:
		failure = &model.Error{Status: http.StatusInternalServerError, Message: err.Error(), Temporary: true}
	case failure.Status == http.StatusUnauthorized: // It is our key that is wrong, not the client's, and the message may quote part of it.
		failure = &model.Error{Status: http.StatusBadGateway, Code: keyRefused,
			Message: "the model's server refused this server's key: its operator must set OPENAI_API_KEY, or ANTHROPIC_API_KEY for that API"}
	}
	if failure.Type == "" && failure.Status < http.StatusInternalServerError {
		failure.Type = "invalid_request_error"
	}
	failure.Type = cmp.Or(failure.Type, "server_error")
	if x != nil && len(x.writes) > 0 {
		failure.Message += "\n" + runtime.DescribeWrites(x.writes)
		failure.Temporary = failure.Temporary && x.claim != nil // Without a claim, a second try would make them again.
	}
	return failure
}

func errorObject(err *model.Error) model.Fields {
	object := model.Fields{"message": err.Message, "type": err.Type, "param": model.Null, "code": model.Null}
	if err.Param != "" {
		object["param"] = err.Param
	}
	if err.Code != "" {
		object["code"] = err.Code
	}
	return object
}

func writeError(w http.ResponseWriter, err *model.Error) {
	w.Header().Set("X-Should-Retry", strconv.FormatBool(err.Temporary))
	if err.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(err.RetryAfter.Seconds()))))
	}
	writeJSON(w, err.Status, model.Encode(model.Fields{"error": errorObject(err)}))
}

func writeJSON(w http.ResponseWriter, status int, value model.JSON) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, string(value))
}
