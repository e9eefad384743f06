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
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/codemode/codemode/runtime/internal/entrylog"
)

const (
	fileStoreBytes = 1 << 30
	// blockSize is what an entry counts beside its value. It bounds the number of entries, and so the index in memory.
	blockSize     = 4096
	sweepInterval = time.Minute
)

// NewFileStore returns a store that keeps up to 1 GiB in a private file under
// dir, which it makes on the first write. The processes of one machine may share it.
func NewFileStore(dir string) (Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &fileStore{path: filepath.Join(dir, "log"), capacity: fileStoreBytes, lock: flock.New(filepath.Join(dir, "lock"))}, nil
}

type fileStore struct {
	path     string
	capacity int64

	writing sync.Mutex   // orders this process's writers
	lock    *flock.Flock // orders the processes' writers
	swept   time.Time

	mu  sync.Mutex                   // taken last, for any use of the log but a flush
	log atomic.Pointer[entrylog.Log] // nil while there is no file
}

func logKey(key Key) entrylog.Key {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", key.Caller, key.Name))
	return entrylog.Key(sum[:])
}

func (s *fileStore) Get(_ context.Context, key Key) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log, err := s.current()
	if err != nil || log == nil {
		return nil, err
	}
	return log.Get(logKey(key))
}

func (s *fileStore) Put(ctx context.Context, key Key, value []byte, ttl time.Duration) error {
	return s.write(ctx, func(log *entrylog.Log) error { return s.put(log, logKey(key), value, ttl) })
}

func (s *fileStore) Swap(ctx context.Context, key Key, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	name := logKey(key)
	err = s.write(ctx, func(log *entrylog.Log) error {
		current, err := log.Get(name)
		if err != nil || !bytes.Equal(current, old) {
			return err
		}
		err = s.put(log, name, value, ttl)
		swapped = err == nil
		return err
	})
	return swapped, err
}

func (s *fileStore) Sync(context.Context) error {
	for log := s.log.Load(); log != nil; log = s.log.Load() {
		// A log that was replaced meanwhile is closed, and the new one has its entries.
		if err := log.Flush(); err == nil || log == s.log.Load() {
			return err
		}
	}
	return nil
}

// current returns the log with all that any process has written, or nil if there is none. The caller holds mu.
func (s *fileStore) current() (*entrylog.Log, error) {
	if log := s.log.Load(); log != nil {
		if current, err := log.Refresh(); current {
			return log, err
		}
	}
	log, err := entrylog.Open(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s.use(log)
	return log, nil
}

func (s *fileStore) use(log *entrylog.Log) {
	if old := s.log.Swap(log); old != nil {
		old.Close()
	}
}

// write calls change in this process's turn to write.
func (s *fileStore) write(ctx context.Context, change func(*entrylog.Log) error) (err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	if _, err := s.lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.lock.Unlock()) }()
	s.mu.Lock()
	defer s.mu.Unlock()
	log, err := s.current()
	if err != nil {
		return err
	}
	if log != nil && time.Since(s.swept) > sweepInterval {
		log.Sweep()
		s.swept = time.Now()
	}
	if log == nil || log.NeedsRewrite() {
		if log, err = entrylog.Rewrite(s.path, log); err != nil {
			return err
		}
		s.use(log)
	}
	return change(log)
}

func (s *fileStore) put(log *entrylog.Log, key entrylog.Key, value []byte, ttl time.Duration) error {
	fits := func() bool {
		entries, held := log.Held()
		if log.Size(key) == 0 {
			entries++
		}
		return value == nil || entries*blockSize+held-log.Size(key)+int64(len(value)) <= s.capacity
	}
	if !fits() {
		if log.Sweep(); !fits() {
			return ErrStoreFull
		}
	}
	return log.Put(key, value, ttl)
}
