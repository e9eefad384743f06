package fsshim

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

// Mkdir makes one folder.
func (v *View) Mkdir(name string, mode fs.FileMode) (err error) {
	defer explain(&err, "mkdir", name, "")
	if _, err := v.stat(name, false); err == nil {
		return fs.ErrExist // also where nothing can be written
	}
	return v.change(name, func(t target) error {
		if err := t.quota.check(entryCost); err != nil {
			return err
		}
		if err := t.root.Mkdir(t.name, mode.Perm()|0o700); err != nil {
			return err
		}
		t.quota.add(entryCost)
		return nil
	})
}

// MkdirAll makes a folder and those above it. It returns the first one that it
// made, as a leading part of name, or "" if there was none to make.
func (v *View) MkdirAll(name string, mode fs.FileMode) (first string, err error) {
	defer explain(&err, "mkdir", name, "")
	err = v.Mkdir(name, mode)
	if parent, _ := path.Split(strings.TrimRight(name, "/")); errors.Is(err, fs.ErrNotExist) && parent != "" {
		if first, err = v.MkdirAll(strings.TrimSuffix(parent, "/"), mode); err != nil {
			return "", err
		}
		err = v.Mkdir(name, mode)
	}
	if errors.Is(err, fs.ErrExist) {
		if info, err := v.stat(name, true); err != nil || info.Mode.IsDir() {
			return first, err
		}
	}
	if first == "" && err == nil {
		first = name
	}
	return first, err
}

// detach calls do with an existing file that is about to lose its name.
func (v *View) detach(name string, do func(target, fs.FileInfo) error) error {
	return v.change(name, func(t target) error {
		info, err := t.root.Lstat(t.name)
		if err != nil {
			return err
		}
		if err := v.checkMovable(t); err != nil {
			return err
		}
		return do(t, info)
	})
}

func (v *View) checkMovable(t target) error {
	if t.name == "." || v.reaches(t.path()) {
		return refusal("EBUSY", "A mount cannot be removed or renamed; act on what is in it.")
	}
	return nil
}

// Unlink removes a file or a link.
func (v *View) Unlink(name string) (err error) {
	defer explain(&err, "unlink", name, "")
	return v.detach(name, func(t target, info fs.FileInfo) error {
		if info.IsDir() {
			return syscall.EISDIR
		}
		return t.remove(t.name, info)
	})
}

// Rmdir removes an empty folder.
func (v *View) Rmdir(name string) (err error) {
	defer explain(&err, "rmdir", name, "")
	return v.detach(name, func(t target, info fs.FileInfo) error {
		if !info.IsDir() {
			return syscall.ENOTDIR
		}
		return t.remove(t.name, info)
	})
}

// RemoveAll removes a file, or a folder with all that is in it. Links are not followed.
func (v *View) RemoveAll(ctx context.Context, name string) (err error) {
	defer explain(&err, "rm", name, "")
	return v.detach(name, func(t target, info fs.FileInfo) error { return t.removeAll(ctx, t.name, info) })
}

func (t target) removeAll(ctx context.Context, name string, info fs.FileInfo) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !info.IsDir() {
		return t.remove(name, info)
	}
	entries, err := t.folder.ReadDir(name)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), privatePrefix) {
			continue // another run's scratch folder
		}
		inner, err := entry.Info()
		if err == nil {
			err = t.removeAll(ctx, path.Join(name, entry.Name()), inner)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return t.remove(name, info)
}

func (t target) remove(name string, info fs.FileInfo) error {
	if err := t.root.Remove(name); err != nil {
		return err
	}
	t.quota.add(-cost(info))
	return nil
}

func cost(info fs.FileInfo) int64 {
	if info.IsDir() {
		return entryCost
	}
	return entryCost + info.Size()
}

// Rename gives a file or folder another name. A file can also move to another
// mount or out of the scratch folder, which a program takes for one disk.
func (v *View) Rename(ctx context.Context, name, dest string) (err error) {
	defer explain(&err, "rename", name, dest)
	v.writing.Lock()
	defer v.writing.Unlock()
	// The faults are looked for in the order that Linux does.
	from, err := v.targetInRealFolder(name)
	if err != nil {
		return err
	}
	to, err := v.targetInRealFolder(dest)
	if err != nil {
		return err
	}
	info, err := from.root.Lstat(from.name)
	if err != nil {
		return err
	}
	old, err := to.root.Lstat(to.name)
	if err != nil {
		old = nil
	}
	_, intoItself := below(from.path(), to.path())
	_, ontoParent := below(to.path(), from.path())
	switch same := old != nil && os.SameFile(info, old); {
	case same && (from.root != to.root || from.name == to.name):
		return nil // under two mounts of one folder, to copy and remove would lose the file
	case same:
		return from.root.Rename(from.name, to.name) // the names may differ in case alone
	case intoItself:
		return syscall.EINVAL
	case ontoParent:
		return syscall.ENOTEMPTY
	case old != nil && old.IsDir() && !info.IsDir():
		return syscall.EISDIR
	case old != nil && !old.IsDir() && info.IsDir():
		return syscall.ENOTDIR
	}
	if err := cmp.Or(v.checkMovable(from), v.checkMovable(to)); err != nil {
		return err
	}
	if from.root != to.root {
		return v.move(ctx, from, to, info)
	}
	return from.rename(to.name, old)
}

// targetInRealFolder is target with the links above the last part followed.
func (v *View) targetInRealFolder(name string) (target, error) {
	t, err := v.target(name)
	if err != nil {
		return t, err
	}
	dir := place{t.mountPoint, path.Dir(t.name)}
	if _, err := t.root.Stat(dir.name + "/."); err != nil {
		return t, err
	}
	if dir, err = dir.target(); err == nil {
		t.name = path.Join(dir.name, path.Base(t.name))
	}
	return t, err
}

// rename renames within a mount. old describes what has the new name now, or is nil.
func (t target) rename(dest string, old fs.FileInfo) error {
	if old != nil && old.IsDir() { // the system replaces an empty folder, but package os does not
		if err := t.root.Remove(dest); err != nil {
			return err
		}
	}
	if err := t.root.Rename(t.name, dest); err != nil {
		return err
	}
	if old != nil {
		t.quota.add(-cost(old))
	}
	return nil
}

func (v *View) move(ctx context.Context, from, to target, info fs.FileInfo) error {
	if !info.Mode().IsRegular() || to.isLink() {
		return refusal("EXDEV", "Only files move between mounts; use fs.cpSync(from, to, { recursive: true }), then fs.rmSync.")
	}
	if err := v.copyTo(ctx, from.path(), to, false); err != nil {
		return err
	}
	if err := to.root.Chtimes(to.name, describe(info).Accessed, info.ModTime()); err != nil {
		return err
	}
	return from.remove(from.name, info)
}
