package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/runtime"
)

func runCommand() *cobra.Command {
	var (
		program programFlags
		setup   setup
		journal journalFlags
	)
	cmd := &cobra.Command{
		Use:   "run {FILE | - | -e CODE}",
		Short: "Run a program and print what a model would read",
		Long: `Run a program and print what a model would read: the returned value, or the failure.
The program's console output goes to standard error. The exit status is 1 when the program fails.`,
		Example: `  codemode run --demo -e 'return (await tools.demo.team()).length'
  codemode run --config .mcp.json --mount ./data report.js`,
		RunE: func(cmd *cobra.Command, args []string) error {
			defer setup.close()
			source, err := program.read(cmd.Context(), args)
			if err != nil {
				return err
			}
			result, err := journal.run(cmd.Context(), &setup, source)
			if result == nil {
				return err
			}
			err = program.print(&setup, result, err)
			if isTerminal(os.Stderr) {
				warn("%s", summary(result))
			}
			return cmp.Or(journal.keep(&setup, result), err)
		},
	}
	program.register(cmd)
	journal.register(cmd)
	setup.register(cmd)
	registerLimits(cmd, &setup.options.Limits)
	return cmd
}

func summary(result *runtime.Result) string {
	returned := 0
	for _, call := range result.Calls {
		returned += call.Bytes
	}
	took := result.Duration.Round(time.Millisecond)
	if took < 10*time.Millisecond {
		took = result.Duration.Round(10 * time.Microsecond)
	}
	return fmt.Sprintf("%s, tools returned %s, the model reads %s, %v",
		count(len(result.Calls), "call"), count(returned, "byte"), count(len(result.Text), "byte"), took)
}
