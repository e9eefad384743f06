package main

import (
	"os"

	"github.com/spf13/cobra"
)

func typesCommand() *cobra.Command {
	var (
		setup setup
		brief bool
	)
	cmd := &cobra.Command{
		Use:     "types",
		Short:   "Print the tools as TypeScript declarations",
		Example: "  codemode types --config .mcp.json > tools.d.ts",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer setup.close()
			if err := setup.openAllTools(cmd); err != nil {
				return err
			}
			render := setup.catalog.Declarations
			if brief {
				render = setup.catalog.Brief
			}
			if err := printText(os.Stdout, render()); err != nil {
				return err
			}
			return setup.reportUnavailable()
		},
	}
	cmd.Flags().BoolVar(&brief, "brief", false, "print one line for each tool")
	setup.register(cmd)
	return cmd
}
