// Package entrylog keeps expiring entries in one file that grows at its end, with an index in memory.
//
// One flush puts any number of changes on disk, and a crash can only cut the file's end off. Processes may read
// the file at any time, but must take turns to write. Of a Log's methods only Flush may overlap with others,
// and so may [Rewrite.Copy].
package entrylog

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

// room is how many zeros are written ahead. A flush is several times faster if the file has not grown.
const room = 256 << 10

// Key names an entry.
type Key [16]byte

// Log is an open file.
type Log struct {
	file    *os.File
	path    string
	info    os.FileInfo
	created time.Time

	index map[Key]place
	bytes int64 // of the values in the index
	// The next record goes at end, and its sum goes on from chain, which the file has at chainAt.
	end     atomic.Int64
	chain   uint32
	chainAt int64
	length  int64 // at most the file's

	flushing sync.Mutex
	flushed  int64 // how far this process has flushed
	failed   atomic.Bool
}

// Open reads a file's index.
func Open(path string) (*Log, error) {
	// Unlike os.OpenFile, a root lets another process replace the open file on Windows too.
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return open(root, filepath.Base(path))
}

func open(root *os.Root, name string) (_ *Log, err error) {
	l := &Log{path: filepath.Join(root.Name(), name), index: map[Key]place{}}
	if l.file, err = root.OpenFile(name, os.O_RDWR, 0); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			l.Close()
		}
	}()
	if l.info, err = l.file.Stat(); err != nil {
		return nil, err
	}
	preamble, err := l.preamble()
	if err != nil {
		return nil, err
	}
	if string(preamble[:flushedAt]) != magic {
		return nil, fmt.Errorf("%s is damaged, or a newer codemode's: upgrade, or remove it to start with an empty store", l.path)
	}
	l.created = time.Unix(0, int64(order.Uint64(preamble[createdAt:])))
	l.chain, l.chainAt, l.length = order.Uint32(preamble[saltAt:]), int64(saltAt), l.info.Size()
	l.end.Store(int64(preambleSize))
	if err := l.skim(int64(order.Uint64(preamble[flushedAt:]))); err != nil {
		return nil, err
	}
	return l, l.scan()
}

// preamble reads until it gets the same twice, since a read may see half of another process's mark.
func (l *Log) preamble() (last [preambleSize]byte, err error) {
	for {
		var next [preambleSize]byte
		if _, err := l.file.ReadAt(next[:], 0); err != nil || next == last {
			return next, unlessEOF(err)
		}
		last = next
	}
}

// Close drops its error: only Flush says that anything is on disk.
func (l *Log) Close() { _ = l.file.Close() }

// Refresh reads the records that others have added. It returns false if the file has been replaced, removed or overwritten.
func (l *Log) Refresh() (current bool, err error) {
	var sum [4]byte
	info, err := os.Stat(l.path)
	if err == nil {
		_, err = l.file.ReadAt(sum[:], l.chainAt)
	}
	if err != nil || !os.SameFile(info, l.info) || order.Uint32(sum[:]) != l.chain {
		return false, nil //nolint:nilerr // Opening the path again tells what is wrong with it.
	}
	return true, l.scan()
}

// skim reads the heads of the records that are known to be on disk. Get checks their values.
func (l *Log) skim(flushed int64) error {
	var h head
	records := bufio.NewReader(io.NewSectionReader(l.file, l.end.Load(), flushed))
	for l.end.Load() < flushed {
		if _, err := io.ReadFull(records, h[:]); err != nil || h.sum() != h.sumAfter(l.chain) {
			// To go on with the earlier records alone could bring back a pause whose writes have been made.
			return cmp.Or(unlessEOF(err), l.damaged(l.end.Load()))
		}
		if size := l.take(&h).size; int64(size) <= int64(records.Buffered()) {
			_, _ = records.Discard(int(size))
		} else {
			records.Reset(io.NewSectionReader(l.file, l.end.Load(), flushed))
		}
	}
	return nil
}

// scan reads up to the first record that is not whole.
func (l *Log) scan() error {
	for {
		var h head
		offset := l.end.Load()
		if _, err := l.file.ReadAt(h[:], offset); err != nil || h.sum() != h.sumAfter(l.chain) {
			return unlessEOF(err)
		}
		at := h.place(offset)
		if value, err := l.read(at); err != nil || crc32.ChecksumIEEE(value) != at.sum {
			return unlessEOF(err)
		}
		l.take(&h)
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func (l *Log) damaged(offset int64) error {
	return fmt.Errorf("%s is damaged at byte %d: remove it to start with an empty store", l.path, offset)
}

// take puts the record at the end into the index.
func (l *Log) take(h *head) place {
	at := h.place(l.end.Load())
	if l.drop(h.key()); at.size > 0 {
		l.index[h.key()], l.bytes = at, l.bytes+int64(at.size)
	}
	l.chain, l.chainAt = h.sum(), l.end.Load()+int64(headSumAt)
	l.end.Store(at.offset + int64(at.size))
	return at
}

func (l *Log) drop(key Key) {
	l.bytes -= int64(l.index[key].size)
	delete(l.index, key)
}

func (l *Log) read(at place) ([]byte, error) {
	value := make([]byte, at.size)
	_, err := l.file.ReadAt(value, at.offset)
	return value, err
}

// Get returns nil if there is no entry, or it has expired.
func (l *Log) Get(key Key) ([]byte, error) {
	at := l.index[key]
	if at.expires <= time.Now().UnixNano() {
		return nil, nil
	}
	value, err := l.read(at)
	if err != nil || crc32.ChecksumIEEE(value) != at.sum {
		return nil, cmp.Or(unlessEOF(err), l.damaged(at.offset))
	}
	return value, nil
}

// Put sets an entry, or removes it if the value is empty. The caller has the turn to write, and has called Refresh in it.
func (l *Log) Put(key Key, value []byte, life time.Duration) error {
	const longest = 100 * 365 * 24 * time.Hour // Nanoseconds run out in 2262.
	expires := time.Now().Add(min(life, longest)).UnixNano()
	if next := l.end.Load() + int64(headSize+len(value)); next > l.length {
		if _, err := l.file.WriteAt(make([]byte, room), next); err != nil {
			return err
		}
		l.length = next + room
	}
	return l.add(key, value, place{expires: expires, size: uint32(len(value)), sum: crc32.ChecksumIEEE(value)})
}

func (l *Log) add(key Key, value []byte, about place) error {
	h, offset := newHead(key, about, l.chain), l.end.Load()
	if _, err := l.file.WriteAt(value, offset+int64(headSize)); err != nil {
		return err
	}
	if _, err := l.file.WriteAt(h[:], offset); err != nil {
		return err
	}
	l.take(&h)
	return nil
}

// Flush puts the records that the log knows of on disk. Calls that wait together share one flush.
func (l *Log) Flush() error {
	wanted := l.end.Load()
	l.flushing.Lock()
	defer l.flushing.Unlock()
	switch {
	case l.flushed >= wanted:
		return nil
	case l.failed.Load(): // Linux reports a lost page once, and later flushes would pass.
		return fmt.Errorf("an earlier flush of %s failed", l.path)
	case l.flushed == 0:
		flushFolder(filepath.Dir(l.path))
	}
	end := l.end.Load()
	if err := flushData(l.file); err != nil {
		l.failed.Store(true)
		return err
	}
	l.flushed = end
	_ = l.mark(end) // The older mark holds too.
	return nil
}

// flushFolder makes a new file's name last. Windows and some file systems refuse, and have no other way.
func flushFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}

// mark says how far the file is on disk, so that damage there is not taken for a power failure's torn end.
func (l *Log) mark(flushed int64) error {
	_, err := l.file.WriteAt(order.AppendUint64(nil, uint64(flushed)), int64(flushedAt))
	return err
}

// Size returns the length of a key's value, expired or not, or 0.
func (l *Log) Size(key Key) int64 { return int64(l.index[key].size) }

// Held counts the entries and their bytes, with those that have expired since the last Sweep.
func (l *Log) Held() (entries, bytes int64) { return int64(len(l.index)), l.bytes }

// Sweep forgets the entries that have expired.
func (l *Log) Sweep() {
	now := time.Now().UnixNano()
	for key, at := range l.index {
		if at.expires <= now {
			l.drop(key)
		}
	}
}
