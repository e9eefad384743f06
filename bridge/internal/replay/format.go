// Package replay holds the format of a recording, makes one from a run's journal, and plays a program against it.
// Packages recording and codemodetest are its public faces, and docs/testing.md gives the rules of matching.
package replay

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/runtime"
)

const (
	// Version is the format that this package writes, and the newest that it reads.
	Version = 1
	// Builtin starts the name of a call that goes to no tool, such as "builtin:fetch".
	Builtin = "builtin:"

	seedSize = 32
)

// A Recording is what a program asked for, what it got, and how it ended. Only Version is required.
type Recording struct {
	Version int `json:"version"`
	// Program is the program's path, from the recording's folder.
	Program string `json:"program,omitempty"`
	Calls   []Call `json:"calls"`
	Expected

	// Wildcards are texts that match any text where they stand in arguments or in what is expected.
	Wildcards []string `json:"wildcards,omitempty"`

	// Start is the time at the start. Default: the first moment of 2000, in UTC.
	Start time.Time `json:"start,omitzero"`
	// Zone is an IANA name. Default: UTC.
	Zone string `json:"zone,omitempty"`
	// Seed is up to 64 hexadecimal digits.
	Seed string `json:"seed,omitempty"`
	// Clock holds pairs: the program's readings up to this number gave this many milliseconds after Start.
	Clock [][2]int64 `json:"clock,omitempty"`

	runtime.Surroundings
}

// Expected is how a program ends.
type Expected struct {
	Value json.RawMessage `json:"value,omitempty"`
	// Printed is what went to text(), or the console's output if the model got that.
	Printed []json.RawMessage `json:"printed,omitempty"`
	Error   *Failure          `json:"error,omitempty"`
}

// Failure is a program's. An empty Message matches any.
type Failure struct {
	Kind    runtime.Kind `json:"kind"`
	Message string       `json:"message,omitempty"`
}

// A Call is one request and its answer.
type Call struct {
	// Exactly one of Read and Write holds the name: "server.tool", or Builtin and an operation.
	Read  string `json:"read,omitempty"`
	Write string `json:"write,omitempty"`
	// Raw says that the program called tool.raw().
	Raw  bool            `json:"raw,omitempty"`
	Args json.RawMessage `json:"args,omitempty"`
	// Body is what a built-in sent: a file's content, a request's body, a value to store.
	Body Text `json:"body,omitzero"`

	// Overlaps counts the calls after this one that began before it had its answer.
	Overlaps int `json:"overlaps,omitempty"`
	// Order is the answer's place in a race. Calls without one are answered first, as they come.
	Order int `json:"order,omitempty"`

	Answer
}

// An Answer is JSON, text or both, or else an error. With none of them, a tool gives null.
type Answer struct {
	Result json.RawMessage `json:"result,omitempty"`
	Text   Text            `json:"text,omitzero"`
	Error  string          `json:"error,omitempty"`
	// Code is Node's name for the error, such as ENOENT.
	Code string `json:"code,omitempty"`
	// Kind is what the run fails with if nothing catches the error. Default: "tool", or "exception" for a built-in.
	Kind runtime.Kind `json:"kind,omitempty"`
	// Refused says that the call never reached its tool, and Unknown that it may or may not have taken effect.
	Refused bool `json:"refused,omitempty"`
	Unknown bool `json:"unknown,omitempty"`
	// Unanswered says that the run ended first.
	Unanswered bool `json:"unanswered,omitempty"`
}

// Name is the name of what was called.
func (c *Call) Name() string { return cmp.Or(c.Read, c.Write) }

func (c *Call) isBuiltin() bool { return strings.HasPrefix(c.Name(), Builtin) }

// Marshal gives the recording as a file holds it.
func (r *Recording) Marshal() ([]byte, error) {
	compact, err := encode(r)
	if err != nil {
		return nil, err
	}
	laidOut, err := layOut(make([]byte, 0, 2*len(compact)), compact, 0)
	return append(laidOut, '\n'), err
}

func (r *Recording) check() error {
	for i := range r.Calls {
		switch call := &r.Calls[i]; {
		case (call.Read == "") == (call.Write == ""):
			return fmt.Errorf(`call %d needs either "read" or "write", with the tool's name`, i+1)
		case call.Overlaps < 0 || call.Order < 0:
			return fmt.Errorf(`call %d has a negative "overlaps" or "order"`, i+1)
		case call.Error != "" && (call.Result != nil || call.Text != nil) && !call.Raw:
			return fmt.Errorf("call %d has both an error and a result: remove one", i+1)
		case call.Result != nil && call.Text != nil && !call.isBuiltin():
			return fmt.Errorf(`call %d has both "result" and "text": remove one`, i+1)
		}
	}
	for _, wildcard := range r.Wildcards {
		if wildcard == "" {
			return errors.New("a wildcard is empty")
		}
	}
	_, err := r.origin()
	return err
}

func (r *Recording) origin() (runtime.Origin, error) {
	origin := runtime.Origin{Began: r.Start, Zone: cmp.Or(r.Zone, "UTC"), Seed: make([]byte, seedSize)}
	if r.Start.IsZero() {
		origin.Began = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	if _, err := time.LoadLocation(origin.Zone); err != nil {
		return origin, fmt.Errorf("the zone %q is not an IANA name such as Europe/Paris", r.Zone)
	}
	seed, err := hex.DecodeString(strings.Repeat("0", len(r.Seed)%2) + r.Seed)
	if err != nil || len(seed) > seedSize {
		return origin, fmt.Errorf("the seed must be up to %d hexadecimal digits", 2*seedSize)
	}
	copy(origin.Seed, seed)
	return origin, nil
}
