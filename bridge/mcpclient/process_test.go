//go:build unix

package mcpclient_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
)

func TestChildGetsASmallEnvironment(t *testing.T) {
	t.Setenv("CLOUD_KEY", "ours")
	t.Setenv("HOME", "/home/me")
	t.Setenv("LANG", "ours")
	env := "\n" + connect(t, child("unsound", "LANG=its")).call("env", "{}") + "\n"
	if strings.Contains(env, "=ours") || !strings.Contains(env, "\nHOME=/home/me\n") || !strings.Contains(env, "\nLANG=its\n") {
		t.Errorf("got %s", env)
	}
}

func TestCommandIsFoundInTheEntrysPath(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	server := child("unsound", "PATH="+folder)
	expect.NoError(t, os.Symlink(server.Command, filepath.Join(folder, "my-server")))
	server.Command = "my-server"
	expect.Equal(t, connect(t, server).has("say"), true)
}

func TestCloseLetsAServerFinish(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "notes")
	expect.NoError(t, connect(t, child("careful", "NOTES="+path)).Close())
	expect.Equal(t, strings.Join(notes(path), " "), "saved")
}

// family waits for a stubborn server and its child, and gives a test of whether both are gone.
func family(t *testing.T, path string) (gone func() bool) {
	eventually(t, "both have started", func() bool { return len(notes(path)) >= 2 })
	pids := notes(path)[:2]
	return func() bool {
		for _, text := range pids {
			pid, _ := strconv.Atoi(text)
			stat, _ := os.ReadFile("/proc/" + text + "/stat") // a container may have nothing that reaps orphans
			if syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ") {
				return false
			}
		}
		return true
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	for name, end := range map[string]func(gateway){
		"after Close":   func(g gateway) { g.Close() },
		"after a crash": func(g gateway) { g.fails("crash", "{}", "exit status 7") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "notes")
			g := connect(t, child("family", "NOTES="+path))
			gone := family(t, path)
			expect.Equal(t, gone(), false)
			end(g)
			eventually(t, "both are gone", gone)
		})
	}
	t.Run("after the host is killed", func(t *testing.T) {
		t.Parallel()
		path := filepath.Join(t.TempDir(), "notes")
		host := exec.CommandContext(t.Context(), child("").Command)
		host.Env = []string{roleVariable + "=host", "NOTES=" + path}
		expect.NoError(t, host.Start())
		gone := family(t, path)
		expect.NoError(t, host.Process.Kill())
		wantError(t, host.Wait(), "killed")
		eventually(t, "both are gone", gone)
	})
}

func TestThisGatewayIsSkipped(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "mcp.json")
	ours := serveHTTP(t, streamable(nil))
	g := start(t, &mcpconfig.Config{Path: path, Servers: []mcpconfig.Server{
		named("script", child("host", "CONFIG="+path)),
		named("url", remote(strings.Replace(ours, "127.0.0.1", "localhost", 1))),
	}}, &mcpclient.Options{Address: strings.TrimPrefix(ours, "http://")}).settled()
	for _, status := range g.Status() {
		expect.Equal(t, string(status.State)+": "+status.Reason, "skipped: "+mcpconfig.SkipSelf)
	}
}
