package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/codemode/codemode/codegen"
)

func usageError(cmd *cobra.Command, problem string) error {
	return errors.New(problem + "; see '" + cmd.CommandPath() + " --help'")
}

// noArguments is cobra.NoArgs, whose message takes every argument for a misspelled command.
func noArguments(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case cmd.Flags().Lookup("config") != nil && slices.Contains([]string{".json", ".jsonc", ".toml"}, filepath.Ext(args[0])):
		return usageError(cmd, cmd.Name()+" takes only flags: write --config "+args[0])
	}
	return usageError(cmd, cmd.Name()+" takes only flags, and was given '"+args[0]+"'")
}

// needsCommand runs a command that only holds others. Cobra would print its help on standard output and succeed, which
// neither an MCP client that forgot "serve" nor a shell that sources "completion" would notice.
func needsCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		cmd.SetOut(os.Stderr)
		_ = cmd.Help()
		return badSetup
	}
	problem := fmt.Sprintf("unknown command %q", args[0])
	if looksLikeProgram(args[0]) {
		return fmt.Errorf("%s: did you mean 'codemode run %s'?", problem, args[0])
	}
	var names []string
	for _, choice := range cmd.Commands() {
		names = append(names, choice.Name())
	}
	return didYouMean(cmd, problem, args[0], names)
}

func flagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	switch {
	case ok && cmd.HasSubCommands() && cmd.Flags().NArg() > 0: // The flag may be right for the command that was meant.
		return needsCommand(cmd, cmd.Flags().Args())
	case !ok || len(unknown.GetSpecifiedName()) == 1:
		return usageError(cmd, err.Error())
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return didYouMean(cmd, err.Error(), "--"+unknown.GetSpecifiedName(), names)
}

func didYouMean(cmd *cobra.Command, problem, typed string, names []string) error {
	if nearest, ok := codegen.Nearest(typed, names); ok {
		return fmt.Errorf("%s: did you mean %s?", problem, nearest)
	}
	return usageError(cmd, problem)
}

func looksLikeProgram(path string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts"}, filepath.Ext(path))
}
