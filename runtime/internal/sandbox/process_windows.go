package sandbox

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Executable is the path that starts this binary again.
func Executable() (string, error) { return os.Executable() }

// Attributes keeps a worker from the console's Ctrl+C, which is the host's to handle.
func Attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// Process is the host's hold on a worker: a job object, which ends with the host.
type Process struct{ job windows.Handle }

// Hold takes hold of a process that has just started.
func Hold(process *os.Process) (*Process, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	p := &Process{job}
	if handleErr := process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	}); handleErr != nil {
		err = handleErr
	}
	if err == nil {
		err = p.LimitMemory(0)
	}
	if err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

// LimitMemory bounds the process's committed memory. Zero sets the job's other limits alone.
func (p *Process) LimitMemory(bytes int64) error {
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: uintptr(bytes)}
	basic := &limits.BasicLimitInformation
	basic.ActiveProcessLimit = 1
	basic.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS
	if bytes > 0 {
		basic.LimitFlags |= windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	}
	_, err := windows.SetInformationJobObject(p.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// CPU reports that the host has to go by the clock.
func (*Process) CPU() (time.Duration, bool) { return 0, false }

// Release lets go of a process that has ended.
func (p *Process) Release() { _ = windows.CloseHandle(p.job) }
