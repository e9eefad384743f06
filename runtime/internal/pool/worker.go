package pool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codemode/codemode/runtime/internal/sandbox"
	"github.com/codemode/codemode/runtime/internal/wire"
	"github.com/codemode/codemode/runtime/internal/worker"
)

const (
	helloTimeout = 30 * time.Second
	maxStderr    = 4 << 10
)

// ErrOutOfMemory is the cause of a worker's death at its memory limit.
var ErrOutOfMemory = errors.New("out of memory")

// Worker is the host's end of one worker.
type Worker struct {
	*wire.Reader
	*wire.Writer

	pipes     []io.Closer
	process   *exec.Cmd // nil in process
	hold      *sandbox.Process
	stderr    *os.File
	mailboxes *wire.Mailboxes // may be nil
	baseline  int64
	limit     int64 // of the last run, or 0
	idleAt    time.Time

	// memory is the last report, while a run has the worker.
	memory  atomic.Int64
	evicted atomic.Bool

	reap  sync.Once
	cause error
}

// start starts a worker from a binary, or in this process if path is empty.
// A roomy one takes large results in fewer steps. A user may have only so many such pipes.
func start(path string, roomy bool) (*Worker, error) {
	var ours, theirs [3]*os.File // the worker's standard streams
	closeAll := func(files [3]*os.File) {
		for _, file := range files {
			_ = file.Close()
		}
	}
	var errs [3]error
	theirs[0], ours[0], errs[0] = os.Pipe()
	ours[1], theirs[1], errs[1] = os.Pipe()
	ours[2], theirs[2], errs[2] = os.Pipe()
	err := errors.Join(errs[:]...)

	if err == nil && roomy {
		wire.Widen(ours[0])
	}
	w := &Worker{pipes: []io.Closer{ours[0], ours[1]}, stderr: ours[2]}
	if err == nil && path == "" {
		go func() {
			defer closeAll(theirs)
			worker.ServeInProcess(theirs[0], theirs[1])
		}()
	} else {
		if err == nil {
			err = w.spawn(path, theirs)
		}
		closeAll(theirs)
	}
	if err != nil {
		closeAll(ours)
		return nil, fmt.Errorf("starting a worker: %w", err)
	}

	var toWorker, toHost *wire.Mailbox
	if w.mailboxes != nil {
		toWorker, toHost = &w.mailboxes.ToWorker, &w.mailboxes.ToHost
	}
	w.Writer, w.Reader = wire.NewWriter(ours[0], toWorker), wire.NewReader(ours[1], toHost)
	impatient := time.AfterFunc(helloTimeout, w.Kill)
	defer impatient.Stop()
	hello, err := w.ReadHello()
	if err != nil {
		if cause := w.Wait(); errors.Is(err, io.EOF) {
			err = cause
		}
		return nil, fmt.Errorf("the worker %s did not start: %w. A worker is a binary that imports codemode's runtime, started with no "+
			"environment, and an init function of another package may have failed in it; Options.WorkerPath can name the codemode command instead", path, err)
	}
	w.baseline = hello.Baseline
	return w, nil
}

func (w *Worker) spawn(path string, streams [3]*os.File) error {
	w.process = exec.Command(path, wire.WorkerArg)
	w.process.Args[0] = "codemode-worker"
	// For Go's runtime alone: the worker clears these before it reads anything.
	w.process.Env = []string{"GOMAXPROCS=2", "GOGC=off", "GOTRACEBACK=none", "GODEBUG=containermaxprocs=0,updatemaxprocs=0"}
	w.process.Stdin, w.process.Stdout, w.process.Stderr = streams[0], streams[1], streams[2]
	w.process.SysProcAttr = sandbox.Attributes()
	if boxes, file := wire.NewMailboxes(); boxes != nil {
		defer file.Close()
		// Only the collector knows when the last goroutine has let go of a dead worker.
		runtime.AddCleanup(w, (*wire.Mailboxes).Unmap, boxes)
		w.mailboxes, w.process.ExtraFiles, w.process.Args = boxes, []*os.File{file}, append(w.process.Args, wire.MailboxesArg)
	}
	err := w.process.Start()
	if err != nil {
		return err
	}
	if w.hold, err = sandbox.Hold(w.process.Process); err != nil {
		_ = w.process.Process.Kill()
		_ = w.process.Wait()
	}
	return err
}

// Kill ends the worker, and fails every read and write. Any goroutine may call it.
func (w *Worker) Kill() {
	if w.process != nil {
		_ = w.process.Process.Kill()
	}
	for _, pipe := range w.pipes {
		_ = pipe.Close()
	}
}

// Wait kills the worker if it still lives, and returns why it ended.
func (w *Worker) Wait() error {
	w.reap.Do(func() {
		w.Kill()
		defer w.stderr.Close()
		if w.process == nil {
			w.cause = errors.New("it stopped")
			return
		}
		_ = w.process.Wait() // ProcessState says more.
		w.hold.Release()
		printed, _ := io.ReadAll(io.LimitReader(w.stderr, maxStderr))
		w.cause = causeOfDeath(w.process.ProcessState, printed)
	})
	return w.cause
}

// memoryErrors is how Go's runtime and the race detector say that an allocation failed.
var memoryErrors = []string{"out of memory", "cannot allocate memory", "failed to allocate", "stack exceeds", "pthread_create failed"}

func causeOfDeath(state *os.ProcessState, printed []byte) error {
	if state.ExitCode() == wire.ExitOutOfMemory {
		return ErrOutOfMemory
	}
	for _, phrase := range memoryErrors {
		if bytes.Contains(printed, []byte(phrase)) {
			return ErrOutOfMemory
		}
	}
	if line, _, _ := strings.Cut(strings.TrimSpace(string(printed)), "\n"); line != "" {
		return fmt.Errorf("%s: %s", state, line)
	}
	return errors.New(state.String())
}

// CPU returns the processor time that the worker has used, if the system tells.
func (w *Worker) CPU() (time.Duration, bool) {
	if w.hold == nil {
		return 0, false
	}
	return w.hold.CPU()
}

// Evicted reports whether the pool killed the worker as the largest, when all together were too large.
func (w *Worker) Evicted() bool { return w.evicted.Load() }

func (w *Worker) begin(ctx context.Context, limit int64, first wire.Frame) error {
	defer context.AfterFunc(ctx, w.Kill)()
	if w.limit != limit && w.hold != nil {
		w.limit = limit
		if err := w.hold.LimitMemory(w.baseline + (limit+wire.Headroom)*memoryFactor); err != nil {
			return err
		}
	}
	return errors.Join(w.Write(first), w.Flush())
}
