package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode/runtime"
)

// outline gives each span as "PARENT > NAME: OUTCOME", in the order in which they ended.
func outline(spans []sdktrace.ReadOnlySpan) (lines []string) {
	names := map[trace.SpanID]string{}
	for _, span := range spans {
		names[span.SpanContext().SpanID()] = span.Name()
	}
	for _, span := range spans {
		attributes := attribute.NewSet(span.Attributes()...)
		outcome, _ := attributes.Value("codemode.outcome")
		lines = append(lines, fmt.Sprintf("%s > %s: %s", names[span.Parent().SpanID()], span.Name(), outcome.AsString()))
	}
	return lines
}

func TestSpans(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))
	find := reader("find", func(ctx context.Context, args string) (string, error) {
		_, span := provider.Tracer("handler").Start(ctx, "query")
		span.End()
		return args, nil
	})
	pay := writer("pay", func(context.Context, string) (string, error) { return "", errors.New("sesame is broke") })
	pay.NeedsApproval = true
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{find, pay}, TracerProvider: provider})

	_, err := engine.Run(t.Context(), `await pay(await find({who: "sesame"}))`, runtime.WithPauseForApproval())
	pause, paused := errors.AsType[*runtime.Pause](err)
	if !paused {
		t.Fatal(err)
	}
	result, err := engine.Resume(t.Context(), pause.ID, []runtime.Answer{{Call: pause.Calls[0].ID, Decision: runtime.Allow}})
	wantFailure(t, result, err, runtime.KindTool, "sesame is broke")
	must(engine.Check(t.Context(), "return 1"))

	want := []string{
		"execute_tool find > query: ", "codemode run > execute_tool find: ok", " > codemode run: paused",
		"codemode resume > execute_tool pay: error", " > codemode resume: tool", " > codemode check: ok",
	}
	if got := outline(recorder.Ended()); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, span := range recorder.Ended() {
		if text := fmt.Sprint(span.Attributes(), span.Status(), span.Events()); strings.Contains(text, "sesame") || strings.Contains(text, pause.ID[:12]) {
			t.Errorf("%s holds data: %s", span.Name(), text)
		}
	}
}

func TestARunJoinsTheTraceOfItsContext(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	ctx, request := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder)).Tracer("server").Start(t.Context(), "request")
	must(newEngine(t, runtime.Options{}).Run(ctx, "return 1"))
	request.End()
	if got := outline(recorder.Ended()); !slices.Equal(got, []string{"request > codemode run: ok", " > request: "}) {
		t.Errorf("got %q", got)
	}
}
