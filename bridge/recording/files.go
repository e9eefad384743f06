package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/codemode/codemode/runtime"
)

// Suffix ends the name of a recording's file.
const Suffix = ".recording.json"

// PathFor gives the path of the recording beside a program: report.recording.json for report.js.
func PathFor(program string) string {
	return strings.TrimSuffix(program, filepath.Ext(program)) + Suffix
}

// Load reads a recording's file.
func Load(path string) (*Recording, error) { return load(path, Parse) }

// LoadJournal reads a journal's file.
func LoadJournal(path string) (*runtime.Journal, error) {
	return load(path, func(data []byte) (*runtime.Journal, error) {
		data, err := decodeText(data)
		if err != nil {
			return nil, err
		}
		return runtime.ParseJournal(data)
	})
}

func load[T any](path string, parse func([]byte) (T, error)) (loaded T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return loaded, err
	}
	if loaded, err = parse(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return loaded, err
}

// MarshalJournal gives a journal as a file holds it, masked.
func MarshalJournal(journal *runtime.Journal, masks *Masks) ([]byte, error) {
	compact, err := encode(newMasker(masks).journal(journal))
	return append(compact, '\n'), err
}

// A File is written whole or not at all, and only its owner can read it.
type File struct {
	path  string
	draft *os.File
}

// Create gets ready to write a file, so that a wrong path shows before a run has made its writes.
// What is at the path stays until Commit. Close the File in any case.
func Create(path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".codemode-*")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return &File{path, draft}, err
}

// Commit puts data at the file's path.
func (f *File) Commit(data []byte) error {
	_, err := f.draft.Write(data)
	if err = errors.Join(err, f.draft.Sync(), f.draft.Close()); err != nil {
		return err
	}
	return os.Rename(f.draft.Name(), f.path)
}

// Close drops what has not been committed.
func (f *File) Close() {
	_ = f.draft.Close() // After Commit, both fail and there is nothing to do.
	_ = os.Remove(f.draft.Name())
}
