package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

// Masks say what must not be written down. Each text gets a marker of its own, "[secret:1]" or "[masked:1]",
// so that a program can still tell two of them apart.
type Masks struct {
	// Secrets lists exact texts, such as an MCP client's Secrets. They are also found as a URL or a JSON string spells
	// them. It is called after the run, which may have renewed a token. It may be nil.
	Secrets  func() []string
	Patterns []*regexp.Regexp
}

// Made describes a new recording, which has been replayed once.
type Made struct {
	Path  string
	Calls int
	// Failure is the program's, which its test expects. It is empty if the program ended well.
	Failure string
	// Adjusted says that masking changed what the program gives, and that the test expects the changed result.
	Adjusted bool
	// Problems is empty if the program passes against the recording.
	Problems []string
}

// A NotRecorded is a failed run that makes no test. Text is what a model would read of it.
type NotRecorded struct{ Reason, Text string }

func (e *NotRecorded) Error() string { return e.Reason + "\n" + e.Text }

// Record runs a program's file with the engine's real tools, and writes the recording beside it. masks may be nil.
// A program that fails is recorded too, unless it never started or would replace a good run: that is a [*NotRecorded].
func Record(ctx context.Context, engine *runtime.Engine, program string, masks *Masks) (*Made, error) {
	source, err := replay.ReadText(program)
	if err != nil {
		return nil, err
	}
	made, err := save(ctx, engine, program, masks, func() (*runtime.Journal, error) {
		result, err := engine.Run(ctx, string(source), runtime.WithJournal())
		if result == nil || result.Journal == nil {
			return nil, err
		}
		return result.Journal, nil
	})
	if err != nil {
		return nil, err
	}
	return describe(program, made), nil
}

// FromRun is Record for a run that has already happened, and calls nothing. It also writes the program's file, if there is none.
func FromRun(ctx context.Context, engine *runtime.Engine, journal *runtime.Journal, program string, masks *Masks) (*Made, error) {
	source, err := replay.ReadText(program)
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
		test := replay.Test{Recording: made.Recording, Source: string(source), Dir: filepath.Dir(program)}
		made.Problems, err = test.Run(ctx, engine)
	}
	return describe(program, made), err
}

func describe(program string, made *replay.Made) *Made {
	described := &Made{Path: pathFor(program), Calls: len(made.Calls), Adjusted: made.Adjusted, Problems: made.Problems}
	if made.Error != nil {
		described.Failure = fmt.Sprintf("(%s) %s", made.Error.Kind, made.Error.Message)
	}
	return described
}

// save calls run only once it knows that the recording can be written.
func save(ctx context.Context, engine *runtime.Engine, program string, masks *Masks, run func() (*runtime.Journal, error)) (*replay.Made, error) {
	path := pathFor(program)
	previous, _ := replay.Load(path) // One that cannot be read is replaced.
	if previous != nil && previous.ProgramPath(path) != filepath.Clean(program) {
		return nil, fmt.Errorf("%s belongs to %s: rename one of the programs, or remove it", path, previous.ProgramPath(path))
	}
	if err := CheckWritable(path); err != nil {
		return nil, err
	}
	journal, err := run()
	if err != nil {
		return nil, err
	}
	options := &replay.MakeOptions{Masks: replay.Masks(*cmp.Or(masks, &Masks{})), Previous: previous, PackageDir: filepath.Dir(program)}
	if reason := whyNotToRecord(ctx, journal.Error, previous); reason != "" {
		return nil, &NotRecorded{reason, options.Text(journal.Text)}
	}
	made, err := replay.Make(ctx, engine, journal, options)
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

func whyNotToRecord(ctx context.Context, failure *runtime.RunError, previous *replay.Recording) string {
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
