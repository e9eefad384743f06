package runtime_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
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
