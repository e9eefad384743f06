package runtime

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	fileStoreBytes = 1 << 30
	// blockSize is what the smallest file takes on disk.
	blockSize     = 4096
	sweepInterval = time.Minute
)

// NewFileStore returns a store that keeps up to 1 GiB in private files under
// dir, which it makes on the first write. Processes may share it.
func NewFileStore(dir string) (Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &fileStore{dir: dir, capacity: fileStoreBytes, lock: flock.New(filepath.Join(dir, "lock"))}, nil
}

// fileStore keeps each entry in a file whose modification time is its expiry.
type fileStore struct {
	dir      string
	capacity int64

	mu    sync.Mutex   // orders this process's writers
	lock  *flock.Flock // orders the processes
	used  int64        // as of the last sweep, plus this process's writes
	swept time.Time
}

func (s *fileStore) path(key Key) string {
	return filepath.Join(s.dir, fmt.Sprintf("%x.entry", sha256.Sum256(fmt.Appendf(nil, "%q%q", key.Caller, key.Name))))
}

func (s *fileStore) Get(_ context.Context, key Key) ([]byte, error) {
	var value []byte
	info, err := os.Stat(s.path(key))
	if err == nil && time.Now().Before(info.ModTime()) {
		value, err = os.ReadFile(s.path(key))
	}
	return value, unlessMissing(err)
}

func (s *fileStore) Put(ctx context.Context, key Key, value []byte, ttl time.Duration) error {
	return s.locked(ctx, func() error { return s.put(key, value, ttl) })
}

func (s *fileStore) Swap(ctx context.Context, key Key, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	err = s.locked(ctx, func() error {
		current, err := s.Get(ctx, key)
		if err != nil || !bytes.Equal(current, old) {
			return err
		}
		err = s.put(key, value, ttl)
		swapped = err == nil
		return err
	})
	return swapped, err
}

func (*fileStore) Sync(context.Context) error { return nil }

func (s *fileStore) locked(ctx context.Context, write func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	if _, err := s.lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	return errors.Join(write(), s.lock.Unlock())
}

func (s *fileStore) put(key Key, value []byte, ttl time.Duration) error {
	path := s.path(key)
	if value == nil {
		return unlessMissing(os.Remove(path))
	}
	size := int64(len(value)) + blockSize
	if s.used+size > s.capacity || time.Since(s.swept) > sweepInterval {
		if err := s.sweep(); err != nil {
			return err
		}
	}
	if replaced, err := os.Stat(path); err == nil {
		size -= replaced.Size() + blockSize
	}
	if size > 0 && s.used+size > s.capacity {
		return ErrStoreFull
	}
	s.used += size

	// The lock makes one draft name enough, and the next write replaces a draft that a crash left.
	draft, err := os.OpenFile(filepath.Join(s.dir, "draft"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(value)
	if err := errors.Join(err, draft.Sync(), draft.Close(), os.Chtimes(draft.Name(), time.Time{}, time.Now().Add(ttl))); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// sweep removes the entries that have expired, and measures the rest.
func (s *fileStore) sweep() error {
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	s.used, s.swept = 0, time.Now()
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".entry" {
			continue
		}
		info, err := file.Info()
		if err != nil {
			return err
		}
		if s.swept.Before(info.ModTime()) {
			s.used += info.Size() + blockSize
		} else if err := os.Remove(filepath.Join(s.dir, file.Name())); err != nil {
			return err
		}
	}
	return nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
