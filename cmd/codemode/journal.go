package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

// journalFlags choose how run uses the journal: to keep a trace, to repair a run, or to replay one.
type journalFlags struct {
	path, retry, replay string
}

func (f *journalFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "journal", "", "write the run's journal to `FILE`, for trace and test --from-run")
	flags.StringVar(&f.retry, "retry", "", "repair the failed run with this `ID`: its writes are not made again")
	flags.StringVar(&f.replay, "replay", "", "answer every call from a `RECORDING`, and start no server")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case f.retry != "" && f.replay != "":
			return usageError(cmd, "give --retry or --replay, not both")
		// An empty variable in a script must not turn a repair or a replay into real writes.
		case f.retry == "" && flags.Changed("retry"), f.replay == "" && flags.Changed("replay"):
			return usageError(cmd, "--retry and --replay need a value")
		case f.path != "":
			return recording.CheckWritable(f.path)
		}
		return nil
	}
}

// run opens an engine, and returns what its Run does.
func (f *journalFlags) run(ctx context.Context, setup *setup, source string) (*runtime.Result, error) {
	if f.replay != "" {
		return f.runReplay(ctx, setup, source)
	}
	setup.options.Approver = approval.Terminal()
	if err := setup.openEngine(ctx); err != nil {
		return nil, err
	}
	options := []runtime.RunOption{runtime.WithRetry(f.retry)}
	if f.path != "" {
		options = append(options, runtime.WithJournal())
	}
	return setup.engine.Run(ctx, source, options...)
}

func (f *journalFlags) runReplay(ctx context.Context, setup *setup, source string) (*runtime.Result, error) {
	if err := errors.Join(setup.loadConfig(), setup.openReplayEngine()); err != nil {
		return nil, err
	}
	result, differences, err := recording.Try(ctx, setup.engine, f.replay, source)
	if differences != nil {
		_ = printText(os.Stderr, "codemode: this differs from the recorded run:\n"+indent(differences))
	}
	return result, err
}

// keep writes the run's journal, if one was asked for.
func (f *journalFlags) keep(setup *setup, result *runtime.Result) error {
	if f.path == "" {
		return nil
	}
	if err := recording.SaveJournal(f.path, result.Journal, &recording.Masks{Secrets: setup.secrets}); err != nil {
		return fmt.Errorf("the run has ended, but its journal could not be written: %w", err)
	}
	return nil
}

// secrets lists those of the config and of --host-header, and the tokens of logins.
func (s *setup) secrets() []string {
	secrets := s.config.Secrets()
	if s.client != nil {
		secrets = s.client.Secrets()
	}
	for _, host := range s.options.Hosts {
		secrets = append(secrets, mcpconfig.HeaderSecrets(host.Header)...)
	}
	return secrets
}

// openReplayEngine starts an engine that reaches nothing, and keeps nothing.
func (s *setup) openReplayEngine() (err error) {
	var allowed runtime.Options
	if err := s.shims.apply(&allowed, true); err != nil {
		return err
	}
	s.options.Hosts = allowed.Hosts // for their secrets
	s.engine, err = runtime.New(&runtime.Options{Limits: s.options.Limits, Packages: allowed.Packages})
	if s.catalog == nil && err == nil {
		s.catalog = s.engine.Catalog()
	}
	return err
}
