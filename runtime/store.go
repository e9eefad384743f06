package runtime

import (
	"context"
	"errors"
	"time"
)

// Store holds what outlives a run: stored values and journals. It must be safe
// for concurrent use. Entries expire, and are never evicted before they do.
type Store interface {
	// Get returns the entry, or nil if there is none.
	Get(ctx context.Context, key Key) ([]byte, error)
	// Put sets the entry, which expires after ttl. A nil value removes it.
	Put(ctx context.Context, key Key, value []byte, ttl time.Duration) error
	// Swap is Put if the entry now equals old, as one atomic step. A nil old stands for no entry.
	Swap(ctx context.Context, key Key, old, value []byte, ttl time.Duration) (swapped bool, err error)
	// Sync returns once every change that this handle has made or seen would survive a power failure. Until then
	// one may undo the latest changes, but never a change without all that followed it.
	Sync(ctx context.Context) error
}

// Key names an entry of a [Store]. Both parts are arbitrary text. Values are never empty.
type Key struct{ Caller, Name string }

// ErrStoreFull is the error of a store that has no room for an entry.
var ErrStoreFull = errors.New("the store is full")
