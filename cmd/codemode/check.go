package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/runtime"
)

func checkCommand() *cobra.Command {
	var (
		program programFlags
		setup   setup
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "check {FILE | - | -e CODE}",
		Short: "Check a program without running it",
		Long: `Check a program's syntax, its tool names and its literal arguments, without calling any tool.
A program that passes prints nothing. The exit status is 1 when there is a fault.`,
		Example: "  codemode check --catalog github.json triage.js",
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := program.read(cmd.Context(), args)
			if err != nil {
				return err
			}
			defer setup.close()
			if err := setup.openEngine(cmd.Context()); err != nil {
				return err
			}
			failure, err := splitFailure(setup.engine.Check(cmd.Context(), source))
			if err != nil {
				return err
			}
			_ = setup.reportUnavailable()
			var result runtime.Result
			if failure != nil {
				result.Text = failure.Error()
			}
			if asJSON {
				err = printJSON(newReport(&result, failure))
			} else {
				err = printText(os.Stdout, result.Text)
			}
			if err == nil && failure != nil {
				return programFailed
			}
			return err
		},
	}
	program.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the outcome as one JSON object, as run does")
	setup.register(cmd)
	return cmd
}
