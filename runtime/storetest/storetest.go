// Package storetest holds an implementation of runtime.Store to what an engine relies on.
//
//	func TestStore(t *testing.T) {
//		storetest.Run(t, func() runtime.Store { return mystore.Open(address) })
//	}
package storetest

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// Run tests a store that starts empty. Each call of open gives a handle to that same store, as a replica would have.
func Run(t *testing.T, open func() runtime.Store) {
	store := open()
	put := func(t *testing.T, key runtime.Key, value []byte, ttl time.Duration) {
		t.Helper()
		if err := store.Put(t.Context(), key, value, ttl); err != nil {
			t.Fatal(err)
		}
	}
	want := func(t *testing.T, key runtime.Key, value string) {
		t.Helper()
		if got, err := open().Get(t.Context(), key); err != nil || string(got) != value || (got == nil) != (value == "") {
			t.Fatalf("%q holds %q, %v; want %q", key, got, err, value)
		}
	}
	swap := func(t *testing.T, key runtime.Key, old, value []byte, swaps bool) {
		t.Helper()
		if swapped, err := store.Swap(t.Context(), key, old, value, time.Hour); err != nil || swapped != swaps {
			t.Fatalf("swapping %q for %q gave %v, %v", old, value, swapped, err)
		}
	}

	t.Run("keys are apart, and values keep their bytes", func(t *testing.T) {
		keys := []runtime.Key{{Caller: "a", Name: "b:c"}, {Caller: "a:b", Name: "c"}, {Name: "a:b:c"}, {Caller: "A", Name: "b:c"}, {Caller: "..", Name: "../\x00"}}
		for i, key := range keys {
			put(t, key, []byte("\xff\x00"+strconv.Itoa(i)), time.Hour)
		}
		for i, key := range keys {
			want(t, key, "\xff\x00"+strconv.Itoa(i))
			put(t, key, nil, time.Hour)
			want(t, key, "")
		}
	})
	t.Run("entries expire", func(t *testing.T) {
		key := runtime.Key{Name: "brief"}
		put(t, key, []byte("1"), 10*time.Millisecond)
		time.Sleep(30 * time.Millisecond)
		want(t, key, "")
		swap(t, key, nil, []byte("2"), true)
	})
	t.Run("a swap needs the old value", func(t *testing.T) {
		key, one, two := runtime.Key{Name: "swap"}, []byte("1"), []byte("2")
		swap(t, key, one, two, false)
		swap(t, key, nil, one, true)
		swap(t, key, nil, two, false)
		swap(t, key, two, nil, false)
		if err := store.Sync(t.Context()); err != nil {
			t.Fatal(err)
		}
		want(t, key, "1")
		swap(t, key, one, nil, true)
		want(t, key, "")
	})
	t.Run("of many swaps at once, one wins", func(t *testing.T) {
		key, winners := runtime.Key{Name: "race"}, make(chan string, 16)
		var all sync.WaitGroup
		for i := range cap(winners) {
			replica := open()
			all.Go(func() {
				swapped, err := replica.Swap(t.Context(), key, nil, []byte(strconv.Itoa(i)), time.Hour)
				if err != nil {
					t.Error(err)
				} else if swapped {
					winners <- strconv.Itoa(i)
				}
			})
		}
		if all.Wait(); len(winners) != 1 {
			t.Fatalf("%d swaps won", len(winners))
		}
		want(t, key, <-winners)
	})
}
