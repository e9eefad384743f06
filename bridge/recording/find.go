package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codemode/codemode/bridge/internal/replay"
)

// find lists the recordings that paths stand for: those in a folder and below it, a recording itself, or those
// beside a program that name it. Hidden folders and node_modules are left out. Finding none for a path is an error.
func find(paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, replay.CannotRead(err)
		}
		more := []string{filepath.Clean(path)}
		if info.IsDir() {
			more, err = findBelow(path)
		} else if filepath.Ext(path) != ".json" {
			more, err = findBeside(path)
		}
		if err == nil && len(more) == 0 {
			name := path
			if path == "." {
				name = "this folder"
			}
			err = fmt.Errorf("%w for %s: `codemode test --record PROGRAM` makes one", ErrNoRecording, name)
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
var ErrNoRecording = errors.New("found no recording (*" + replay.Suffix + ")")

func findBelow(folder string) (found []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, replay.Suffix):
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
		if !strings.HasSuffix(path, replay.Suffix) {
			continue
		}
		// One that is damaged is found by its name, and then fails.
		if r, err := replay.Load(path); err == nil && r.ProgramPath(path) == filepath.Clean(program) || err != nil && path == pathFor(filepath.Clean(program)) {
			found = append(found, path)
		}
	}
	return found, err
}

// pathFor gives the path of the recording beside a program: report.recording.json for report.js.
func pathFor(program string) string {
	return strings.TrimSuffix(program, filepath.Ext(program)) + replay.Suffix
}
