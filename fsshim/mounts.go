package fsshim

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Mounts is a set of open mounts. It is safe for concurrent use.
type Mounts struct {
	points     []*mountPoint // longest path first, so that an inner mount wins
	workingDir string
	scratchDir string
	updating   sync.Mutex // held from an Update's read to its write
	sweeping   sync.WaitGroup
	closing    atomic.Bool
}

type mountPoint struct {
	guest    string
	folder   folder
	writable *os.Root // nil if the mount is read-only
}

// Open checks and opens mounts. The first is the working folder. With none, a
// view has its scratch folder only. Open also has the scratch folders removed that killed processes left behind.
func Open(mounts []Mount) (*Mounts, error) {
	m := &Mounts{workingDir: "/", scratchDir: "/tmp"}
	for _, mount := range mounts {
		if err := m.add(mount); err != nil {
			m.Close()
			return nil, fmt.Errorf("mount %s: %w", cmp.Or(mount.Host, mount.Guest), err)
		}
	}
	if len(m.points) > 0 {
		m.workingDir = m.points[0].guest
	}
	slices.SortStableFunc(m.points, func(a, b *mountPoint) int { return len(b.guest) - len(a.guest) })

	// If the scratch folder lay around a mount, a write beside that mount would vanish with the run.
	if m.reaches("/tmp") || m.at("/") != nil {
		m.scratchDir = "/scratch"
		for m.reaches(m.scratchDir) {
			m.scratchDir += "_"
		}
	}
	tmp := os.TempDir()
	m.sweeping.Go(func() { sweepScratch(tmp, &m.closing) })
	return m, nil
}

func (m *Mounts) add(mount Mount) error {
	guest, err := mount.guestPath()
	if err != nil {
		return err
	}
	if m.at(guest) != nil {
		return fmt.Errorf("another mount is already at %s", guest)
	}
	point := &mountPoint{guest: guest, folder: fsFolder{fsys: mount.FS}}
	if mount.FS == nil {
		if info, err := os.Stat(mount.Host); err == nil && !info.IsDir() {
			return errors.New("not a folder; mount the folder that holds it")
		}
		root, err := os.OpenRoot(mount.Host)
		if err != nil {
			return err
		}
		point.folder = hostFolder{root}
		if mount.Writable {
			point.writable = root
		}
	}
	m.points = append(m.points, point)
	return nil
}

// Close closes the mounts. Close their views first.
func (m *Mounts) Close() error {
	m.closing.Store(true)
	m.sweeping.Wait()
	var errs []error
	for _, point := range m.points {
		errs = append(errs, point.folder.Close())
	}
	return errors.Join(errs...)
}

// WorkingDir is where relative paths start: the first mount, or "/".
func (m *Mounts) WorkingDir() string { return m.workingDir }

// Paths lists where the mounts are, the working folder first.
func (m *Mounts) Paths() (paths []string) {
	for _, point := range m.points {
		if point.guest == m.workingDir {
			paths = slices.Insert(paths, 0, point.guest)
		} else {
			paths = append(paths, point.guest)
		}
	}
	return paths
}

// ScratchDir is where a run finds its scratch folder: /tmp, unless a mount is there.
func (m *Mounts) ScratchDir() string { return m.scratchDir }

// String lists the mounts as a program sees them, or is empty if there is none.
func (m *Mounts) String() string {
	var list []string
	for _, point := range m.points {
		if point.writable == nil {
			list = append(list, point.guest+" (read-only)")
		} else {
			list = append(list, point.guest+" (writable)")
		}
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}

// at returns the mount whose top is the given path, or nil.
func (m *Mounts) at(guest string) *mountPoint {
	for _, point := range m.points {
		if point.guest == guest {
			return point
		}
	}
	return nil
}

// reaches reports whether a mount is at dir or below it.
func (m *Mounts) reaches(dir string) bool {
	return slices.ContainsFunc(m.points, func(point *mountPoint) bool {
		_, ok := below(dir, point.guest)
		return ok
	})
}

// leadingToMounts returns the names in dir that are mounts or lie on the way to one.
func (m *Mounts) leadingToMounts(dir string) []string {
	var names []string
	add := func(guest string) {
		if rest, ok := below(dir, guest); ok && rest != "." {
			name, _, _ := strings.Cut(rest, "/")
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, point := range m.points {
		add(point.guest)
	}
	add(m.scratchDir)
	return names
}

func (m *Mounts) errOutside() *Error {
	if len(m.points) == 0 {
		return denial("EACCES", "No folder is mounted; the operator can add one with --mount. Temporary files can go in os.tmpdir().")
	}
	return denial("EACCES", "The path is outside the mounts: %s and os.tmpdir(). The operator can add one with --mount.", m)
}

// below returns name relative to dir, if it is dir or lies in it. Both are clean and absolute.
func below(dir, name string) (string, bool) {
	switch {
	case name == dir:
		return ".", true
	case dir == "/":
		return name[1:], true
	case strings.HasPrefix(name, dir) && name[len(dir)] == '/':
		return name[len(dir)+1:], true
	}
	return "", false
}
