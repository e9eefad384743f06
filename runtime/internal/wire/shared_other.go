//go:build !linux

package wire

import (
	"os"
	"runtime"
)

// NewMailboxes returns nils: here the pipes carry everything.
func NewMailboxes() (*Mailboxes, *os.File) { return nil, nil }

// MapMailboxes returns nil.
func MapMailboxes(int) *Mailboxes { return nil }

// Unmap has nothing to free.
func (*Mailboxes) Unmap() {}

// Widen does nothing.
func Widen(*os.File) {}

func yieldCore() { runtime.Gosched() }
