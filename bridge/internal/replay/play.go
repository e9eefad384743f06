package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime"
)

// Options change a replay. Nil holds the program to the recording.
type Options struct {
	// Loose is for a program other than the recorded one. It may repeat a read, search the recorded tools, and store new values.
	Loose bool
	// Fakes answer all calls of the tools that they name, whatever is recorded. They are called one at a time, and must not block.
	Fakes map[string]func(args json.RawMessage) Answer
	// PackageDir is where the search for the recording's npm packages starts. Default: the working folder.
	PackageDir string
}

// An Outcome is how a replay went.
type Outcome struct {
	Result *runtime.Result
	// Failure is the program's, or nil.
	Failure *runtime.RunError
	// Mismatch is the call that stopped the program, or nil. If there is one, the fields below are empty.
	Mismatch *Mismatch
	// Unmade holds the recorded writes that the program did not make.
	Unmade []Call
	// Differences says how the program's end differs from the recorded one, a line each.
	Differences []string
}

// Problems lists all that makes the replay a failed test.
func (o *Outcome) Problems() []string {
	if o.Mismatch != nil {
		return []string{o.Mismatch.Message}
	}
	problems := slices.Clone(o.Differences)
	if o.Failure != nil && problems != nil {
		return problems // That it did not get to its writes is no news.
	}
	listed := 0
	for lines := 0; lines < maxDifferences && listed < len(o.Unmade); lines++ {
		write, repeats := o.Unmade[listed].String(), 0
		for ; listed < len(o.Unmade) && o.Unmade[listed].String() == write; listed++ {
			repeats++
		}
		if repeats == 1 {
			problems = append(problems, fmt.Sprintf("the recorded write %s no longer happens", write))
		} else {
			problems = append(problems, fmt.Sprintf("%d recorded writes %s no longer happen", repeats, write))
		}
	}
	if more := len(o.Unmade) - listed; more > 0 {
		problems = append(problems, fmt.Sprintf("nor do %d more", more))
	}
	return problems
}

// Returned gives what [runtime.Engine.Run] did.
func (o *Outcome) Returned() (*runtime.Result, error) {
	if o.Failure != nil {
		return o.Result, o.Failure
	}
	return o.Result, nil
}

// Play runs a program against a recording. It uses the engine's workers, limits and packages, and none of its tools,
// mounts, hosts or stored values. An error says that the replay could not be made; a failed one is in the Outcome.
func Play(ctx context.Context, engine *runtime.Engine, source string, r *Recording, options *Options) (*Outcome, error) {
	p := player{Options: *cmp.Or(options, &Options{}), matcher: newMatcher(r), stored: map[string]Text{}}
	origin, err := r.origin()
	if err != nil {
		return nil, err
	}
	run := runtime.Replay{Origin: origin, Surroundings: r.surroundings(slices.Sorted(maps.Keys(p.Fakes))), PackageDir: p.PackageDir, Find: p.find}
	for _, reading := range r.Clock {
		run.Clock = append(run.Clock, runtime.Reading{Count: reading[0], UnixMilli: origin.Began.UnixMilli() + reading[1]})
	}
	result, err := engine.Run(ctx, source, runtime.WithReplay(run), runtime.WithJournal())
	if ctx.Err() != nil || result == nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	outcome := &Outcome{Result: result}
	outcome.Failure, _ = errors.AsType[*runtime.RunError](err)
	if outcome.Mismatch, _ = errors.AsType[*Mismatch](err); outcome.Mismatch == nil {
		outcome.Unmade, outcome.Differences = p.unmade(), p.compareEnds(r.Expected, result.Journal)
	}
	return outcome, nil
}

type player struct {
	Options
	*matcher
	// stored holds what the program has given to store(), by the key's JSON.
	stored map[string]Text
}

func (p *player) find(request runtime.Step) (*runtime.Step, error) {
	asked := requestOf(&request)
	recorded := p.take(&asked, p.Loose && request.Op != opTimer)
	if request.Op == opStore {
		p.stored[string(asked.Args)] = asked.Body
	}
	value, wasStored := p.stored[string(asked.Args)]
	switch fake := p.Fakes[asked.Name()]; {
	case fake != nil:
		if recorded == nil {
			p.standIn(&asked)
		}
		answer := fake(asked.Args)
		return answer.step(0, asked.isBuiltin()), nil
	case request.Op == opLoad && wasStored && (p.Loose || recorded == nil):
		return (&Answer{Result: json.RawMessage(value)}).step(0, true), nil
	case recorded != nil:
		return recorded.step(recorded.Order, asked.isBuiltin()), nil
	case request.Op == opStore && p.Loose:
		return (&Answer{}).step(0, true), nil
	case request.Op == opTimer, request.Op == opMembers, request.Op == opDescribe, request.Op == opSearch && p.Loose:
		return nil, nil
	}
	return nil, p.explain(&asked)
}

// surroundings adds to the recording's tools any other that a call or a fake names.
func (r *Recording) surroundings(fakes []string) runtime.Surroundings {
	all := r.Surroundings
	known := map[string]bool{}
	for _, declared := range r.Tools {
		known[new(declared.Tool()).Label()] = true
	}
	calls := slices.Clone(r.Calls)
	for _, name := range fakes {
		calls = append(calls, Call{Write: name})
	}
	all.Tools = slices.Clip(all.Tools)
	for _, call := range calls {
		tool := runtime.Declaration{Name: call.Name(), ReadOnly: call.Write == ""}
		if server, name, dotted := strings.Cut(call.Name(), "."); dotted {
			tool.Server, tool.Name = server, name
		}
		if !known[call.Name()] && !call.isBuiltin() && r.Servers[tool.Server] == "" {
			all.Tools, known[call.Name()] = append(all.Tools, tool), true
		}
	}
	return all
}

func expectedOf(journal *runtime.Journal) Expected {
	expected := Expected{Value: journal.Value, Printed: journal.Printed}
	if failure := journal.Error; failure != nil {
		expected.Error = &Failure{Kind: failure.Kind}
		// These messages name the limits of the day.
		if !slices.Contains([]runtime.Kind{runtime.KindTimeout, runtime.KindMemory, runtime.KindLimit}, failure.Kind) {
			expected.Error.Message = failure.Message
		}
	}
	return expected
}

func (c comparer) compareEnds(want Expected, journal *runtime.Journal) []string {
	got := expectedOf(journal)
	switch {
	case got.Error != nil && want.Error == nil:
		return []string{"the program fails: " + journal.Error.Error()}
	case got.Error == nil && want.Error != nil:
		return []string{fmt.Sprintf("the program no longer fails (recorded %s: %s)", want.Error.Kind, excerpt(want.Error.Message))}
	case got.Error != nil && want.Error.Message == "":
		got.Error.Message = ""
	}
	encoded := func(value any) []byte {
		data, _ := encode(value) // All of it came from JSON.
		return data
	}
	return slices.Concat(
		c.differences("error", encoded(want.Error), encoded(got.Error)),
		c.differences("value", want.Value, got.Value),
		c.differences("printed", encoded(append([]json.RawMessage{}, want.Printed...)), encoded(append([]json.RawMessage{}, got.Printed...))),
	)
}
