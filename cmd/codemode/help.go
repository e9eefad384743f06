package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A flagGroup is a section of --help. Flags that are in none are a command's own, and come first.
type flagGroup struct{ title, names string }

var flagGroups = []flagGroup{
	{"Tools", "config catalog demo read-only approve"},
	{"Files, network and packages (off by default)", "mount quota allow-host host-header package"},
	{"Limits", "timeout cpu memory max-calls concurrency max-output"},
	{"State", "state store"},
	{"Log", "log-level log-format log-data"},
}

// organizeHelp groups the flags in --help, and lets a shell complete their values.
func organizeHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("grouped", groupedUsages)
	root.SetUsageTemplate(strings.NewReplacer(
		".LocalFlags.FlagUsages", "grouped .LocalFlags",
		"{{if .Runnable}}", "{{if not .HasSubCommands}}", // See needsCommand.
	).Replace(root.UsageTemplate()))
	choices := map[string]string{
		"api": "responses chat anthropic", "mode": "program direct", "approve": "writes",
		"log-level": "debug info warn error", "log-format": "text json",
	}
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
		for name, values := range choices {
			// A command without that flag refuses.
			_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(strings.Fields(values), cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

func groupedUsages(flags *pflag.FlagSet) string {
	section := func(group int) string {
		some := pflag.NewFlagSet("", pflag.ContinueOnError)
		some.SortFlags = false
		flags.VisitAll(func(flag *pflag.Flag) {
			if group == slices.IndexFunc(flagGroups, func(g flagGroup) bool { return slices.Contains(strings.Fields(g.names), flag.Name) }) {
				some.AddFlag(flag)
			}
		})
		return some.FlagUsages()
	}
	text := section(-1)
	for i, group := range flagGroups {
		if usages := section(i); usages != "" {
			text += "\n" + group.title + ":\n" + usages
		}
	}
	return text
}
