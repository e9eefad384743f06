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
)

func (r *run) valueKey(key string) Key { return Key{Caller: r.caller, Name: "value/" + key} }

func (r *run) storeValue(ctx context.Context, key string, value []byte) realm.Answer {
	if len(key) > maxKey {
		return refusal(KindLimit, "a key for store() has at most %d bytes", maxKey)
	}
	if err := r.engine.store.Put(ctx, r.valueKey(key), value, valueLife); err != nil {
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
