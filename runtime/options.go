package runtime

import (
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode/fsshim"
)

// Options configure an [Engine]. The zero value runs programs with no tools, files or network.
type Options struct {
	// Tools are the tools that programs can call. For tools that change, set Catalog instead.
	Tools   []Tool
	Catalog *Catalog

	// Limits bound each run.
	Limits Limits

	// Mounts are the folders that programs can reach. The first is the working folder.
	Mounts []fsshim.Mount
	// FileQuota is how many bytes a run may add to the mounts, and again to its scratch folder. Default: 1 GiB.
	FileQuota int64
	// Hosts are the hosts that programs can fetch from. Default: none.
	Hosts []Host
	// Packages are the npm packages that programs can import. Default: none.
	Packages []Package

	// Store holds what outlives a run. Default: 256 MiB of this process's memory.
	Store Store

	// JournalLife is how long a paused run can be resumed, and a failed one repaired. Default: 24 hours.
	JournalLife time.Duration

	// Approver is asked about calls that need approval. With none, they are refused.
	Approver Approver
	// ApproveWrites makes every write need approval, those to files and hosts too.
	ApproveWrites bool
	// ApproveEffects does that for the writes to files and hosts alone, and leaves tools to their NeedsApproval.
	ApproveEffects bool

	// TimeZone is the zone of a program's dates. It must have an IANA name. Default: the machine's.
	TimeZone *time.Location

	// Logger gets one line for each run and each call. Default: none.
	Logger *slog.Logger
	// LogData adds programs, arguments, results and error messages to those lines.
	LogData bool
	// TracerProvider gets a span for each run and each tool call, which hold no such data. A handler finds its
	// call's span in its context. Default: the provider of the span in Run's context, if that is recording.
	TracerProvider trace.TracerProvider

	// Workers bounds the programs that run at once. Default: 256.
	Workers int
	// Queue bounds the runs that wait for a worker; more are refused. Default: 1,024. Negative: none wait.
	Queue int
	// TotalMemory bounds the memory of all running programs, in bytes; past it the
	// largest is stopped. Default: half of the machine's or the cgroup's.
	TotalMemory int64

	// WorkerPath names the worker binary: any program built with the same version
	// of this package, such as the codemode command. Default: the running binary.
	WorkerPath string
	// InProcess runs programs in this process. It is for trusted programs only: nothing
	// bounds their memory or stops one inside a built-in, and their zone is time.Local.
	InProcess bool
}

// RunOption changes one run.
type RunOption func(*runSettings)

type runSettings struct {
	catalog   *Catalog
	caller    string
	limits    Limits
	observer  func(Call)
	checkOnly bool

	approver         Approver
	pauseForApproval bool
	retry            string
	keepJournal      bool
	playback         *playback
}

// WithCatalog gives the run these tools instead of the engine's.
func WithCatalog(catalog *Catalog) RunOption {
	return func(s *runSettings) { s.catalog = catalog }
}

// WithCaller says whom the run is for. Each caller's stored values and learned types are apart.
func WithCaller(caller string) RunOption {
	return func(s *runSettings) { s.caller = caller }
}

// WithLimits replaces the engine's limits with those of these that are not zero.
func WithLimits(limits Limits) RunOption {
	return func(s *runSettings) { s.limits = limits }
}

// WithObserver has the run report each call as it ends. Reports come one at a
// time, and all before Run returns. The call's answer waits for observe.
func WithObserver(observe func(Call)) RunOption {
	return func(s *runSettings) { s.observer = observe }
}

// WithApprover has the run ask this approver instead of the engine's.
func WithApprover(approver Approver) RunOption {
	return func(s *runSettings) { s.approver, s.pauseForApproval = approver, false }
}

// WithPauseForApproval has the run stop with a [Pause] at calls that need approval, instead of asking an approver.
func WithPauseForApproval() RunOption {
	return func(s *runSettings) { s.approver, s.pauseForApproval = nil, true }
}

// WithRetry runs the program as the repair of a failed run, by its Result's RetryID.
// It starts from the same clock and seed, and a write that is identical to one
// that happened gets the recorded result instead. An empty id means no repair.
func WithRetry(id string) RunOption {
	return func(s *runSettings) { s.retry = id }
}

// WithJournal has the run record everything, and give it as the Result's Journal.
func WithJournal() RunOption {
	return func(s *runSettings) { s.keepJournal = true }
}
