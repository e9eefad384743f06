//go:build linux || darwin

package fsshim_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/codemode/codemode/fsshim"
)

// contentOperations are all that reach a file's content, or make a file.
func contentOperations(ctx context.Context, view *fsshim.View, name string) map[string]error {
	errorOf := func(_ any, err error) error { return err }
	return map[string]error{
		"read":      errorOf(view.ReadFile(name)),
		"read at":   errorOf(view.ReadAt(name, 0, 9, 0)),
		"try":       errorOf(view.Try(name, true)),
		"list":      errorOf(view.ReadDir(name)),
		"walk":      errorOf(view.ReadTree(ctx, name)),
		"write":     write(view, name, "changed"),
		"append":    view.WriteFile(name, []byte("changed"), fsshim.WriteOptions{Append: true}),
		"write at":  view.WriteAt(name, []byte("changed"), 0),
		"truncate":  view.Truncate(name, 0),
		"copy from": view.CopyFile(ctx, name, "copy", false),
		"copy to":   view.CopyFile(ctx, "plain", name, false),
	}
}

func TestNothingLeadsOutOfAMount(t *testing.T) {
	dir := plant(t, map[string]string{"secret": "outside", "work/plain": "inside"})
	for name, target := range map[string]string{"up": "..", "file": "../secret", "absolute": filepath.Join(dir, "secret"), "chain": "file", "dangling": "../new"} {
		must(0, os.Symlink(target, filepath.Join(dir, "work", name)))
	}
	view := newView(t, 0, fsshim.Mount{Host: filepath.Join(dir, "work"), Guest: "/work", Writable: true})
	for _, name := range []string{"../secret", "/work/../secret", "/workx", "/tmp/../secret", "up", "up/secret", "up/../secret", "file", "absolute", "chain", "dangling"} {
		results := contentOperations(t.Context(), view, name)
		results["chmod"], results["chtimes"] = view.Chmod(name, 0o777), view.Chtimes(name, time.Now(), time.Now())
		_, results["stat"] = view.Stat(name)
		_, results["realpath"] = view.Realpath(name)
		for operation, err := range results {
			if err == nil || !strings.Contains(err.Error(), "--mount") || strings.Contains(err.Error(), dir) {
				t.Errorf("%s %s: got %v", operation, name, err)
			}
		}
	}
	wantCode(t, view.Rename(t.Context(), "plain", "up/new"), "EACCES")
	wantCode(t, view.RemoveAll(t.Context(), "up/secret"), "EACCES")
	wantPaths(t, must(view.Glob(t.Context(), ".", must(fsshim.ParsePatterns("**/secret", "up/*")), nil)), "")
	must(0, view.RemoveAll(t.Context(), "up"))
	if got := must(os.ReadFile(filepath.Join(dir, "secret"))); string(got) != "outside" || len(must(os.ReadDir(dir))) != 2 {
		t.Errorf("the outside changed: %q, %v", got, must(os.ReadDir(dir)))
	}
}

// repeatedly calls change in the background until the test ends.
func repeatedly(t *testing.T, change func()) {
	var group sync.WaitGroup
	group.Go(func() {
		for t.Context().Err() == nil {
			change()
		}
	})
	t.Cleanup(group.Wait)
}

func TestSwappingInALinkLeadsNowhere(t *testing.T) {
	dir := plant(t, map[string]string{"outside/f": "outside", "work/real/f": "inside"})
	at := func(name string) string { return filepath.Join(dir, "work", name) }
	must(0, os.Symlink("../outside", at("link")))
	view := newView(t, 0, fsshim.Mount{Host: at("."), Writable: true})
	repeatedly(t, func() {
		for _, name := range []string{"real", "link"} {
			must(0, os.Rename(at(name), at("swapped")))
			must(0, os.Rename(at("swapped"), at(name)))
		}
	})
	for range 1000 {
		if data, err := view.ReadFile("swapped/f"); err == nil && string(data) != "inside" {
			t.Fatalf("read %q", data)
		}
		_ = write(view, "swapped/f", "inside") // fails whenever the folder is away
	}
	if got := must(os.ReadFile(filepath.Join(dir, "outside/f"))); string(got) != "outside" {
		t.Errorf("the outside holds %q", got)
	}
}

func TestAFIFONeverBlocks(t *testing.T) {
	dir := plant(t, map[string]string{"plain": "x"})
	must(0, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644))
	view := newView(t, 0, fsshim.Mount{Host: dir, Writable: true}, fsshim.Mount{FS: os.DirFS(dir), Guest: "/fs"})
	for _, name := range []string{"pipe", "pipe/below", "/fs/pipe"} {
		for operation, err := range contentOperations(t.Context(), view, name) {
			if err == nil {
				t.Errorf("%s %s worked", operation, name)
			}
		}
	}
	if info := must(view.Stat("pipe")); info.Mode.Type() != fs.ModeNamedPipe {
		t.Errorf("the FIFO became %v", info.Mode)
	}
}

func TestAReplacedFileIsWhole(t *testing.T) {
	versions := []string{strings.Repeat("a", 100_000), strings.Repeat("b", 70_000)}
	dir := plant(t, map[string]string{"f": versions[0]})
	must(0, os.Chmod(filepath.Join(dir, "f"), 0o606))
	must(0, os.Symlink("f", filepath.Join(dir, "link")))
	view := newView(t, 0, fsshim.Mount{Host: dir, Writable: true})

	before := must(view.Stat("f"))
	must(0, write(view, "link", versions[1]))
	_, err := view.ReadAt("f", 10, 10, before.Inode)
	wantCode(t, err, "ESTALE")
	if after := must(view.Stat("f")); after.Mode != before.Mode || must(view.Readlink("link")) != "f" {
		t.Errorf("the mode went from %v to %v", before.Mode, after.Mode)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	must(0, write(view, "other", "new"))
	if view.CopyFile(cancelled, "other", "f", false) == nil {
		t.Error("a cancelled copy went through")
	}
	wantContent(t, view, "f", versions[1])

	repeatedly(t, func() {
		for _, version := range versions {
			must(0, write(view, "f", version))
		}
	})
	for range 300 {
		if got := string(must(view.ReadFile("f"))); got != versions[0] && got != versions[1] {
			t.Fatalf("read a part of a file: %d bytes", len(got))
		}
	}
}
