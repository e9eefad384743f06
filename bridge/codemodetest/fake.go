package codemodetest

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

// A Tool is a fake, which remembers its calls.
type Tool struct {
	name    string
	replies []Reply

	mu    sync.Mutex
	calls []string
}

// A Reply answers one call of a fake.
type Reply struct {
	answer func(args json.RawMessage) replay.Answer
}

// Fake returns a tool, named "server.tool" or "tool", that gives the replies in turn and then repeats
// the last. With none it gives null. It is a write, unless the recording has it as a read.
func Fake(name string, replies ...Reply) *Tool { return &Tool{name: name, replies: replies} }

// Calls returns the arguments of each call so far, as JSON.
func (t *Tool) Calls() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}

func (t *Tool) answer(args json.RawMessage) replay.Answer {
	t.mu.Lock()
	t.calls = append(t.calls, string(args))
	turn := min(len(t.calls), len(t.replies))
	t.mu.Unlock()
	if turn == 0 {
		return replay.Answer{}
	}
	return t.replies[turn-1].answer(args)
}

func always(answer replay.Answer) Reply {
	return Reply{func(json.RawMessage) replay.Answer { return answer }}
}

// Returns gives a value, as encoding/json writes it. It panics if that cannot.
func Returns(value any) Reply { return always(answerWith(value)) }

// Computes answers as Returns or Fails does, with what compute makes of the arguments. compute must not block.
func Computes(compute func(args json.RawMessage) (any, error)) Reply {
	return Reply{func(args json.RawMessage) replay.Answer {
		value, err := compute(args)
		if err != nil {
			return replay.Answer{Error: err.Error()}
		}
		return answerWith(value)
	}}
}

func answerWith(value any) replay.Answer {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return replay.Answer{Result: encoded}
}

// Fails throws in the program.
func Fails(message string) Reply { return always(replay.Answer{Error: message}) }

// Hangs never answers. The program's own timeouts fire at once, and without one the run fails with a timeout.
func Hangs() Reply { return always(replay.Answer{Unanswered: true}) }

// IsCutOff throws as a call does whose connection drops: a write may or may not have happened.
func IsCutOff() Reply {
	return always(replay.Answer{Error: runtime.ErrOutcomeUnknown.Error(), Unknown: true})
}

// IsRefused throws as a call does that a person has not approved.
func IsRefused() Reply {
	return always(replay.Answer{Error: "the call needs approval, and the user refused it", Kind: runtime.KindDenied, Refused: true})
}
