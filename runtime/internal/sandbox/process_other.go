//go:build !linux && !windows

package sandbox

import (
	"os"
	"time"
)

// Executable is the path that starts this binary again.
func Executable() (string, error) { return os.Executable() }

// Process is the host's hold on a worker. Here it has none: the worker's own watchdog bounds its memory.
type Process struct{}

// Hold takes hold of a process that has just started.
func Hold(*os.Process) (*Process, error) { return &Process{}, nil }

// LimitMemory does nothing, since macOS ignores the limits that would.
func (*Process) LimitMemory(int64) error { return nil }

// CPU reports that the system does not tell.
func (*Process) CPU() (time.Duration, bool) { return 0, false }

// Release lets go of a process that has ended.
func (*Process) Release() {}
