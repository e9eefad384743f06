// Package shared holds what replicas agree on through a store: entries of JSON that change in
// atomic steps, and the leases by which one replica sees that another is still at work.
package shared

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/codemode/codemode/runtime"
)

// Entry is the place in a store of a T, which is kept as JSON.
type Entry[T any] struct {
	Store runtime.Store
	Key   runtime.Key
	// Life is how long the entry is kept after each change.
	Life time.Duration
	// SyncLater leaves it to the caller to have the store put a change on disk.
	SyncLater bool
}

// Load gives the zero T if there is no entry.
func (e Entry[T]) Load(ctx context.Context) (value T, found bool, err error) {
	value, text, err := e.load(ctx)
	return value, text != nil, err
}

func (e Entry[T]) load(ctx context.Context) (value T, text []byte, err error) {
	if text, err = e.Store.Get(ctx, e.Key); text != nil && err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, text, err
}

// Put sets the entry, whatever it held.
func (e Entry[T]) Put(ctx context.Context, value T) error {
	text, err := encode(value)
	if err != nil {
		return err
	}
	if err := e.Store.Put(ctx, e.Key, text, e.Life); err != nil {
		return err
	}
	return e.sync(ctx)
}

// Update changes the entry as one atomic step, unless change returns false. It may call change more than once.
func (e Entry[T]) Update(ctx context.Context, change func(*T) bool) (changed bool, err error) {
	for !changed {
		value, old, err := e.load(ctx)
		if err != nil || !change(&value) {
			return false, err
		}
		text, err := encode(value)
		if err != nil {
			return false, err
		}
		if changed, err = e.Store.Swap(ctx, e.Key, old, text, e.Life); err != nil {
			return false, err
		}
	}
	return true, e.sync(ctx)
}

func (e Entry[T]) sync(ctx context.Context) error {
	if e.SyncLater {
		return nil
	}
	return e.Store.Sync(ctx)
}

// encode keeps the bytes of the raw JSON inside a value, where json.Marshal would escape <, > and &.
func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

const (
	// leaseLength is how long a replica that has gone silent is still taken to be at work.
	leaseLength = 10 * time.Second
	// RenewEvery is how often a lease must be taken anew.
	RenewEvery = leaseLength / 4
)

// A Lease is the time until which its holder is taken to live. The zero Lease has run out.
type Lease struct{ time.Time }

// NewLease returns a lease from now. It is the same for up to RenewEvery, so that a record which holds it seldom changes.
func NewLease() Lease { return Lease{time.Now().Truncate(RenewEvery).Add(leaseLength)} }

// Held reports whether the lease has yet to run out. One that ends far too late is from before the clock was set back,
// and a holder that lives would have renewed it.
func (l Lease) Held() bool {
	left := time.Until(l.Time)
	return left > 0 && left < 6*leaseLength
}
