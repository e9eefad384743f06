package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/codemode/codemode/fsshim"
)

const (
	defaultJournalLife = 24 * time.Hour
	// lease is how long a run that has gone silent keeps others from taking it over.
	lease = 10 * time.Second
	// storeTimeout bounds a write to the store that must be tried even when the run has been stopped.
	storeTimeout = 10 * time.Second
)

// ErrNoJournal says that an id names no run of this caller, or one that has expired.
var ErrNoJournal = errors.New("there is no such run, or it has expired")

var errTakenOver = errors.New("another process has taken this run over")

// ledger is a history in a store: a list of entries that only grows. An entry is
// added by a swap from nothing, so of two processes that go on from the same
// point one fails, and does so before it makes a write.
type ledger struct {
	store  Store
	caller string
	life   time.Duration

	mu      sync.Mutex
	entries int
	// saved holds the steps whose requests are in the store, and begun says that the attempt's origin is.
	saved   map[uint32]bool
	begun   bool
	scratch []byte
	pauses  int
	// latest is the greatest time at which an entry was added.
	latest time.Time
	// syncDue outlasts a sync that fails, whose entry may hold the intent of another goroutine's write.
	syncDue bool
}

// entry holds what has changed since the one before, and exactly one of the three states.
type entry struct {
	Version int       `json:"version"`
	Added   time.Time `json:"added,omitzero"`
	// Origin starts an attempt: the run itself, or a repair.
	Origin  *Origin       `json:"origin,omitempty"`
	Clock   []Reading     `json:"clock,omitempty"`
	Steps   []Step        `json:"steps,omitempty"`
	Allowed []string      `json:"allowed,omitempty"`
	Scratch []byte        `json:"scratch,omitempty"`
	Elapsed time.Duration `json:"elapsed"`
	Partial bool          `json:"partial,omitempty"`
	Lost    bool          `json:"lost,omitempty"`

	Lease time.Time `json:"lease,omitzero"`
	Pause *Pause    `json:"pause,omitempty"`
	End   *Ending   `json:"end,omitempty"`
	// Images belong to End.
	Images []Image `json:"images,omitempty"`
}

func (e *Engine) newLedger(caller string) *ledger {
	return &ledger{store: e.store, caller: caller, life: e.journalLife, saved: map[uint32]bool{}}
}

func (l *ledger) key(id string, index int) Key {
	return Key{Caller: l.caller, Name: fmt.Sprintf("journal/%s/%d", id, index)}
}

// save adds an entry with a state and what is new in the history. If files is not nil, the scratch folder goes with it.
//
// It waits for the disk only where something is about to rest on the entry: a write, or the caller. Without the other
// entries a run would be taken over sooner, or report a write as unknown, and never make one again.
func (l *ledger) save(ctx context.Context, h *history, files *fsshim.View, next entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if files != nil {
		scratch, err := files.PackScratch(maxJournal)
		if err != nil {
			return err
		}
		if !bytes.Equal(scratch, l.scratch) {
			next.Scratch, l.scratch = scratch, scratch
		}
	}
	if next.Version = journalVersion; !l.begun {
		next.Origin = &h.Origin
	}
	// If the clock has been set back, this entry must still outlive the earlier ones: without it their pause is open again.
	life := l.life
	if next.Added = time.Now().Round(0); next.Added.Before(l.latest) {
		life += l.latest.Sub(next.Added) + storeTimeout
	}
	h.takeChanges(&next)
	for i, step := range next.Steps {
		if l.saved[step.ID] {
			next.Steps[i].Args, next.Steps[i].Data = nil, nil
		}
	}
	encoded, err := jsonv2.Marshal(next, jsonv1.DefaultOptionsV1()) // The same bytes as encoding/json's, which is slow to check a large Blob.
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	added, err := l.store.Swap(ctx, l.key(h.id, l.entries), nil, encoded, life)
	if err == nil && !added {
		err = errTakenOver
	}
	if err != nil {
		h.restoreChanges(&next)
		l.scratch = nil
		return err
	}
	l.entries, l.begun = l.entries+1, true
	l.note(next.Added)
	for _, step := range next.Steps {
		l.saved[step.ID], l.syncDue = true, l.syncDue || step.Unknown
	}
	if l.syncDue = l.syncDue || next.Lease.IsZero(); l.syncDue {
		err = l.store.Sync(ctx)
		l.syncDue = err != nil
	}
	return err
}

func (l *ledger) note(added time.Time) {
	if added.After(l.latest) {
		l.latest = added
	}
}

func (h *history) takeChanges(into *entry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id := range h.unsaved {
		if step := h.steps[id]; step != nil {
			into.Steps = append(into.Steps, *step)
		}
	}
	clear(h.unsaved)
	into.Clock, h.clockSaved = slices.Clone(h.clock[h.clockSaved:]), len(h.clock)
	into.Allowed, into.Elapsed, into.Partial, into.Lost = h.allowed, max(into.Elapsed, h.elapsed), !h.whole, h.writesLost
}

func (h *history) restoreChanges(from *entry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, step := range from.Steps {
		h.unsaved[step.ID] = struct{}{}
	}
	h.clockSaved = 0
}

// stored is a ledger as it has been read so far.
type stored struct {
	*ledger
	history *history
	last    entry
	// stops holds the entries at which the run paused or ended, in order.
	stops []entry
}

// catchUp reads the entries that are new.
func (s *stored) catchUp(ctx context.Context) error {
	for ; ; s.entries++ {
		encoded, err := s.store.Get(ctx, s.key(s.history.id, s.entries))
		switch {
		case err != nil:
			return fmt.Errorf("reading the run's journal: %w", err)
		case encoded == nil && s.entries == 0:
			return ErrNoJournal
		case encoded == nil:
			return nil
		}
		var next entry
		if err := parseVersioned(encoded, &next); err != nil {
			return err
		}
		s.apply(next)
	}
}

func (s *stored) apply(next entry) {
	s.note(next.Added)
	if next.Origin != nil {
		s.beginAttempt(*next.Origin)
		s.begun = true
	}
	h := s.history
	for _, reading := range next.Clock {
		h.read(reading)
	}
	for _, step := range next.Steps {
		if before := h.steps[step.ID]; before != nil {
			step.Args, step.Data = before.Args, before.Data
			h.size -= before.size()
		}
		h.put(&step)
		h.size, h.delivered, s.saved[step.ID] = h.size+step.size(), max(h.delivered, step.Order), true
	}
	clear(h.unsaved)
	h.clockSaved, h.allowed, h.elapsed, h.whole, h.writesLost = len(h.clock), next.Allowed, next.Elapsed, !next.Partial, next.Lost
	if next.Scratch != nil {
		s.scratch = next.Scratch
	}
	next.Steps, next.Scratch = nil, nil
	if s.last = next; next.Pause != nil || next.End != nil {
		s.stops = append(s.stops, next)
	}
	if next.Pause != nil {
		s.pauses++
	}
}

// beginAttempt starts a history in which the writes so far are earlier ones. The clock carries over.
func (s *stored) beginAttempt(origin Origin) {
	before := s.history
	s.history = &history{id: before.id, Origin: origin, whole: true, clock: before.clock, clockSaved: len(before.clock), earlier: before.earlier}
	if s.entries > 0 {
		s.history.earlier = before.earlier.with(before.snapshot())
	}
	s.saved, s.scratch, s.begun = map[uint32]bool{}, nil, false
}

// held reports whether some process is running the program now. A lease that ends far too late is from before the clock
// was set back, and a holder that lives would have renewed it.
func (s *stored) held() bool {
	left := time.Until(s.last.Lease)
	return left > 0 && left < 6*lease
}

func (e *Engine) load(ctx context.Context, caller, id string) (*stored, error) {
	s := &stored{ledger: e.newLedger(caller), history: &history{id: id}}
	return s, s.catchUp(ctx)
}
