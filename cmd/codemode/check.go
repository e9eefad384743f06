package main

import "github.com/spf13/cobra"

func checkCommand() *cobra.Command {
	var (
		program programFlags
		setup   setup
	)
	cmd := &cobra.Command{
		Use:   "check {FILE | - | -e CODE}",
		Short: "Check a program without running it",
		Long: `Check a program's syntax, its tool names and its literal arguments, without calling any tool.
A program that passes prints nothing. The exit status is 1 when there is a fault.`,
		Example: "  codemode check --catalog github.json triage.js",
		RunE: func(cmd *cobra.Command, args []string) error {
			defer setup.close()
			source, err := program.read(cmd.Context(), args)
			if err != nil {
				return err
			}
			if err := setup.openEngine(cmd.Context()); err != nil {
				return err
			}
			result, err := setup.engine.Check(cmd.Context(), source)
			return program.print(&setup, result, err)
		},
	}
	program.register(cmd)
	setup.register(cmd)
	return cmd
}
