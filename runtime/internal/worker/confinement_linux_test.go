package worker_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/codemode/codemode/runtime"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// CI runs this test in a build with cgo and in one without.
func TestConfinement(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	must(0, os.WriteFile(file, []byte("secret"), 0o600))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	source := fmt.Sprintf("return [...probe(%q, %q, %d)].join()", file, listener.Addr(), os.Getpid())

	// In the host's process everything works, which shows that the probe can tell.
	for inProcess, want := range map[bool]string{false: "", true: "connect,environment,exec,limits,proc,read,signal,stat,write"} {
		engine := must(runtime.New(&runtime.Options{InProcess: inProcess}))
		if got := must(engine.Run(t.Context(), source)).Text; got != want {
			t.Errorf("in process %v: %q succeeded, want %q", inProcess, got, want)
		}
		must(0, engine.Close())
	}
}

func TestEveryThreadIsConfinedAndNoDescriptorInherited(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	defer syscall.Close(must(syscall.Open(secret, syscall.O_CREAT, 0o600))) // without close-on-exec
	engine := must(runtime.New(nil))
	defer engine.Close()
	must(engine.Run(t.Context(), "return 1"))

	var pid string
	for _, children := range must(filepath.Glob("/proc/self/task/*/children")) {
		pid += strings.TrimSpace(string(must(os.ReadFile(children))))
	}
	threads := must(filepath.Glob("/proc/" + pid + "/task/*/status"))
	if len(threads) < 2 {
		t.Fatalf("the worker %q has the threads %v", pid, threads)
	}
	for _, thread := range threads {
		if status := string(must(os.ReadFile(thread))); !strings.Contains(status, "Seccomp:\t2") || !strings.Contains(status, "NoNewPrivs:\t1") {
			t.Errorf("%s:\n%s", thread, status)
		}
	}
	for _, descriptor := range must(filepath.Glob("/proc/" + pid + "/fd/*")) {
		if target := must(os.Readlink(descriptor)); !strings.HasPrefix(target, "pipe:") && !strings.HasPrefix(target, "anon_inode:") {
			t.Errorf("the worker holds %s", target)
		}
	}
}
