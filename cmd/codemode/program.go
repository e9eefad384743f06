package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/runtime"
)

// programFlags belong to the commands that take a program: from a file, standard input or the command line.
type programFlags struct {
	code   string
	asJSON bool
}

func (f *programFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.code, "eval", "e", "", "take the program from `CODE` instead of a file")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the value, text, error, calls and logs as one JSON object")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		given := len(args)
		if cmd.Flags().Changed("eval") {
			given++
		}
		if given != 1 {
			return usageError(cmd, "give one program: a FILE, - for standard input, or -e CODE")
		}
		return nil
	}
}

func (f *programFlags) read(ctx context.Context, args []string) (string, error) {
	source := f.code
	if len(args) == 1 {
		var err error
		// One byte over the limit is enough for the engine to refuse the program.
		source, err = readText(ctx, args[0], runtime.MaxSource+1)
		if err != nil && strings.ContainsAny(args[0], " (") && !looksLikeProgram(args[0]) {
			return "", fmt.Errorf("cannot read the program %q: %w; code goes after -e", args[0], err)
		} else if err != nil {
			return "", fmt.Errorf("cannot read the program %s: %w", args[0], err)
		}
	}
	if strings.TrimSpace(source) == "" {
		return "", errors.New("the program is empty")
	}
	return source, nil
}

// print shows what an engine gave, and returns the error that the command should end with.
func (f *programFlags) print(setup *setup, result *runtime.Result, err error) error {
	failure, failed := errors.AsType[*runtime.RunError](err)
	if err != nil && !failed {
		return err
	}
	setup.explainMissingTools(fmt.Sprint(err))
	if f.asJSON {
		err = printJSON(newReport(result, failure))
	} else {
		err = printResult(result)
	}
	if err == nil && failed {
		return programFailed
	}
	return err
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
