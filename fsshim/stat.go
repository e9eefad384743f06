package fsshim

import (
	"io/fs"
	"time"
)

// Info describes a file. What a system or an FS does not know is zero, or for a time, Modified.
type Info struct {
	Mode                              fs.FileMode
	Size                              int64
	Modified, Accessed, Changed, Born time.Time
	Device, Inode, Links              uint64
	UID, GID                          uint32
	Blocks                            int64 // of 512 bytes
}

// Stat describes a file, or the target of a link.
func (v *View) Stat(name string) (info Info, err error) {
	defer explain(&err, "stat", name, "")
	return v.stat(name, true)
}

// Lstat describes a file, or a link itself.
func (v *View) Lstat(name string) (info Info, err error) {
	defer explain(&err, "lstat", name, "")
	return v.stat(name, false)
}

func (v *View) stat(name string, follow bool) (Info, error) {
	var info fs.FileInfo
	p, err := v.find(name)
	if err == nil {
		info, err = p.folder.Lstat(p.name)
	}
	if err == nil && follow && info.Mode()&fs.ModeSymlink != 0 {
		if p, err = p.target(); err == nil {
			info, err = p.folder.Stat(p.name)
		}
	}
	if err != nil {
		if _, ok := v.passage(name); ok {
			epoch := time.Unix(0, 0)
			return Info{Mode: fs.ModeDir | 0o555, Links: 1, Modified: epoch, Accessed: epoch, Changed: epoch, Born: epoch}, nil
		}
		return Info{}, err
	}
	described := describe(info)
	if host, ok := p.folder.(hostFolder); ok {
		addBirthTime(&described, host.Root, p.name)
	}
	return described, nil
}

func describe(info fs.FileInfo) Info {
	modified := info.ModTime()
	if modified.IsZero() { // as in an embed.FS
		modified = time.Unix(0, 0)
	}
	described := Info{
		Mode: info.Mode(), Size: info.Size(), Links: 1, Blocks: (info.Size() + 511) / 512,
		Modified: modified, Accessed: modified, Changed: modified, Born: modified,
	}
	addSystemInfo(&described, info.Sys())
	return described
}

// Try fails as opening a file would, and otherwise describes it.
func (v *View) Try(name string, write bool) (info Info, err error) {
	defer explain(&err, "open", name, "")
	var file fs.File
	var found fs.FileInfo
	if write {
		err = v.change(name, func(t target) (err error) {
			file, found, err = t.openToWrite(0)
			return err
		})
	} else {
		file, found, err = v.open(name)
	}
	if err != nil {
		return Info{}, err
	}
	return describe(found), file.Close()
}

// The bits of Access, as in POSIX.
const (
	canExecute = 1 << iota
	canWrite
	canRead
)

// Access checks that a file exists, and that the program can do with it what the bits say:
// 4 to read, 2 to write and 1 to execute, as in POSIX.
func (v *View) Access(name string, bits int) (err error) {
	defer explain(&err, "access", name, "")
	info, err := v.stat(name, true)
	if err != nil {
		return err
	}
	if bits&canExecute != 0 && info.Mode&0o111 == 0 && !info.Mode.IsDir() {
		return fs.ErrPermission
	}
	if bits&canRead != 0 && info.Mode.IsRegular() {
		file, _, err := v.open(name)
		if err != nil {
			return err
		}
		file.Close()
	}
	if bits&canWrite == 0 {
		return nil
	}
	return v.change(name, func(p target) error {
		if info.Mode.IsDir() {
			return nil
		}
		_, err := p.replaceable()
		return err
	})
}
