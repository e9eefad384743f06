package runtime

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAFullFileStoreRefusesAndEvictsNothingLive(t *testing.T) {
	store := newFileStore(t, t.TempDir())
	value := make([]byte, 1000)
	store.capacity = 2 * (blockSize + 1000)
	put := func(name string, ttl time.Duration) error { return store.Put(t.Context(), Key{Name: name}, value, ttl) }
	if err := errors.Join(put("live", time.Hour), put("expired", time.Nanosecond), put("second", time.Hour), put("live", time.Hour)); err != nil {
		t.Fatal(err)
	}
	err := put("third", time.Hour)
	if live, _ := store.Get(t.Context(), Key{Name: "live"}); !errors.Is(err, ErrStoreFull) || live == nil {
		t.Errorf("got %v, and %d bytes of the first entry", err, len(live))
	}
}

func newFileStore(t *testing.T, dir string) *fileStore {
	store, err := NewFileStore(dir)
	if err != nil {
		t.Fatal(err)
	}
	return store.(*fileStore)
}

func TestAFileStoreThatCannotBeRewrittenTakesChanges(t *testing.T) {
	store := newFileStore(t, t.TempDir())
	obstacle := filepath.Join(store.path+".new", "full")
	put := func(size int) error { return store.Put(t.Context(), Key{}, make([]byte, size), time.Hour) }
	if err := errors.Join(os.MkdirAll(obstacle, 0o700), put(17<<20), put(1), put(2), os.RemoveAll(filepath.Dir(obstacle))); err != nil {
		t.Fatal(err)
	}
	store.rewriteFailed = store.rewriteFailed.Add(-2 * rewriteRetry)
	err := put(3)
	value, _ := store.Get(t.Context(), Key{})
	if info, _ := os.Stat(store.path); err != nil || len(value) != 3 || info.Size() > 1<<20 {
		t.Errorf("once there is room: %v, a value of %d bytes in a file of %d", err, len(value), info.Size())
	}
}

func TestASuspendedProcessHoldsNoWriterForever(t *testing.T) {
	dir := t.TempDir()
	suspended, store := newFileStore(t, dir), newFileStore(t, dir)
	if err := errors.Join(store.Put(t.Context(), Key{}, []byte("kept"), time.Hour), suspended.lock.Lock()); err != nil {
		t.Fatal(err)
	}
	defer suspended.lock.Close()
	store.patience = 10 * time.Millisecond
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() {
			err := store.Put(t.Context(), Key{}, nil, 0)
			if value, _ := store.Get(t.Context(), Key{}); err == nil || !strings.Contains(err.Error(), "may be suspended") || string(value) != "kept" {
				t.Errorf("got %v, and %q", err, value)
			}
		})
	}
	all.Wait()
}
