package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/codemode/codemode/runtime"
)

// world is the state that the tools of these tests change.
type world struct {
	mu     sync.Mutex
	writes []string
}

func (w *world) write(_ context.Context, args string) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writes = append(w.writes, args)
	return fmt.Sprint(len(w.writes)), nil
}

func (w *world) want(t testing.TB, writes ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := slices.Sorted(slices.Values(w.writes)); !slices.Equal(got, slices.Sorted(slices.Values(writes))) {
		t.Fatalf("the writes were %q, want %q", got, writes)
	}
}

func guarded(tool runtime.Tool) runtime.Tool {
	tool.NeedsApproval = true
	return tool
}

func decide(pause *runtime.Pause, decision runtime.Decision) (answers []runtime.Answer) {
	for _, call := range pause.Calls {
		answers = append(answers, runtime.Answer{Call: call.ID, Decision: decision})
	}
	return answers
}

func wantPause(t testing.TB, err error, calls int) *runtime.Pause {
	t.Helper()
	pause, ok := errors.AsType[*runtime.Pause](err)
	if !ok || len(pause.Calls) != calls {
		t.Fatalf("got %v, want a pause at %d calls", err, calls)
	}
	return pause
}

// randomStatement writes a piece of a program that pushes what it sees onto `seen`.
func randomStatement(t *rapid.T, depth int) string {
	inner := func() string { return randomStatement(t, depth+1) }
	delay := func() int { return rapid.IntRange(0, 3).Draw(t, "delay") }
	last := 10
	if depth > 1 {
		last = 6
	}
	switch rapid.IntRange(0, last).Draw(t, "statement") {
	case 0, 1:
		return "await write();"
	case 2:
		return "seen.push(await tools.read({n: seen.length}));"
	case 3:
		return "seen.push(Date.now(), Math.random(), performance.now(), crypto.randomUUID());"
	case 4:
		return fmt.Sprintf("await sleep(%d); seen.push('slept');", delay())
	case 5:
		return "try { await tools.fail(); } catch (e) { seen.push(e.message); }"
	case 6:
		return "seen.push(await tools.jitter());"
	case 7:
		return fmt.Sprintf("await Promise.all([(async () => { %s %s })(), (async () => { %s })()]);", inner(), inner(), inner())
	case 8:
		return fmt.Sprintf("seen.push(await Promise.race([tools.jitter(), sleep(%d), tools.read({})]));", delay())
	case 9:
		return fmt.Sprintf("if (Math.random() < 0.5) { %s } else { %s }", inner(), inner())
	}
	return fmt.Sprintf("{ const t = setTimeout(() => seen.push('late'), %d); %s clearTimeout(t); }", delay(), inner())
}

// Each write carries a digest of all that the program has seen. So a replay that
// differed in anything would be refused, or would return other writes than were made.
func TestResumeAtEveryCallGivesTheSameRun(t *testing.T) {
	store := runtime.NewMemoryStore(1 << 30)
	check(t, 25, func(rt *rapid.T) {
		var body strings.Builder
		for range rapid.IntRange(1, 5).Draw(rt, "length") {
			body.WriteString(randomStatement(rt, 0) + "\n")
		}
		source := `const seen = [], written = [], sleep = ms => new Promise(done => setTimeout(done, ms, "timer"));
			const write = async () => { const args = {n: written.length, seen: JSON.stringify(seen)}; written.push(args); seen.push(await tools.write(args)); };
			` + body.String() + `await write(); return written.map(args => JSON.stringify(args));`
		var w world
		tools := []runtime.Tool{
			guarded(writer("write", w.write)),
			guarded(reader("read", echo)),
			guarded(reader("fail", func(context.Context, string) (string, error) { return "", errors.New("no") })),
			reader("jitter", func(context.Context, string) (string, error) {
				time.Sleep(time.Duration(time.Now().UnixNano() % 2e6))
				return fmt.Sprint(time.Now().Nanosecond()), nil
			}),
		}
		onNewEngine := func(use func(*runtime.Engine) (*runtime.Result, error)) (*runtime.Result, error) {
			engine := must(runtime.New(&runtime.Options{Tools: tools, Store: store}))
			defer engine.Close()
			return use(engine)
		}
		result, err := onNewEngine(func(e *runtime.Engine) (*runtime.Result, error) {
			return e.Run(t.Context(), source, runtime.WithPauseForApproval())
		})
		for pause, paused := errors.AsType[*runtime.Pause](err); paused; pause, paused = errors.AsType[*runtime.Pause](err) {
			result, err = onNewEngine(func(e *runtime.Engine) (*runtime.Result, error) {
				return e.Resume(t.Context(), pause.ID, decide(pause, runtime.Allow), runtime.WithPauseForApproval())
			})
		}
		if err != nil {
			rt.Fatalf("%s\n%v", source, err)
		}
		var written []string
		must(0, json.Unmarshal(result.Value, &written))
		if slices.Sort(written); !slices.Equal(written, slices.Sorted(slices.Values(w.writes))) || len(result.Writes) != len(written) {
			rt.Fatalf("%s\nreturned %q\nwrote    %q\nlisted %d", source, written, w.writes, len(result.Writes))
		}
	})
}

func TestResumingTwiceRepeatsNoWrite(t *testing.T) {
	var w world
	options := runtime.Options{Tools: []runtime.Tool{guarded(writer("write", w.write))}, Store: runtime.NewMemoryStore(1 << 20)}
	engines := []*runtime.Engine{newEngine(t, options), newEngine(t, options)}
	_, err := engines[0].Run(t.Context(), `return [await tools.write({a: 1}), await tools.write({a: 2})]`, runtime.WithPauseForApproval())
	pause := wantPause(t, err, 1)

	errs := make([]error, 8)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			_, errs[i] = engines[i%2].Resume(t.Context(), pause.ID, decide(pause, runtime.Allow), runtime.WithPauseForApproval())
		})
	}
	all.Wait()
	second := wantPause(t, errs[0], 1)
	for _, err := range errs {
		if other := wantPause(t, err, 1); other.ID != second.ID || other.ID == pause.ID {
			t.Fatalf("paused as %s and as %s, after %s", second.ID, other.ID, pause.ID)
		}
	}
	for _, decision := range []runtime.Decision{runtime.Allow, runtime.Refuse} {
		if result, err := engines[1].Resume(t.Context(), second.ID, decide(second, decision)); err != nil || result.Text != "[1,2]" || len(result.Calls) != 2 {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	w.want(t, `{"a":1}`, `{"a":2}`)
}

func TestResumeRefusesWhatIsNotItsOwn(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("write", w.write))}})
	_, err := engine.Run(t.Context(), `return tools.write({})`, runtime.WithPauseForApproval(), runtime.WithCaller("ann"))
	pause := wantPause(t, err, 1)
	for caller, id := range map[string]string{"bob": pause.ID, "ann": pause.ID + "0", "": "nonsense"} {
		if _, err := engine.Resume(t.Context(), id, decide(pause, runtime.Allow), runtime.WithCaller(caller)); !errors.Is(err, runtime.ErrNoJournal) {
			t.Errorf("%q resumed %q: %v", caller, id, err)
		}
	}
	if _, err := engine.Resume(t.Context(), pause.ID, nil, runtime.WithCaller("ann")); err == nil || !strings.Contains(err.Error(), "has no answer") {
		t.Errorf("resumed with no answer: %v", err)
	}
	w.want(t)
}

func TestDeferredCallsAndScratchFiles(t *testing.T) {
	options := runtime.Options{Tools: []runtime.Tool{{Name: "ask", Deferred: true}}, Store: must(runtime.NewFileStore(t.TempDir()))}
	_, err := newEngine(t, options).Run(t.Context(), `
		const fs = require("fs"), file = require("os").tmpdir() + "/a/b.txt";
		fs.mkdirSync(require("path").dirname(file));
		fs.appendFileSync(file, "before ");
		text("once");
		const answers = await Promise.allSettled([tools.ask({n: 1}), tools.ask({n: 2}), tools.ask({n: 3})]);
		fs.appendFileSync(file, "after");
		return [answers.map(a => a.value ?? a.reason.message), fs.readFileSync(file, "utf8")];`)
	pause := wantPause(t, err, 3)
	result, err := newEngine(t, options).Resume(t.Context(), pause.ID, []runtime.Answer{
		{Call: pause.Calls[0].ID, Reply: runtime.Reply{Value: json.RawMessage(`{"id":9007199254740993}`)}},
		{Call: pause.Calls[1].ID, Reply: runtime.Reply{Text: "two"}},
		{Call: pause.Calls[2].ID, Error: "three failed"},
	})
	if want := "once\n" + `[[{"id":9007199254740993},"two","three failed"],"before after"]`; err != nil || result.Text != want {
		t.Fatalf("got %s, %v", result.Text, err)
	}
}

func TestAResumeThatIsCutOffReportsItsWriteAsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("pay", func(context.Context, string) (string, error) {
		calls++
		cancel()
		<-t.Context().Done()
		return "1", nil
	}))}})
	_, err := engine.Run(ctx, `for (;;) try { return await tools.pay({}) } catch {}`, runtime.WithPauseForApproval())
	pause := wantPause(t, err, 1)
	if _, err := engine.Resume(ctx, pause.ID, decide(pause, runtime.AllowTool)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	result, err := engine.Resume(t.Context(), pause.ID, decide(pause, runtime.AllowTool))
	wantFailure(t, result, err, runtime.KindTool, "may or may not have happened", "pay({})")
	if calls != 1 || !errors.Is(err, runtime.ErrOutcomeUnknown) {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestJournalKeepsEveryByte(t *testing.T) {
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("echo", echo), {Name: "bytes", Call: func(context.Context, json.RawMessage) (runtime.Reply, error) {
		return runtime.Reply{Text: "\xff<&>"}, nil
	}}}})
	journal := wantValue(t, engine, `Date.now(); tools.bytes(); return tools.echo({z: 1, a: 9007199254740993})`, `{"z":1,"a":9007199254740993}`, runtime.WithJournal()).Journal
	encoded := must(json.Marshal(journal))
	parsed := must(runtime.ParseJournal(encoded))
	calls := slices.DeleteFunc(parsed.Steps, func(step runtime.Step) bool { return !step.IsCall() })
	if len(calls) != 2 || string(calls[0].Answer.Data) != "\xff<&>" || string(calls[1].Answer.Value) != `{"z":1,"a":9007199254740993}` || len(parsed.Clock) != 1 {
		t.Errorf("the journal is %s", encoded)
	}
	for damaged, want := range map[string]string{
		string(encoded[:len(encoded)/2]): "damaged",
		`{"steps":[]}`:                   "no format version",
		`{"version":2,"steps":7}`:        "upgrade",
	} {
		if _, err := runtime.ParseJournal([]byte(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", damaged, err, want)
		}
	}
}

func TestAResumeThatGetsNoWorkerCanBeTriedAgain(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("write", w.write))}, Workers: 1, Queue: -1})
	_, err := engine.Run(t.Context(), `return tools.write({})`, runtime.WithPauseForApproval())
	pause := wantPause(t, err, 1)
	ctx, cancel := context.WithCancel(t.Context())
	other := blocked(ctx, engine)
	if _, err := engine.Resume(t.Context(), pause.ID, decide(pause, runtime.Allow)); !errors.Is(err, runtime.ErrBusy) {
		t.Fatal(err)
	}
	cancel()
	if err := <-other; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if result, err := engine.Resume(t.Context(), pause.ID, decide(pause, runtime.Allow)); err != nil || result.Text != "1" {
		t.Fatalf("got %+v, %v", result, err)
	}
}
