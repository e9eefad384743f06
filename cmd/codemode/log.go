package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
)

// logFlags configure the log of a command that stays running. It goes to standard error.
type logFlags struct {
	level  slog.Level
	format string
	data   bool
}

func (f *logFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.TextVar(&f.level, "log-level", slog.LevelInfo, "log from this `LEVEL` up: debug, info, warn or error")
	flags.StringVar(&f.format, "log-format", "text", "log in this `FORMAT`: text or json")
	flags.BoolVar(&f.data, "log-data", false, "also log programs, arguments and results, which may hold secrets")
}

func (f *logFlags) logger() (*slog.Logger, error) {
	options := &slog.HandlerOptions{Level: f.level}
	switch f.format {
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	}
	return nil, fmt.Errorf("--log-format must be text or json, not %q", f.format)
}
