package replay

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/codemode/codemode/runtime"
)

// MakeOptions change how a recording is made.
type MakeOptions struct {
	Masks
	// Previous is the recording that the new one replaces. Its start and seed are kept if the test passes with them.
	Previous *Recording
	// PackageDir is as in [Options].
	PackageDir string
}

// Made is a new recording.
type Made struct {
	*Recording
	// Source is the run's program, masked.
	Source string
	// Adjusted says that masking changed what the program gives, and that the recording expects the changed result.
	Adjusted bool
	// Problems is empty if the program passes against the recording.
	Problems []string
}

// Make turns a run's journal into a recording, and tries the program against it. Nothing is called again.
//
// What differs from run to run, the order of answers and the readings of the clock, is kept only if the program needs it.
func Make(ctx context.Context, engine *runtime.Engine, journal *runtime.Journal, options *MakeOptions) (*Made, error) {
	options = cmp.Or(options, &MakeOptions{})
	if journal.Partial {
		return nil, errors.New("the run was too large for a journal, which holds only its writes: test the program on less data")
	}
	masker := newMasker(&options.Masks)
	masked := masker.journal(journal)
	made := &Made{Source: masked.Source}
	var adjusted *Recording
	for _, made.Recording = range drafts(masked, options.Previous) {
		outcome, err := Play(ctx, engine, journal.Source, made.Recording, &Options{PackageDir: options.PackageDir})
		if err != nil {
			return nil, err
		}
		if made.Problems = outcome.Problems(); made.Problems == nil {
			return made, nil
		}
		// A program that measures or takes apart a masked text makes the same calls, and gives another result.
		sameCourse := outcome.Mismatch == nil && outcome.Unmade == nil && (outcome.Failure == nil) == (journal.Error == nil)
		if sameCourse && markersIn(masked).inAnswers && (adjusted == nil || len(made.Wildcards) == len(adjusted.Wildcards)) {
			adjusted = new(*made.Recording)
			adjusted.Expected = expectedOf(masker.journal(outcome.Result.Journal))
		}
	}
	if adjusted != nil {
		made.Recording, made.Adjusted, made.Problems = adjusted, true, nil
	}
	made.Problems = each(made.Problems, masker.text)
	return made, nil
}

// drafts lists recordings of a run, from the one that changes least between runs to the one that holds the most.
func drafts(journal *runtime.Journal, previous *Recording) []*Recording {
	markers := markersIn(journal)
	plain := Recording{
		Version: Version, Calls: callsOf(journal, false), Expected: expectedOf(journal), Wildcards: markers.fromProgram,
		Start: journal.Began.UTC().Truncate(time.Millisecond), Zone: journal.Zone, Seed: hex.EncodeToString(journal.Seed),
		Surroundings: journal.Surroundings,
	}
	var list []*Recording
	if previous != nil {
		steady := plain
		steady.Start, steady.Seed = previous.Start, previous.Seed
		list = append(list, &steady)
	}
	timed := plain
	for _, reading := range journal.Clock {
		timed.Clock = append(timed.Clock, [2]int64{reading.Count, reading.UnixMilli - plain.Start.UnixMilli()})
	}
	raced, whole := plain, timed
	raced.Calls = callsOf(journal, true)
	whole.Calls = raced.Calls
	if list = append(list, &plain); timed.Clock != nil {
		list = append(list, &timed, &raced)
	}
	if len(markers.all) > len(markers.fromProgram) {
		// The program may have put together a text that a tool also gave.
		lenient := whole
		lenient.Wildcards = markers.all
		return append(list, &whole, &lenient)
	}
	return append(list, &whole)
}

type markers struct {
	all []string
	// fromProgram holds those for texts that the program had before any tool gave them. In a replay it has the real
	// text again, so they must be wildcards. For the others it has the marker, and is held to that.
	fromProgram []string
	inAnswers   bool
}

func markersIn(journal *runtime.Journal) (found markers) {
	seen := map[string]bool{}
	scan := func(fromProgram bool, texts ...[]byte) {
		for _, text := range marker().FindAllString(string(slices.Concat(texts...)), -1) {
			if found.inAnswers = found.inAnswers || !fromProgram; seen[text] {
				continue
			}
			if seen[text], found.all = true, append(found.all, text); fromProgram {
				found.fromProgram = append(found.fromProgram, text)
			}
		}
	}
	scan(true, []byte(journal.Source))
	for _, call := range callsOf(journal, false) {
		scan(true, call.Args, call.Body)
		scan(false, call.Result, call.Text, []byte(call.Error))
	}
	end, _ := encode(expectedOf(journal)) // All of it came from JSON.
	scan(true, end)
	return found
}
