package fsshim

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"
)

// target is a place that the run may change.
type target struct {
	place
	root      *os.Root
	quota     *quota
	inScratch bool
}

// change calls do with the place of name, when it is that write's turn.
func (v *View) change(name string, do func(target) error) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	t, err := v.target(name)
	if err != nil {
		return err
	}
	return do(t)
}

// target finds a place to write to. The caller holds v.writing.
func (v *View) target(name string) (target, error) {
	if v.closed {
		return target{}, fs.ErrClosed
	}
	p, err := v.find(name)
	switch {
	case err != nil:
		return target{}, err
	case p.writable == nil:
		return target{}, denial("EROFS", "The mount %s is read-only; the operator can allow writes with --mount HOST:rw. Temporary files can go in os.tmpdir().", p.guest)
	case p.guest == v.scratchDir:
		return target{p, p.writable, &v.scratchQuota, true}, nil
	}
	return target{p, p.writable, &v.mountQuota, false}, nil
}

// WriteOptions say how to write a file. The zero value creates or replaces it.
type WriteOptions struct {
	Append    bool        // add to the end of the file
	Exclusive bool        // fail if the file exists
	Mode      fs.FileMode // of a new file, before the umask; 0 means 0666
}

// WriteFile writes a file. One that it replaces is either whole or untouched,
// also if the process is killed, and keeps its permissions.
func (v *View) WriteFile(name string, data []byte, options WriteOptions) (err error) {
	defer explain(&err, "open", name, "")
	if strings.HasSuffix(name, "/") {
		return syscall.EISDIR
	}
	return v.change(name, func(t target) error {
		if options.Append && !options.Exclusive {
			return t.append(data, options.Mode)
		}
		return t.replace(bytes.NewReader(data), int64(len(data)), options)
	})
}

// Update replaces a file with what edit makes of it. Updates take turns, across
// all views of the mounts, so that none is lost. An error from edit is returned as it is.
func (v *View) Update(name string, edit func([]byte) ([]byte, error)) error {
	v.updating.Lock()
	defer v.updating.Unlock()
	data, err := v.ReadFile(name)
	if err != nil {
		return err
	}
	if data, err = edit(data); err != nil {
		return err
	}
	return v.WriteFile(name, data, WriteOptions{})
}

// WriteAt writes into an existing file, in place.
func (v *View) WriteAt(name string, data []byte, offset int64) (err error) {
	defer explain(&err, "write", name, "")
	return v.change(name, func(t target) error {
		end := offset + int64(len(data))
		if offset < 0 || end < 0 {
			return syscall.EINVAL
		}
		return t.inPlace(0, func(size int64) int64 { return max(size, end) }, func(file *os.File) error {
			_, err := file.WriteAt(data, offset)
			return err
		})
	})
}

// Truncate cuts or extends an existing file to a size.
func (v *View) Truncate(name string, size int64) (err error) {
	defer explain(&err, "open", name, "")
	return v.change(name, func(t target) error {
		return t.inPlace(0, func(int64) int64 { return max(size, 0) }, func(file *os.File) error { return file.Truncate(max(size, 0)) })
	})
}

// CopyFile copies a file of any size, with its permissions. It replaces dest as WriteFile does.
func (v *View) CopyFile(ctx context.Context, name, dest string, exclusive bool) (err error) {
	defer explain(&err, "copyfile", name, dest)
	if _, err := v.stat(name, true); err != nil { // as in Node, a fault of the source comes first
		return err
	}
	return v.change(dest, func(t target) error { return v.copyTo(ctx, name, t, exclusive) })
}

func (v *View) copyTo(ctx context.Context, name string, t target, exclusive bool) error {
	file, info, err := v.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	mode := info.Mode().Perm()
	if _, ok := file.(*os.File); !ok {
		mode |= 0o644 // an embed.FS calls all its files read-only
	}
	return t.replace(contextReader{ctx, file}, info.Size(), WriteOptions{Exclusive: exclusive, Mode: mode})
}

type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// openToWrite opens an existing regular file, and leaves its content as it is.
func (t target) openToWrite(flag int) (*os.File, fs.FileInfo, error) {
	file, err := t.root.OpenFile(t.name, os.O_WRONLY|neverBlock|flag, 0)
	if errors.Is(err, syscall.ENXIO) { // a FIFO that nobody reads, or a socket
		err = errSpecial()
	}
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && isSpecial(info.Mode()) {
		err = errSpecial()
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// replaceable describes the file that a write would replace, or gives nil if
// there is none. A rename asks nothing of that file, so its permissions are tried here.
func (t target) replaceable() (fs.FileInfo, error) {
	file, info, err := t.openToWrite(0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

// inPlace changes an existing file, if the quota has room for the size that it will have.
func (t target) inPlace(flag int, newSize func(old int64) int64, write func(*os.File) error) error {
	file, info, err := t.openToWrite(flag)
	if err != nil {
		return err
	}
	growth := newSize(info.Size()) - info.Size()
	if err = t.quota.check(growth); err == nil {
		t.quota.add(growth)
		err = write(file)
	}
	return errors.Join(err, file.Close())
}

func (t target) append(data []byte, mode fs.FileMode) error {
	add := func() error {
		return t.inPlace(os.O_APPEND, func(size int64) int64 { return size + int64(len(data)) }, func(file *os.File) error {
			_, err := file.Write(data)
			return err
		})
	}
	if err := add(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.quota.check(entryCost + int64(len(data))); err != nil {
		return err
	}
	// Not exclusive: another run may be making the same log.
	file, err := t.root.OpenFile(t.name, os.O_WRONLY|os.O_CREATE|neverBlock, cmp.Or(mode.Perm(), 0o666))
	if err != nil {
		return err
	}
	t.quota.add(entryCost)
	return errors.Join(file.Close(), add())
}

// replace writes size bytes under a private name, and then gives them the target's name.
func (t target) replace(content io.Reader, size int64, options WriteOptions) (err error) {
	if _, err := t.root.Lstat(t.name); err == nil && options.Exclusive {
		return fs.ErrExist
	}
	if t.isLink() { // the link stays, and its target changes
		if t.place, err = t.target(); err != nil {
			return err
		}
	}
	old, err := t.replaceable()
	if err != nil {
		return err
	}
	growth, mode := entryCost+size, cmp.Or(options.Mode.Perm(), 0o666)
	if old != nil {
		growth, mode = size-old.Size(), old.Mode().Perm()
	}
	if err := t.quota.check(growth); err != nil {
		return err
	}

	draft := path.Join(path.Dir(t.name), privatePrefix+rand.Text())
	if options.Exclusive { // only O_EXCL settles a race for the name, and there is no old content to keep
		draft = t.name
	}
	file, err := t.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		// Only root may give a file away, and some file systems have no permissions: the content matters more.
		owner := describe(old)
		_ = file.Chown(int(owner.UID), int(owner.GID))
		_ = file.Chmod(mode)
	}
	_, err = io.CopyN(file, content, size)
	if err = errors.Join(err, file.Close()); err == nil && draft != t.name {
		err = t.root.Rename(draft, t.name)
	}
	if err != nil {
		return errors.Join(err, t.root.Remove(draft))
	}
	t.quota.add(growth)
	return nil
}

// Chmod sets a file's permissions. The setuid, setgid and sticky bits cannot be set.
func (v *View) Chmod(name string, mode fs.FileMode) (err error) {
	defer explain(&err, "chmod", name, "")
	return v.change(name, func(t target) error {
		if info, err := t.root.Stat(t.name); err == nil && info.IsDir() && t.inScratch {
			mode = 0o700 // it has to stay private, and removable
		}
		return t.root.Chmod(t.name, mode.Perm())
	})
}

// Chtimes sets when a file was last read and changed.
func (v *View) Chtimes(name string, accessed, modified time.Time) (err error) {
	defer explain(&err, "utime", name, "")
	return v.change(name, func(t target) error { return t.root.Chtimes(t.name, accessed, modified) })
}
