package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/shared"
)

var errNoJob = errors.New("there is no such job")

// rejoin follows a job that an earlier request began, on this gateway or on any that shares its store.
func (g *Gateway) rejoin(ctx context.Context, req *mcp.CallToolRequest, id string, round int) (*mcp.CallToolResult, error) {
	j := g.jobs.find(callerOf(req), req.Params.Name, id)
	if j == nil {
		m, err := g.openMirror(ctx, req, id)
		if err != nil {
			return nil, err
		}
		defer m.close()
		j = m.job
		g.jobs.join(j)
	}
	if j.elsewhere || j.shared.Load() {
		g.readInbox(ctx, j) // or the user would be asked what they have just answered through another gateway
	}
	if round == 0 { // It came with the id, so the model has that.
		g.jobs.noteHandOff(j)
	}
	g.withdrawNote(ctx, req, j)
	return g.follow(ctx, req, j, round), nil
}

// A mirror makes a stored job look like one of this gateway's, for the length of one request.
type mirror struct {
	job      *job
	record   shared.Entry[record]
	inbox    shared.Entry[inbox]
	takeOver func()
	// ctx outlasts the request, so that an answer or a cancellation that came with its end is still passed on.
	ctx   context.Context
	close func()
	asked map[string]*question
}

func (g *Gateway) openMirror(ctx context.Context, req *mcp.CallToolRequest, id string) (*mirror, error) {
	j := newJob(req)
	j.id, j.elsewhere = id, true
	m := &mirror{job: j, record: g.recordOf(j), inbox: g.inboxOf(j), asked: map[string]*question{}}
	r, _, err := m.record.Load(ctx)
	if err != nil {
		return nil, err
	} else if r.Tool != j.tool {
		return nil, errNoJob
	}
	j.source, j.began = r.Source, r.Began
	j.cancel = func(error) { _ = m.tell(func(news *inbox) { news.Cancel = true }) }

	var cancel context.CancelFunc
	m.ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
	m.takeOver = func() { g.takeOver(m.ctx, req, id) }
	m.reflect(r)
	quit := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() { m.watch(quit) })
	m.close = func() {
		close(quit)
		watching.Wait()
		m.passAnswersOn()
		cancel()
	}
	return m, nil
}

// watch waits out a store that is down, as the job does.
func (m *mirror) watch(quit <-chan struct{}) {
	for tick := time.Tick(storePoll); !m.job.finished(); {
		select {
		case <-quit:
			return
		case <-tick:
		}
		m.passAnswersOn()
		if r, _, err := m.record.Load(m.ctx); err == nil {
			m.reflect(r)
		}
	}
}

func (m *mirror) reflect(r record) {
	if r.lost() && r.Stop != nil {
		m.takeOver() // If another gateway is first, or this one is stopping, the record goes on telling.
	}
	j := m.job
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls = r.Calls
	switch {
	case r.Result != nil:
		j.result = decodeResult(r.Result)
		close(j.done)
	case r.lost() && r.Stop == nil:
		j.result = failure("the call was cut off: " + r.describeLoss())
		close(j.done)
	}
	j.questions = slices.DeleteFunc(j.questions, func(q *question) bool { return r.Questions[q.key] == nil })
	for key, raw := range r.Questions {
		if m.asked[key] == nil {
			m.asked[key] = &question{key: key, params: decodeQuestion(raw), ctx: m.ctx, reply: make(chan answer, 1)}
			j.questions = append(j.questions, m.asked[key])
			j.signalQuestion()
		}
	}
}

func (m *mirror) passAnswersOn() {
	for key, q := range m.asked {
		select {
		case a := <-q.reply:
			given := storedAnswer{Result: a.result}
			if a.err != nil {
				given = storedAnswer{Error: a.err.Error()}
			}
			err := m.tell(func(news *inbox) {
				if _, answered := news.Answers[key]; !answered {
					news.Answers[key] = given
				}
			})
			if err != nil {
				q.answer(a) // for the next round
			}
		default:
		}
	}
}

func (m *mirror) tell(change func(*inbox)) error {
	_, err := m.inbox.Update(m.ctx, func(news *inbox) bool {
		if news.Answers == nil {
			news.Answers = map[string]storedAnswer{}
		}
		change(news)
		return true
	})
	return err
}

// decodeResult leaves structuredContent as it was written, since the SDK would round its numbers.
func decodeResult(raw json.RawMessage) *mcp.CallToolResult {
	var result mcp.CallToolResult
	var exact struct{ StructuredContent json.RawMessage }
	if err := errors.Join(json.Unmarshal(raw, &result), json.Unmarshal(raw, &exact)); err != nil {
		return failure("the call has ended, but its stored result cannot be read: " + err.Error())
	}
	if exact.StructuredContent != nil {
		result.StructuredContent = exact.StructuredContent
	}
	return &result
}

// decodeQuestion leaves the form as it was written, which keeps its fields in order.
func decodeQuestion(raw json.RawMessage) *mcp.ElicitParams {
	var params mcp.ElicitParams
	var exact struct{ RequestedSchema json.RawMessage }
	if errors.Join(json.Unmarshal(raw, &params), json.Unmarshal(raw, &exact)) == nil && exact.RequestedSchema != nil {
		params.RequestedSchema = exact.RequestedSchema
	}
	return &params
}
