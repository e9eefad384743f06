//go:build !linux && !darwin && !windows

package fsshim

import "os"

// On other systems, an Info holds what fs.FileInfo gives.

func addSystemInfo(*Info, any)             {}
func addBirthTime(*Info, *os.Root, string) {}
