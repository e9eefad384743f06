//go:build unix

package sandbox

import "syscall"

// Attributes keeps a worker from the terminal, and from its Ctrl+C, which is the host's to handle.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
