//go:build unix && !linux

package mcpclient

import "syscall"

// dieWithParent has nothing to ask of these systems, which always have a shell for the watcher.
func dieWithParent(*syscall.SysProcAttr) {}
