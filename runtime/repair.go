package runtime

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// records holds the writes of a run's earlier attempts. run.mu guards it.
type records struct {
	all []Step
	// unused holds places in all, by the write's identity.
	unused map[string][]int
	// left counts, for each tool or file, the unused writes that happened or may have.
	left map[string]int
}

// with adds the writes that an attempt made itself.
func (rs *records) with(steps []Step) *records {
	next := &records{}
	if rs != nil {
		next.all = slices.Clone(rs.all)
	}
	for _, step := range steps {
		if step.Write && step.Reached {
			next.all = append(next.all, step)
		}
	}
	return next
}

// writes lists the records that happened or may have. rs may be nil.
func (rs *records) writes() (calls []Call) {
	if rs == nil {
		return nil
	}
	for i := range rs.all {
		if rs.all[i].happened() {
			calls = append(calls, rs.all[i].call())
		}
	}
	return calls
}

// reset makes every record unused, for a program that starts from the top.
func (rs *records) reset() {
	rs.unused, rs.left = map[string][]int{}, map[string]int{}
	// A write that happened goes before the failed tries of the same write.
	for _, wanted := range []bool{true, false} {
		for i := range rs.all {
			if step := &rs.all[i]; step.happened() == wanted {
				rs.unused[step.identity()] = append(rs.unused[step.identity()], i)
				if wanted {
					rs.left[step.subject()]++
				}
			}
		}
	}
}

func (s *Step) happened() bool { return s.Unknown || s.Error == "" }

// subject is what a write changes: its tool, or the file or address that its label ends in.
func (s *Step) subject() string {
	if _, target, found := strings.Cut(s.Label, " "); found && !s.IsCall() {
		return target
	}
	return s.Label
}

// replacesFile reports whether making a write twice is as good as making it once. An append or a request may not be.
func (s *Step) replacesFile() bool {
	return strings.HasPrefix(s.Op, "fs.") && !strings.HasPrefix(s.Label, "append ")
}

// identity is equal for writes that do the same.
func (s *Step) identity() string {
	data := jsontext.Value(s.Data)
	if s.IsCall() { // The order of keys means nothing to a tool.
		data = bytes.Clone(data)
		_ = data.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.AllowInvalidUTF8(true))
	}
	return strings.Join([]string{s.Op, string(s.Args), string(data)}, "\x00")
}

// take uses up the record of an identical write, if there is one.
func (rs *records) take(step *Step) *Step {
	identity := step.identity()
	places := rs.unused[identity]
	if len(places) == 0 {
		return nil
	}
	record := &rs.all[places[0]]
	if rs.unused[identity] = places[1:]; record.happened() {
		rs.left[record.subject()]--
	}
	return record
}

// unusedFor lists the unused writes to a subject. With drop, it also uses them up.
func (rs *records) unusedFor(subject string, drop bool) (calls []Call) {
	var places []int
	for identity, each := range rs.unused {
		if len(each) > 0 && rs.all[each[0]].subject() == subject {
			if places = append(places, each...); drop {
				delete(rs.unused, identity)
			}
		}
	}
	if drop {
		delete(rs.left, subject)
	}
	for _, place := range slices.Sorted(slices.Values(places)) {
		if rs.all[place].happened() {
			calls = append(calls, rs.all[place].call())
		}
	}
	return calls
}

func (req *request) step() *Step {
	return &Step{Op: req.Op, Args: Blob(req.Args), Data: req.Data, Label: req.label}
}

// repairs holds a write against the earlier attempts, and reports whether that settles what becomes of it. The caller holds mu.
func (r *run) repairs(req *request) bool {
	earlier, step := r.history.earlier, req.step()
	switch record := earlier.take(step); {
	case record == nil:
	case record.Unknown || record.Answer == nil:
		r.cancel(failf(KindDenied, "the earlier run was cut off during this write, which may or may not have happened: %s%s", req.label, briefArgs(record.call().Args)).
			advise("Find out with a read. Then leave the write out of the program, and if it is still needed make it in a run without retry."))
		return true
	case record.happened():
		req.reused = true
		req.perform = func(context.Context, *request) realm.Answer { return record.Answer.answer() }
		r.launch(req)
		return true
	default:
		return false // It failed then, so it is tried again.
	}
	switch {
	case earlier.left[step.subject()] == 0:
		return false
	case step.replacesFile():
		// The file gets new content, so what was done to it next has to be done again.
		earlier.unusedFor(step.subject(), true)
		return false
	}
	// The calls that the program makes along with this one may yet use the records up.
	r.doubted = append(r.doubted, req)
	return true
}

// judgeDoubted decides on the writes that matched no record, once the program waits. The caller holds mu.
func (r *run) judgeDoubted() {
	for _, req := range r.doubted {
		if unused := r.history.earlier.unusedFor(req.step().subject(), false); len(unused) > 0 {
			r.cancel(failf(KindDenied, "%s%s differs from the earlier run's writes to that tool or target, so it may be one of them again and was not made.\n%s",
				req.label, briefArgs(req.Data), strings.TrimSpace(listCalls("Make these first, with the same arguments, to get their recorded results:", unused))).
				advise("Or run without retry, and leave out the writes that have happened."))
			return
		}
	}
	for _, req := range r.doubted {
		r.permit(req, r.history.step(req.id))
	}
	r.doubted = nil
}

// reopen starts a new attempt in the journal of a run that has ended.
func (j *job) reopen(source string) *RunError {
	s, err := j.engine.load(j.ctx, j.caller, j.retry)
	switch {
	case err != nil:
	case s.held() || s.last.Pause != nil:
		err = errors.New("that run has not ended")
	case s.history.writesLost:
		err = errors.New("its writes were too large to keep")
	default:
		origin := s.history.Origin
		origin.Source, origin.Began = source, time.Now()
		s.beginAttempt(origin)
		err = s.save(j.ctx, s.history, nil, entry{Lease: time.Now().Add(lease)})
	}
	if err != nil {
		return failf(KindCheck, "cannot retry %q: %v", j.retry, err).because(err).
			advise("Run the program without retry, and leave out the writes that have happened.")
	}
	j.history, j.ledger = s.history, s.ledger
	return nil
}
