package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

type testFlags struct {
	setup
	record   bool
	fromRun  string
	patterns []*regexp.Regexp
	junit    string
	verbose  bool
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Record programs, and replay them as tests",
		Long: `Replay every recorded program under the paths (default: this folder), with no server, network or model.
The exit status is 1 when a test fails or none is found. With --config, --catalog or --demo, those tools'
schemas are held against the recorded calls too.

--record runs programs with the real tools, and writes NAME.recording.json beside each.
--from-run makes the same from the journal of a run that has already happened, and calls nothing.`,
		Example: `  codemode test --record report.js --config .mcp.json
  codemode test --from-run run.json report.js
  codemode test --junit report.xml programs/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			defer f.close()
			makes := f.record || f.fromRun != ""
			switch {
			case makes && f.junit != "":
				return usageError(cmd, "--junit reports a replay, so it cannot go with --record or --from-run")
			case !makes && f.patterns != nil:
				return usageError(cmd, "--mask needs --record or --from-run")
			case f.fromRun != "" && len(paths) > 1:
				return usageError(cmd, "--from-run takes at most one program")
			case f.fromRun == "" && f.record && len(paths) == 0:
				return usageError(cmd, "name the programs to record, as in: codemode test --record report.js")
			case f.fromRun != "":
				return f.recordJournal(cmd.Context(), paths)
			case f.record:
				return f.recordLive(cmd.Context(), paths)
			}
			return f.replay(cmd, paths)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.record, "record", false, "run the programs for real, and record them")
	flags.StringVar(&f.fromRun, "from-run", "", "make the recording from a `JOURNAL` that run --journal wrote")
	flags.Func("mask", "keep text that matches `REGEXP` out of the recording (repeatable)", func(text string) error {
		pattern, err := regexp.Compile(text)
		f.patterns = append(f.patterns, pattern)
		return err
	})
	flags.StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the tests that pass too")
	f.register(cmd)
	registerLimits(cmd, &f.options.Limits)
	return cmd
}

func (f *testFlags) recordLive(ctx context.Context, programs []string) error {
	f.options.Approver = approval.Terminal()
	if err := f.openEngine(ctx); err != nil {
		return err
	}
	for _, program := range programs {
		made, err := recording.Record(ctx, f.engine, program, &recording.Masks{Secrets: f.secrets, Patterns: f.patterns})
		if failure := reportRecording(program, made, err); failure != nil {
			f.explainMissingTools(fmt.Sprint(err))
			return failure
		}
	}
	_ = f.reportUnavailable() // A program may have caught that failure, and its test now expects it.
	return nil
}

func (f *testFlags) recordJournal(ctx context.Context, paths []string) error {
	journal, err := recording.LoadJournal(f.fromRun)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(f.fromRun, filepath.Ext(f.fromRun)), ".journal")
	program := append(paths, stem+".js")[0]
	if err := errors.Join(f.loadConfig(), f.openReplayEngine()); err != nil {
		return err
	}
	made, err := recording.FromRun(ctx, f.engine, journal, program, &recording.Masks{Secrets: f.secrets, Patterns: f.patterns})
	return reportRecording(program, made, err)
}

func reportRecording(program string, made *recording.Made, err error) error {
	if _, failed := errors.AsType[*recording.NotRecorded](err); failed {
		_ = printText(os.Stderr, fmt.Sprintf("codemode: %s: %v", program, err))
		return programFailed
	} else if err != nil {
		return err
	}
	if err := printText(os.Stdout, fmt.Sprintf("recorded %s of %s in %s", count(made.Calls, "call"), program, made.Path)); err != nil {
		return err
	}
	if made.Adjusted {
		warn("masking changed what the program gives, so the test expects what it gives on the masked data")
	}
	switch {
	case made.Problems != nil:
		_ = printText(os.Stderr, "codemode: the program does not pass against this recording:\n"+indent(made.Problems))
	case made.Failure != "":
		warn("the program failed, and the test expects that: %s", made.Failure)
	default:
		return nil
	}
	return programFailed
}

func (f *testFlags) replay(cmd *cobra.Command, paths []string) error {
	var live *runtime.Catalog
	if f.configPath != "" || f.catalogPaths != nil || f.demo {
		if err := f.openAllTools(cmd); err != nil {
			return err
		}
		live = f.catalog
		_ = f.reportUnavailable() // That fails the tests that use the server.
	}
	if err := f.openReplayEngine(); err != nil {
		return err
	}
	began := time.Now()
	verdicts, err := recording.Replay(cmd.Context(), f.engine, live, paths...)
	if errors.Is(err, recording.ErrNoRecording) {
		warn("%v", err)
		return programFailed
	} else if err != nil {
		return err
	}
	report, passed := f.describe(verdicts)
	err = printText(os.Stdout, fmt.Sprintf("%s%d passed, %d failed, %v", report, passed, len(verdicts)-passed, time.Since(began).Round(time.Millisecond)))
	if err = errors.Join(err, f.writeJUnit(verdicts)); err == nil && passed < len(verdicts) {
		return programFailed
	}
	return err
}

func (f *testFlags) describe(verdicts []recording.Verdict) (report string, passed int) {
	var text strings.Builder
	for _, verdict := range verdicts {
		switch {
		case verdict.Err != nil:
			fmt.Fprintf(&text, "FAIL %s\n%s\n", verdict.Path, indent([]string{strings.TrimPrefix(verdict.Err.Error(), verdict.Path+": ")}))
		case !verdict.Passed():
			fmt.Fprintf(&text, "FAIL %s\n%s\n", verdict.Path, indent(verdict.Problems))
		default:
			if passed++; f.verbose {
				fmt.Fprintf(&text, "ok   %s\n", verdict.Path)
			}
		}
	}
	return text.String(), passed
}

func (f *testFlags) writeJUnit(verdicts []recording.Verdict) error {
	if f.junit == "" {
		return nil
	}
	report, err := recording.JUnit(verdicts)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(f.junit), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(f.junit, report, 0o666)
}

func indent(problems []string) string {
	return "  " + strings.ReplaceAll(strings.Join(problems, "\n"), "\n", "\n  ")
}
