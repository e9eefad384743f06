package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/thlib/go-timezone-local/tzlocal"
	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode/runtime/internal/pool"
	"github.com/codemode/codemode/runtime/internal/sandbox"
)

// Refusals, which a [RunError] wraps.
var (
	// ErrBusy says that every worker is busy and the queue is full.
	ErrBusy = pool.ErrBusy
	// ErrClosed says that the engine was closed.
	ErrClosed = pool.ErrClosed
)

const (
	defaultWorkers = 256
	defaultQueue   = 1024
)

// Engine runs programs. It is safe for concurrent use.
type Engine struct {
	catalog *Catalog
	limits  Limits
	store   Store
	zone    string
	logger  *slog.Logger
	logData bool
	tracing trace.TracerProvider
	pool    *pool.Pool

	approver       Approver
	approveWrites  bool
	approveEffects bool
	journalLife    time.Duration
	shims

	mu      sync.Mutex
	running map[*job]struct{} // nil once closed
	runs    sync.WaitGroup
	closing sync.Once
}

// New returns an engine whose first worker is ready. options may be nil. Close the engine after use.
func New(options *Options) (*Engine, error) {
	o := *cmp.Or(options, &Options{})
	e := &Engine{catalog: o.Catalog, store: o.Store, logger: o.Logger, logData: o.LogData, running: map[*job]struct{}{}}
	e.approver, e.approveWrites, e.journalLife = o.Approver, o.ApproveWrites, cmp.Or(o.JournalLife, defaultJournalLife)
	e.approveEffects, e.tracing = o.ApproveEffects, o.TracerProvider
	if e.store == nil {
		e.store = NewMemoryStore(defaultStoreBytes)
	}
	var err error
	if e.catalog == nil {
		e.catalog, err = NewCatalog(o.Tools...)
	} else if o.Tools != nil {
		err = errors.New("set Options.Tools or Options.Catalog, not both")
	}
	if err != nil {
		return nil, err
	}
	if e.limits, err = o.Limits.over(DefaultLimits()); err != nil {
		return nil, err
	}
	if e.zone, err = zoneName(o.TimeZone); err != nil {
		return nil, err
	}
	config, err := poolConfig(o)
	if err != nil {
		return nil, err
	}
	if e.shims, err = openShims(o); err != nil {
		return nil, err
	}
	if e.pool, err = pool.New(config); err != nil {
		return nil, errors.Join(err, e.closeShims())
	}
	return e, nil
}

func zoneName(zone *time.Location) (string, error) {
	if zone != nil && zone != time.Local {
		_, err := time.LoadLocation(zone.String())
		return zone.String(), err
	}
	name, err := tzlocal.RuntimeTZ()
	if err == nil {
		return name, nil
	}
	// Containers often have no zone, or a copy of one that has lost its name.
	if _, offset := time.Now().Zone(); offset != 0 {
		return "", fmt.Errorf("%w; set TZ to a name such as Europe/Paris", err)
	}
	return "UTC", nil
}

func poolConfig(o Options) (config pool.Config, err error) {
	if o.Workers < 0 || o.TotalMemory < 0 || o.JournalLife < 0 {
		return config, errors.New("a limit cannot be negative")
	}
	config.Workers, config.Queue = cmp.Or(o.Workers, defaultWorkers), cmp.Or(o.Queue, defaultQueue)
	config.TotalMemory = sync.OnceValue(func() int64 { return cmp.Or(o.TotalMemory, machineMemory()/2) })
	switch {
	case o.InProcess && o.WorkerPath != "":
		err = errors.New("set Options.InProcess or Options.WorkerPath, not both")
	case o.WorkerPath != "":
		config.Path = o.WorkerPath
	case !o.InProcess:
		config.Path, err = sandbox.Executable()
	}
	return config, err
}

// machineMemory is the smaller of the machine's memory and the cgroup's.
func machineMemory() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
}

// Catalog returns the engine's tools.
func (e *Engine) Catalog() *Catalog { return e.catalog }

// Store returns the engine's store, where a server around it can keep what has to outlive a request.
// The engine's own names begin with "journal/" and "value/".
func (e *Engine) Store() Store { return e.store }

// ReadOnly reports whether no program can write, as the catalog is now. A server
// that is connecting or unavailable may yet bring writes, so it makes the answer false.
func (e *Engine) ReadOnly() bool {
	return !e.shimsWrite && !slices.ContainsFunc(e.catalog.Servers(), func(server Server) bool {
		return server.Connecting || server.Err != nil || slices.ContainsFunc(server.Tools, func(tool Tool) bool { return !tool.ReadOnly })
	})
}

// Run runs a program to its end. If the program fails, the error is a *[RunError]
// and the Result still says what happened, with Text for the model. If it has
// stopped to wait for answers, the error is a *[Pause]. Any other error is a
// wrong option, and comes with no Result.
//
// When ctx ends or a limit is passed, the program stops at once and so do the
// contexts of its calls. Run does not wait for a handler that ignores that.
//
// A handler may call Run. With the context that it was given, it gets a worker
// even when all are taken.
func (e *Engine) Run(ctx context.Context, source string, options ...RunOption) (result *Result, err error) {
	j, err := e.newJob(ctx, "codemode run", options)
	if err != nil {
		return nil, err
	}
	defer func() { j.close(result, err) }()
	j.history = newHistory(source, e.zone, j.keepJournal || j.mayPause())
	if j.playback != nil {
		if err := j.rewindTo(j.playback); err != nil {
			return nil, err
		}
	}
	if j.retry != "" && !j.checkOnly {
		return j.run(j.reopen(source))
	}
	return j.run(nil)
}

// Check reports a program's syntax errors, and the calls in it that must fail, as a *[RunError]. It runs nothing.
// The Result's Text is what the model would read of them, and is empty for a program that passes.
func (e *Engine) Check(ctx context.Context, source string, options ...RunOption) (*Result, error) {
	return e.Run(ctx, source, append(slices.Clip(options), func(s *runSettings) { s.checkOnly = true })...)
}

func (e *Engine) admit(j *job) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running == nil {
		return false
	}
	e.running[j] = struct{}{}
	j.admitted = true
	e.runs.Add(1)
	return true
}

func (e *Engine) dismiss(j *job) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if delete(e.running, j); j.admitted {
		e.runs.Done()
	}
}

// Close cancels the programs that are running, which then fail with [ErrClosed].
// It returns once they have stopped and no worker is left.
func (e *Engine) Close() (err error) {
	e.closing.Do(func() {
		e.mu.Lock()
		for j := range e.running {
			j.abort(ErrClosed)
		}
		e.running = nil
		e.mu.Unlock()
		e.runs.Wait()
		e.pool.Close()
		err = e.closeShims()
	})
	return err
}
