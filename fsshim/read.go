package fsshim

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// Open opens a regular file for reading.
func (v *View) Open(name string) (file fs.File, err error) {
	defer explain(&err, "open", name, "")
	file, _, err = v.open(name)
	return file, err
}

func (v *View) open(name string) (fs.File, fs.FileInfo, error) {
	p, err := v.find(name)
	if err != nil {
		if _, ok := v.passage(name); ok {
			err = &Error{Code: "EISDIR", Syscall: "read"}
		}
		return nil, nil, err
	}
	return openRegular(p.folder, p.name)
}

// ReadFile reads a whole file of at most MaxFileSize bytes.
func (v *View) ReadFile(name string) (data []byte, err error) {
	defer explain(&err, "open", name, "")
	file, info, err := v.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > MaxFileSize {
		return nil, errTooLarge()
	}
	// The size is only a guess: the file may grow, and some say 0.
	if data, err = readUpTo(file, MaxFileSize+1, info.Size()); len(data) > MaxFileSize {
		return nil, errTooLarge()
	}
	return data, err
}

func errTooLarge() *Error {
	return refusal("EFBIG", "At most %d MiB can be read at once. Stream it: for await (const line of readline.createInterface({ input: fs.createReadStream(path) })).", MaxFileSize>>20)
}

// ReadAt reads length bytes from an offset, or fewer at the end of the file.
// Nothing stays open between two calls, so a reader passes the Inode that Stat
// gave it, and gets ESTALE instead of a part of another file. 0 skips that check.
func (v *View) ReadAt(name string, offset, length int64, inode uint64) (data []byte, err error) {
	defer explain(&err, "open", name, "")
	if offset < 0 || length < 0 {
		return nil, syscall.EINVAL
	}
	file, info, err := v.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if inode != 0 && inode != describe(info).Inode {
		return nil, refusal("ESTALE", "The file was replaced while it was being read.")
	}
	if seeker, ok := file.(io.Seeker); ok {
		_, err = seeker.Seek(min(offset, info.Size()), io.SeekStart)
	} else {
		_, err = io.CopyN(io.Discard, file, offset)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if offset > 0 && offset >= info.Size() {
		return nil, nil
	}
	return readUpTo(file, min(length, MaxFileSize), info.Size()-offset)
}

func readUpTo(r io.Reader, limit, expected int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, max(0, min(limit, expected))+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r, limit))
	return buffer.Bytes(), err
}

// Readlink returns the text of a link.
func (v *View) Readlink(name string) (target string, err error) {
	defer explain(&err, "readlink", name, "")
	p, err := v.find(name)
	if err != nil {
		return "", err
	}
	return p.folder.Readlink(p.name)
}
