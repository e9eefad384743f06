package entrylog

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fresh(t *testing.T) *Log {
	l, err := Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	t.Cleanup(l.Close)
	return l
}

func rewritten(t *testing.T, l *Log, meanwhile func()) *Log {
	r := l.Rewrite()
	defer r.Close()
	check(t, r.Copy())
	meanwhile()
	next, err := r.Replace(l)
	check(t, err)
	t.Cleanup(next.Close)
	return next
}

func contents(t failer, path string) map[Key]string {
	l, err := Open(path)
	check(t, err)
	defer l.Close()
	all := map[Key]string{}
	for key := range l.index {
		value, err := l.Get(key)
		check(t, err)
		all[key] = string(value)
	}
	return all
}

func overwrite(t failer, l *Log, offset int64, with string) {
	_, err := l.file.WriteAt([]byte(with), offset)
	check(t, err)
}

// A power failure may lose any part of what was not flushed, and keep what comes after it.
func TestALostByteCutsOffTheEndForGood(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	check(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")))
	rapid.Check(t, func(t *rapid.T) {
		l, err := Create(path)
		check(t, err)
		defer l.Close()
		type change struct {
			key    Key
			value  string
			before map[Key]string
			offset int64
		}
		var changes []change
		state := map[Key]string{}
		apply := func(l *Log, c change) {
			check(t, l.Put(c.key, []byte(c.value), time.Hour))
			if state[c.key] = c.value; c.value == "" {
				delete(state, c.key)
			}
		}
		for range rapid.IntRange(1, 10).Draw(t, "changes") {
			c := change{Key{rapid.ByteMax(3).Draw(t, "key")}, rapid.StringN(0, 20, -1).Draw(t, "value"), maps.Clone(state), l.end.Load()}
			changes = append(changes, c)
			apply(l, c)
		}
		torn := rapid.SampledFrom(changes).Draw(t, "torn")
		offset := torn.offset + rapid.Int64Range(0, int64(headSize+len(torn.value)-1)).Draw(t, "byte")
		was, err := l.read(place{offset: offset, size: 1})
		check(t, err)
		if rapid.Bool().Draw(t, "truncated") {
			check(t, l.file.Truncate(offset))
		} else {
			overwrite(t, l, offset, string([]byte{^was[0]}))
		}
		if state = torn.before; !maps.Equal(contents(t, path), state) {
			t.Fatalf("got %q, want %q", contents(t, path), state)
		}

		// The same change again ends just where the lost one's successor begins.
		next, err := Open(path)
		check(t, err)
		defer next.Close()
		if apply(next, torn); !maps.Equal(contents(t, path), state) {
			t.Fatalf("then got %q, want %q", contents(t, path), state)
		}
	})
}

func TestDamageToWhatWasFlushedIsAnError(t *testing.T) {
	l := fresh(t)
	check(t, l.Put(Key{1}, []byte("doomed"), time.Hour))
	check(t, l.Put(Key{2}, []byte("sound"), time.Hour))
	check(t, l.Flush())
	wantDamage := func(_ any, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "is damaged") {
			t.Errorf("got %v", err)
		}
	}

	overwrite(t, l, l.index[Key{1}].offset, "x")
	l = rewritten(t, l, func() {})
	wantDamage(l.Get(Key{1}))
	if value, err := l.Get(Key{2}); string(value) != "sound" {
		t.Errorf("the other entry is %q, %v", value, err)
	}
	overwrite(t, l, int64(preambleSize), "x")
	wantDamage(Open(l.path))
	check(t, l.file.Truncate(0))
	wantDamage(Open(l.path))
}

func TestNoFlushedByteIsLostSilently(t *testing.T) {
	l := fresh(t)
	for _, value := range []string{"paused", "resumed"} {
		check(t, errors.Join(l.Put(Key{1}, []byte(value), time.Hour), l.Flush()))
	}
	sound, err := os.ReadFile(l.path)
	check(t, err)
	for offset := range l.end.Load() {
		overwrite(t, l, offset, string([]byte{^sound[offset]}))
		if other, err := Open(l.path); err == nil {
			if value, err := other.Get(Key{1}); err == nil && string(value) != "resumed" {
				t.Errorf("with byte %d damaged the entry is %q", offset, value)
			}
			other.Close()
		}
		overwrite(t, l, offset, string(sound[offset:offset+1]))
	}
}

func TestAFileThatIsOverwrittenInPlaceIsNotCurrent(t *testing.T) {
	l := fresh(t)
	check(t, l.Put(Key{1}, []byte("first"), time.Hour))
	backup, err := os.ReadFile(l.path)
	check(t, err)
	check(t, l.Put(Key{2}, []byte("second"), time.Hour))
	for _, content := range [][]byte{backup, nil} {
		check(t, os.WriteFile(l.path, content, 0o600))
		if current, _ := l.Refresh(); current {
			t.Errorf("the log would go on writing to a file of %d other bytes", len(content))
		}
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	l := fresh(t)
	l.Close()
	if err := l.Put(Key{}, nil, 0); err == nil || !strings.Contains(err.Error(), l.path+":") {
		t.Errorf("got %v", err)
	}
}

func TestARewriteKeepsWhatChangesMeanwhile(t *testing.T) {
	l := fresh(t)
	put := func(key byte, value string) { check(t, l.Put(Key{key}, []byte(value), time.Hour)) }
	large := strings.Repeat("large", 10_000)
	put(1, large)
	put(2, "replaced")
	put(3, "removed")
	rewritten(t, l, func() {
		put(2, "new")
		put(3, "")
		put(4, "added")
	})
	if got := contents(t, l.path); !maps.Equal(got, map[Key]string{{1}: large, {2}: "new", {4}: "added"}) {
		t.Errorf("got %.20q", got)
	}
}

func TestDeadRecordsLeaveTheDisk(t *testing.T) {
	l := fresh(t)
	check(t, l.Put(Key{1}, []byte("removed secret"), time.Hour))
	check(t, l.Put(Key{1}, nil, 0))
	check(t, l.Put(Key{2}, []byte("expired secret"), 0))
	check(t, l.Put(Key{3}, []byte("kept"), 1<<63-1))
	young := l.NeedsRewrite()
	if l.created = l.created.Add(-2 * time.Hour); young || !l.NeedsRewrite() {
		t.Fatalf("a rewrite is due: %v at first, and %v later", young, l.NeedsRewrite())
	}
	rewritten(t, l, func() {})
	file, err := os.ReadFile(l.path)
	check(t, err)
	if bytes.Contains(file, []byte("secret")) || !maps.Equal(contents(t, l.path), map[Key]string{{3}: "kept"}) {
		t.Errorf("the file holds %q", file)
	}
}

// The sample is never made again: a store must outlive an upgrade.
func TestAVersion1FileOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.log")
	check(t, err)
	path := filepath.Join(t.TempDir(), "log")
	check(t, os.WriteFile(path, sample, 0o600))
	if got := contents(t, path); !maps.Equal(got, map[Key]string{{1}: "second"}) {
		t.Errorf("got %q", got)
	}
}
