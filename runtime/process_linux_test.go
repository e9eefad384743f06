package runtime_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// workersOf lists the living workers that a process has started.
func workersOf(parent int) (pids []int) {
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))) {
		children, _ := os.ReadFile(list) // The thread may have ended.
		for child := range strings.FieldsSeq(string(children)) {
			if pid := must(strconv.Atoi(child)); isWorker(pid) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

func isWorker(pid int) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.HasPrefix(string(command), "codemode-worker")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never held that %s", what)
		}
	}
}

// soleWorker returns a new engine that has one worker, and that worker's process id.
func soleWorker(t *testing.T) (*runtime.Engine, int) {
	before := workersOf(os.Getpid())
	engine := newEngine(t, runtime.Options{Workers: 1})
	return engine, slices.DeleteFunc(workersOf(os.Getpid()), func(pid int) bool { return slices.Contains(before, pid) })[0]
}

func TestAWorkersDeathFailsItsRunWithTheCause(t *testing.T) {
	engine, pid := soleWorker(t)
	running := blocked(t.Context(), engine)
	must(0, syscall.Kill(pid, syscall.SIGKILL))
	if err := <-running; err == nil || !strings.Contains(err.Error(), "died: signal: killed") {
		t.Errorf("got %v", err)
	}
	wantValue(t, engine, "return 1", "1")
}

func TestAnIdleWorkersDeathFailsNoRun(t *testing.T) {
	engine, pid := soleWorker(t)
	wantValue(t, engine, "return 1", "1")
	must(0, syscall.Kill(pid, syscall.SIGKILL))
	// Its command line goes with its first thread, but its pipes only with the last.
	eventually(t, "the worker is gone", func() bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return err != nil || strings.Contains(string(status), "(zombie)") && strings.Contains(string(status), "Threads:\t1\n")
	})
	wantValue(t, engine, "return 2", "2")
}

func TestAWorkerIsKeptUntilItHasGrown(t *testing.T) {
	engine, pid := soleWorker(t)
	if wantValue(t, engine, "return 1", "1"); !isWorker(pid) {
		t.Fatal("a small run cost the worker")
	}
	wantValue(t, engine, "return new Uint8Array(34e7).length", "340000000")
	eventually(t, "the worker is retired", func() bool { return !isWorker(pid) })
}

func TestCloseLeavesNoWorker(t *testing.T) {
	engine, pid := soleWorker(t)
	blocked(t.Context(), engine)
	if must(0, engine.Close()); syscall.Kill(pid, 0) == nil {
		t.Error("the worker is still there")
	}
}

func TestAKilledHostLeavesNoWorker(t *testing.T) {
	if os.Getenv("CHILD") != "" {
		engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("ready", func(context.Context, string) (string, error) {
			time.AfterFunc(100*time.Millisecond, func() { fmt.Println("ready") })
			return "1", nil
		})}})
		blocked(t.Context(), engine)
		must(engine.Run(t.Context(), `tools.ready(); return (7n ** 1000000000n).toString()`))
	}
	child, _ := inChild(t, "host")
	workers := workersOf(child.Process.Pid)
	if len(workers) < 2 {
		t.Fatalf("the host has the workers %v", workers)
	}
	must(0, child.Process.Kill())
	eventually(t, "the workers are gone", func() bool { return !slices.ContainsFunc(workers, isWorker) })
}

// fakeWorker returns an engine whose worker is a shell script.
func fakeWorker(t *testing.T, script string) (*runtime.Engine, error) {
	path := filepath.Join(t.TempDir(), "worker")
	must(0, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755))
	return runtime.New(&runtime.Options{WorkerPath: path})
}

func TestAWorkerThatCannotStartIsExplained(t *testing.T) {
	for script, want := range map[string]string{
		`echo "panic: DATABASE_URL is not set" >&2; exit 2`: "DATABASE_URL is not set. A worker is a binary that imports codemode's runtime, started with no environment, and an init function",
		`echo 'codemode worker {"version":999}'`:            "another version",
	} {
		if _, err := fakeWorker(t, script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheHostDoesNotTrustFrames(t *testing.T) {
	const hello = `echo noise from an init function; echo 'codemode worker {"version":1,"baseline":0}'; `
	done := fmt.Sprintf(`\%o`, wire.Done)
	for frame, want := range map[string]string{
		`\377\0\0\0\0\0\0\0\0\0\0\0\0\0`:         "unknown frame kind",
		`\6\0\0\0\0\0\0\0\0\0\377\377\377\377`:   "frame too large",
		`\6\2\1\0\0\0\0\0\0\0\0\0\0\0rm`:         "broke the protocol",
		`\2\0\0\0\0\0\0\0\0\0\0\0\0\0`:           "broke the protocol",
		done + `\0\0\0\0\0\2\0\0\0\2\0\0\0{}{"`:  "broke the protocol",
		`\6\4\1\0\0\0\1\0\0\0\0\0\0\0call\377\0`: "broke the protocol",
	} {
		engine := must(fakeWorker(t, hello+`printf '`+frame+`'; while read -r line; do :; done`))
		result, err := engine.Run(t.Context(), "return 1", runtime.WithLimits(runtime.Limits{Timeout: time.Minute}))
		wantFailure(t, result, err, runtime.KindException, want)
		must(0, engine.Close())
	}
}
