package wire

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const mailboxesSize = unsafe.Sizeof(Mailboxes{})

// NewMailboxes returns mailboxes, and the file that gives them to a worker. It
// returns nils where the system has none: the pipes then carry everything.
func NewMailboxes() (*Mailboxes, *os.File) {
	fd, err := unix.MemfdCreate("codemode", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil
	}
	file := os.NewFile(uintptr(fd), "mailboxes")
	err = file.Truncate(int64(mailboxesSize))
	// If a worker could shorten the file, the host's next look would kill it.
	if _, sealErr := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); errors.Join(err, sealErr) == nil {
		if boxes := MapMailboxes(fd); boxes != nil {
			return boxes, file
		}
	}
	_ = file.Close()
	return nil, nil
}

// MapMailboxes returns the mailboxes in an open file, or nil.
func MapMailboxes(fd int) *Mailboxes {
	memory, err := unix.MmapPtr(fd, 0, nil, mailboxesSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	return (*Mailboxes)(memory)
}

// Unmap frees mailboxes that no reader or writer will use again.
func (m *Mailboxes) Unmap() { _ = unix.MunmapPtr(unsafe.Pointer(m), mailboxesSize) }

// Widen lets a pipe hold 1 MiB, if the system allows that.
func Widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

// yieldCore lets another process have the core. It is a raw call, which Go's scheduler does not take for a blocking one.
func yieldCore() { _, _, _ = syscall.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
