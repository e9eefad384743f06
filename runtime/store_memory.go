package runtime

import (
	"bytes"
	"context"
	"sync"
	"time"
)

const (
	defaultStoreBytes = 256 << 20
	// entryOverhead makes a flood of tiny entries fill the store too.
	entryOverhead = 128
)

// NewMemoryStore returns a store in this process's memory that holds up to maxBytes.
func NewMemoryStore(maxBytes int64) Store {
	return &memoryStore{capacity: maxBytes, entries: map[Key]memoryEntry{}}
}

type memoryStore struct {
	mu             sync.Mutex
	capacity, used int64
	entries        map[Key]memoryEntry
	// earliest is no later than any entry's expiry: before it, a sweep frees nothing.
	earliest time.Time
	swept    time.Time
}

type memoryEntry struct {
	value   []byte
	expires time.Time
}

func (s *memoryStore) Get(_ context.Context, key Key) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return bytes.Clone(s.get(key)), nil
}

func (s *memoryStore) Put(_ context.Context, key Key, value []byte, ttl time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.put(key, value, ttl)
}

func (s *memoryStore) Swap(_ context.Context, key Key, old, value []byte, ttl time.Duration) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !bytes.Equal(s.get(key), old) {
		return false, nil
	}
	err := s.put(key, value, ttl)
	return err == nil, err
}

func (*memoryStore) Sync(context.Context) error { return nil }

func (s *memoryStore) get(key Key) []byte {
	if entry := s.entries[key]; time.Now().Before(entry.expires) {
		return entry.value
	}
	return nil
}

func (s *memoryStore) put(key Key, value []byte, ttl time.Duration) error {
	now := time.Now()
	growth := func() int64 { return entrySize(key, value) - entrySize(key, s.entries[key].value) }
	if now.After(s.earliest) && (s.used+growth() > s.capacity || now.Sub(s.swept) > sweepInterval) {
		s.sweep(now)
	}
	if s.used+growth() > s.capacity {
		return ErrStoreFull
	}
	s.used += growth()
	if value == nil {
		delete(s.entries, key)
		return nil
	}
	s.entries[key] = memoryEntry{bytes.Clone(value), now.Add(ttl)}
	s.expectExpiry(now.Add(ttl))
	return nil
}

func (s *memoryStore) sweep(now time.Time) {
	s.earliest, s.swept = time.Time{}, now
	for key, entry := range s.entries {
		if now.Before(entry.expires) {
			s.expectExpiry(entry.expires)
			continue
		}
		s.used -= entrySize(key, entry.value)
		delete(s.entries, key)
	}
}

func (s *memoryStore) expectExpiry(at time.Time) {
	if s.earliest.IsZero() || at.Before(s.earliest) {
		s.earliest = at
	}
}

func entrySize(key Key, value []byte) int64 {
	if value == nil {
		return 0
	}
	return int64(len(key.Caller) + len(key.Name) + len(value) + entryOverhead)
}
