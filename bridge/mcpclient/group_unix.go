//go:build unix

package mcpclient

import (
	"io"
	"os/exec"
	"syscall"
)

const baseEnvironment = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER"

// watchScript waits for its input to end, which happens however we die, and then ends its process group.
// The kernel's own notice of a parent's death reaches only a direct child, and servers run under npx, uvx or sh.
const watchScript = `trap '' HUP INT TERM; read line; kill -s TERM 0; sleep 1; kill -s KILL 0`

// A group is a process group. Its leader is a watcher, which also keeps the id from going to another process.
type group struct {
	id       int
	watcher  *exec.Cmd // nil on a system without a shell
	lifeline io.Closer
}

func startInGroup(cmd *exec.Cmd) (*group, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	g := new(group)
	watcher := exec.Command("/bin/sh", "-c", watchScript)
	watcher.Dir, watcher.Env = "/", []string{"PATH=/usr/bin:/bin"}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if lifeline, err := watcher.StdinPipe(); err == nil && watcher.Start() == nil {
		g.id, g.watcher, g.lifeline = watcher.Process.Pid, watcher, lifeline
	}

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if g.watcher == nil {
		dieWithParent(cmd.SysProcAttr)
	}
	if err := cmd.Start(); err != nil {
		if g.watcher != nil {
			g.kill()
		}
		return nil, err
	}
	if g.watcher == nil {
		g.id = cmd.Process.Pid
	}
	return g, nil
}

func (g *group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

func (g *group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	if g.watcher != nil {
		_ = g.lifeline.Close()
		_ = g.watcher.Wait()
	}
}
