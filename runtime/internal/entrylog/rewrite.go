package entrylog

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Create puts an empty log at path. The caller has the turn to write.
func Create(path string) (*Log, error) {
	d, err := newDraft(path, ".first")
	if err != nil {
		return nil, err
	}
	defer d.discard()
	return d.publish()
}

// A draft is a log under another name. The next draft of that name replaces one that a crash left.
type draft struct {
	log          *Log // nil once it is published
	root         *os.Root
	name, target string
}

func newDraft(path, suffix string) (*draft, error) {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	d := &draft{root: root, name: filepath.Base(path) + suffix, target: filepath.Base(path)}
	var preamble [preambleSize]byte
	copy(preamble[:], magic)
	order.PutUint64(preamble[createdAt:], uint64(time.Now().UnixNano()))
	_, _ = rand.Read(preamble[saltAt:])
	if err = root.WriteFile(d.name, preamble[:], 0o600); err == nil {
		d.log, err = open(root, d.name)
	}
	if err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func (d *draft) publish() (*Log, error) {
	l := d.log
	if err := cmp.Or(l.mark(l.end.Load()), flushData(l.file)); err != nil {
		return nil, err
	}
	if err := d.root.Rename(d.name, d.target); err != nil {
		return nil, err
	}
	file, err := d.root.OpenFile(d.target, os.O_RDWR, 0) // or errors would name the draft
	if err != nil {
		return nil, err
	}
	l.Close()
	l.file, l.path, d.log = file, filepath.Join(d.root.Name(), d.target), nil
	return l, nil
}

func (d *draft) discard() {
	if d.log != nil {
		d.log.Close()
	}
	_, _ = d.root.Remove(d.name), d.root.Close()
}

// NeedsRewrite reports whether most of the file is dead records, or some may have been dead for long, or a flush has failed.
func (l *Log) NeedsRewrite() bool {
	const slack, linger = 16 << 20, time.Hour
	live := l.bytes + int64(preambleSize+len(l.index)*headSize)
	dead := l.end.Load() - live
	return dead > max(live, slack) || dead > 0 && time.Since(l.created).Abs() > linger || l.failed.Load()
}

// A Rewrite replaces a log with one that has no dead records, while others go on using it. Processes must take turns at that too.
type Rewrite struct {
	old *Log
	// entries are those of old when it reached up to end.
	entries []entry
	end     int64
	draft   *draft
}

type entry struct {
	key Key
	at  place
}

// Rewrite notes the entries. Call Copy, Replace and Close next.
func (l *Log) Rewrite() *Rewrite {
	l.Sweep()
	return &Rewrite{old: l, entries: l.entriesFrom(0), end: l.end.Load()}
}

func (l *Log) entriesFrom(offset int64) (entries []entry) {
	for key, at := range l.index {
		if at.offset >= offset {
			entries = append(entries, entry{key, at})
		}
	}
	return entries
}

// Copy does the long part, and needs no turn to write.
func (r *Rewrite) Copy() (err error) {
	if r.draft, err = newDraft(r.old.path, ".new"); err != nil {
		return err
	}
	if err := r.copy(r.entries); err != nil {
		return err
	}
	return flushData(r.draft.log.file)
}

// copy leaves the values' sums unchecked, so that one damaged entry stays the only one.
func (r *Rewrite) copy(entries []entry) error {
	const flushEvery = 8 << 20 // One large flush would hold up the small ones of others.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.at.offset, b.at.offset) })
	next, unflushed := r.draft.log, 0
	for _, e := range entries {
		value, err := r.old.read(e.at)
		if err = unlessEOF(err); err == nil {
			err = next.add(e.key, value, e.at)
		}
		if unflushed += headSize + len(value); err == nil && unflushed >= flushEvery {
			unflushed, err = 0, flushData(next.file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Replace adds what has changed since, and puts the new file in place. The caller has the turn to write, and has refreshed current in it.
func (r *Rewrite) Replace(current *Log) (*Log, error) {
	if current != r.old {
		return nil, errors.New("the file was replaced during its rewrite")
	}
	changes := current.entriesFrom(r.end)
	for _, e := range r.entries {
		if _, kept := current.index[e.key]; !kept {
			changes = append(changes, entry{key: e.key})
		}
	}
	if err := r.copy(changes); err != nil {
		return nil, err
	}
	return r.draft.publish()
}

// Close removes the new file, unless it is in place.
func (r *Rewrite) Close() {
	if r.draft != nil {
		r.draft.discard()
	}
}
