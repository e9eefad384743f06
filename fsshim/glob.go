package fsshim

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Glob returns what a pattern matches, in the order of the paths. A relative
// pattern starts at dir, and gives paths relative to it. It reads only the
// folders that a pattern can match in, and leaves out what exclude matches, with all below it.
// exclude may be nil.
func (v *View) Glob(ctx context.Context, dir string, pattern, exclude *Pattern) ([]Entry, error) {
	abs, err := v.abs(dir)
	if err != nil {
		explain(&err, "lstat", dir, "")
		return nil, err
	}
	g := &globber{view: v, dir: abs, exclude: exclude, found: map[string]fs.FileMode{}}
	for _, parts := range pattern.alternatives {
		start := "."
		if parts[0] == "" {
			start, parts = "/", parts[1:]
		}
		g.seen = map[globStep]bool{}
		if err := g.match(ctx, Entry{start, fs.ModeDir}, parts); err != nil {
			return nil, err
		}
	}
	entries := make([]Entry, 0, len(g.found))
	for _, name := range slices.Sorted(maps.Keys(g.found)) {
		entries = append(entries, Entry{name, g.found[name]})
	}
	return entries, nil
}

type globber struct {
	view    *View
	dir     string
	exclude *Pattern
	found   map[string]fs.FileMode
	seen    map[globStep]bool // without it, each further ** would multiply the work

	// The step after a ** lists the same folder again.
	listedPath string
	listed     []Entry
}

type globStep struct {
	path      string
	partsLeft int
}

// match goes on from an entry that the pattern has matched so far.
func (g *globber) match(ctx context.Context, at Entry, parts []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if g.exclude != nil && (g.exclude.Match(at.Path) || g.exclude.Match(g.abs(at.Path))) {
		return nil
	}
	if len(parts) == 0 {
		return g.add(at)
	}
	step := globStep{at.Path, len(parts)}
	if g.seen[step] || at.Type&(fs.ModeDir|fs.ModeSymlink) == 0 {
		return nil
	}
	g.seen[step] = true

	part, rest := parts[0], parts[1:]
	if part == "" || part == "." {
		return g.match(ctx, at, rest)
	}
	if !strings.ContainsAny(part, `*?[\`) {
		name := path.Join(at.Path, part)
		info, err := g.view.Lstat(g.abs(name))
		if err != nil {
			return unlessAbsent(err, at)
		}
		return g.match(ctx, Entry{name, info.Mode.Type()}, rest)
	}
	entries, err := g.list(at.Path)
	if err != nil {
		return unlessAbsent(err, at)
	}
	if part == "**" {
		if err := g.match(ctx, at, rest); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		next := rest
		switch {
		case !matchName(part, entry.Path), len(rest) > 0 && !entry.Type.IsDir(): // as in Node, a wildcard leads through no link
			continue
		case part == "**" && entry.Type.IsDir():
			next = parts
		}
		if err := g.match(ctx, Entry{path.Join(at.Path, entry.Path), entry.Type}, next); err != nil {
			return err
		}
	}
	return nil
}

func (g *globber) add(entry Entry) (err error) {
	if g.found[entry.Path] = entry.Type; len(g.found) > maxEntries {
		err = errTooMany()
		explain(&err, "scandir", g.dir, "")
	}
	return err
}

func (g *globber) abs(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(g.dir, name)
}

func (g *globber) list(name string) ([]Entry, error) {
	if name != g.listedPath {
		entries, err := g.view.ReadDir(g.abs(name))
		if err != nil {
			return nil, err
		}
		g.listedPath, g.listed = name, entries
	}
	return g.listed, nil
}

// unlessAbsent drops the errors that, as in Node, only mean that nothing matches.
// A path outside the mounts stays an error: no match there would be a wrong answer.
func unlessAbsent(err error, in Entry) error {
	if failure, ok := errors.AsType[*Error](err); ok && (failure.Denied && in.Type.IsDir() || failure.Code == "EFBIG" || failure.Code == "EMFILE") {
		return err
	}
	return nil
}
