package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// gathering is a handler that answers only once a number of calls are in it at the same time.
func gathering(count int) func(context.Context, string) (string, error) {
	var arrived atomic.Int64
	full := make(chan struct{})
	return func(ctx context.Context, args string) (string, error) {
		if arrived.Add(1) == int64(count) {
			close(full)
		}
		select {
		case <-full:
			return args, nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// blocked starts a run that stays in a tool until its context ends, and returns once it is there.
func blocked(ctx context.Context, engine *runtime.Engine) (outcome <-chan error) {
	inside, ended := make(chan struct{}), make(chan error, 1)
	catalog := must(runtime.NewCatalog(reader("stall", func(ctx context.Context, args string) (string, error) {
		close(inside)
		return stall(ctx, args)
	})))
	go func() {
		_, err := engine.Run(ctx, `tools.stall()`, runtime.WithCatalog(catalog))
		ended <- err
	}()
	<-inside
	return ended
}

func TestNothingCarriesOverToTheNextRun(t *testing.T) {
	late := make(chan struct{})
	engine := newEngine(t, runtime.Options{Workers: 1, Tools: []runtime.Tool{
		reader("echo", echo),
		reader("late", func(context.Context, string) (string, error) { <-late; return `"stale"`, nil }),
	}})
	if _, err := engine.Run(t.Context(), `
		globalThis.leak = 1; Array.prototype.leak = 2; JSON.leak = 3; require("path").leak = 4; tools.leak = 5;
		require("fs").writeFileSync(require("os").tmpdir() + "/leak", "6");
		setInterval(() => text("tick"), 1); tools.late(); await tools.echo({}); throw new Error("stop")`); err == nil || !strings.Contains(err.Error(), "stop") {
		t.Fatal(err)
	}
	close(late)
	result := wantValue(t, engine, `
		await new Promise(done => setTimeout(done, 20));
		return [globalThis.leak, [].leak, JSON.leak, require("path").leak, tools?.leak, require("fs").readdirSync(require("os").tmpdir()), await tools.echo({n: 1})]`,
		`[null,null,null,null,null,[],{"n":1}]`)
	if result.Text != string(result.Value) {
		t.Errorf("the model reads %q", result.Text)
	}
}

func TestRunsThatWaitDoNotStarveTheRest(t *testing.T) {
	const runs = 40
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("meet", gathering(runs))}})
	var all sync.WaitGroup
	for i := range runs {
		all.Go(func() {
			if result, err := engine.Run(t.Context(), fmt.Sprintf(`return tools.meet({i: %d}).i`, i)); err != nil || result.Text != fmt.Sprint(i) {
				t.Errorf("run %d: %v, %v", i, result.Text, err)
			}
		})
	}
	all.Wait()
}

func TestAFullPoolQueuesAndThenRefuses(t *testing.T) {
	engine := newEngine(t, runtime.Options{Workers: 1, Queue: 1})
	ctx, cancel := context.WithCancel(t.Context())
	first := blocked(ctx, engine)
	errs := make(chan error)
	for range 2 {
		go func() {
			_, err := engine.Run(t.Context(), "return 1")
			errs <- err
		}()
	}
	if err := <-errs; !errors.Is(err, runtime.ErrBusy) {
		t.Fatalf("got %v, want a refusal", err)
	}
	cancel()
	if err := <-first; !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled run gave %v", err)
	}
	if err := <-errs; err != nil {
		t.Errorf("the queued run gave %v", err)
	}
}

func TestAHandlerCanRunAProgramOnAFullPool(t *testing.T) {
	var engine *runtime.Engine
	engine = newEngine(t, runtime.Options{Workers: 1, Tools: []runtime.Tool{reader("nest", func(ctx context.Context, args string) (string, error) {
		result, err := engine.Run(ctx, `const {n} = `+args+`; return n && 1 + tools.nest({n: n - 1})`)
		return string(result.Value), err
	})}})
	wantValue(t, engine, `return tools.nest({n: 3})`, "3")
	result, err := engine.Run(t.Context(), `return tools.nest({n: 100})`)
	wantFailure(t, result, err, runtime.KindTool, "nested more than 8 deep")
}

func TestAHandlersFailureIsThatCallsAlone(t *testing.T) {
	errClosed := errors.New("the shop is closed")
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{
		reader("panics", func(context.Context, string) (string, error) { panic("oops") }),
		reader("fails", func(context.Context, string) (string, error) { return "", errClosed }),
		reader("garbles", func(context.Context, string) (string, error) { return "{", nil }),
		{Name: "declared"},
	}})
	wantValue(t, engine, `return (await Promise.allSettled([tools.panics(), tools.garbles(), tools.declared()])).map(r => r.reason.message.slice(0, 23))`,
		`["the tool panicked: oops","its result is not JSON:","declared is only declar"]`)
	result, err := engine.Run(t.Context(), "await null;\nawait tools.fails({id: 7})")
	if wantFailure(t, result, err, runtime.KindTool, `line 2: fails({"id":7}) failed: the shop is closed`); !errors.Is(err, errClosed) {
		t.Errorf("%v does not wrap the handler's error", err)
	}
}

func TestCloseCancelsRuns(t *testing.T) {
	engine := newEngine(t, runtime.Options{})
	running := blocked(t.Context(), engine)
	must(0, engine.Close())
	_, later := engine.Run(t.Context(), "return 1")
	if err := <-running; !errors.Is(err, runtime.ErrClosed) || !errors.Is(later, runtime.ErrClosed) {
		t.Errorf("got %v and %v", err, later)
	}
}

func TestEachRunHasItsOwnToolsAndValues(t *testing.T) {
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("ours", echo)}})
	theirs := runtime.WithCatalog(must(runtime.NewCatalog(reader("theirs", echo))))
	wantValue(t, engine, `store("k", {id: 9007199254740993}); return [Object.keys(tools), typeof ours]`, `[["theirs"],"undefined"]`, theirs, runtime.WithCaller("ann"))
	wantValue(t, engine, `return [Object.keys(tools), load("k")]`, `[["ours"],null]`, runtime.WithCaller("bob"))
	wantValue(t, engine, `const kept = load("k"); store("k"); return [kept, load("k")]`, `[{"id":9007199254740993},null]`, runtime.WithCaller("ann"))
}

func TestOutputThatIsCutCanBeLoadedWhole(t *testing.T) {
	engine := newEngine(t, runtime.Options{Limits: runtime.Limits{MaxOutput: 1000}})
	result := must(engine.Run(t.Context(), `return {rows: Array.from({length: 5000}, (_, i) => i), verdict: "fine"}`))
	load := regexp.MustCompile(`load\(".*"\)`).FindString(result.Text)
	if len(result.Text) > 1000 || !strings.Contains(result.Text, `items omitted]…",4999],"verdict":"fine"}`) || load == "" {
		t.Fatalf("the model reads %s", result.Text)
	}
	wantValue(t, engine, "return "+load+".rows[2500]", "2500")
}

func TestImagesGoBesideTheText(t *testing.T) {
	const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
	result := must(newEngine(t, runtime.Options{}).Run(t.Context(), `const data = "`+png+`", block = {type: "image", data, mimeType: "image/png"};
		image(block); image([block]); image("data:image/png;base64," + data); image(Buffer.from(data, "base64")); return {block}`))
	if want := `{"block":{"type":"image","data":"[attached as image 5]","mimeType":"image/png"}}`; result.Text != want || len(result.Images) != 5 {
		t.Fatalf("got %s and %d images", result.Text, len(result.Images))
	}
	for _, image := range result.Images {
		if image.MIMEType != "image/png" || !bytes.HasPrefix(image.Data, []byte("\x89PNG")) {
			t.Errorf("got %s %q", image.MIMEType, image.Data)
		}
	}
}

func TestTheModelIsToldWhatWasDroppedAtTheEnd(t *testing.T) {
	t.Parallel()
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("stall", stall)}})
	result := wantValue(t, engine, `await null; tools.stall(); setInterval(() => {}, 200); setTimeout(() => {}, 1e6); return 1`, "1")
	if want := "1\n[Cancelled, with no answer 5s after the program's end: stall]\n[Timers dropped at the program's end: 2]"; result.Text != want {
		t.Errorf("the model reads %q", result.Text)
	}
}

func TestTimeZone(t *testing.T) {
	engine := newEngine(t, runtime.Options{TimeZone: must(time.LoadLocation("Asia/Tokyo"))})
	wantValue(t, engine, `return new Date(0).getHours()`, "9")
}

func TestInProcess(t *testing.T) {
	engine := newEngine(t, runtime.Options{InProcess: true, Tools: []runtime.Tool{reader("echo", echo)}})
	result, err := engine.Run(t.Context(), `for (;;) {}`, runtime.WithLimits(runtime.Limits{CPU: 50 * time.Millisecond}))
	wantFailure(t, result, err, runtime.KindTimeout, "--cpu")
	wantValue(t, engine, `return await tools.echo({n: 1})`, `{"n":1}`)
}

func TestLogsHoldDataOnlyIfAsked(t *testing.T) {
	for _, logData := range []bool{false, true} {
		var lines bytes.Buffer
		engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{reader("echo", echo)}, Logger: slog.New(slog.NewTextHandler(&lines, nil)), LogData: logData})
		_, err := engine.Run(t.Context(), `throw tools.echo({key: "hunter2"}).key`)
		if err == nil || strings.Count(lines.String(), "\n") != 2 || strings.Contains(lines.String(), "hunter2") != logData {
			t.Errorf("with LogData %v: %v\n%s", logData, err, &lines)
		}
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]runtime.Options{
		"two tools are named a": {Tools: []runtime.Tool{{Name: "a"}, {Name: "a"}}},
		"has no name":           {Tools: []runtime.Tool{{}}},
		"not both":              {Tools: []runtime.Tool{{Name: "a"}}, Catalog: must(runtime.NewCatalog())},
		"negative":              {Limits: runtime.Limits{Timeout: -1}},
		"at least 16 MiB":       {Limits: runtime.Limits{Memory: 512}},
		"starting a worker":     {WorkerPath: t.TempDir() + "/missing"},
	} {
		if _, err := runtime.New(&options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInstructions(t *testing.T) {
	catalog := must(runtime.NewCatalog(runtime.Tool{
		Server: "shop", Name: "add", Description: "Add two numbers.", ReadOnly: true,
		InputSchema: []byte(`{"type":"object","properties":{"a":{"type":"number"},"b":{"type":"number"}},"required":["a","b"]}`),
	}))
	must(0, catalog.SetServer(runtime.Server{Name: "crm", Err: errors.New("it needs\na login")}))
	engine := newEngine(t, runtime.Options{Catalog: catalog})
	few := engine.Instructions(2048)
	must(0, catalog.SetServer(runtime.Server{Name: "big", Tools: rows(500, func(i int) runtime.Tool { return runtime.Tool{Name: fmt.Sprint("tool_", i)} })}))
	got := few + "\n\n=== over the budget\n" + engine.Instructions(2048) + "\n"

	const golden = "testdata/instructions.txt"
	if os.Getenv("UPDATE") != "" {
		must(0, os.WriteFile(golden, []byte(got), 0o644))
	}
	if want := string(must(os.ReadFile(golden))); got != want {
		t.Errorf("the model is told:\n%s\nIf that is right, run the test with UPDATE=1.", got)
	}
}
