package runtime

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/realm"
)

const (
	maxKeptArgs  = 16 << 20
	maxKeptError = 2000
	// maxKeptCauses bounds the handlers' errors that are kept whole. One may quote all of its arguments.
	maxKeptCauses = 16 << 20
	// maxKeptEffects bounds the file and network writes that are listed, since no limit on calls does.
	maxKeptEffects = 10_000
	cutOff         = "cut off before it answered"
)

// callLog is what a run has done to the world. run.mu guards it, except for made, which is the reader's.
type callLog struct {
	made int
	// list holds a call as Unknown until it ends.
	list     []Call
	open     map[int]struct{}
	argBytes int
	// effects holds the writes that were not tool calls.
	effects []Call
	// failures holds the calls that failed, by request.
	failures   map[uint32]failedCall
	causeBytes int
	// closed says that the run has reported, and that late news changes nothing.
	closed bool
}

type failedCall struct {
	tool string
	args string
	err  error
}

// restore lists what the run did before its last pause.
func (log *callLog) restore(steps []Step) {
	for _, step := range steps {
		switch call := step.call(); {
		case !step.Reached:
		case !step.IsCall():
			if call.Write = call.Error == "" || call.Unknown; len(log.effects) < maxKeptEffects {
				log.effects = append(log.effects, call)
			}
		case step.Error != "":
			log.fail(step.ID, call.Tool, step.Data, errors.New(step.Error))
			fallthrough
		default:
			log.list = append(log.list, call)
		}
	}
}

func (log *callLog) fail(id uint32, tool string, args []byte, err error) {
	if log.failures == nil {
		log.failures = map[uint32]failedCall{}
	}
	if size := len(err.Error()); size > maxKeptError {
		if log.causeBytes += size; log.causeBytes > maxKeptCauses {
			err = nil
		}
	}
	log.failures[id] = failedCall{tool, briefArgs(args), err}
}

// tooLate answers a request that was about to begin when the run reported. No report would list it, so it is not made.
func tooLate() realm.Answer { return refusal(KindTimeout, "the run had ended") }

// logCall notes a call's start, unless the log is closed.
func (r *run) logCall(req *request) (index int, open bool) {
	call := Call{Tool: req.label, Write: req.write, Start: time.Since(r.began), Unknown: true, Error: cutOff}
	r.mu.Lock()
	defer r.mu.Unlock()
	log := &r.calls
	if log.closed {
		return 0, false
	}
	if log.argBytes += len(req.Data); log.argBytes <= maxKeptArgs {
		call.Args = req.Data
	}
	if log.open == nil {
		log.open = map[int]struct{}{}
	}
	log.open[len(log.list)] = struct{}{}
	log.list = append(log.list, call)
	return len(log.list) - 1, true
}

func (r *run) endCall(index int, req *request, reply Reply, err error, unknown bool) {
	r.observeMu.Lock()
	defer r.observeMu.Unlock()
	r.mu.Lock()
	log := &r.calls
	if log.closed {
		r.mu.Unlock()
		return
	}
	delete(log.open, index)
	call := log.list[index]
	call.Duration, call.Bytes, call.Unknown, call.Error = time.Since(r.began)-call.Start, reply.size(), unknown, ""
	if err != nil {
		call.Error = cmp.Or(output.Cut(err.Error(), maxKeptError), "failed")
		log.fail(req.id, call.Tool, req.Data, err)
	}
	req.reached, req.unknown, req.err = true, unknown, call.Error
	log.list[index] = call
	r.mu.Unlock()
	r.observe(call, reply)
}

func (r *run) observe(call Call, reply Reply) {
	r.engine.logCall(r, call, reply)
	if r.observer != nil {
		r.observer(call)
	}
}

// logEffect notes a write that is not a tool call, and returns what notes its end, or nil if the log is closed.
func (r *run) logEffect(req *request) (ended func(failure *realm.Failure, cancelled bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.calls.closed {
		return nil
	}
	index := len(r.calls.effects)
	if index < maxKeptEffects {
		r.calls.effects = append(r.calls.effects, Call{Tool: output.Cut(req.label, maxKeptError), Write: true, Start: time.Since(r.began), Unknown: true})
	}
	return func(failure *realm.Failure, cancelled bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		// One that was refused changed nothing.
		req.reached, req.unknown = failure == nil || cancelled, failure != nil && cancelled
		if index < maxKeptEffects {
			r.calls.effects[index].Write, r.calls.effects[index].Unknown = req.reached, req.unknown
		}
	}
}

// closeLog returns what the run has done. What is still in flight stays unknown.
func (r *run) closeLog() *Result {
	r.observeMu.Lock()
	defer r.observeMu.Unlock()
	r.mu.Lock()
	r.calls.closed = true
	result := &Result{Calls: slices.Clone(r.calls.list), Logs: r.transcript.logs(), Duration: time.Since(r.began)}
	effects, open := slices.Clone(r.calls.effects), slices.Sorted(maps.Keys(r.calls.open))
	r.mu.Unlock()
	for _, index := range open {
		result.Calls[index].Duration = result.Duration - result.Calls[index].Start
		r.observe(result.Calls[index], Reply{})
	}

	for _, call := range slices.Concat(result.Calls, effects) {
		if call.Write {
			result.Writes = append(result.Writes, call)
		}
	}
	slices.SortStableFunc(result.Writes, func(a, b Call) int { return cmp.Compare(a.Start, b.Start) })
	return result
}

// DescribeWrites lists the writes among calls for a model, as a failure does. It returns "" if there are none.
func DescribeWrites(calls []Call) string {
	var done, unknown, failed []Call
	for _, call := range calls {
		switch {
		case !call.Write:
		case call.Unknown:
			unknown = append(unknown, call)
		case call.Error != "":
			failed = append(failed, call)
		default:
			done = append(done, call)
		}
	}
	return strings.TrimSpace(listCalls("Writes that already happened:", done) +
		listCalls("Writes that were cut off, and may or may not have happened:", unknown) +
		listCalls("Writes that failed:", failed))
}

// listCalls folds calls that repeat, and keeps the first and the last of a long list, which show where a loop got to.
func listCalls(heading string, calls []Call) string {
	const atEachEnd = 10
	if len(calls) == 0 {
		return ""
	}
	var repeats [][]Call
	for i, call := range calls {
		if last := len(repeats) - 1; i > 0 && call.Tool == calls[i-1].Tool && bytes.Equal(call.Args, calls[i-1].Args) {
			repeats[last] = append(repeats[last], call)
		} else {
			repeats = append(repeats, []Call{call})
		}
	}
	var text strings.Builder
	text.WriteString(heading + "\n")
	for i := 0; i < len(repeats); i++ {
		if count := len(repeats) - 2*atEachEnd; i == atEachEnd && count > 0 {
			skipped := slices.Concat(repeats[i : i+count]...)
			fmt.Fprintf(&text, "- %d more: %s\n", len(skipped), tally(skipped, func(call Call) string { return call.Tool }))
			i += count
		}
		fmt.Fprintf(&text, "- %s%s", repeats[i][0].Tool, briefArgs(repeats[i][0].Args))
		if times := len(repeats[i]); times > 1 {
			fmt.Fprintf(&text, " ×%d", times)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func briefArgs(args []byte) string {
	const room = 200
	if args == nil {
		return ""
	}
	return "(" + output.Cut(string(args), room) + ")"
}

// tally names a few different items, with how often each stands.
func tally[T any](items []T, nameOf func(T) string) string {
	const most = 8
	var names []string
	counts := map[string]int{}
	for _, item := range items {
		name := nameOf(item)
		if counts[name]++; counts[name] == 1 {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	return strings.Join(names, ", ")
}
