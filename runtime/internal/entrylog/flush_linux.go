package entrylog

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// flushData leaves out the file's times, which would cost a commit of the file system's journal.
func flushData(file *os.File) error {
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	closed := conn.Control(func(fd uintptr) {
		for err = unix.EINTR; errors.Is(err, unix.EINTR); {
			err = unix.Fdatasync(int(fd))
		}
	})
	return errors.Join(closed, os.NewSyscallError("fdatasync", err))
}
