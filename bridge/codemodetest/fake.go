package codemodetest

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

// A Tool is a fake, which remembers its calls.
type Tool struct {
	name    string
	replies []Reply

	mu    sync.Mutex
	calls []string
}

// A Reply answers one call of a fake. It must not block.
type Reply func(args json.RawMessage) recording.Answer

// Fake returns a tool, named "server.tool" or "tool", that gives the replies in turn and then repeats
// the last. With none it gives null. It is a write, unless the recording has it as a read.
func Fake(name string, replies ...Reply) *Tool { return &Tool{name: name, replies: replies} }

// Calls returns the arguments of each call so far, as JSON.
func (t *Tool) Calls() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}

func (t *Tool) answer(args json.RawMessage) recording.Answer {
	t.mu.Lock()
	t.calls = append(t.calls, string(args))
	turn := min(len(t.calls), len(t.replies))
	t.mu.Unlock()
	if turn == 0 {
		return recording.Answer{}
	}
	return t.replies[turn-1](args)
}

func always(answer recording.Answer) Reply {
	return func(json.RawMessage) recording.Answer { return answer }
}

// Returns gives a value, as encoding/json writes it. It panics if that cannot.
func Returns(value any) Reply {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return always(recording.Answer{Result: encoded})
}

// Fails throws in the program.
func Fails(message string) Reply { return always(recording.Answer{Error: message}) }

// Hangs never answers. The program's own timeouts fire at once, and without one the run fails with a timeout.
func Hangs() Reply { return always(recording.Answer{Unanswered: true}) }

// IsCutOff throws as a call does whose connection drops: a write may or may not have happened.
func IsCutOff() Reply {
	return always(recording.Answer{Error: runtime.ErrOutcomeUnknown.Error(), Unknown: true})
}

// IsRefused throws as a call does that a person has not approved.
func IsRefused() Reply {
	return always(recording.Answer{Error: "the call needs approval, and the user refused it", Kind: runtime.KindDenied, Refused: true})
}
