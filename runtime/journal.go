package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// journalVersion is the format of journals, in files and in stores.
const journalVersion = 1

// Journal is everything that a run took in: its source, clock, zone and seed,
// and the host's answers in the order that they came. It marshals as JSON.
type Journal struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Origin
	Clock []Reading `json:"clock,omitempty"`
	Steps []Step    `json:"steps"`
	// Partial says that the run passed the size limit of a journal, and that only its writes are here.
	Partial bool `json:"partial,omitempty"`
	Ending
	// Printed is the output that the model got beside the value, before any cut.
	Printed []json.RawMessage `json:"printed,omitempty"`
	Surroundings
}

// Origin is what a run starts from.
type Origin struct {
	Source string    `json:"source"`
	Began  time.Time `json:"began"`
	Zone   string    `json:"zone"`
	Seed   []byte    `json:"seed"`
}

// Ending is how a run ended.
type Ending struct {
	Value    json.RawMessage `json:"value,omitempty"`
	Text     string          `json:"text"`
	Error    *RunError       `json:"error,omitempty"`
	Duration time.Duration   `json:"duration"`
}

// Reading says that the program's readings of the clock up to number Count gave UnixMilli.
type Reading = wire.Reading

// Failure is an answer that throws in the program. It has a Message, and may have Node's Code for the cause and the
// Kind that the run fails with if nothing catches it.
type Failure = realm.Failure

// Step is one request of a program, and its answer.
type Step struct {
	// ID numbers a run's requests from 1.
	ID uint32 `json:"id"`
	// Op is "call" or "call.raw" for a tool, whose Args are [server, name] and whose Data
	// are the arguments. Others are "timer", "load", "search", file operations and so on.
	Op   string `json:"op"`
	Args Blob   `json:"args,omitempty"`
	Data Blob   `json:"data,omitempty"`
	// Label names the tool, or describes the write.
	Label string `json:"label,omitempty"`
	Write bool   `json:"write,omitempty"`
	// Start and End count from the start of the run, without its pauses.
	Start time.Duration `json:"start"`
	End   time.Duration `json:"end,omitempty"`

	// Together says that the program made the request without having waited since the one before.
	Together bool `json:"together,omitempty"`

	Approved bool `json:"approved,omitempty"`
	// Reached says that the request got to its tool, or that a write was about to.
	Reached bool `json:"reached,omitempty"`
	// Unknown says that it may or may not have taken effect.
	Unknown bool `json:"unknown,omitempty"`
	// Reused says that a repair took the answer from an earlier attempt.
	Reused bool `json:"reused,omitempty"`
	// Error is the tool's, which a raw call does not throw.
	Error string `json:"error,omitempty"`

	Answer *StepAnswer `json:"answer,omitempty"`
	// Order is the answer's place among those that the program got, from 1, or 0 if it never did.
	Order int `json:"order,omitempty"`
}

// StepAnswer is JSON, bulk bytes or both, or else a failure. A tool's answer without Value is the text in Data.
type StepAnswer struct {
	Value   Blob     `json:"value,omitempty"`
	Data    Blob     `json:"data,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

// IsCall reports whether the step is a tool call.
func (s *Step) IsCall() bool { return s.Op == wire.OpCall || s.Op == wire.OpCallRaw }

// IsSetup reports whether the step only learns of the run's [Surroundings]: a name, a folder's path or a package's code.
func (s *Step) IsSetup() bool {
	return slices.Contains([]string{wire.OpCheck, wire.OpLookup, "fs.folders", shim.OpPackages, shim.OpPackage}, s.Op)
}

// call is the step as a Result lists it.
func (s *Step) call() Call {
	call := Call{Tool: s.Label, Write: s.Write, Start: s.Start, Duration: max(s.End-s.Start, 0), Error: s.Error, Unknown: s.Unknown}
	if s.IsCall() {
		call.Args = json.RawMessage(s.Data)
	}
	if s.Answer != nil {
		call.Bytes = len(s.Answer.Value) + len(s.Answer.Data)
	}
	return call
}

func (a *StepAnswer) answer() realm.Answer {
	return realm.Answer{Value: json.RawMessage(a.Value), Data: a.Data, Failure: a.Failure}
}

func stepAnswer(answer realm.Answer) *StepAnswer {
	return &StepAnswer{Value: Blob(answer.Value), Data: answer.Data, Failure: answer.Failure}
}

// ParseJournal reads a journal's JSON.
func ParseJournal(data []byte) (*Journal, error) {
	journal := new(Journal)
	if err := parseVersioned(data, journal); err != nil {
		return nil, err
	}
	if len(journal.Seed) != wire.SeedSize {
		return nil, errors.New("the journal is damaged: it has no seed")
	}
	return journal, nil
}

func parseVersioned(data []byte, into any) error {
	var head struct{ Version int }
	err := json.Unmarshal(data, &head)
	switch {
	case err != nil:
	case head.Version > journalVersion:
		return fmt.Errorf("the journal has format version %d, and this codemode reads up to %d: upgrade it", head.Version, journalVersion)
	case head.Version < 1:
		err = errors.New("it has no format version")
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("the journal is damaged: %w", err)
	}
	return nil
}

// Blob is bytes that JSON keeps exactly: as a string where they are UTF-8, and else as {"base64": …}.
type Blob []byte

type binaryBlob struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (b Blob) MarshalJSON() ([]byte, error) {
	if utf8.Valid(b) {
		return json.Marshal(wire.String(b))
	}
	return json.Marshal(binaryBlob{b})
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *Blob) UnmarshalJSON(data []byte) error {
	var text string
	var binary binaryBlob
	if data[0] == '"' {
		err := json.Unmarshal(data, &text)
		*b = Blob(text)
		return err
	}
	err := json.Unmarshal(data, &binary)
	*b = binary.Base64
	return err
}
