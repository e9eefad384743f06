package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progress is a tool's own report.
type progress struct {
	message     string
	done, total float64
}

// progressBacklog is how many reports may wait for a slow client. Later ones are dropped.
const progressBacklog = 32

func (j *job) report(message string, done, total float64) {
	select {
	case j.progress <- progress{message, done, total}:
	default:
	}
}

// A progressNotifier sends a job's progress to one request.
type progressNotifier struct {
	req  *mcp.CallToolRequest
	job  *job
	sent float64
}

func (n *progressNotifier) send(ctx context.Context, report progress) {
	token := n.req.Params.GetProgressToken()
	if token == nil {
		return
	}
	params := &mcp.ProgressNotificationParams{ProgressToken: token, Message: report.message, Progress: report.done, Total: report.total}
	if n.job.isRun() {
		// Progress must rise, and a run's calls each count from zero. So their numbers go into the message.
		n.sent++
		params.Progress, params.Total = n.sent, 0
		if report.total > 0 {
			params.Message = strings.TrimSpace(fmt.Sprintf("%s (%g of %g)", report.message, report.done, report.total))
		}
	}
	_ = n.req.Session.NotifyProgress(ctx, params) // A client that cannot take progress may still take the result.
}

// flush sends the reports that came just before the result.
func (n *progressNotifier) flush(ctx context.Context) {
	for {
		select {
		case report := <-n.job.progress:
			n.send(ctx, report)
		default:
			return
		}
	}
}
