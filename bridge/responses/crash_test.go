package responses_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses/modeltest"
	"github.com/codemode/codemode/runtime"
)

// A fragile store is that of a machine whose power fails after some steps. A step is a change or a Sync.
type fragile struct {
	runtime.Store
	mu      sync.Mutex
	steps   int
	changes []change
	synced  int // how many of the changes are on disk
}

type change struct {
	key   runtime.Key
	value []byte
}

var errNoPower = errors.New("the power has failed")

func (f *fragile) step(do func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.steps--; f.steps < 0 {
		return errNoPower
	}
	return do()
}

func (f *fragile) Put(ctx context.Context, key runtime.Key, value []byte, ttl time.Duration) error {
	return f.step(func() error {
		f.changes = append(f.changes, change{key, value})
		return f.Store.Put(ctx, key, value, ttl)
	})
}

func (f *fragile) Swap(ctx context.Context, key runtime.Key, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	err = f.step(func() (err error) {
		if swapped, err = f.Store.Swap(ctx, key, old, value, ttl); swapped {
			f.changes = append(f.changes, change{key, value})
		}
		return err
	})
	return swapped, err
}

func (f *fragile) Sync(context.Context) error {
	return f.step(func() error {
		f.synced = len(f.changes)
		return nil
	})
}

// reboot gives what is left, with its leases run out: the changes that were synced, or with luck all of them.
func (f *fragile) reboot(t *testing.T, lucky bool) runtime.Store {
	f.mu.Lock()
	defer f.mu.Unlock()
	store, left, lease := runtime.NewMemoryStore(1<<20), f.changes, regexp.MustCompile(`"lease":"\d+`)
	if !lucky {
		left = left[:f.synced]
	}
	for _, c := range left {
		expect.NoError(t, store.Put(t.Context(), c.key, lease.ReplaceAll(c.value, []byte(`"lease":"2000`)), time.Hour))
	}
	return store
}

// The power fails at each step of a conversation in turn. The client then sends all that it had sent again, and goes on.
func TestPowerFailureRepeatsNoWrite(t *testing.T) {
	const first = "await tools.shop.pay({n: 1}); await tools.note(); await tools.shop.pay({n: 2}); await tools.note(); return 'done'"
	script := func(seen Conversation) Turn {
		if len(seen.Results) == 1 {
			return writes("await tools.shop.pay({n: 3}); return 'done'")
		}
		return modeltest.Echo(seen)
	}
	for _, stored := range []bool{false, true} {
		var paid sync.Map
		tools := []runtime.Tool{{Server: "shop", Name: "pay", Call: func(_ context.Context, args json.RawMessage) (runtime.Reply, error) {
			if _, again := paid.Swap(string(args), true); again {
				t.Errorf("%s was paid twice", args)
			}
			return runtime.Reply{}, nil
		}}}
		store := new(swappable)
		r := (&rig{store: store, tools: tools, script: script}).start(t)
		converse := func() (answered []JSON, failure JSON) {
			for body := request(first, Fields{"store": stored}); len(answered) < 3; {
				got := r.post(body, "Idempotency-Key", fmt.Sprint(len(answered)))
				if got.status != http.StatusOK {
					return answered, got.JSON
				}
				answered, body = append(answered, got.JSON), goOn(body, got.JSON, "")
			}
			return answered, ""
		}
		unknown := 0
		for round, survived := 0, false; !survived; round++ {
			paid.Clear()
			doomed := &fragile{Store: runtime.NewMemoryStore(1 << 20), steps: round / 2}
			store.Store = doomed
			before, _ := converse()
			store.Store, survived = doomed.reboot(t, round%2 == 1), doomed.steps >= 0
			after, failure := converse()
			if len(after) < len(before) || !slices.Equal(before, after[:len(before)]) {
				t.Fatalf("round %d: the answers were\n%s\nand then\n%s %s", round, before, after, failure)
			}
			if failure != "" {
				expect.Equal(t, failure.Str("error.code"), "outcome_unknown")
				unknown++
			}
		}
		expect.Equal(t, unknown > 0, true)
	}
}

// A swappable store lets one engine stand for the processes before and after a failure.
type swappable struct{ runtime.Store }
