package replay

import (
	"cmp"
	"context"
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

// A Test is a recording and its program.
type Test struct {
	Recording *Recording
	Source    string
	// Dir is the program's folder.
	Dir string
}

// Open reads a recording and the program that it names.
func Open(path string) (*Test, error) {
	r, err := Load(path)
	if err != nil {
		return nil, err
	}
	source, err := ReadText(r.ProgramPath(path))
	if err != nil {
		return nil, err
	}
	return &Test{r, string(source), filepath.Dir(r.ProgramPath(path))}, nil
}

// Run replays the test, and lists what makes it fail.
func (t *Test) Run(ctx context.Context, engine *runtime.Engine) (problems []string, err error) {
	outcome, err := Play(ctx, engine, t.Source, t.Recording, &Options{PackageDir: t.Dir})
	if err != nil {
		return nil, err
	}
	return outcome.Problems(), nil
}

// ProgramPath gives the program of the recording at path. Default: the .js file of the same stem.
func (r *Recording) ProgramPath(path string) string {
	return filepath.Join(filepath.Dir(path), cmp.Or(filepath.FromSlash(r.Program), strings.TrimSuffix(filepath.Base(path), Suffix)+".js"))
}

// Load reads a recording's file.
func Load(path string) (*Recording, error) { return load(path, Parse) }

// ReadText gives a file as UTF-8.
func ReadText(path string) ([]byte, error) { return load(path, decodeText) }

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
		return loaded, CannotRead(err)
	}
	if loaded, err = parse(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return loaded, err
}

// CannotRead words a file's error without the name of the system call.
func CannotRead(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", failure.Path, failure.Err)
	}
	return err
}

// MarshalJournal gives a journal as a file holds it, masked.
func MarshalJournal(journal *runtime.Journal, masks *Masks) ([]byte, error) {
	compact, err := encode(newMasker(masks).journal(journal))
	return append(compact, '\n'), err
}
