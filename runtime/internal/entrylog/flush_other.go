//go:build !linux

package entrylog

import "os"

func flushData(file *os.File) error { return file.Sync() }
