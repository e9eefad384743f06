package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/runtime"
)

func runCommand() *cobra.Command {
	var (
		program programFlags
		setup   setup
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "run {FILE | - | -e CODE}",
		Short: "Run a program and print what a model would read",
		Long: `Run a program and print what a model would read: the returned value, or the failure.
The program's console output goes to standard error. The exit status is 1 when the program fails.`,
		Example: `  codemode run --demo -e 'return (await tools.demo.team()).length'
  codemode run --config .mcp.json --mount ./data report.js`,
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := program.read(cmd.Context(), args)
			if err != nil {
				return err
			}
			defer setup.close()
			if err := setup.openEngine(cmd.Context()); err != nil {
				return err
			}
			result, err := setup.engine.Run(cmd.Context(), source)
			failure, err := splitFailure(err)
			if err != nil {
				return err
			}
			_ = setup.reportUnavailable() // It is the program's failure only if the program needed that server.
			if asJSON {
				err = printJSON(newReport(result, failure))
			} else {
				err = printResult(result)
			}
			if isTerminal(os.Stderr) {
				warn("%s", summary(result))
			}
			if err == nil && failure != nil {
				return programFailed
			}
			return err
		},
	}
	program.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the value, text, error, calls and logs as one JSON object")
	setup.register(cmd)
	registerLimits(cmd, &setup.options.Limits)
	return cmd
}

func printResult(result *runtime.Result) error {
	// The text has the console output too when nothing was returned, or after a failure. Once is enough.
	if logs := strings.Join(result.Logs, "\n"); !strings.Contains("\n"+result.Text+"\n", "\n"+logs+"\n") {
		_ = printText(os.Stderr, logs)
	}
	if len(result.Images) > 0 {
		warn("the model would also get %s, which --json includes", count(len(result.Images), "image"))
	}
	return printText(os.Stdout, result.Text)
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
