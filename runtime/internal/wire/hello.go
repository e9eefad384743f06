package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	// WorkerArg is the argument that makes a binary a worker.
	WorkerArg = "--codemode-worker"
	// MailboxesArg follows it when the file after the standard streams holds mailboxes.
	MailboxesArg = "--mailboxes"
	// ExitOutOfMemory is the exit status of a worker that passed its memory limit.
	ExitOutOfMemory = 77
	// Headroom is a worker's address space beyond its run's memory: thread stacks, and Go's heap grows in large steps.
	Headroom = 64 << 20

	// version changes with any change to the frames or the messages.
	version  = 1
	greeting = "codemode worker "
	// maxNoise bounds what other packages' init functions may print before the greeting.
	maxNoise = 1 << 20
)

// Hello is a worker's first words.
type Hello struct {
	Version int `json:"version"`
	// Baseline is the memory that the worker has mapped before any program, in bytes.
	Baseline int64 `json:"baseline"`
}

// Greet sends a worker's hello, ahead of all frames.
func Greet(w io.Writer, baseline int64) error {
	hello, err := json.Marshal(Hello{Version: version, Baseline: baseline})
	if err == nil {
		_, err = fmt.Fprintf(w, "\n%s%s\n", greeting, hello)
	}
	return err
}

// ReadHello reads a worker's hello, and skips whatever was printed before it.
func (r *Reader) ReadHello() (Hello, error) {
	var hello Hello
	for skipped := 0; skipped < maxNoise; {
		line, err := r.in.ReadSlice('\n')
		if text, found := bytes.CutPrefix(line, []byte(greeting)); found && err == nil {
			if err := json.Unmarshal(text, &hello); err != nil || hello.Version != version {
				return hello, errors.New("the worker was built with another version of codemode")
			}
			r.mail.piped = uint64(r.in.Buffered()) // The writer of frames counts from here.
			return hello, nil
		}
		if len(line) == 0 {
			return hello, err
		}
		skipped += len(line)
	}
	return hello, errors.New("it printed no worker's greeting")
}
