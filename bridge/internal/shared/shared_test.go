package shared_test

import (
	"encoding/json"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

type record struct {
	Count int
	Raw   json.RawMessage
	Lease shared.Lease
}

func TestUpdatesAtOnceAllCount(t *testing.T) {
	entry := shared.Entry[record]{Store: runtime.NewMemoryStore(1 << 20), Life: time.Hour}
	_, found, err := entry.Load(t.Context())
	expect.NoError(t, err)
	expect.Equal(t, found, false)

	expect.NoError(t, entry.Put(t.Context(), record{Raw: json.RawMessage(`"<&>"`), Lease: shared.NewLease()}))
	var all sync.WaitGroup
	for i := range 100 {
		all.Go(func() {
			changed, err := entry.Update(t.Context(), func(r *record) bool { r.Count++; return i%2 == 0 })
			if err != nil || changed != (i%2 == 0) {
				t.Errorf("update %d gave %v, %v", i, changed, err)
			}
		})
	}
	all.Wait()
	got, _, err := entry.Load(t.Context())
	expect.NoError(t, err)
	expect.Equal(t, got.Count, 50)
	expect.Equal(t, string(got.Raw), `"<&>"`)
	expect.Equal(t, got.Lease.Held(), true)
	expect.Equal(t, shared.Lease{}.Held(), false)
}

func TestALeaseFromBeforeTheClockWasSetBackHasRunOut(t *testing.T) {
	expect.Equal(t, shared.Lease{Time: shared.NewLease().Add(time.Hour)}.Held(), false)
	expect.Equal(t, shared.Lease{Time: shared.NewLease().Add(5 * time.Second)}.Held(), true) // Replicas' clocks differ.
}
