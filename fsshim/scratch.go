package fsshim

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
)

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
