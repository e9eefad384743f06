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
	// rewriteRetry is how long a rewrite that has failed is not tried again.
	rewriteRetry = time.Minute
)

// NewFileStore returns a store that keeps up to 1 GiB in a private file under
// dir, which it makes on the first write. The processes of one machine may share it.
func NewFileStore(dir string) (Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &fileStore{
		path: filepath.Join(dir, "log"), capacity: fileStoreBytes, patience: storeTimeout,
		writing: make(chan struct{}, 1), lock: flock.New(filepath.Join(dir, "lock")),
	}, nil
}

type fileStore struct {
	path     string
	capacity int64
	// patience bounds the wait for a turn to write: a process may be suspended in its own.
	patience time.Duration

	writing chan struct{} // orders this process's writers
	lock    *flock.Flock  // orders the processes' writers
	swept   time.Time

	rewriting     sync.Mutex
	rewriteFailed time.Time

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
		go old.Close() // The system frees a replaced file now, which is slow for a large one.
	}
}

// write makes a change, and then rewrites the file if that is due.
func (s *fileStore) write(ctx context.Context, change func(*entrylog.Log) error) error {
	var due bool
	err := s.inTurn(ctx, func(log *entrylog.Log) error {
		if time.Since(s.swept) > sweepInterval {
			log.Sweep()
			s.swept = time.Now()
		}
		err := change(log)
		due = log.NeedsRewrite()
		return err
	})
	if due && s.rewriting.TryLock() {
		defer s.rewriting.Unlock()
		// A disk with no room for a second copy may well have room for changes, so this failure is not theirs.
		if time.Since(s.rewriteFailed) > rewriteRetry && s.rewrite(context.WithoutCancel(ctx)) != nil {
			s.rewriteFailed = time.Now()
		}
	}
	return err
}

// inTurn calls work in this process's turn to write.
func (s *fileStore) inTurn(ctx context.Context, work func(*entrylog.Log) error) (err error) {
	waiting, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
		if err = os.MkdirAll(filepath.Dir(s.path), 0o700); err == nil {
			_, err = s.lock.TryLockContext(waiting, time.Millisecond)
		}
	case <-waiting.Done():
		err = waiting.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another process, which may be suspended, holds %s: %w", s.lock.Path(), err)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.lock.Unlock()) }()

	s.mu.Lock()
	defer s.mu.Unlock()
	log, err := s.current()
	if log == nil && err == nil {
		log, err = entrylog.Create(s.path)
		s.use(log)
	}
	if err != nil {
		return err
	}
	return work(log)
}

// rewrite leaves the dead records behind, unless another process is at it. Others wait only while it adds their changes.
func (s *fileStore) rewrite(ctx context.Context) error {
	alone := flock.New(s.path + ".rewrite")
	if locked, err := alone.TryLock(); !locked {
		return err
	}
	defer alone.Close()
	var rewrite *entrylog.Rewrite
	err := s.inTurn(ctx, func(log *entrylog.Log) error {
		if log.NeedsRewrite() {
			rewrite = log.Rewrite()
		}
		return nil
	})
	if err != nil || rewrite == nil {
		return err
	}
	defer rewrite.Close()
	if err := rewrite.Copy(); err != nil {
		return err
	}
	return s.inTurn(ctx, func(log *entrylog.Log) error {
		next, err := rewrite.Replace(log)
		if err == nil {
			s.use(next)
		}
		return err
	})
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
