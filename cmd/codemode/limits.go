package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"github.com/codemode/codemode/runtime"
)

// registerLimits adds the flags that bound a run.
func registerLimits(cmd *cobra.Command, limits *runtime.Limits) {
	*limits = runtime.DefaultLimits()
	flags := cmd.Flags()
	flags.Var(duration(&limits.Timeout), "timeout", "stop a run after this `DURATION` by the clock")
	flags.Var(duration(&limits.CPU), "cpu", "stop a run that has computed for this `DURATION`")
	flags.Var(size(&limits.Memory), "memory", "stop a run that needs more than this `SIZE` of memory")
	flags.Var(number(&limits.MaxCalls), "max-calls", "stop a run that makes more than `N` tool calls")
	flags.Var(number(&limits.Concurrency), "concurrency", "let `N` of a run's calls be in flight at once")
	flags.Var(number(&limits.MaxOutput), "max-output", "cut the text that the model reads to `N` bytes")
}

// A positive is a flag that refuses zero. The library would take zero as its default, and a user might mean
// "none" or "no limit" by it.
type positive[T ~int | ~int64] struct {
	value   *T
	parse   func(string) (T, error)
	format  func(T) string
	example string
}

func (p positive[T]) String() string { return p.format(*p.value) }
func (p positive[T]) Type() string   { return "value" }

func (p positive[T]) Set(text string) error {
	value, err := p.parse(text)
	if err != nil {
		return fmt.Errorf("write it like %s", p.example)
	}
	if value <= 0 {
		return errors.New("it must be more than zero")
	}
	*p.value = value
	return nil
}

func duration(value *time.Duration) positive[time.Duration] {
	return positive[time.Duration]{value, time.ParseDuration, time.Duration.String, "500ms, 30s or 5m"}
}

func number(value *int) positive[int] {
	return positive[int]{value, strconv.Atoi, strconv.Itoa, "100"}
}

func size(value *int64) positive[int64] {
	return positive[int64]{value, units.RAMInBytes, func(n int64) string { return units.BytesSize(float64(n)) }, "256MiB or 2GiB"}
}
