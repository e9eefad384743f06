package mcpserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/runtime"
)

// A job is a run or a direct call. Requests follow it, one after another, until one of them gets its result.
type job struct {
	id, caller, tool string
	source           string // a digest of a run's program
	began            time.Time
	cancel           context.CancelCauseFunc
	progress         chan progress
	asked            chan struct{} // signalled when there is a new question
	done             chan struct{} // closed once result is set
	result           *mcp.CallToolResult

	mu        sync.Mutex
	calls     int
	writes    []runtime.Call
	questions []*question
	keys      []string // of every question so far
	stop      *stop
	// earlierWrites describes what the run had done on another gateway, until it gives its own account.
	earlierWrites string

	elsewhere bool        // it is a mirror of a job in the store
	shared    atomic.Bool // it has outlived a request, and belongs in the store
	released  atomic.Bool // it ends here, and may go on elsewhere
	saving    sync.Mutex
	saved     string // its record in the store
	owner     string // names this job in the record, if it has taken the run over

	// The rest is guarded by the jobTable's lock.
	state     jobState
	followers int
	expiry    *time.Timer
}

func newJob(req *mcp.CallToolRequest) *job {
	return &job{
		// A model has to copy the id, so it is short. Only the job's own caller can use it.
		id:       strings.ToLower(rand.Text()[:12]),
		caller:   callerOf(req),
		tool:     req.Params.Name,
		began:    time.Now(),
		progress: make(chan progress, progressBacklog),
		asked:    make(chan struct{}, 1),
		done:     make(chan struct{}),
	}
}

func (j *job) isRun() bool { return j.tool == executeName }

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) observe(call runtime.Call) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls++
	if call.Write {
		j.writes = append(j.writes, call)
	}
}

// settleWrites takes the run's own account, which includes its writes to files and the network.
func (j *job) settleWrites(writes []runtime.Call) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.writes, j.earlierWrites = writes, ""
}

func (j *job) setStop(at *stop) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stop = at
}

func (j *job) runOptions() []runtime.RunOption {
	return []runtime.RunOption{runtime.WithCaller(j.caller), runtime.WithObserver(j.observe)}
}

func (j *job) hasWrites() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.writes) > 0 || j.earlierWrites != ""
}

// status is how far a run has come.
func (j *job) status() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return fmt.Sprintf("%.0f s, tool calls made: %d", time.Since(j.began).Seconds(), j.calls)
}
