package fsshim

import (
	"io/fs"
	"os"
	"path"
	"syscall"
)

// folder is the reading side of a mount, or of a folder in one. Names are clean and relative.
type folder interface {
	Open(name string) (fs.File, error)
	Lstat(name string) (fs.FileInfo, error)
	Stat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	Sub(name string) (folder, error)
	Close() error
}

// neverBlock keeps open from waiting for the other end of a FIFO, or adopting a terminal.
const neverBlock = syscall.O_NONBLOCK | syscall.O_NOCTTY

// hostFolder is a folder of this machine.
type hostFolder struct{ *os.Root }

func (h hostFolder) Open(name string) (fs.File, error) {
	return h.OpenFile(name, os.O_RDONLY|neverBlock, 0)
}

func (h hostFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := h.OpenFile(name, os.O_RDONLY|neverBlock, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func (h hostFolder) Sub(name string) (folder, error) {
	// OpenRoot would block on a FIFO that has taken the folder's place. Followed
	// by "/.", the name is opened as a directory or not at all.
	root, err := h.OpenRoot(name + "/.")
	return hostFolder{root}, err
}

// fsFolder is a folder of a Go user's file system. fs.Sub would not do: its Stat opens the file.
type fsFolder struct {
	fsys fs.FS
	dir  string
}

func (f fsFolder) at(name string) string { return path.Join(f.dir, name) }

func (f fsFolder) Open(name string) (fs.File, error) {
	// An FS has no way to open a FIFO without waiting.
	if info, err := f.Stat(name); err == nil && isSpecial(info.Mode()) {
		return nil, errSpecial()
	}
	return f.fsys.Open(f.at(name))
}

func (f fsFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	if info, err := f.Stat(name); err == nil && !info.IsDir() {
		return nil, syscall.ENOTDIR
	}
	return fs.ReadDir(f.fsys, f.at(name))
}

func (f fsFolder) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.fsys, f.at(name)) }
func (f fsFolder) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(f.fsys, f.at(name)) }
func (f fsFolder) Readlink(name string) (string, error)   { return fs.ReadLink(f.fsys, f.at(name)) }
func (fsFolder) Close() error                             { return nil }

func (f fsFolder) Sub(name string) (folder, error) {
	return fsFolder{f.fsys, f.at(name)}, nil
}

func isSpecial(mode fs.FileMode) bool {
	return mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0
}

// openRegular opens a file for reading. It judges what it has opened, so nothing can be swapped in.
func openRegular(dir folder, name string) (fs.File, fs.FileInfo, error) {
	file, err := dir.Open(name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = &Error{Code: "EISDIR", Syscall: "read"}
	case isSpecial(info.Mode()):
		err = errSpecial()
	default:
		return file, info, nil
	}
	file.Close()
	return nil, nil, err
}
