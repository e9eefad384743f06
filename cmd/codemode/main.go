// Command codemode runs programs that call tools, and serves that ability to MCP clients.
// docs/commands.md is its manual.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// An exitStatus ends a command that has already said what went wrong. Any other error is printed, and counts
// as wrong usage or set-up.
type exitStatus int

const (
	programFailed exitStatus = 1
	badSetup      exitStatus = 2
)

func (exitStatus) Error() string { return "the command failed" }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	err := rootCommand().ExecuteContext(ctx)
	if err == nil {
		return
	}
	status, reported := errors.AsType[exitStatus](err)
	if !reported {
		warn("%v", err)
		status = badSetup
	}
	os.Exit(int(status))
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "codemode",
		Short: "Run JavaScript programs that call tools, so that a model reads only the answer",
		Example: `  codemode types --demo
  codemode run --demo -e 'return (await tools.demo.team()).length'
  codemode serve --config .mcp.json`,
		Args:          cobra.ArbitraryArgs,
		RunE:          needsCommand,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("codemode {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(
		runCommand(),
		checkCommand(),
		typesCommand(),
		searchCommand(),
		testCommand(),
		traceCommand(),
		serveCommand(),
		agentCommand(),
		serversCommand(),
		loginCommand(),
		versionCommand(),
	)
	organizeHelp(root)
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // It has just been added.
	completion.Args, completion.RunE = cobra.ArbitraryArgs, needsCommand
	return root
}
