package runtime

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	// maxJournal bounds what a run records. Past it only writes are kept, up to as much again.
	maxJournal = 64 << 20
	// These make small steps and readings count too.
	stepOverhead    = 256
	readingOverhead = 64
)

// history is a journal that is being written. It lasts over a run's pauses.
// Writes and the clock are always in it, since any failure may be repaired.
type history struct {
	id string
	Origin

	mu    sync.Mutex // taken after run.mu
	whole bool       // says that every step is kept, not just the writes
	size  int
	// writesLost says that even the writes were too large.
	writesLost bool
	clock      []Reading
	steps      map[uint32]*Step
	delivered  int
	elapsed    time.Duration // as of the last pause or save
	// allowed holds the tools that a person has approved for the whole run.
	allowed []string
	// earlier holds the writes of the attempts that this one repairs.
	earlier *records

	// unsaved holds the steps that have changed since the ledger got them.
	unsaved    map[uint32]struct{}
	clockSaved int
}

func newHistory(source, zone string, whole bool) *history {
	h := &history{id: strings.ToLower(rand.Text()), whole: whole}
	h.Origin = Origin{Source: source, Began: time.Now(), Zone: zone, Seed: make([]byte, wire.SeedSize)}
	_, _ = rand.Read(h.Seed)
	return h
}

func (h *history) put(step *Step) {
	if h.steps == nil {
		h.steps, h.unsaved = map[uint32]*Step{}, map[uint32]struct{}{}
	}
	h.steps[step.ID], h.unsaved[step.ID] = step, struct{}{}
}

// grow accounts for what was added, and gives up what no longer fits.
func (h *history) grow(size int) {
	if h.size += size; h.size <= maxJournal {
		return
	}
	if !h.whole {
		h.writesLost = true
	}
	h.whole, h.size = false, 0
	maps.DeleteFunc(h.steps, func(_ uint32, step *Step) bool { return !step.Write || h.writesLost })
	for _, step := range h.steps {
		h.size += step.size()
	}
}

func (s *Step) size() int { return stepOverhead + len(s.Args) + len(s.Data) + s.call().Bytes }

// note records a request. For one that the run made before its last pause it
// returns the step as it was left, or false if the request is not the same.
func (h *history) note(req *request, start time.Duration) (step Step, same bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if known := h.steps[req.id]; known != nil {
		return *known, known.Op == req.Op && bytes.Equal(known.Args, req.Args) && bytes.Equal(known.Data, req.Data)
	}
	step = Step{ID: req.id, Op: req.Op, Args: Blob(req.Args), Data: req.Data, Write: req.write, Start: start, Together: req.together}
	if h.whole || req.write && !h.writesLost {
		kept := step
		if req.label != req.Op {
			kept.Label = req.label
		}
		h.put(&kept)
		h.grow(kept.size())
	}
	return step, true
}

// step returns a step as it stands, or the zero Step if it is not kept.
func (h *history) step(id uint32) Step {
	h.mu.Lock()
	defer h.mu.Unlock()
	return *cmp.Or(h.steps[id], &Step{})
}

// change edits a step, if it is kept.
func (h *history) change(id uint32, edit func(*Step)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if step := h.steps[id]; step != nil {
		before := step.size()
		edit(step)
		h.put(step)
		h.grow(step.size() - before)
	}
}

// record keeps a request's answer, which the program may or may not get.
func (h *history) record(req *request, answer realm.Answer, end time.Duration) {
	h.change(req.id, func(step *Step) {
		step.Answer, step.End = stepAnswer(answer), end
		step.Reached, step.Unknown, step.Reused, step.Error = req.reached, req.unknown, req.reused, req.err
	})
}

// deliver notes that an answer goes to the program.
func (h *history) deliver(id uint32) {
	h.change(id, func(step *Step) {
		if step.Order == 0 {
			h.delivered++
			step.Order = h.delivered
		}
	})
}

func (h *history) read(reading Reading) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := len(h.clock) - 1
	switch {
	case last >= 0 && reading.Count <= h.clock[last].Count:
	case last >= 0 && reading.UnixMilli == h.clock[last].UnixMilli:
		h.clock[last] = reading
		h.clockSaved = min(h.clockSaved, last)
	case !h.writesLost:
		h.clock = append(h.clock, reading)
		h.grow(readingOverhead)
	}
}

// ordered returns copies of the steps in the order of their requests. The caller holds mu.
func (h *history) ordered() []Step {
	steps := make([]Step, 0, len(h.steps))
	for _, step := range h.steps {
		steps = append(steps, *step)
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(a.ID, b.ID) })
	return steps
}

// rewind returns what a replay needs: the clock, and the answers to give, in
// order. Those that came too late for the program before its pause go last.
func (h *history) rewind() (clock []Reading, answered []Step) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, step := range h.ordered() {
		if step.Answer == nil {
			continue
		}
		if step.Order == 0 {
			h.delivered++
			step.Order = h.delivered
			h.put(&step)
		}
		answered = append(answered, step)
	}
	slices.SortFunc(answered, func(a, b Step) int { return cmp.Compare(a.Order, b.Order) })
	return slices.Clone(h.clock), answered
}

func (h *history) snapshot() []Step {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.ordered()
}

func (h *history) resumable() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.whole
}

func (h *history) repairable() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.writesLost
}

func (h *history) allows(tool string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.allowed, tool)
}

func (h *history) journal(ending Ending) *Journal {
	h.mu.Lock()
	defer h.mu.Unlock()
	return &Journal{
		Version: journalVersion, ID: h.id, Origin: h.Origin,
		Clock: slices.Clone(h.clock), Steps: h.ordered(), Partial: !h.whole, Ending: ending,
	}
}
