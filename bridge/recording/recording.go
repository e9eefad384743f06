// Package recording turns a program's run into a test, and replays it with no server, network or model.
// It is what `codemode test` does:
//
//	made, err := recording.Record(ctx, engine, "report.js", nil) // writes report.recording.json
//	…
//	verdicts, err := recording.Replay(ctx, engine, nil, ".")
//
// docs/testing.md describes the files and the rules of matching. Package codemodetest does this under go test.
package recording

import (
	"context"
	goruntime "runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

// A Verdict is how the test of one recording went.
type Verdict struct {
	// Path is the recording's.
	Path string
	// Problems says how the program departs from the recording.
	Problems []string
	// Err says that the test could not be run, as when its file is damaged.
	Err      error
	Duration time.Duration
}

// Passed reports whether the test has no problem and no error.
func (v *Verdict) Passed() bool { return v.Err == nil && len(v.Problems) == 0 }

// Replay tests programs against their recordings, several at once. It uses the engine's workers and limits, and none of
// its tools. If live is not nil, a recorded call that no longer fits those tools is a problem too.
//
// A path is a recording, a program, or a folder, which is searched but for hidden folders and node_modules. The default
// is the working folder. A path without a recording gives [ErrNoRecording].
func Replay(ctx context.Context, engine *runtime.Engine, live *runtime.Catalog, paths ...string) ([]Verdict, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	found, err := find(paths)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(found))
	var group errgroup.Group
	group.SetLimit(goruntime.GOMAXPROCS(0))
	for i, path := range found {
		group.Go(func() error {
			began, verdict := time.Now(), Verdict{Path: path}
			test, err := replay.Open(path)
			if err == nil {
				verdict.Problems, err = test.Run(ctx, engine)
			}
			if err == nil && live != nil {
				verdict.Problems = append(verdict.Problems, test.Recording.Drift(live)...)
			}
			verdict.Err, verdict.Duration = err, time.Since(began)
			verdicts[i] = verdict
			return nil
		})
	}
	_ = group.Wait() // Each error is in its verdict.
	return verdicts, context.Cause(ctx)
}

// Try runs any program on the data of the recording at path, and returns what [runtime.Engine.Run] would. A call that
// is not recorded fails the run. If the program ends well, differences says how its value and writes depart from the recorded ones.
func Try(ctx context.Context, engine *runtime.Engine, path, source string) (result *runtime.Result, differences []string, err error) {
	recorded, err := replay.Load(path)
	if err != nil {
		return nil, nil, err
	}
	outcome, err := replay.Play(ctx, engine, source, recorded, &replay.Options{Loose: true})
	if err != nil {
		return nil, nil, err
	}
	if result, err = outcome.Returned(); err == nil {
		differences = outcome.Problems()
	}
	return result, differences, err
}
