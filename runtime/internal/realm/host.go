package realm

import (
	"encoding/json"
	"time"
)

// Host is a built-in's only way to anything outside the VM. A run can be
// replayed because nothing else differs between two runs of one program.
type Host interface {
	// Now reads the clock. The run's time zone is time.Local.
	Now() time.Time
	// Random fills p from the run's seeded ChaCha8 stream.
	Random(p []byte)
	// Ask has the host carry out a request, and blocks the VM until it has.
	Ask(Request) Answer
	// Start is Ask without the wait. The event loop calls done, unless cancel came first.
	Start(request Request, done func(Answer)) (cancel func())
}

// Request is an effect that the host carries out.
type Request struct {
	Op   string // such as "fs.read"
	Args json.RawMessage
	Data []byte // bulk bytes, which JSON would inflate
}

// Answer is the outcome of a Request.
type Answer struct {
	Value   json.RawMessage
	Data    []byte
	Failure *Failure
}

// Failure is why the host refused a request or could not carry it out.
type Failure struct {
	Message string `json:"message"`
	// Code is Node's name for the cause, such as ENOENT. It may be empty.
	Code string `json:"code,omitempty"`
	// Kind is the kind that the run fails with if nothing catches the error,
	// such as "denied". Empty means "exception".
	Kind string `json:"kind,omitempty"`
	// Unknown says that a write may have taken effect all the same. It stays with the host.
	Unknown bool `json:"-"`
}
