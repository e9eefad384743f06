package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codemode/codemode/runtime"
)

// programFlags say where a program comes from: a file, standard input or the command line.
type programFlags struct{ code string }

func (f *programFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.code, "eval", "e", "", "take the program from `CODE` instead of a file")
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
		if source, err = readText(ctx, args[0], runtime.MaxSource+1); err != nil {
			return "", fmt.Errorf("cannot read the program %s: %w", args[0], err)
		}
	}
	if strings.TrimSpace(source) == "" {
		return "", errors.New("the program is empty")
	}
	return source, nil
}

// readText gives the first limit bytes of a file as UTF-8. The path "-" is standard input.
func readText(ctx context.Context, path string, limit int64) (string, error) {
	var text []byte
	read := make(chan error, 1)
	go func() { // Reading a terminal or a pipe cannot be interrupted, and Ctrl-C must still work.
		file, err := os.Stdin, error(nil)
		if path != "-" {
			file, err = os.Open(path)
		}
		if err == nil {
			defer file.Close()
			text, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), limit))
		}
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-read:
		if errors.Is(err, encoding.ErrInvalidUTF8) {
			err = errors.New("it is not UTF-8, or UTF-16 with a byte order mark: save it as UTF-8")
		} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // The caller names the file.
		}
		return string(text), err
	}
}
