package runtime

import (
	"context"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
)

const (
	// valueLife is how long store() keeps a value.
	valueLife = 30 * 24 * time.Hour
	// outputLife is how long output that was cut stays whole.
	outputLife = time.Hour
	maxKey     = 1024
	// maxStored bounds what one run keeps, so that a runaway does not fill the store that journals need too.
	maxStored = 128 << 20
)

func (r *run) valueKey(key string) Key { return Key{Caller: r.caller, Name: "value/" + key} }

// storedValues is what a run has put in the store. run.mu guards it.
type storedValues struct {
	sizes map[string]int
	total int
}

// reserve counts a value in place of the key's last one, or reports that it does not fit.
func (r *run) reserve(key string, size int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	total := r.stored.total - r.stored.sizes[key] + blockSize + size
	if total > maxStored {
		return false
	}
	if r.stored.sizes == nil {
		r.stored.sizes = map[string]int{}
	}
	r.stored.sizes[key], r.stored.total = blockSize+size, total
	return true
}

func (r *run) storeValue(ctx context.Context, key string, value []byte) realm.Answer {
	if len(key) > maxKey {
		return refusal(KindLimit, "a key for store() has at most %d bytes", maxKey)
	}
	if !r.reserve(key, len(value)) {
		return refusal(KindLimit, "one run can store() at most %s, and each key counts %d bytes; keep fewer or smaller values", formatBytes(maxStored), blockSize)
	}
	err := r.engine.store.Put(ctx, r.valueKey(key), value, valueLife)
	if err == nil {
		err = r.engine.store.Sync(ctx)
	}
	if err != nil {
		return refusal(KindLimit, "store(%q) failed: %v", key, err)
	}
	return realm.Answer{}
}

func (r *run) loadValue(ctx context.Context, key string, _ []byte) realm.Answer {
	value, err := r.engine.store.Get(ctx, r.valueKey(key))
	if err != nil {
		return refusal(KindException, "load(%q) failed: %v", key, err)
	}
	return realm.Answer{Value: value}
}
