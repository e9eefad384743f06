package runtime

import (
	"cmp"
	"container/heap"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// Replay stands in for all that is outside a run. Package bridge/recording makes one from a file.
//
// The program gets one answer at a time, whenever it waits, so a replay always
// goes the same way. Timers fire without delay, and move the clock on.
type Replay struct {
	// Origin gives the zone, the seed and the time at the start. Its Source is not used.
	Origin
	// Clock holds the first readings of the clock. It may be empty.
	Clock []Reading
	// Surroundings replace the engine's tools and mounts. Any other tool that the
	// program names is taken to exist, unless it is Absent, so that its call gets to Find.
	Surroundings
	// PackageDir is where the search for its Packages starts. An engine that has packages uses its own instead.
	PackageDir string
	// Find is given each request as it is made, one at a time, and returns the
	// step that answers it. Steps are answered in their Order, those with none
	// first, and never if they have no Answer. No step and no error has the
	// engine carry the request out, which suits those that only read the catalog.
	//
	// An error stops the run, and no program can catch it. It is ignored for what
	// reaches nothing: timers, scratch files, and arguments that a schema refuses.
	Find func(request Step) (*Step, error)
}

// WithReplay has a replay answer the run's requests. Nothing then needs approval.
func WithReplay(replay Replay) RunOption {
	return func(s *runSettings) { s.playback = &playback{Replay: replay} }
}

// playback is a replay under way. run.mu guards it.
type playback struct {
	Replay
	cues cueQueue
	// now is how far the timers have moved the clock.
	now time.Duration
	// assumed counts the tools and servers that were added to the Surroundings.
	assumed int
}

// cue is a request whose answer waits for its turn.
type cue struct {
	req   *request
	order int           // as recorded, or 0
	due   time.Duration // of a timer
}

// rewindTo gives a job the replay's origin and tools, and empty folders in place of the engine's.
func (j *job) rewindTo(replay *playback) error {
	if _, err := time.LoadLocation(replay.Zone); err != nil {
		return fmt.Errorf("the replay's zone: %w", err)
	}
	if len(replay.Seed) != wire.SeedSize || replay.Find == nil || j.retry != "" {
		return fmt.Errorf("a replay needs a seed of %d bytes and Find, and cannot be a retry", wire.SeedSize)
	}
	var empty []fsshim.Mount
	for _, guest := range replay.Mounts {
		empty = append(empty, fsshim.Mount{Guest: guest, FS: embed.FS{}})
	}
	mounts, err := fsshim.Open(empty)
	if err != nil {
		return err
	}
	if j.catalog, err = replay.catalog(); err != nil {
		return err
	}
	if len(j.packages.packages) == 0 {
		var packages []Package
		for _, name := range replay.Packages {
			packages = append(packages, Package{Name: name, Dir: replay.PackageDir})
		}
		if j.packages, err = newBundles(packages); err != nil {
			return err
		}
	}
	j.files = mounts.NewView(j.engine.fileQuota)
	j.history.Began, j.history.Zone, j.history.Seed = replay.Began, replay.Zone, replay.Seed
	return nil
}

func (p *playback) setClock(setup *wire.Setup) {
	if setup.Clock, setup.Frozen = p.Clock, true; len(p.Clock) == 0 {
		setup.Clock = []Reading{{UnixMilli: p.Began.UnixMilli()}}
	}
}

// play takes a request of a replayed run. The caller holds mu.
func (r *run) play(req *request, asked Step) *RunError {
	if req.Op == wire.OpCheck || req.Op == wire.OpLookup {
		r.assumeTools(req)
	}
	if asked.IsSetup() {
		r.launch(req)
		return nil
	}
	asked.Label = req.label
	recorded, err := r.playback.Find(asked)
	next := cue{req: req, due: r.playback.now + req.timer.Delay}
	scratch := r.staysInScratch(req)
	switch {
	case req.isTimer():
		if recorded != nil {
			next.order = recorded.Order
		}
	case recorded != nil && recorded.Answer == nil:
		return nil
	case recorded != nil:
		next.order, req.perform = recorded.Order, r.performAs(recorded, req.perform, scratch)
	case err != nil && !scratch && (req.tool == nil || req.tool.schema().Validate(req.Data) == nil):
		return failf(KindTool, "%v", err).because(err)
	}
	heap.Push(&r.playback.cues, next)
	return nil
}

// staysInScratch reports whether a request is a file operation that reaches no mount. A glob's patterns may lead anywhere.
func (r *run) staysInScratch(req *request) bool {
	var paths struct{ Path, Dest string }
	if !strings.HasPrefix(req.Op, "fs.") || wire.Unmarshal(req.Args, &paths) != nil {
		return false
	}
	return req.Op != "fs.glob" && r.files.InScratch(paths.Path) && (paths.Dest == "" || r.files.InScratch(paths.Dest))
}

// performAs returns what answers as a step did, and lists the call as a real one would be.
func (r *run) performAs(step *Step, real func(context.Context, *request) realm.Answer, scratch bool) func(context.Context, *request) realm.Answer {
	return func(ctx context.Context, req *request) realm.Answer {
		answer := step.Answer.answer()
		switch {
		case scratch:
			real(ctx, req) // A changed program may go on to use the file in a new way.
		case req.tool != nil && step.Reached:
			var err error
			if step.Error != "" {
				err = errors.New(step.Error)
			}
			index, _ := r.logCall(req) // endCall ignores a closed log.
			r.endCall(index, req, Reply{Value: answer.Value, Text: wire.String(answer.Data)}, err, step.Unknown)
		case req.tool == nil && req.write:
			if ended := r.logEffect(req); ended != nil {
				ended(answer.Failure, step.Unknown)
			}
		}
		return answer
	}
}

// playNext gives a waiting program its next answer, or ends it. The caller holds mu.
func (r *run) playNext() {
	if r.reading+r.writing+len(r.timers.waiting) > 0 {
		return // The last answer is still on its way.
	}
	p := r.playback
	wanted := func(c cue) bool { return r.pending[c.req.id] == c.req }
	for len(p.cues) > 0 && !wanted(p.cues[0]) {
		heap.Pop(&p.cues)
	}
	holdsTheEnd := func(c cue) bool {
		return wanted(c) && (!c.isFreeTimer() || !c.req.timer.Repeats && c.due <= p.now+timerGrace)
	}
	switch {
	case r.ending.settled && !slices.ContainsFunc(p.cues, holdsTheEnd) && !r.awaitsWrite():
		r.considerFinishing()
	case len(p.cues) == 0:
		r.cancel(failf(KindTimeout, "the program waits for %s, which the recording never answers", r.waitingFor()))
	case p.cues[0].isFreeTimer() && p.cues[0].due > r.limits.Timeout:
		r.cancel(failf(KindTimeout, "the program's timers would take longer than %v (--timeout)", r.limits.Timeout))
	default:
		next := heap.Pop(&p.cues).(cue)
		p.now, next.req.due = max(p.now, next.due), time.Now()
		r.launch(next.req)
	}
}

func (r *run) awaitsWrite() bool {
	for _, req := range r.pending {
		if req.write {
			return true
		}
	}
	return false
}

// isFreeTimer reports whether the cue is a timer with no recorded place. It fires when no call is left to answer.
func (c cue) isFreeTimer() bool { return c.req.isTimer() && c.order == 0 }

// cueQueue is a heap, with the next answer first.
type cueQueue []cue

func (q cueQueue) Len() int      { return len(q) }
func (q cueQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *cueQueue) Push(c any)   { *q = append(*q, c.(cue)) }

func (q cueQueue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if a.isFreeTimer() != b.isFreeTimer() {
		return b.isFreeTimer()
	}
	return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.due, b.due), cmp.Compare(a.req.id, b.req.id)) < 0
}

func (q *cueQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
