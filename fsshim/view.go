package fsshim

import (
	"cmp"
	"context"
	"io/fs"
	"sync"
)

const (
	// MaxFileSize is the most that one call reads or writes. Larger files go in parts.
	MaxFileSize = 64 << 20
	// DefaultQuota is how many bytes a run may add to the mounts, and again to its scratch folder.
	DefaultQuota = 1 << 30
	// maxEntries is the most paths that one listing or glob gives.
	maxEntries = 500_000

	// entryCost is what a file or folder counts for besides its content, so that empty ones are bounded too.
	entryCost = 4 << 10
	// privatePrefix starts the names of scratch folders and half-written files.
	// No view shows them, so a mount of the host's /tmp does not open other runs' scratch folders.
	privatePrefix = ".codemode-private-"
)

// View is the file system of one run. It is safe for concurrent use.
type View struct {
	*Mounts

	// writing makes writes take turns, which keeps the quotas exact. It is taken before scratchLock.
	writing                  sync.Mutex
	mountQuota, scratchQuota quota

	scratchLock sync.Mutex
	scratch     *scratchFolder // nil until first use
	closed      bool
}

// NewView starts a run's view. The run may add quota bytes to the mounts, and
// as many to its scratch folder; 0 means DefaultQuota.
func (m *Mounts) NewView(quota int64) *View {
	v := &View{Mounts: m}
	v.mountQuota.limit = cmp.Or(quota, DefaultQuota)
	v.scratchQuota = v.mountQuota
	return v
}

// Close waits for a write under way, refuses later ones, and removes the scratch folder.
func (v *View) Close() error {
	v.writing.Lock()
	defer v.writing.Unlock()
	v.scratchLock.Lock()
	defer v.scratchLock.Unlock()
	scratch := v.scratch
	v.scratch, v.closed = nil, true
	if scratch == nil {
		return nil
	}
	return scratch.remove()
}

func (v *View) openScratch() (*mountPoint, error) {
	v.scratchLock.Lock()
	defer v.scratchLock.Unlock()
	if v.closed {
		return nil, fs.ErrClosed
	}
	if v.scratch == nil {
		var err error
		if v.scratch, err = makeScratch(v.scratchDir); err != nil {
			return nil, refusal("EIO", "The host cannot make a scratch folder; the operator can set TMPDIR to a writable folder.")
		}
	}
	return &v.scratch.mountPoint, nil
}

// quota counts how much a run has added. What it removes or shortens makes room again.
type quota struct{ used, limit int64 }

func (q *quota) check(growth int64) error {
	if growth > q.limit-q.used {
		return denial("ENOSPC", "A run may add %d bytes of files, and this would pass that; the operator can raise it with --quota.", q.limit)
	}
	return nil
}

func (q *quota) add(growth int64) { q.used = max(0, q.used+growth) }

type viewKey struct{}

// NewContext returns a context that carries a view. The engine gives one to every tool call.
func NewContext(ctx context.Context, view *View) context.Context {
	return context.WithValue(ctx, viewKey{}, view)
}

// FromContext returns the files of the run that made a tool call.
func FromContext(ctx context.Context) (*View, bool) {
	view, ok := ctx.Value(viewKey{}).(*View)
	return view, ok
}
