package fsshim_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codemode/codemode/fsshim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plant(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func newView(t *testing.T, quota int64, list ...fsshim.Mount) *fsshim.View {
	mounts := must(fsshim.Open(list))
	view := mounts.NewView(quota)
	t.Cleanup(func() { must(0, errors.Join(view.Close(), mounts.Close())) })
	return view
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if failure, ok := errors.AsType[*fsshim.Error](err); !ok || failure.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func wantContent(t *testing.T, view *fsshim.View, name, want string) {
	t.Helper()
	if got, err := view.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func wantPaths(t *testing.T, entries []fsshim.Entry, want string) {
	t.Helper()
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func write(view *fsshim.View, name, content string) error {
	return view.WriteFile(name, []byte(content), fsshim.WriteOptions{})
}

func TestParseMount(t *testing.T) {
	for spec, want := range map[string]fsshim.Mount{
		"data":          {Host: "data"},
		"data:rw":       {Host: "data", Writable: true},
		"rw":            {Host: "rw"},
		"my data:/d:ro": {Host: "my data", Guest: "/d"},
		"data:/d:rw":    {Host: "data", Guest: "/d", Writable: true},
	} {
		if got, err := fsshim.ParseMount(spec); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", spec, got, err)
		}
	}
	for _, spec := range []string{"", ":rw", "data:", "data:d", "data:wr", "data:rw:/d", "a:/b:/c"} {
		if _, err := fsshim.ParseMount(spec); err == nil {
			t.Errorf("%q was accepted", spec)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	dir := plant(t, map[string]string{"file": ""})
	for says, mounts := range map[string][]fsshim.Mount{
		"not a folder":       {{Host: filepath.Join(dir, "file")}},
		"absent":             {{Host: filepath.Join(dir, "absent")}},
		"already at /d":      {{Host: dir, Guest: "/d"}, {Host: dir, Guest: "/d/"}},
		"must be absolute":   {{FS: fstest.MapFS{}}},
		"cannot be writable": {{FS: fstest.MapFS{}, Guest: "/d", Writable: true}},
		"either Host or FS":  {{Guest: "/d"}},
	} {
		if _, err := fsshim.Open(mounts); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestMountsOfAnFSAndInnerMounts(t *testing.T) {
	view := newView(t, 0,
		fsshim.Mount{Host: plant(t, map[string]string{"a.md": "outer", "deep/ref/hidden.md": ""}), Guest: "/srv/work", Writable: true},
		fsshim.Mount{FS: fstest.MapFS{"docs/b.md": {Data: []byte("inner")}}, Guest: "/srv/work/deep/ref"})
	wantContent(t, view, "deep/ref/docs/b.md", "inner")
	wantContent(t, view, "deep/ref/../../a.md", "outer")
	wantPaths(t, must(view.ReadDir("/")), "srv tmp")
	wantPaths(t, must(view.ReadTree(t.Context(), "/srv/work")), "a.md deep deep/ref deep/ref/docs deep/ref/docs/b.md")
	wantPaths(t, must(view.Glob(t.Context(), ".", must(fsshim.ParsePatterns("/srv/**/*.md")), nil)), "/srv/work/a.md /srv/work/deep/ref/docs/b.md")
	if part := must(view.ReadAt("deep/ref/docs/b.md", 3, 10, 0)); string(part) != "er" {
		t.Errorf("read %q", part)
	}
	wantCode(t, write(view, "deep/ref/new", ""), "EROFS")
	wantCode(t, write(view, "/srv/new", ""), "EACCES")
	wantCode(t, view.RemoveAll(t.Context(), "deep"), "EBUSY")
	wantCode(t, view.RemoveAll(t.Context(), "."), "EBUSY")
	wantCode(t, view.Rename(t.Context(), "deep", "other"), "EBUSY")
	_, err := view.Glob(t.Context(), ".", must(fsshim.ParsePatterns("/elsewhere/*")), nil)
	wantCode(t, err, "EACCES")
}

func TestQuota(t *testing.T) {
	view := newView(t, 20_000, fsshim.Mount{Host: t.TempDir(), Guest: "/work", Writable: true})
	half := strings.Repeat("x", 10_000)
	for range 5 { // replacing a file costs only its growth
		must(0, write(view, "a", half))
	}
	wantCode(t, write(view, "b", half), "ENOSPC")
	wantCode(t, write(view, "a", half+half), "ENOSPC")
	wantCode(t, view.WriteFile("a", []byte(half), fsshim.WriteOptions{Append: true}), "ENOSPC")
	wantCode(t, view.WriteAt("a", []byte("x"), 1<<40), "ENOSPC")
	wantCode(t, view.Truncate("a", 1<<40), "ENOSPC")
	wantCode(t, view.CopyFile(t.Context(), "a", "b", false), "ENOSPC")
	wantContent(t, view, "a", half)
	wantPaths(t, must(view.ReadDir(".")), "a")

	must(0, view.Rename(t.Context(), "a", "/tmp/a"))
	must(0, write(view, "b", half))
	_, err := view.MkdirAll("c/d/e", fs.ModePerm)
	wantCode(t, err, "ENOSPC")
}

func TestScratchIsPrivateEvenWithItsParentMounted(t *testing.T) {
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	first, second := newView(t, 0), newView(t, 0, fsshim.Mount{Host: tmp, Guest: "/tmp", Writable: true})
	must(0, write(first, "/tmp/note", "mine"))
	wantPaths(t, must(second.ReadDir("/tmp")), "")
	wantPaths(t, must(second.ReadDir(second.ScratchDir())), "")
	for _, entry := range must(os.ReadDir(tmp)) {
		_, err := second.ReadFile(entry.Name() + "/note")
		wantCode(t, err, "EACCES")
	}
	must(0, errors.Join(first.Close(), second.Close()))
	if err := write(first, "/tmp/late", ""); err == nil || len(must(os.ReadDir(tmp))) > 0 {
		t.Errorf("a late write gave %v, and left %v", err, must(os.ReadDir(tmp)))
	}
}

func TestLargeFileIsReadInParts(t *testing.T) {
	dir := plant(t, map[string]string{"large": ""})
	must(0, os.Truncate(filepath.Join(dir, "large"), fsshim.MaxFileSize+3))
	view := newView(t, 0, fsshim.Mount{Host: dir})
	_, err := view.ReadFile("large")
	wantCode(t, err, "EFBIG")
	if end := must(view.ReadAt("large", fsshim.MaxFileSize, 100, 0)); len(end) != 3 {
		t.Errorf("read %d bytes, want 3", len(end))
	}
}

func TestPatternsStayCheap(t *testing.T) {
	deep := strings.Repeat("a/", 30)
	view := newView(t, 0, fsshim.Mount{Host: plant(t, map[string]string{deep + "f": ""})})
	pattern := must(fsshim.ParsePatterns(strings.Repeat("**/a/", 12) + "f"))
	wantPaths(t, must(view.Glob(t.Context(), ".", pattern, nil)), deep+"f")
	if !pattern.Match(deep+"f") || pattern.Match(deep+"g") {
		t.Error("Match differs from Glob")
	}
	for _, text := range []string{strings.Repeat("{a,b}", 40), fmt.Sprintf("{1..%d}", 1<<30), "@(a|b)"} {
		if _, err := fsshim.ParsePatterns(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
