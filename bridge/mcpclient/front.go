package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Front is whoever waits for a call: it gets the server's progress and answers its questions.
type Front struct {
	// Progress gets one call's reports in order, before that call returns. total is zero when unknown. If it falls
	// behind, reports are dropped.
	Progress func(message string, done, total float64)
	// Elicit puts a server's question to the user. Its context ends with the call.
	// key is the server's name for the question, and is empty before protocol 2026-07-28.
	Elicit func(ctx context.Context, key string, question *mcp.ElicitParams) (*mcp.ElicitResult, error)
	// Caller names the user. Before protocol 2026-07-28, a question on stdio or SSE does not say which call it is
	// about. It is passed on only if all the server's calls in flight share one Front or one non-empty Caller.
	Caller string
}

type frontKey struct{}

// WithFront returns a context whose calls report to front. Give it to the engine's Run.
func WithFront(ctx context.Context, front Front) context.Context {
	return context.WithValue(ctx, frontKey{}, &front)
}

func (f *Front) sameUser(other *Front) bool {
	return f == other || f != nil && other != nil && f.Caller != "" && f.Caller == other.Caller
}

func (t *tap) elicit(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	x := exchangeOf(ctx) // on the newest protocol, the SDK asks from inside the call
	if x == nil {
		var err error
		if x, err = t.asker(request); err != nil {
			return nil, err
		}
	}
	if x.front == nil || x.front.Elicit == nil {
		return nil, errors.New("there is no user here to answer the server's question")
	}
	asking, cancel := context.WithCancel(x.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return x.front.Elicit(asking, t.keyOf(x, request.Params), request.Params)
}

// keyOf goes by the question's text, since the SDK does not tell its handler the key.
func (t *tap) keyOf(x *exchange, question *mcp.ElicitParams) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, request := range members(members(x.asking)["inputRequests"]) {
		if unquote(members(members(request)["params"])["message"]) == question.Message {
			return key
		}
	}
	return ""
}

// asker finds a call whose user the question is meant for.
func (t *tap) asker(request *mcp.ElicitRequest) (*exchange, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var newest *exchange
	shared := true
	for _, x := range t.active {
		if x.method != methodCall {
			continue
		}
		if slices.Contains(x.questions, request.GetID()) {
			return x, nil
		}
		shared = shared && (newest == nil || newest.front.sameUser(x.front))
		if newest == nil || x.serial > newest.serial {
			newest = x
		}
	}
	switch {
	case newest == nil:
		return nil, errors.New("a question can be answered only during a tool call")
	case !shared:
		return nil, errors.New("calls of several users are in flight, and the question does not say whose it is; call again")
	}
	return newest, nil
}

type progressReport struct {
	Token   json.Number `json:"progressToken"`
	Message string      `json:"message"`
	Done    float64     `json:"progress"`
	Total   float64     `json:"total"`
}

// progress is passed on by the tap, since the SDK may run its handler after the call has returned.
func (t *tap) progress(params []byte) {
	var report progressReport
	if json.Unmarshal(params, &report) != nil {
		return
	}
	serial, _ := report.Token.Int64()
	t.mu.Lock()
	defer t.mu.Unlock()
	if x := t.active[serial]; x != nil && x.front != nil && x.front.Progress != nil {
		x.reports.add(x.front, report)
	}
}

// A reportQueue keeps a slow Front from holding up the connection that all calls share.
type reportQueue struct {
	waiting chan progressReport
	running sync.WaitGroup
}

func (q *reportQueue) add(front *Front, report progressReport) {
	if q.waiting == nil {
		q.waiting = make(chan progressReport, 64)
		q.running.Go(func() {
			for report := range q.waiting {
				front.Progress(report.Message, report.Done, report.Total)
			}
		})
	}
	select {
	case q.waiting <- report:
	default:
	}
}

func (q *reportQueue) flush() {
	if q.waiting != nil {
		close(q.waiting)
		q.running.Wait()
	}
}
