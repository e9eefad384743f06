package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/mcpserver"
)

func searchCommand() *cobra.Command {
	var setup setup
	limit := mcpserver.DefaultSearchLimit
	cmd := &cobra.Command{
		Use:               "search QUERY",
		Short:             "Print the declarations of the tools that match a query",
		Example:           "  codemode search --demo approve an expense",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			query := strings.TrimSpace(strings.Join(args, " "))
			if query == "" {
				return usageError(cmd, "give a few words to search for")
			}
			defer setup.close()
			if err := setup.openAllTools(cmd); err != nil {
				return err
			}
			found := setup.catalog.Search("", query, limit)
			if found == "" {
				warn("no tool matches %q", query)
			}
			if err := printText(os.Stdout, found); err != nil {
				return err
			}
			return setup.reportUnavailable()
		},
	}
	cmd.Flags().Var(number(&limit), "limit", "print at most `N` tools")
	setup.register(cmd)
	return cmd
}
