// Package modeltest is a scripted model, for tests that cannot reach a real one.
//
//	server := httptest.NewServer(modeltest.New(modeltest.Echo))
//	loop, err := responses.New(engine, &responses.Options{BaseURL: server.URL + "/v1"})
//
// It streams in all three APIs, and refuses what their servers do: unknown fields, items and roles, a call
// without its output, and reasoning that is not sent back with its call. It knows nothing of programs.
// A request's field whose name begins with "x_" counts as an extension of this server's.
// Every turn reports 100 input tokens, 40 of them cached, and 20 output tokens.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// Conversation is a request, whichever API it came in.
type Conversation struct {
	// Body is the request as it was sent.
	Body   string
	Header http.Header
	// Prompt is the user's first text.
	Prompt string
	// Tools holds the functions' names, and Results the text of every output so far.
	Tools, Results []string
	Images         int
}

// Turn is the model's reply.
type Turn struct {
	Reasoning, Text string
	Calls           []Call
	// CutOff ends the reply as one that ran out of tokens. Drop ends the stream before its last events.
	CutOff, Drop bool
	// Status, if set, is that of an error that is sent instead, with Header.
	Status int
	Header http.Header
}

// Call is a function call.
type Call struct{ Name, Arguments string }

const (
	inputTokens  = 100
	cachedTokens = 40
	outputTokens = 20
)

// Program returns the call that has code run.
func Program(code string) Call {
	return Call{Name: "execute", Arguments: encode(object{"code": code})}
}

// Echo is a script that sends the prompt as a program, and then repeats the last result.
func Echo(seen Conversation) Turn {
	if len(seen.Results) == 0 {
		return Turn{Reasoning: "A program will do.", Calls: []Call{Program(seen.Prompt)}}
	}
	return Turn{Text: "It gave: " + seen.Results[len(seen.Results)-1]}
}

// Model serves /v1/responses, /v1/chat/completions and /v1/messages.
type Model struct {
	script func(Conversation) Turn
	ids    atomic.Int64

	mu   sync.Mutex
	seen []Conversation
}

// New returns a model that answers by a script, which must be safe for concurrent use.
func New(script func(Conversation) Turn) *Model { return &Model{script: script} }

// Take returns the requests that the model has accepted since the last Take.
func (m *Model) Take() []Conversation {
	m.mu.Lock()
	defer m.mu.Unlock()
	seen := m.seen
	m.seen = nil
	return seen
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	in := &reader{Conversation: Conversation{Body: string(body), Header: r.Header}}
	out := &writer{to: w, model: m}
	var write func(Turn)
	switch request := gjson.Parse(in.Body); r.URL.Path {
	case "/v1/responses":
		in.responses(request)
		write = out.responses
	case "/v1/chat/completions":
		in.chat(request)
		write = out.chat
	case "/v1/messages":
		in.anthropic(request)
		write = out.anthropic
	default:
		http.NotFound(w, r)
		return
	}
	if in.finish(); in.fault != "" {
		refuse(w, http.StatusBadRequest, in.fault)
		return
	}
	m.mu.Lock()
	m.seen = append(m.seen, in.Conversation)
	m.mu.Unlock()
	turn := m.script(in.Conversation)
	if maps.Copy(w.Header(), turn.Header); turn.Status != 0 {
		refuse(w, turn.Status, "the script says no")
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	write(turn)
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(object{"error": object{"message": message}}))
}

type object = map[string]any

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// pieces cuts text up as a stream would.
func pieces(text string) (list []string) {
	for piece := range slices.Chunk([]rune(text), max(len(text)/3, 1)) {
		list = append(list, string(piece))
	}
	return list
}
