//go:build !linux

package sandbox

import "runtime"

func confine() error { return nil }

// MappedBytes returns how much of the memory limit the calling process already takes.
func MappedBytes() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys)
}
