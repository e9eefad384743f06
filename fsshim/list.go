package fsshim

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Entry is a file that a listing or a glob found.
type Entry struct {
	Path string      // relative to the folder that was asked for
	Type fs.FileMode // the type bits only; a link is not followed
}

// ReadDir lists a folder in the order of the names.
func (v *View) ReadDir(name string) (entries []Entry, err error) {
	defer explain(&err, "scandir", name, "")
	abs, err := v.abs(name)
	if err != nil {
		return nil, err
	}
	var found []fs.DirEntry
	p, err := v.locate(abs)
	if err == nil {
		found, err = p.folder.ReadDir(p.name)
	}
	return v.entries(abs, found, err)
}

// entries makes the listing of a folder from what reading it gave: mounts are added, and private names left out.
func (v *View) entries(dir string, found []fs.DirEntry, readErr error) ([]Entry, error) {
	mounted := v.leadingToMounts(dir)
	if readErr != nil && len(mounted) == 0 {
		return nil, readErr
	}
	if len(found) > maxEntries {
		return nil, errTooMany()
	}
	entries := make([]Entry, 0, len(found)+len(mounted))
	for _, name := range mounted {
		entries = append(entries, Entry{name, fs.ModeDir})
	}
	for _, entry := range found {
		if name := entry.Name(); !strings.HasPrefix(name, privatePrefix) && !slices.Contains(mounted, name) {
			entries = append(entries, Entry{name, entry.Type()})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

func errTooMany() *Error {
	return refusal("EFBIG", "There are more than %d entries; ask for a smaller folder or a narrower pattern.", maxEntries)
}

// Walk visits everything under a folder, depth first and in the order of the
// names. It follows no link but the folder's own, and goes on into inner mounts.
// Until visit returns, open opens the entry, if that is a regular file. visit may return fs.SkipDir to stay out of a folder.
func (v *View) Walk(ctx context.Context, name string, visit func(entry Entry, open func() (fs.File, error)) error) error {
	abs, err := v.abs(name)
	if err != nil {
		explain(&err, "lstat", name, "")
		return err
	}
	return walker{v, name, visit}.walk(ctx, nil, abs, "")
}

type walker struct {
	view  *View
	top   string
	visit func(Entry, func() (fs.File, error)) error
}

// walk keeps each folder open while it is in it. os.Root opens every part of a
// name on its own, so opening files from the top would cost several times as much.
func (w walker) walk(ctx context.Context, parent folder, abs, relative string) error {
	var found []fs.DirEntry
	dir, err := w.enter(parent, abs)
	if err == nil {
		defer dir.Close()
		found, err = dir.ReadDir(".")
	} else {
		dir = nil
	}
	entries, err := w.view.entries(abs, found, err)
	if err != nil {
		explain(&err, "scandir", path.Join(w.top, relative), "")
		return err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		base := entry.Path
		entry.Path = path.Join(relative, base)
		err := w.visit(entry, func() (fs.File, error) {
			if entry.Type.IsDir() {
				return w.view.Open(path.Join(abs, base))
			}
			file, _, err := openRegular(dir, base)
			if err != nil {
				explain(&err, "open", path.Join(w.top, entry.Path), "")
			}
			return file, err
		})
		if err == nil && entry.Type.IsDir() {
			err = w.walk(ctx, dir, path.Join(abs, base), entry.Path)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

func (w walker) enter(parent folder, abs string) (folder, error) {
	p, err := w.view.locate(abs)
	switch {
	case err != nil:
		return nil, err
	case parent == nil || p.name == ".":
		return p.folder.Sub(p.name)
	}
	return parent.Sub(path.Base(abs))
}

// ReadTree lists everything under a folder, level by level as Node does.
func (v *View) ReadTree(ctx context.Context, name string) ([]Entry, error) {
	var entries []Entry
	err := v.Walk(ctx, name, func(entry Entry, _ func() (fs.File, error)) (err error) {
		if entries = append(entries, entry); len(entries) > maxEntries {
			err = errTooMany()
			explain(&err, "scandir", name, "")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	return entries, nil
}
