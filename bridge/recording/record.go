package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/runtime"
)

// Record runs a program's file with the engine's real tools, and writes the recording beside it.
// A program that fails is recorded too, and its test expects that failure. masks may be nil.
func Record(ctx context.Context, engine *runtime.Engine, program string, masks *Masks) (*Made, error) {
	source, err := load(program, decodeText)
	if err != nil {
		return nil, err
	}
	return save(ctx, engine, program, masks, func() (*runtime.Journal, error) {
		result, err := engine.Run(ctx, string(source), runtime.WithJournal())
		if result == nil || result.Journal == nil {
			return nil, err
		}
		return result.Journal, nil
	})
}

// FromRun is Record for a run that has already happened. It also writes the program's file, if there is none.
func FromRun(ctx context.Context, engine *runtime.Engine, journal *runtime.Journal, program string, masks *Masks) (*Made, error) {
	source, err := load(program, decodeText)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return nil, err
	}
	made, err := save(ctx, engine, program, masks, func() (*runtime.Journal, error) { return journal, nil })
	if err != nil {
		return nil, err
	}
	if missing {
		source = []byte(made.Source)
		err = os.WriteFile(program, source, 0o666)
	}
	if err == nil && string(source) != journal.Source {
		made.Problems, err = (&Test{made.Recording, string(source), filepath.Dir(program)}).Run(ctx, engine)
	}
	return made, err
}

// A NotRecorded is a failed run that makes no test. Text is what a model would read of it.
type NotRecorded struct{ Reason, Text string }

func (e *NotRecorded) Error() string { return e.Reason + "\n" + e.Text }

func save(ctx context.Context, engine *runtime.Engine, program string, masks *Masks, run func() (*runtime.Journal, error)) (*Made, error) {
	path := PathFor(program)
	previous, _ := Load(path) // One that cannot be read is replaced.
	if previous != nil && previous.programPath(path) != filepath.Clean(program) {
		return nil, fmt.Errorf("%s belongs to %s: rename one of the programs, or remove it", path, previous.programPath(path))
	}
	if err := CheckWritable(path); err != nil {
		return nil, err
	}
	journal, err := run()
	if err != nil {
		return nil, err
	}
	if reason := whyNotToRecord(ctx, journal.Error, previous); reason != "" {
		return nil, &NotRecorded{reason, newMasker(masks).text(journal.Text)}
	}
	made, err := Make(ctx, engine, journal, &MakeOptions{Masks: *cmp.Or(masks, &Masks{}), Previous: previous, PackageDir: filepath.Dir(program)})
	if err != nil {
		return nil, err
	}
	made.Program = filepath.Base(program)
	data, err := made.Marshal()
	if err != nil {
		return nil, err
	}
	return made, WriteFile(path, data)
}

func whyNotToRecord(ctx context.Context, failure *runtime.RunError, previous *Recording) string {
	switch {
	case failure == nil:
	case ctx.Err() != nil:
		return "the run was interrupted, so nothing was recorded"
	case failure.Kind == runtime.KindSyntax || failure.Kind == runtime.KindCheck:
		return "the program did not start, so nothing was recorded"
	case previous != nil && previous.Error == nil: // A server that is down must not cost a good test.
		return "the program failed, so its recording of a good run was kept; remove that to record the failure"
	}
	return ""
}
