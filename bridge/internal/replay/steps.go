package replay

import (
	"cmp"
	"encoding/json"
	"sort"

	"github.com/codemode/codemode/runtime"
)

// The operations of a journal's steps that get special treatment.
const (
	opRaw      = "call.raw"
	opTimer    = "timer"
	opStore    = "store"
	opLoad     = "load"
	opSearch   = "search"
	opDescribe = "describe"
	opMembers  = "members"
)

// requestOf gives a step's request as a call.
func requestOf(step *runtime.Step) Call {
	call := Call{Read: step.Label, Raw: step.Op == opRaw, Args: json.RawMessage(step.Data)}
	if !step.IsCall() {
		call = Call{Read: Builtin + step.Op, Args: json.RawMessage(step.Args)}
		if len(step.Data) > 0 {
			call.Body = Text(step.Data)
		}
	} else if step.Label == "" || step.Label == step.Op { // Its server was unavailable.
		var handle [2]string
		_ = json.Unmarshal(step.Args, &handle)
		call.Read = (&runtime.Tool{Server: handle[0], Name: handle[1]}).Label()
	}
	if step.Write || step.Op == opStore {
		call.Read, call.Write = "", call.Read
	}
	return call
}

func answerOf(step *runtime.Step) Answer {
	if step.Answer == nil {
		return Answer{Unanswered: true}
	}
	answer := Answer{Result: json.RawMessage(step.Answer.Value), Error: step.Error, Unknown: step.Unknown}
	switch failure := step.Answer.Failure; {
	case failure != nil:
		answer.Error, answer.Code, answer.Refused = cmp.Or(failure.Message, "failed"), failure.Code, step.IsCall() && !step.Reached
		if !step.IsCall() || runtime.Kind(failure.Kind) != runtime.KindTool {
			answer.Kind = runtime.Kind(failure.Kind)
		}
	case len(step.Answer.Data) > 0 || step.IsCall() && len(answer.Result) == 0:
		answer.Text = append(Text{}, step.Answer.Data...)
	}
	return answer
}

// step gives an answer as a replay takes it.
func (a *Answer) step(order int, builtin bool) *runtime.Step {
	step := &runtime.Step{Order: order, Reached: !a.Refused, Unknown: a.Unknown, Error: a.Error}
	switch {
	case a.Unanswered:
	case a.Error != "" && a.Result == nil:
		failure := &runtime.Failure{Message: a.Error, Code: a.Code, Kind: string(a.Kind), Unknown: a.Unknown && builtin}
		if !builtin {
			failure.Kind = cmp.Or(failure.Kind, string(runtime.KindTool))
		}
		step.Answer = &runtime.StepAnswer{Failure: failure}
	case a.Result == nil && a.Text == nil && !builtin:
		step.Answer = &runtime.StepAnswer{Value: runtime.Blob("null")}
	default:
		compact, _ := encode(a.Result) // A file's layout must not count as the result's size.
		if a.Result == nil {
			compact = nil
		}
		step.Answer = &runtime.StepAnswer{Value: compact, Data: runtime.Blob(a.Text)}
	}
	return step
}

// callsOf lists a journal's calls. With races, it adds the timers and the order of all answers.
func callsOf(journal *runtime.Journal, races bool) []Call {
	var steps []*runtime.Step
	calls := []Call{}
	// A quick tool may answer before the host has read the calls that were made along with it. They overlapped all the same.
	var turns []int
	turn := 0
	for i := range journal.Steps {
		step := &journal.Steps[i]
		if !step.Together {
			turn++
		}
		if step.IsSetup() || step.Op == opTimer && !races {
			continue
		}
		call := requestOf(step)
		if call.Answer = answerOf(step); races {
			call.Order = step.Order
			// An answer that the program never got must not come early.
			if step.Order == 0 && !call.Unanswered {
				call.Order = len(journal.Steps) + 1
			}
		}
		steps, calls, turns = append(steps, step), append(calls, call), append(turns, turn)
	}

	lastWrite := make([]int, len(calls)) // at or before each call
	for i := range calls {
		if lastWrite[i] = i; calls[i].Write == "" && i > 0 {
			lastWrite[i] = lastWrite[i-1]
		}
	}
	for i, step := range steps {
		last := len(steps) - 1
		if step.Answer != nil {
			last = i + sort.Search(last-i, func(n int) bool { return steps[i+1+n].Start >= step.End && turns[i+1+n] != turns[i] })
		}
		// Reads may swap anyway, and how they overlap differs from run to run.
		if calls[i].Write == "" {
			last = lastWrite[last]
		}
		if step.Op != opTimer {
			calls[i].Overlaps = max(last-i, 0)
		}
	}
	return calls
}
