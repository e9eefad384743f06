package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText gives the first limit bytes of a file as UTF-8. The path "-" is standard input.
func readText(ctx context.Context, path string, limit int64) (string, error) {
	var text []byte
	read := make(chan error, 1)
	go func() { // Reading a terminal or a pipe cannot be interrupted, and Ctrl-C must still work.
		file, err := os.Stdin, error(nil)
		if path != "-" {
			if file, err = os.Open(path); err == nil {
				defer file.Close()
			}
		}
		if err == nil {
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
