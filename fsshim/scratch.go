package fsshim

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// lockSuffix names the file beside a scratch folder that is locked for as long as the folder is in use.
// The system drops the lock however its process ends.
const lockSuffix = ".lock"

// A scratchFolder lies in the host's temporary folder.
type scratchFolder struct {
	mountPoint
	lock *flock.Flock
}

func makeScratch(guest string) (*scratchFolder, error) {
	dir := filepath.Join(os.TempDir(), privatePrefix+rand.Text())
	lock := flock.New(dir+lockSuffix, flock.SetFlag(os.O_RDWR|os.O_CREATE|os.O_EXCL))
	// The lock comes first, so a sweep never finds a folder in use without one.
	if err := lock.Lock(); err != nil {
		return nil, errors.Join(err, os.Remove(lock.Path()))
	}
	var root *os.Root
	err := os.Mkdir(dir, 0o700)
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, errors.Join(err, removeLocked(lock))
	}
	return &scratchFolder{mountPoint{guest: guest, folder: hostFolder{root}, writable: root}, lock}, nil
}

func (s *scratchFolder) remove() error { return errors.Join(s.writable.Close(), removeLocked(s.lock)) }

// removeLocked keeps the lock's file if the folder stays, so that a later sweep tries again.
func removeLocked(lock *flock.Flock) error {
	if err := errors.Join(os.RemoveAll(strings.TrimSuffix(lock.Path(), lockSuffix)), lock.Close()); err != nil {
		return err
	}
	return os.Remove(lock.Path())
}

// sweepScratch removes the scratch folders that killed processes have left in tmp. Those of other users stay.
// In a crowded tmp it gives up when stop is set, so that a short command does not wait for it.
func sweepScratch(tmp string, stop *atomic.Bool) {
	dir, err := os.Open(tmp)
	if err != nil {
		return
	}
	defer dir.Close()
	for {
		names, err := dir.Readdirnames(2048)
		for _, name := range names {
			if !strings.HasPrefix(name, privatePrefix) || strings.HasSuffix(name, lockSuffix) {
				continue
			}
			lock := flock.New(filepath.Join(tmp, name+lockSuffix), flock.SetFlag(os.O_RDWR|neverBlock))
			if abandoned, _ := lock.TryLock(); abandoned {
				_ = removeLocked(lock)
			}
		}
		if err != nil || stop.Load() {
			return
		}
	}
}

// PackScratch returns the scratch folder as a tar archive of at most limit bytes, or nil if the run never used it.
func (v *View) PackScratch(limit int64) ([]byte, error) {
	v.writing.Lock()
	defer v.writing.Unlock()
	v.scratchLock.Lock()
	defer v.scratchLock.Unlock()
	if v.scratch == nil {
		return nil, nil
	}
	if v.scratchQuota.used > limit {
		return nil, fmt.Errorf("the scratch folder holds more than %d bytes", limit)
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	err := errors.Join(archive.AddFS(v.scratch.writable.FS()), archive.Close())
	return packed.Bytes(), err
}

// UnpackScratch fills the scratch folder from what PackScratch gave.
func (v *View) UnpackScratch(packed []byte) error {
	for archive := tar.NewReader(bytes.NewReader(packed)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name := v.scratchDir + "/" + header.Name
		if !v.InScratch(name) {
			return fmt.Errorf("%q is outside the scratch folder", header.Name)
		}
		if header.Typeflag == tar.TypeDir {
			_, err = v.MkdirAll(name, header.FileInfo().Mode().Perm())
		} else {
			err = v.unpackFile(name, header, archive)
		}
		if err != nil {
			return err
		}
	}
}

func (v *View) unpackFile(name string, header *tar.Header, content io.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return errors.Join(v.WriteFile(name, data, WriteOptions{}),
		v.Chmod(name, header.FileInfo().Mode().Perm()), v.Chtimes(name, header.ModTime, header.ModTime))
}
