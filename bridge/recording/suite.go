package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime"
)

// A Test is a recording and its program.
type Test struct {
	Recording *Recording
	Source    string
	// Dir is the program's folder.
	Dir string
}

// Find lists the recordings that paths stand for: those in a folder and below it, a recording itself, or those
// beside a program that name it. Hidden folders and node_modules are left out. Finding none for a path is an error.
func Find(paths ...string) ([]string, error) {
	var found []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		more := []string{filepath.Clean(path)}
		if info.IsDir() {
			more, err = findBelow(path)
		} else if filepath.Ext(path) != ".json" {
			more, err = findBeside(path)
		}
		if err == nil && len(more) == 0 {
			err = fmt.Errorf("%w for %s: `codemode test --record PROGRAM` makes one", ErrNoRecording, path)
		}
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// ErrNoRecording says that a path has no test.
var ErrNoRecording = errors.New("found no recording (*" + Suffix + ")")

func findBelow(folder string) (found []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, Suffix):
			found = append(found, filepath.Join(folder, path))
		}
		return nil
	})
	return found, err
}

func findBeside(program string) (found []string, err error) {
	entries, err := os.ReadDir(filepath.Dir(program))
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(program), entry.Name())
		if !strings.HasSuffix(path, Suffix) {
			continue
		}
		// One that is damaged is found by its name, and then fails.
		if r, err := Load(path); err == nil && r.programPath(path) == filepath.Clean(program) || err != nil && path == PathFor(filepath.Clean(program)) {
			found = append(found, path)
		}
	}
	return found, err
}

func (r *Recording) programPath(path string) string {
	return filepath.Join(filepath.Dir(path), cmp.Or(filepath.FromSlash(r.Program), strings.TrimSuffix(filepath.Base(path), Suffix)+".js"))
}

// Open reads a recording and the program that it names. Default: the .js file of the same stem.
func Open(path string) (*Test, error) {
	r, err := Load(path)
	if err != nil {
		return nil, err
	}
	source, err := load(r.programPath(path), decodeText)
	if err != nil {
		return nil, fmt.Errorf("cannot read the recording's program: %w", err)
	}
	return &Test{r, string(source), filepath.Dir(r.programPath(path))}, nil
}

// Run replays the test, and lists what makes it fail.
func (t *Test) Run(ctx context.Context, engine *runtime.Engine) (problems []string, err error) {
	outcome, err := Play(ctx, engine, t.Source, t.Recording, &Options{PackageDir: t.Dir})
	if err != nil {
		return nil, err
	}
	return outcome.Problems(), nil
}
