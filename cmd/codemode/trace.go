package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/bridge/trace"
)

func traceCommand() *cobra.Command {
	var asHTML bool
	cmd := &cobra.Command{
		Use:   "trace JOURNAL [--html [PAGE]]",
		Short: "Show a run's journal as a timeline",
		Long: `Show the journal that run --journal wrote: each call with its time, overlap, size and error, and
the bytes that the model did not have to read. --html gives one self-contained page that also holds
the arguments and results, in the file PAGE or else on standard output.`,
		Example: `  codemode run --demo --journal run.json report.js
  codemode trace run.json
  codemode trace run.json --html run.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 && (len(args) != 2 || !asHTML) {
				return usageError(cmd, "give one journal, as run --journal FILE writes it")
			}
			if filepath.Ext(args[0]) == ".html" { // trace --html PAGE JOURNAL
				slices.Reverse(args)
			}
			journal, err := recording.LoadJournal(args[0])
			switch {
			case err != nil:
				return err
			case !asHTML:
				return printText(os.Stdout, trace.Text(journal))
			case len(args) == 1:
				return printText(os.Stdout, trace.HTML(journal))
			}
			if _, err := recording.LoadJournal(args[1]); err == nil {
				return usageError(cmd, "the page would replace the journal "+args[1])
			}
			return recording.WriteFile(args[1], []byte(trace.HTML(journal)))
		},
	}
	cmd.Flags().BoolVar(&asHTML, "html", false, "give an HTML page")
	return cmd
}
