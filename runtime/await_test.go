package runtime_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// A call that a loop awaits may block the VM. No program may be able to tell.
func TestAnAwaitInALoopLetsAllElseGoOn(t *testing.T) {
	signals := make(chan string, 10)
	engine := newEngine(t, runtime.Options{Limits: runtime.Limits{Timeout: 30 * time.Second}, Tools: []runtime.Tool{
		reader("echo", echo),
		reader("fail", func(context.Context, string) (string, error) { return "", errors.New("out of stock") }),
		reader("signal", func(_ context.Context, args string) (string, error) {
			signals <- args
			return args, nil
		}),
		reader("hear", func(ctx context.Context, _ string) (string, error) {
			select {
			case args := <-signals:
				return args, nil
			case <-ctx.Done():
				return "", ctx.Err()
			}
		}),
	}})
	for before, want := range map[string]string{
		`await tools.signal({n})`: `[0,1]`,
		`(async () => { await null; await null; tools.signal({n}) })()`:         `[0,1]`,
		`queueMicrotask(() => tools.signal({n}))`:                               `[0,1]`,
		`setTimeout(() => tools.signal({n}), 1)`:                                `[0,1]`,
		`tools.echo({n}).then(tools.signal)`:                                    `[0,1]`,
		`await tools.signal({n: Object.keys(await tools.echo()).length})`:       `[0,0]`,
		`try { await tools.fail() } catch (e) { tools.signal({n: e.message}) }`: `["out of stock","out of stock"]`,
	} {
		body := "const heard = []; for (const n of [0, 1]) { " + before + "; const got = await tools.hear(); heard.push(got.n) } return heard"
		wantValue(t, engine, body, want)
		wantValue(t, engine, "async () => { "+body+" }", want)
	}
	// A function that has a caller under it must not hold that up.
	wantValue(t, engine, `async function listen() { for (;;) return await tools.hear() }
		await tools.echo(); const heard = listen(); tools.signal({n: 5}); return heard`, `{"n":5}`)
	// Nor may a loop in the background hold up a value that is on its way.
	wantValue(t, engine, `await tools.echo(); (async () => { await null; for (;;) return await tools.hear() })();
		return { then(resolve) { tools.signal(); resolve(1) } }`, `1`)
	result, err := engine.Run(t.Context(), "for (const n of [0, 1]) {\n  const rows = await tools.echo({n});\n  if (n) await tools.fail({n});\n}")
	wantFailure(t, result, err, runtime.KindTool, `at line 3: fail({"n":1}) failed: out of stock`)
	result, err = engine.Run(t.Context(), "for (const n of [0, 1]) {\n  const reply = await tools.echo({rows: []});\n  reply.map(r => r);\n}")
	wantFailure(t, result, err, runtime.KindException, "at line 3", "rows")
}

func TestAnAwaitInALoopPausesAndResumes(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("write", w.write)), reader("read", echo)}})
	result, err := engine.Run(t.Context(), `const seen = [];
		for (const n of [0, 1, 2]) {
			seen.push((await tools.read({n})).n);
			try { await tools.write({n}) } catch { seen.push("refused") }
		}
		return seen`, runtime.WithPauseForApproval())
	for _, decision := range []runtime.Decision{runtime.Allow, runtime.Refuse, runtime.Allow} {
		pause := wantPause(t, err, 1)
		result, err = engine.Resume(t.Context(), pause.ID, []runtime.Answer{{Call: pause.Calls[0].ID, Decision: decision}}, runtime.WithPauseForApproval())
	}
	if want := `[0,1,"refused",2]`; err != nil || result.Text != want {
		t.Fatalf("got %+v, %v, want %s", result, err, want)
	}
	w.want(t, `{"n":0}`, `{"n":2}`)
}

func TestAFunctionPutIntoAServerGetsOnlyItsOwnArguments(t *testing.T) {
	wantValue(t, newEngine(t, runtime.Options{}), `shop.add = async (args, times = 1) => times;
		const seen = [];
		for (const a of [1, 2]) seen.push(await tools.shop.add({a, b: 1}));
		return seen`, `[1,1]`, runtime.WithCatalog(openShop(t)))
}
