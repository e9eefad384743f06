package fsshim

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// Error is a failed file operation, with the parts that Node gives it.
type Error struct {
	Code    string // such as ENOENT
	Syscall string // such as "open"
	Path    string // as the program wrote it
	Dest    string // the target of a rename or a copy
	Hint    string // what to do about it; may be empty
	// Denied says that the mounts forbid the operation, whatever the files are.
	Denied bool
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: %s, %s '%s'", e.Code, causeNamed(e.Code).text, e.Syscall, e.Path)
	if e.Dest != "" {
		text += fmt.Sprintf(" -> '%s'", e.Dest)
	}
	if e.Hint != "" {
		text += ". " + e.Hint
	}
	return text
}

// Unwrap lets errors.Is find fs.ErrNotExist and its like.
func (e *Error) Unwrap() error { return causeNamed(e.Code).err }

// Errno returns the number that Node gives an Error's Code on Linux.
func Errno(code string) int { return causeNamed(code).errno }

type cause struct {
	code  string
	errno int
	text  string
	err   error
}

// causes is in the order of matching: ENOTEMPTY is also an fs.ErrExist, and EPERM an fs.ErrPermission.
var causes = [...]cause{
	{"ENOTEMPTY", -39, "directory not empty", syscall.ENOTEMPTY},
	{"EPERM", -1, "operation not permitted", syscall.EPERM},
	{"ENOENT", -2, "no such file or directory", fs.ErrNotExist},
	{"EACCES", -13, "permission denied", fs.ErrPermission},
	{"EEXIST", -17, "file already exists", fs.ErrExist},
	{"ENOTDIR", -20, "not a directory", syscall.ENOTDIR},
	{"EISDIR", -21, "illegal operation on a directory", syscall.EISDIR},
	{"EBUSY", -16, "resource busy or locked", syscall.EBUSY},
	{"EXDEV", -18, "cross-device link not permitted", syscall.EXDEV},
	{"EINVAL", -22, "invalid argument", syscall.EINVAL},
	{"EMFILE", -24, "too many open files", syscall.EMFILE},
	{"EFBIG", -27, "file too large", syscall.EFBIG},
	{"ENOSPC", -28, "no space left on device", syscall.ENOSPC},
	{"EROFS", -30, "read-only file system", syscall.EROFS},
	{"ENAMETOOLONG", -36, "name too long", syscall.ENAMETOOLONG},
	{"ELOOP", -40, "too many symbolic links encountered", syscall.ELOOP},
	{"ENOTSUP", -95, "operation not supported", errors.ErrUnsupported},
	{"ESTALE", -116, "stale file handle", syscall.ESTALE},
	{"EIO", -5, "i/o error", syscall.EIO},
}

func causeNamed(code string) cause {
	for _, c := range causes {
		if c.code == code {
			return c
		}
	}
	return causes[len(causes)-1]
}

func refusal(code, hint string, args ...any) *Error {
	return &Error{Code: code, Hint: fmt.Sprintf(hint, args...)}
}

func denial(code, hint string, args ...any) *Error {
	err := refusal(code, hint, args...)
	err.Denied = true
	return err
}

func errEscapes() *Error {
	return denial("EACCES", "A link on this path is absolute or leads out of its mount; the operator can add its target with --mount.")
}

func errSpecial() *Error {
	return refusal("ENOTSUP", "This is a pipe, socket or device; only regular files can be used.")
}

// explain turns *err, if it is not nil, into an *Error about the given call.
// It drops the original text, which may hold paths of the host.
func explain(err *error, call, path, dest string) {
	if *err == nil {
		return
	}
	explained := classify(*err)
	if explained.Syscall == "" {
		explained.Syscall = call
	}
	explained.Path, explained.Dest = path, dest
	*err = &explained
}

func classify(err error) Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return *known
	}
	for _, c := range causes {
		if errors.Is(err, c.err) {
			return Error{Code: c.code}
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if err.Error() == "path escapes from parent" { // package os does not export this error
		return *errEscapes()
	}
	return Error{Code: "EIO"}
}
