package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// sessionlessProtocol is the first version in which a server cannot send requests. It asks in a result, and
	// the client sends the call again with the answers. Versions are dates, so they compare as strings.
	sessionlessProtocol = "2026-07-28"
	// maxRounds is below the ten rounds after which the official clients give up on a call. A run with more
	// questions is handed off, and the next call brings a fresh count.
	maxRounds = 7
	// codeUnsent is the SDK's code for a message that its transport did not take.
	codeUnsent    = -32005
	askAgainAfter = 100 * time.Millisecond
	// questionTimeout frees a call whose client never comes back with an answer.
	questionTimeout = 15 * time.Minute
)

// A question is one that a tool's server asks the user.
type question struct {
	key    string
	params *mcp.ElicitParams
	ctx    context.Context // ends when the asker stops waiting
	sent   atomic.Bool     // a session is already asking it
	reply  chan answer     // takes the first answer
}

type answer struct {
	result *mcp.ElicitResult
	err    error
}

func (q *question) answer(a answer) {
	select {
	case q.reply <- a:
	default:
	}
}

// checkElicitation reports whether a client can put this question to its user.
func checkElicitation(client *mcp.ClientCapabilities, params *mcp.ElicitParams) error {
	if client == nil || client.Elicitation == nil {
		return errors.New("the tool has a question for the user, and this MCP client cannot ask it (no elicitation)")
	}
	forms, links := client.Elicitation.Form != nil, client.Elicitation.URL != nil
	isLink := params.Mode == "url" || params.URL != ""
	// A client that names neither mode takes forms.
	if isLink && !links || !isLink && !forms && links {
		return fmt.Errorf("the tool has a question for the user, and this MCP client cannot ask it (no %s elicitation)", cmp.Or(params.Mode, "such"))
	}
	return nil
}

// ask leaves a question for whichever request follows the job, and waits for the answer.
func (j *job) ask(ctx context.Context, key string, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	ctx, cancel := context.WithTimeout(ctx, questionTimeout)
	defer cancel()
	q := &question{params: params, ctx: ctx, reply: make(chan answer, 1)}
	j.mu.Lock()
	q.key = j.unusedKey(key)
	j.questions = append(j.questions, q)
	j.mu.Unlock()
	defer j.closeQuestion(q)
	j.signalQuestion()

	select {
	case a := <-q.reply:
		return a.result, a.err
	case <-j.done:
		return nil, errors.New("the call ended before the user answered")
	case <-ctx.Done():
		return nil, fmt.Errorf("the user did not answer: %w", context.Cause(ctx))
	}
}

func (j *job) signalQuestion() {
	select {
	case j.asked <- struct{}{}:
	default:
	}
}

// unusedKey keeps the server's own key if it can. No two of a job's questions share one, or an answer that is
// sent twice would settle a question that the user never saw.
func (j *job) unusedKey(wanted string) string {
	key := wanted
	for n := len(j.keys); slices.Contains(j.keys, key); n++ {
		key = wanted + "-" + strconv.Itoa(n)
	}
	j.keys = append(j.keys, key)
	return key
}

// openQuestions hands out the answers that a request has brought, and returns the questions that are left.
func (j *job) openQuestions(answers mcp.InputResponseMap) []*question {
	return j.settleQuestions(func(key string) (answer, bool) {
		result, answered := answers[key].(*mcp.ElicitResult)
		return answer{result: result}, answered
	})
}

func (j *job) settleQuestions(answerTo func(key string) (answer, bool)) (open []*question) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.finished() {
		return nil
	}
	j.questions = slices.DeleteFunc(j.questions, func(q *question) bool {
		a, answered := answerTo(q.key)
		if answered {
			q.answer(a)
		}
		return answered
	})
	return slices.Clone(j.questions)
}

func (j *job) closeQuestion(q *question) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.questions = slices.DeleteFunc(j.questions, func(other *question) bool { return other == q })
}

// askInSession asks by requests of our own. They stay open across a hand-off, since people take their time.
func askInSession(request context.Context, session *mcp.ServerSession, j *job, open []*question) {
	for _, q := range open {
		if q.sent.Swap(true) {
			continue
		}
		// Over HTTP, the request's values put the question on the stream that the client is reading.
		ctx, cancel := context.WithCancel(context.WithoutCancel(request))
		context.AfterFunc(q.ctx, cancel)
		go func() {
			result, err := session.Elicit(ctx, q.params)
			if j.isRun() && errors.Is(err, &jsonrpc.Error{Code: codeUnsent}) {
				// The hand-off closed the stream first, so the run's next request asks.
				time.Sleep(askAgainAfter)
				q.sent.Store(false)
				j.signalQuestion()
				return
			}
			q.answer(answer{result, err})
		}()
	}
}

// askByResult asks in the sessionless protocol.
func askByResult(j *job, open []*question, round int) *mcp.CallToolResult {
	requests := mcp.InputRequestMap{}
	for _, q := range open {
		requests[q.key] = q.params
	}
	return &mcp.CallToolResult{InputRequests: requests, RequestState: j.id + "." + strconv.Itoa(round+1)}
}

// resume takes a call that was sent again with answers. It never starts anything: the state comes from the
// client, and can only name a job of the same caller and tool.
func (g *Gateway) resume(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	id, count, _ := strings.Cut(req.Params.RequestState, ".")
	round, _ := strconv.Atoi(count)
	var result *mcp.CallToolResult
	err := errNoJob
	if round > 0 {
		result, err = g.rejoin(ctx, req, id, round)
	}
	if errors.Is(err, errNoJob) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "requestState names no call that waits for an answer: it may have ended or expired"}
	}
	return result, err
}
