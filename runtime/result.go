package runtime

import (
	"encoding/json"
	"fmt"
	"time"
)

// Result is what a run did, whether or not it failed.
type Result struct {
	// Value is the returned value, whole. It is nil if the program failed or returned nothing.
	Value json.RawMessage
	// Text is what the model should read: the output, or the failure and how to mend it.
	Text string
	// Images go to the model beside Text.
	Images []Image
	// Calls are the calls that reached a tool, in the order that they started.
	Calls []Call
	// Writes are the writes among Calls, and those to files and the network, in the order that they started.
	Writes []Call
	// Logs is the program's console output, for the operator.
	Logs     []string
	Duration time.Duration
	// RetryID is set when a run fails after it has made writes. See [WithRetry].
	RetryID string
	// Journal is set by [WithJournal] when the run has ended.
	Journal *Journal
}

// Image is a picture for the model.
type Image struct {
	MIMEType string
	Data     []byte
}

// Call is one call that reached a tool.
type Call struct {
	// Tool is "server.name", or the name alone.
	Tool string
	// Args is nil once a run's arguments have added up to 16 MiB.
	Args  json.RawMessage
	Write bool
	// Start counts from the start of the run.
	Start, Duration time.Duration
	// Bytes is the size of the result.
	Bytes int
	Error string
	// Unknown says that the call was cut off in flight, so a write may or may not have happened.
	Unknown bool
}

// Kind says why a run failed.
type Kind string

// The kinds of failure.
const (
	KindSyntax    Kind = "syntax"    // the program does not parse
	KindCheck     Kind = "check"     // a call would fail, so nothing ran
	KindException Kind = "exception" // the program threw, or its worker died
	KindTool      Kind = "tool"      // a call failed or was refused, and nothing caught that
	KindTimeout   Kind = "timeout"   // the wall clock or the computing time ran out, or the context ended
	KindMemory    Kind = "memory"    // the program needed too much memory
	KindLimit     Kind = "limit"     // another limit was passed
	KindDenied    Kind = "denied"    // the operator does not allow what the program tried
)

// RunError is a program's failure. It wraps the cause where Go has one: a
// handler's error, or the context's.
type RunError struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Line and Column are in the source as it was given, from 1. They are 0 when unknown.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`

	hint  string
	cause error
	// cancelled says that the caller stopped the run, which was not too slow.
	cancelled bool
}

func (e *RunError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Kind, e.Message)
	}
	return fmt.Sprintf("%s at line %d: %s", e.Kind, e.Line, e.Message)
}

func (e *RunError) Unwrap() error { return e.cause }

func failf(kind Kind, format string, args ...any) *RunError {
	return &RunError{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// advise adds what the model should do instead.
func (e *RunError) advise(hint string) *RunError {
	e.hint = hint
	return e
}

func (e *RunError) because(cause error) *RunError {
	e.cause = cause
	return e
}
