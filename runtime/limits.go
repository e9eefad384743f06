package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Limits bound one run. Zero means the default.
type Limits struct {
	// Timeout bounds the wall clock, not counting a wait for approval. Default: 5 minutes.
	Timeout time.Duration
	// CPU bounds the time spent computing. Default: 30 seconds.
	CPU time.Duration
	// Memory bounds the run's memory, in bytes. Default: 512 MiB. Least: 16 MiB.
	Memory int64
	// MaxCalls bounds the tool calls. Searches and file operations do not count. Default: 10,000.
	MaxCalls int
	// Concurrency bounds the calls in flight; more wait their turn. Default: 32.
	Concurrency int
	// MaxOutput bounds the text that the model reads, in bytes. Default: 40,000. Least: 500.
	MaxOutput int
}

// MaxSource is the size of the largest program, in bytes.
const MaxSource = 1 << 20

const (
	minMemory = 16 << 20
	minOutput = 500
)

// DefaultLimits returns the limits that hold where none is given.
func DefaultLimits() Limits {
	return Limits{
		Timeout:     5 * time.Minute,
		CPU:         30 * time.Second,
		Memory:      512 << 20,
		MaxCalls:    10_000,
		Concurrency: 32,
		MaxOutput:   40_000,
	}
}

// over fills l's zero fields from base, and checks the outcome.
func (l Limits) over(base Limits) (Limits, error) {
	l = Limits{
		Timeout:     cmp.Or(l.Timeout, base.Timeout),
		CPU:         cmp.Or(l.CPU, base.CPU),
		Memory:      cmp.Or(l.Memory, base.Memory),
		MaxCalls:    cmp.Or(l.MaxCalls, base.MaxCalls),
		Concurrency: cmp.Or(l.Concurrency, base.Concurrency),
		MaxOutput:   cmp.Or(l.MaxOutput, base.MaxOutput),
	}
	switch {
	case l.Timeout < 0 || l.CPU < 0 || l.MaxCalls < 0 || l.Concurrency < 0:
		return l, errors.New("a limit cannot be negative")
	case l.Memory < minMemory:
		return l, fmt.Errorf("the memory limit must be at least %s", formatBytes(minMemory))
	case l.MaxOutput < minOutput:
		return l, fmt.Errorf("the output limit must be at least %d bytes", minOutput)
	}
	return l, nil
}

func formatBytes(n int64) string {
	return fmt.Sprintf("%.6g MiB", float64(n*10>>20)/10)
}
