package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

// LoadJournal reads a journal's file.
func LoadJournal(path string) (*runtime.Journal, error) { return replay.LoadJournal(path) }

// SaveJournal writes a journal's file, as [WriteFile] does. masks may be nil.
func SaveJournal(path string, journal *runtime.Journal, masks *Masks) error {
	data, err := replay.MarshalJournal(journal, (*replay.Masks)(masks))
	if err != nil {
		return err
	}
	return WriteFile(path, data)
}

// WriteFile writes a file whole or not at all, so that only its owner can read it.
func WriteFile(path string, data []byte) error {
	draft, target, err := draftFor(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}

// CheckWritable tells of a wrong path for WriteFile before a run has made its writes.
func CheckWritable(path string) error {
	draft, _, err := draftFor(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func draftFor(path string) (draft *os.File, target string, err error) {
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	if info, err := os.Lstat(target); err == nil && !info.Mode().IsRegular() {
		return nil, "", fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	draft, err = os.CreateTemp(filepath.Dir(target), ".codemode-*")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return draft, target, err
}
