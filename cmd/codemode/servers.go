package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpserver"
)

// A serversReport is what servers --json prints.
type serversReport struct {
	Servers     []mcpclient.Status `json:"servers"`
	SchemaBytes int                `json:"schemaBytes"` // what the servers would send a model themselves
	ModelBytes  int                `json:"modelBytes"`  // execute, search and the direct tools
}

func serversCommand() *cobra.Command {
	var (
		setup  setup
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "Show each server of the config, and how much of its schemas the model is spared",
		Long: `Connect to each server of the config and show its state, its tools, how many of those are writes that
need no approval, and the size of its schemas. The exit status is 2 when a server is unavailable.`,
		Example: "  codemode servers --config .mcp.json",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if setup.configPath == "" {
				return usageError(cmd, "give --config FILE")
			}
			defer setup.close()
			if err := setup.openAllTools(cmd); err != nil {
				return err
			}
			if err := setup.openEngine(cmd.Context()); err != nil {
				return err
			}
			listed, err := json.Marshal(mcpserver.Tools(setup.engine))
			if err != nil {
				return err
			}
			report := serversReport{Servers: orEmpty(setup.client.Status()), ModelBytes: len(listed)}
			for _, server := range report.Servers {
				report.SchemaBytes += server.SchemaBytes
				report.ModelBytes += server.DirectBytes
			}
			if asJSON {
				err = printJSON(report)
			} else {
				err = printText(os.Stdout, report.table())
			}
			failed := func(s mcpclient.Status) bool { return s.State != mcpclient.Ready && s.State != mcpclient.Skipped }
			if err == nil && slices.ContainsFunc(report.Servers, failed) {
				return badSetup
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	setup.register(cmd)
	return cmd
}

func (r serversReport) table() string {
	var text, notes strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SERVER\tSTATE\tTOOLS\tDENIED\tDIRECT\tUNAPPROVED WRITES\tSCHEMA BYTES\tAS DECLARATIONS")
	for _, server := range r.Servers {
		name := oneLine(server.Name)
		fmt.Fprintf(table, "%s\t%s", name, server.State)
		for _, n := range []int{server.Tools, server.Denied, server.Direct, server.UnapprovedWrites, server.SchemaBytes, server.DeclarationBytes} {
			cell := "-"
			if server.State == mcpclient.Ready {
				cell = thousands(n)
			}
			fmt.Fprint(table, "\t", cell)
		}
		fmt.Fprintln(table)
		if server.Reason != "" {
			fmt.Fprintf(&notes, "%s: %s\n", name, server.Reason)
		}
		if len(server.Unmatched) > 0 {
			fmt.Fprintf(&notes, "%s: no tool matches these patterns of the policy: %s\n", name, strings.Join(server.Unmatched, ", "))
		}
	}
	_ = table.Flush() // A strings.Builder takes every write.
	if notes.Len() > 0 {
		text.WriteString("\n" + notes.String())
	}
	fmt.Fprintf(&text, "\nThe servers' own tool lists take %s. Through codemode the model gets %s.",
		count(r.SchemaBytes, "byte"), count(r.ModelBytes, "byte"))
	return text.String()
}
