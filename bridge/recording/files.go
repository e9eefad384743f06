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
