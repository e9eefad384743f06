package wire

import (
	"encoding/json"
	"time"

	"github.com/codemode/codemode/runtime/internal/schema"
)

// Setup is all that a run starts from, beside its source.
type Setup struct {
	Seed      []byte `json:"seed"`
	Zone      string `json:"zone"`
	Memory    int64  `json:"memory"`
	CheckOnly bool   `json:"checkOnly,omitempty"`
	// Clock holds readings to replay. After them the clock is real, unless Frozen.
	Clock  []Reading `json:"clock,omitempty"`
	Frozen bool      `json:"frozen,omitempty"`
}

// SeedSize is the length of a Setup's Seed.
const SeedSize = 32

// Reading says that the program's readings of the clock up to number Count gave UnixMilli.
type Reading struct {
	Count     int64 `json:"count"`
	UnixMilli int64 `json:"unixMilli"`
}

// Outcome is how a run ended in the worker.
type Outcome struct {
	Fault *Fault `json:"fault,omitempty"`
	// Implicit says that the value is only a last expression's, which does not hide what was printed.
	Implicit bool `json:"implicit,omitempty"`
	// Retire says that the worker should not be used again.
	Retire bool `json:"retire,omitempty"`
}

// Fault is a program's failure.
type Fault struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	// Request is the failed request whose error nothing caught, or 0.
	Request uint32 `json:"request,omitempty"`
}

// The requests that the VM itself makes. Built-ins add their own.
const (
	OpCheck    = "check"    // Args: Check. Gives Checked.
	OpLookup   = "lookup"   // Args: a path of names. Gives Target.
	OpMembers  = "members"  // Args: a server's name, or "". Gives names.
	OpCall     = "call"     // Args: a Target's Tool. Data: the arguments. Gives JSON, or else text as bulk bytes.
	OpCallRaw  = "call.raw" // The same, for the whole MCP result.
	OpTimer    = "timer"    // Args: Timer.
	OpSearch   = "search"   // Args: Search.
	OpDescribe = "describe" // Args: a name.
	OpStore    = "store"    // Args: a key. Data: JSON, or nothing to remove it.
	OpLoad     = "load"     // Args: a key. Gives JSON, or nothing.
)

// Check holds a program's uses of names that may be tools.
type Check struct {
	Uses []Use `json:"uses"`
}

// Use is one such use, with the fields of a source.Reference.
type Use struct {
	Path      []string        `json:"path"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	Called    bool            `json:"called,omitempty"`
	Args      *schema.Literal `json:"args,omitempty"`
	Guarded   bool            `json:"guarded,omitempty"`
	Condition bool            `json:"condition,omitempty"`
}

// Checked holds the uses that must fail, and spares the VM a lookup for the others.
type Checked struct {
	Faults  []Fault  `json:"faults,omitempty"`
	Targets []Target `json:"targets,omitempty"`
}

// Target is what a path of names leads to, from the global scope: a server, a tool, or nothing.
type Target struct {
	Path   []string `json:"path"`
	Server string   `json:"server,omitempty"`
	// Tool is the host's handle for the tool.
	Tool json.RawMessage `json:"tool,omitempty"`
	// Missing says, for the model, why the path leads nowhere.
	Missing string `json:"missing,omitempty"`
}

// Timer asks for an answer after a delay.
type Timer struct {
	Delay time.Duration `json:"delay"`
	// Repeats marks an interval, which never holds up the end of a run.
	Repeats bool `json:"repeats,omitempty"`
}

// Search asks for the tools that match a query.
type Search struct {
	Query string `json:"query"`
	Limit int    `json:"limit"`
}

// Marshal encodes a message. Text that is not UTF-8 is mended.
func Marshal(message any) []byte {
	encoded, err := json.Marshal(message)
	if err != nil {
		panic(err) // Messages are plain data.
	}
	return encoded
}

// Unmarshal decodes a message.
func Unmarshal(encoded []byte, message any) error { return json.Unmarshal(encoded, message) }
