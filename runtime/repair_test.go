package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func repairWorld(t *testing.T) (*world, *runtime.Engine) {
	w := new(world)
	return w, newEngine(t, runtime.Options{Tools: []runtime.Tool{
		writer("note", func(ctx context.Context, args string) (string, error) {
			switch {
			case strings.Contains(args, "bad"):
				return "", errors.New("bad note")
			case strings.Contains(args, "lost"):
				return "", fmt.Errorf("the connection dropped: %w", runtime.ErrOutcomeUnknown)
			}
			return w.write(ctx, args)
		}),
		writer("mail", w.write),
	}})
}

func failedRun(t *testing.T, engine *runtime.Engine, source string, options ...runtime.RunOption) (retry runtime.RunOption) {
	t.Helper()
	result, err := engine.Run(t.Context(), source, options...)
	if err == nil || result.RetryID == "" || !strings.Contains(result.Text, result.RetryID) {
		t.Fatalf("got %+v, %v, want a failure with a retry id", result, err)
	}
	return runtime.WithRetry(result.RetryID)
}

func TestRepairUsesEachRecordOnce(t *testing.T) {
	w, engine := repairWorld(t)
	retry := failedRun(t, engine, `tools.note({a: 1, b: 2}); oops()`)
	result := wantValue(t, engine, `return [tools.note({b: 2, a: 1}), tools.note({b: 2, a: 1}), tools.mail({})]`, "[1,2,3]", retry)
	if len(result.Calls) != 2 {
		t.Errorf("%d calls reached a tool", len(result.Calls))
	}
	w.want(t, `{"a":1,"b":2}`, `{"b":2,"a":1}`, `{}`)
}

func TestRepairKeepsTheClockAndTheSeed(t *testing.T) {
	w, engine := repairWorld(t)
	const write = `await new Promise(done => setTimeout(done, 3)); const id = await tools.note({at: Date.now(), key: crypto.randomUUID(), n: Math.random()});`
	wantValue(t, engine, write+"return id", "1", failedRun(t, engine, write+"oops()"))
	if len(w.writes) != 1 {
		t.Errorf("the writes were %q", w.writes)
	}
}

func TestRepairsAddUpUnderOneID(t *testing.T) {
	w, engine := repairWorld(t)
	retry := failedRun(t, engine, `tools.note({n: 1}); oops()`)
	failedRun(t, engine, `syntax error`, retry)
	failedRun(t, engine, `tools.note({n: 1}); tools.note({n: 2}); oops()`, retry)
	for range 2 {
		wantValue(t, engine, `return [1, 2, 3].map(n => tools.note({n}))`, "[1,2,3]", retry)
	}
	w.want(t, `{"n":1}`, `{"n":2}`, `{"n":3}`)
}

func TestRepairStopsAtADifferentWrite(t *testing.T) {
	w, engine := repairWorld(t)
	retry := failedRun(t, engine, `tools.note({body: "Hi"}); oops()`)
	result, err := engine.Run(t.Context(), `try { tools.note({body: "Hi!"}) } catch {}`, retry)
	wantFailure(t, result, err, runtime.KindDenied, `note({"body":"Hi!"}) differs`, `- note({"body":"Hi"})`)
	w.want(t, `{"body":"Hi"}`)
}

func TestRepairMendsOneOfSeveralParallelWrites(t *testing.T) {
	w, engine := repairWorld(t)
	const program = `await Promise.all(["a", "%s", "c"].map(body => tools.note({body}))); return 0`
	retry := failedRun(t, engine, strings.Replace(fmt.Sprintf(program, "bad"), "all(", "allSettled(", 1)+"+ oops()")
	wantValue(t, engine, fmt.Sprintf(program, "b"), "0", retry)
	w.want(t, `{"body":"a"}`, `{"body":"b"}`, `{"body":"c"}`)
}

func TestRepairNeverRepeatsAnUnknownWrite(t *testing.T) {
	_, engine := repairWorld(t)
	retry := failedRun(t, engine, `tools.note({body: "lost"})`)
	result, err := engine.Run(t.Context(), `try { tools.note({body: "lost"}) } catch {}`, retry)
	if wantFailure(t, result, err, runtime.KindDenied, "may or may not have happened"); len(result.Calls) != 0 {
		t.Errorf("calls: %+v", result.Calls)
	}
}

func TestRepairNeedsTheCallersOwnID(t *testing.T) {
	w, engine := repairWorld(t)
	retry := failedRun(t, engine, `tools.note({}); oops()`, runtime.WithCaller("ann"))
	result, err := engine.Run(t.Context(), `tools.note({})`, retry, runtime.WithCaller("bob"))
	wantFailure(t, result, err, runtime.KindCheck, "no such run")
	w.want(t, `{}`)
}

func TestRepairOfFileWrites(t *testing.T) {
	dir := t.TempDir()
	engine := newEngine(t, runtime.Options{Mounts: []fsshim.Mount{{Host: dir, Writable: true}}})
	const program = `const fs = require("fs"); fs.writeFileSync("report", "%s"); fs.appendFileSync("log", "x"); fs.appendFileSync("report", "!");`
	wantValue(t, engine, fmt.Sprintf(program, "new")+"return 0", "0", failedRun(t, engine, fmt.Sprintf(program, "old")+"oops()"))
	for name, want := range map[string]string{"log": "x", "report": "new!"} {
		if got := string(must(os.ReadFile(filepath.Join(dir, name)))); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestRepairDoubtsAChangedRequestOrAppend(t *testing.T) {
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	defer server.Close()
	folder := t.TempDir()
	engine := newEngine(t, runtime.Options{
		Hosts:  []runtime.Host{{Pattern: server.Listener.Addr().String()}},
		Mounts: []fsshim.Mount{{Host: folder, Guest: "/out", Writable: true}},
	})
	for _, write := range []string{
		`const write = body => fetch("` + server.URL + `", {method: "POST", body});`,
		`const write = body => require("fs").appendFileSync("log", body);`,
	} {
		failed, _ := engine.Run(t.Context(), write+`await write("a"); oops()`)
		result, err := engine.Run(t.Context(), write+`await write("A")`, runtime.WithRetry(failed.RetryID))
		wantFailure(t, result, err, runtime.KindDenied, "differs from the earlier run's writes")
		wantValue(t, engine, write+`await write("a"); await write("b"); return 1`, "1", runtime.WithRetry(failed.RetryID))
	}
	if log := string(must(os.ReadFile(filepath.Join(folder, "log")))); log != "ab" || posts.Load() != 2 {
		t.Errorf("the log is %q, after %d requests", log, posts.Load())
	}
}

func TestRepairAsksOnceAboutANewWriteBesideARecordedOne(t *testing.T) {
	w, asked := new(world), 0
	engine := newEngine(t, runtime.Options{
		Tools: []runtime.Tool{writer("note", w.write)}, ApproveWrites: true,
		Approver: func(_ context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
			if asked++; asked > 2 {
				return nil, errors.New("asked too often")
			}
			return slices.Repeat([]runtime.Decision{runtime.Allow}, len(calls)), nil
		},
	})
	retry := failedRun(t, engine, `await tools.note({n: 1}); oops()`)
	wantValue(t, engine, `return Promise.all([tools.note({n: 2}), tools.note({n: 1})])`, "[2,1]", retry)
}
