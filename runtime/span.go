package runtime

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Spans leave the machine, so they hold no program, argument, result or error message.

const tracerName = "github.com/codemode/codemode/runtime"

// startSpan returns ctx as it is, and leaves the job without a tracer, if nobody is tracing.
func (j *job) startSpan(ctx context.Context, name string) context.Context {
	provider := j.engine.tracing
	if provider == nil {
		parent := trace.SpanFromContext(ctx)
		if !parent.IsRecording() {
			return ctx
		}
		provider = parent.TracerProvider()
	}
	if j.checkOnly {
		name = "codemode check"
	}
	j.tracer = provider.Tracer(tracerName)
	ctx, _ = j.tracer.Start(ctx, name) // endSpan finds it in the job's context.
	return ctx
}

func (j *job) endSpan(result *Result, err error) {
	if j.tracer == nil {
		return
	}
	span := trace.SpanFromContext(j.ctx)
	if j.caller != "" {
		span.SetAttributes(attribute.String("codemode.caller", j.caller))
	}
	if j.history != nil {
		span.SetAttributes(attribute.String("codemode.run", j.history.shortID()))
	}
	if result != nil {
		span.SetAttributes(attribute.Int("codemode.calls", len(result.Calls)), attribute.Int("codemode.writes", len(result.Writes)),
			attribute.Int("codemode.text_bytes", len(result.Text)))
	}
	outcome := "ok"
	if failure, failed := errors.AsType[*RunError](err); failed {
		outcome = string(failure.Kind)
	} else if errors.As(err, new(*Pause)) {
		outcome = "paused"
	} else if err != nil {
		outcome = "error"
	}
	endWith(span, outcome)
}

// invokeInSpan gives the handler the call's span in its context.
func (r *run) invokeInSpan(ctx context.Context, req *request) (Reply, error) {
	if r.tracer == nil {
		return invoke(ctx, req.tool, req.Data)
	}
	ctx, span := r.tracer.Start(ctx, "execute_tool "+req.label, trace.WithAttributes(
		attribute.String("gen_ai.operation.name", "execute_tool"),
		attribute.String("gen_ai.tool.name", req.label),
		attribute.Bool("codemode.write", req.write),
	))
	reply, err := invoke(ctx, req.tool, req.Data)
	span.SetAttributes(attribute.Int("codemode.result_bytes", reply.size()))
	endWith(span, callOutcome(err != nil, outcomeUnknown(ctx, err)))
	return reply, err
}

func endWith(span trace.Span, outcome string) {
	span.SetAttributes(attribute.String("codemode.outcome", outcome))
	if outcome != "ok" && outcome != "paused" {
		span.SetAttributes(attribute.String("error.type", outcome))
		span.SetStatus(codes.Error, outcome)
	}
	span.End()
}
