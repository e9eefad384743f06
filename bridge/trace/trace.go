// Package trace shows a run's journal as a timeline, in text or as one HTML page.
//
//	result, _ := engine.Run(ctx, source, runtime.WithJournal())
//	fmt.Print(trace.Text(result.Journal))
package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-units"

	"github.com/codemode/codemode/runtime"
)

// A timeline is what both forms show.
type timeline struct {
	*runtime.Journal
	Rows []row
	// Calls counts tool calls, and Others the rest that reached outside.
	Calls, Others, Writes, Errors int
	// AtOnce is the most requests that were under way together.
	AtOnce   int
	Received int
	// span is the time that the full width stands for.
	span time.Duration
}

type row struct {
	Number          int
	Name            string
	Start, Duration time.Duration
	Write, Timer    bool
	// Args and Body went out, and Result came back.
	Args, Body, Result string
	Error              string
	// Notes are words such as "approved".
	Notes []string
}

func newTimeline(journal *runtime.Journal) *timeline {
	t := &timeline{Journal: journal, span: max(journal.Duration, 1)}
	var starts, ends []time.Duration
	for i := range journal.Steps {
		step := &journal.Steps[i]
		// A timer that was cleared did nothing.
		if step.IsSetup() || step.Op == "timer" && step.Answer == nil {
			continue
		}
		r := newRow(step, journal.Duration)
		r.Number = len(t.Rows) + 1
		if t.Rows, t.span = append(t.Rows, r), max(t.span, r.Start+r.Duration); r.Timer {
			continue
		}
		starts, ends = append(starts, r.Start), append(ends, r.Start+r.Duration)
		t.Received += len(r.Result)
		t.Calls += oneIf(step.IsCall())
		t.Others += oneIf(!step.IsCall())
		t.Writes += oneIf(r.Write)
		t.Errors += oneIf(r.Error != "")
	}
	slices.Sort(starts)
	slices.Sort(ends)
	for i, start := range starts {
		ended, _ := slices.BinarySearch(ends, start+1)
		t.AtOnce = max(t.AtOnce, i+1-ended, 1)
	}
	return t
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func newRow(step *runtime.Step, runEnd time.Duration) row {
	r := row{Name: step.Op, Start: max(step.Start, 0), Write: step.Write, Timer: step.Op == "timer", Error: step.Error}
	switch {
	case step.IsCall():
		r.Name, r.Args = cmp.Or(step.Label, string(step.Args)), string(step.Data)
	case !r.Timer:
		r.Args, r.Body = string(step.Args), string(step.Data)
	}
	end := runEnd
	if answer := step.Answer; answer != nil {
		end, r.Result = step.End, string(answer.Value)
		if len(answer.Value) > 0 && len(answer.Data) > 0 {
			r.Result += "\n"
		}
		if r.Result += string(answer.Data); answer.Failure != nil {
			r.Error = cmp.Or(answer.Failure.Message, "failed")
		}
	}
	r.Duration = max(end-r.Start, 0)
	for _, note := range []struct {
		holds bool
		word  string
	}{
		{step.Write, "write"}, {step.Approved, "approved"}, {step.Reused, "reused"},
		{step.Unknown, "outcome unknown"}, {step.Answer == nil && !step.Unknown, "no answer"},
	} {
		if note.holds {
			r.Notes = append(r.Notes, note.word)
		}
	}
	return r
}

// Status is "ok", or the kind of the failure.
func (t *timeline) Status() string {
	if t.Error == nil {
		return "ok"
	}
	return fmt.Sprintf("failed (%s)", t.Error.Kind)
}

// Kept is how many of the bytes that came in the model did not have to read.
func (t *timeline) Kept() int { return max(t.Received-len(t.Text), 0) }

// KeptShare never rounds up to all.
func (t *timeline) KeptShare() string {
	return fmt.Sprintf("%.1f%%", float64(t.Kept()*1000/max(t.Received, 1))/10)
}

// share is a time as a part of the full width.
func (t *timeline) share(d time.Duration) float64 { return min(float64(d)/float64(t.span), 1) }

func size(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return units.CustomSize("%.1f %s", float64(bytes), 1000, []string{"B", "kB", "MB", "GB"})
}

func clock(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 10*time.Millisecond:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

// cut keeps the start of a long text.
func cut(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return strings.ToValidUTF8(text[:room], "") + "…"
}
