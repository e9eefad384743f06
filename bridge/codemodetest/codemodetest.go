// Package codemodetest replays recorded programs under go test, and tries their failure paths with fake tools.
//
//	func TestPrograms(t *testing.T) { codemodetest.Replay(t, "testdata") }
//
//	func TestDeclinedCard(t *testing.T) {
//		charge := codemodetest.Fake("shop.charge", codemodetest.Fails("card declined"))
//		result, err := codemodetest.Try(t, "testdata/checkout.recording.json", charge)
//		…
//	}
//
// Programs run in real workers. Nothing reaches a server, a file or the network, and timers take no time.
package codemodetest

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

// Replay does what `codemode test` does, with a subtest for each recording that the paths stand for. Finding none fails the test.
func Replay(t *testing.T, paths ...string) {
	t.Helper()
	verdicts, err := recording.Replay(t.Context(), newEngine(t), nil, paths...)
	check(t, err)
	for _, verdict := range verdicts {
		t.Run(filepath.ToSlash(strings.TrimSuffix(verdict.Path, replay.Suffix)), func(t *testing.T) {
			check(t, verdict.Err)
			for _, problem := range verdict.Problems {
				t.Errorf("%s: %s", verdict.Path, problem)
			}
		})
	}
}

// Record runs a program's file on an engine, with its real tools, and writes the recording beside it. masks may be nil.
func Record(t testing.TB, engine *runtime.Engine, program string, masks *recording.Masks) {
	t.Helper()
	made, err := recording.Record(t.Context(), engine, program, masks)
	check(t, err)
	for _, problem := range made.Problems {
		t.Errorf("%s does not pass against its new recording: %s", program, problem)
	}
}

// Try runs a recording's program, with fakes in place of some tools, and returns what [runtime.Engine.Run] would.
// The program may end in any way. A call that neither a fake nor the recording answers fails the test.
func Try(t testing.TB, recordingPath string, fakes ...*Tool) (*runtime.Result, error) {
	t.Helper()
	test, err := replay.Open(recordingPath)
	check(t, err)
	return play(t, test, fakes)
}

// Run is Try for a program that has only fakes.
func Run(t testing.TB, source string, fakes ...*Tool) (*runtime.Result, error) {
	t.Helper()
	return play(t, &replay.Test{Source: source, Recording: &replay.Recording{}}, fakes)
}

func play(t testing.TB, test *replay.Test, fakes []*Tool) (*runtime.Result, error) {
	t.Helper()
	options := &replay.Options{Loose: true, PackageDir: test.Dir, Fakes: map[string]func(json.RawMessage) replay.Answer{}}
	for _, fake := range fakes {
		options.Fakes[fake.name] = fake.answer
	}
	outcome, err := replay.Play(t.Context(), newEngine(t), test.Source, test.Recording, options)
	check(t, err)
	if outcome.Mismatch != nil {
		t.Fatal(outcome.Mismatch)
	}
	return outcome.Returned()
}

func newEngine(t testing.TB) *runtime.Engine {
	t.Helper()
	engine, err := runtime.New(nil)
	check(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
