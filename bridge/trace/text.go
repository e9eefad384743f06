package trace

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/runtime"
)

const (
	barWidth = 24
	argsRoom = 60
	lineRoom = 200
)

// Text gives the timeline for a terminal. A tool's data cannot add a line to it, or drive the terminal.
func Text(journal *runtime.Journal) string {
	t := newTimeline(journal)
	var out strings.Builder
	fmt.Fprintf(&out, "Run of %s: %s, %s\n", t.Began.Format(time.RFC3339), approval.Visible(t.Status()), clock(t.Duration))
	if t.Partial {
		out.WriteString("The run passed the size of a journal, so only its writes are here.\n")
	}
	if len(t.Rows) > 0 {
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprint(table, "\n#\tSTART\tTOOK\tSENT\tGOT\tTIMELINE\t  CALL\n")
		for _, r := range t.Rows {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t  %s\n",
				r.Number, clock(r.Start), clock(r.Duration), size(len(r.Args)+len(r.Body)), size(len(r.Result)), t.bar(r), approval.Visible(r.summary()))
		}
		_ = table.Flush() // A Builder takes everything.
	}
	fmt.Fprintf(&out, "\nTool calls: %d, other requests: %d, writes: %d, errors: %d, most at once: %d\n", t.Calls, t.Others, t.Writes, t.Errors, t.AtOnce)
	fmt.Fprintf(&out, "Bytes received: %d, read by the model: %d, kept from the model: %d (%s)\n", t.Received, len(t.Text), t.Kept(), t.KeptShare())
	if t.Error != nil {
		fmt.Fprintf(&out, "Failure: %s\n", approval.Visible(cut(t.Error.Error(), lineRoom)))
	}
	return out.String()
}

func (r *row) summary() string {
	summary := strings.TrimSpace(cut(r.Name, lineRoom) + " " + cut(r.Args, argsRoom))
	if len(r.Notes) > 0 {
		summary += " [" + strings.Join(r.Notes, ", ") + "]"
	}
	if r.Error != "" {
		summary += " error: " + cut(r.Error, lineRoom)
	}
	return summary
}

func (t *timeline) bar(r row) string {
	from := min(int(t.share(r.Start)*barWidth), barWidth-1)
	to := max(int(t.share(r.Start+r.Duration)*barWidth+0.5), from+1)
	stroke := "█"
	if r.Timer {
		stroke = "░"
	}
	return strings.Repeat("·", from) + strings.Repeat(stroke, to-from) + strings.Repeat("·", barWidth-to)
}
