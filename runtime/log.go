package runtime

import "log/slog"

// Messages and arguments can hold anything that a tool returned, so they are data too.

func (e *Engine) logRun(r *run, result *Result, outcome string) {
	if e.logger == nil {
		return
	}
	attrs := []slog.Attr{
		slog.String("outcome", outcome), slog.Int("calls", len(result.Calls)),
		slog.Int("text_bytes", len(result.Text)), slog.Duration("duration", result.Duration),
	}
	if e.logData {
		attrs = append(attrs, slog.String("source", r.history.Source), slog.String("text", result.Text))
	}
	e.log(r, "run", attrs)
}

func (e *Engine) logCall(r *run, call Call, reply Reply) {
	if e.logger == nil {
		return
	}
	outcome := callOutcome(call.Error != "", call.Unknown)
	attrs := []slog.Attr{
		slog.String("tool", call.Tool), slog.Bool("write", call.Write), slog.String("outcome", outcome),
		slog.Int("bytes", call.Bytes), slog.Duration("duration", call.Duration),
	}
	if e.logData {
		attrs = append(attrs, slog.String("args", string(call.Args)), slog.String("result", string(reply.Value)+reply.Text+call.Error))
	}
	e.log(r, "call", attrs)
}

func callOutcome(failed, unknown bool) string {
	switch {
	case unknown:
		return "unknown"
	case failed:
		return "error"
	}
	return "ok"
}

// shortID tells runs apart in logs and spans, and is too little to resume one with.
func (h *history) shortID() string { return h.id[:8] }

func (e *Engine) log(r *run, message string, attrs []slog.Attr) {
	who := []slog.Attr{slog.String("run", r.history.shortID())}
	if r.caller != "" {
		who = append(who, slog.String("caller", r.caller))
	}
	e.logger.LogAttrs(r.ctx, slog.LevelInfo, message, append(who, attrs...)...)
}
