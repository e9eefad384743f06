package sandbox

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Executable is the path that starts this binary again, even after an upgrade has replaced its file.
func Executable() (string, error) { return "/proc/self/exe", nil }

// MappedBytes returns how much of the memory limit the calling process already takes.
func MappedBytes() int64 {
	var skip, pages int64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &skip, &skip, &skip, &skip, &skip, &pages)
	return pages * int64(os.Getpagesize())
}

// Process is the host's hold on a worker.
type Process struct{ pid int }

// Hold takes hold of a process that has just started.
func Hold(process *os.Process) (*Process, error) { return &Process{process.Pid}, nil }

// LimitMemory bounds the process's writable memory. RLIMIT_AS would count Go's reservations too.
func (p *Process) LimitMemory(bytes int64) error {
	var limit unix.Rlimit
	if err := unix.Prlimit(p.pid, unix.RLIMIT_DATA, nil, &limit); err != nil {
		return err
	}
	limit.Cur = min(uint64(bytes), limit.Max)
	return unix.Prlimit(p.pid, unix.RLIMIT_DATA, &limit, nil)
}

// CPU returns the processor time that the process has used, if the system tells.
func (p *Process) CPU() (time.Duration, bool) {
	const schedulerClock = 2 // with the pid, as clock_getcpuclockid(3) puts them together
	var used unix.Timespec
	err := unix.ClockGettime(int32(^p.pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano()), err == nil
}

// Release lets go of a process that has ended.
func (p *Process) Release() {}
