package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/codemode/codemode/runtime"
)

func TestACancelledRunIsNotCalledATimeout(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("stop", func(ctx context.Context, args string) (string, error) {
		cancel()
		return stall(ctx, args)
	})}})
	result, err := engine.Run(ctx, "await tools.stop()")
	wantFailure(t, result, err, runtime.KindTimeout, "Failed (cancelled)")
}

func TestCheckGivesWhatTheModelWouldRead(t *testing.T) {
	engine := newEngine(t, runtime.Options{Catalog: openShop(t)})
	result, err := engine.Check(t.Context(), "tools.shop.add({a: 1})")
	wantFailure(t, result, err, runtime.KindCheck, "> tools.shop.add({a: 1})", "b: number")
	if result, err = engine.Check(t.Context(), "tools.shop.fail()"); err != nil || result.Text != "" {
		t.Errorf("a sound program gave %q, %v", result.Text, err)
	}
}

func TestLargeErrorsAreKeptWithinABound(t *testing.T) {
	cause := errors.New(strings.Repeat("x", 6<<20))
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("fail", func(context.Context, string) (string, error) { return "", cause })}})
	if _, err := engine.Run(t.Context(), "tools.fail()"); !errors.Is(err, cause) {
		t.Error("the first error was not kept")
	}
	result, err := engine.Run(t.Context(), "for (const _ of [1, 2]) try { tools.fail() } catch {}; tools.fail()")
	if wantFailure(t, result, err, runtime.KindTool, "fail({}) failed: xxx"); errors.Is(err, cause) {
		t.Error("an error past the bound was kept")
	}
}

func TestOnlyAHostThatCanBeWrittenToEndsReadOnly(t *testing.T) {
	for _, readOnly := range []bool{true, false} {
		if got := newEngine(t, runtime.Options{Hosts: []runtime.Host{{Pattern: "example.com", ReadOnly: readOnly}}}).ReadOnly(); got != readOnly {
			t.Errorf("with a host whose ReadOnly is %v, the engine's is %v", readOnly, got)
		}
	}
}

func TestRepeatedWritesAreListedOnce(t *testing.T) {
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{writer("ping", echo)}})
	result, err := engine.Run(t.Context(), "for (let i = 0; i < 37; i++) tools.ping(); for (let i = 0; i < 30; i++) tools.ping({n: i >> 1}); throw 1")
	wantFailure(t, result, err, runtime.KindException, "happened:\n- ping({}) ×37\n- ping({\"n\":0}) ×2\n")
}
