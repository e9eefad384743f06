// Package daemon starts servers on loopback for interop tests, and ends them with the test.
package daemon

import (
	"net"
	"os/exec"
	"testing"
	"time"
)

// FreeAddress returns a loopback HOST:PORT that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Start returns once cmd listens at address. kill ends it as a crash would.
func Start(t testing.TB, address string, cmd *exec.Cmd) (kill func()) {
	t.Helper()
	if cmd.Stderr == nil {
		cmd.Stderr = t.Output()
	}
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v; .ci/run installs what the interop tests need", err)
	}
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			_ = conn.Close()
			return kill
		} else if time.Now().After(deadline) {
			t.Fatalf("%s never listened: %v", cmd.Path, err)
		}
	}
}

// Valkey starts an empty valkey-server at address. Later settings replace earlier ones.
func Valkey(t testing.TB, address string, settings ...string) (kill func()) {
	t.Helper()
	host, port, _ := net.SplitHostPort(address)
	args := append([]string{"--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()}, settings...)
	return Start(t, address, exec.Command("valkey-server", args...))
}
