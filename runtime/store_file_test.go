package runtime

import (
	"errors"
	"testing"
	"time"
)

func TestAFullFileStoreRefusesAndEvictsNothingLive(t *testing.T) {
	store, err := NewFileStore(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	value := make([]byte, 1000)
	store.(*fileStore).capacity = 2 * (blockSize + 1000)
	put := func(name string, ttl time.Duration) error { return store.Put(t.Context(), Key{Name: name}, value, ttl) }
	if err := errors.Join(put("live", time.Hour), put("expired", time.Nanosecond), put("second", time.Hour), put("live", time.Hour)); err != nil {
		t.Fatal(err)
	}
	err = put("third", time.Hour)
	if live, _ := store.Get(t.Context(), Key{Name: "live"}); !errors.Is(err, ErrStoreFull) || live == nil {
		t.Errorf("got %v, and %d bytes of the first entry", err, len(live))
	}
}
