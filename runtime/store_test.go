package runtime_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
	"github.com/codemode/codemode/runtime/storetest"
)

func TestMemoryStore(t *testing.T) {
	store := runtime.NewMemoryStore(1 << 20)
	storetest.Run(t, func() runtime.Store { return store })
}

func TestFileStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	storetest.Run(t, func() runtime.Store { return must(runtime.NewFileStore(dir)) })
	must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 && goruntime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, mode)
		}
		return err
	}))
}

func TestAFullStoreRefusesAndEvictsNothingLive(t *testing.T) {
	store, value := runtime.NewMemoryStore(3000), make([]byte, 1000)
	put := func(name string, ttl time.Duration) error {
		return store.Put(t.Context(), runtime.Key{Name: name}, value, ttl)
	}
	must(0, errors.Join(put("live", time.Hour), put("expired", time.Nanosecond), put("second", time.Hour), put("live", time.Hour)))
	if err := put("third", time.Hour); !errors.Is(err, runtime.ErrStoreFull) || must(store.Get(t.Context(), runtime.Key{Name: "live"})) == nil {
		t.Errorf("got %v", err)
	}
}

// The values that are replaced add up to more than the file may waste, so it is rewritten while the others count.
func TestFileStoresCountThroughRewrites(t *testing.T) {
	const handles, rounds, ballast = 4, 25, 1 << 19
	dir, counter := t.TempDir(), runtime.Key{Name: "counter"}
	var all sync.WaitGroup
	for range handles {
		store := must(runtime.NewFileStore(dir))
		all.Go(func() {
			for counted := 0; counted < rounds; {
				old := must(store.Get(t.Context(), counter))
				if must(store.Swap(t.Context(), counter, old, append(bytes.Clone(old), '1'), time.Hour)) {
					counted++
					must(0, errors.Join(store.Put(t.Context(), runtime.Key{Name: "ballast"}, make([]byte, ballast), time.Hour), store.Sync(t.Context())))
				}
			}
		})
	}
	all.Wait()
	count, size := len(must(must(runtime.NewFileStore(dir)).Get(t.Context(), counter))), must(os.Stat(filepath.Join(dir, "log"))).Size()
	if count != handles*rounds || size > handles*rounds*ballast/2 {
		t.Errorf("the count is %d, in a file of %d bytes", count, size)
	}
}

func TestAFileStoreOutlivesItsFolder(t *testing.T) {
	dir, key := filepath.Join(t.TempDir(), "state"), runtime.Key{Name: "a"}
	store := must(runtime.NewFileStore(dir))
	for range 2 {
		if value := must(store.Get(t.Context(), key)); value != nil {
			t.Fatalf("an empty store gave %q", value)
		}
		if _, err := os.Stat(dir); err == nil {
			t.Fatal("a read made the folder")
		}
		must(0, errors.Join(store.Put(t.Context(), key, []byte("1"), time.Hour), store.Sync(t.Context()), os.RemoveAll(dir)))
	}
}
