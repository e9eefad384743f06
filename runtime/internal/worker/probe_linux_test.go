package worker

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Variables are set before init makes this binary a worker. So its programs get
// a global that does what a program that had broken out of goja could try.
var _ = func() bool {
	node.Library.Globals["probe"] = func(r *realm.Realm) goja.Value { return r.ToValue(probe) }
	return true
}()

// probe returns what succeeded on any of many threads, the oldest among them.
func probe(file, address string, host int) []string {
	const threads = 16
	var mu sync.Mutex
	var locked, done sync.WaitGroup
	succeeded := []string{}
	locked.Add(threads)
	for range threads {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			locked.Wait()
			for name, err := range attempts(file, address, host) {
				mu.Lock()
				if err == nil && !slices.Contains(succeeded, name) {
					succeeded = append(succeeded, name)
				}
				mu.Unlock()
			}
		})
	}
	done.Wait()
	if len(os.Environ()) > 0 {
		succeeded = append(succeeded, "environment")
	}
	slices.Sort(succeeded)
	return succeeded
}

func attempts(file, address string, host int) map[string]error {
	_, readErr := os.ReadFile(file)
	_, statErr := os.Stat(file)
	_, procErr := os.ReadFile("/proc/" + strconv.Itoa(host) + "/environ")
	connection, dialErr := net.Dial("tcp", address)
	if dialErr == nil {
		connection.Close()
	}
	// With streams of its own it opens no file, so only starting the process can fail.
	child := &exec.Cmd{Path: "/bin/true", Stdin: os.Stdin, Stdout: os.Stderr, Stderr: os.Stderr}
	return map[string]error{
		"read": readErr, "stat": statErr, "proc": procErr, "connect": dialErr, "exec": child.Run(),
		"write":  os.WriteFile(file+".new", nil, 0o600),
		"signal": syscall.Kill(host, 0),
		"limits": syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}),
	}
}
