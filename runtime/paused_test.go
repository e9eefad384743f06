package runtime_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/codemode/codemode/runtime"
)

// The sample is never made again. A run that one version paused must go on under the next, which
// holds the format of entries, and also the requests that a program makes and its random stream.
func TestResumeOfAVersion1Store(t *testing.T) {
	var sample struct {
		Pause   string
		Entries map[string]json.RawMessage
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/paused-v1.json")), &sample); err != nil {
		t.Fatal(err)
	}
	store := runtime.NewMemoryStore(1 << 20)
	for name, entry := range sample.Entries {
		if err := store.Put(t.Context(), runtime.Key{Name: name}, entry, time.Hour); err != nil {
			t.Fatal(err)
		}
	}
	var w world
	engine := newEngine(t, runtime.Options{Store: store, Tools: []runtime.Tool{guarded(writer("write", w.write)), reader("read", echo)}})
	result, err := engine.Resume(t.Context(), sample.Pause, []runtime.Answer{{Call: 5, Decision: runtime.Allow}})
	if want := `[{"id":9007199254740993},"Sat Jan 02 2027 16:23:27 GMT+0100 (Central European Standard Time)",0.049990822176700034]`; err != nil || result.Text != want {
		t.Fatalf("got %+v, %v, want %s", result, err, want)
	}
	w.want(t, `{"second":true}`)
}

func TestAnswersPastTheJournalsSizeFailTheRun(t *testing.T) {
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{{Name: "ask", Deferred: true}}})
	_, err := engine.Run(t.Context(), `return (await Promise.all([tools.ask(), tools.ask(), tools.ask()])).length`)
	pause, large := wantPause(t, err, 3), strings.Repeat("x", 33<<20)
	var answers []runtime.Answer
	for _, call := range pause.Calls {
		answers = append(answers, runtime.Answer{Call: call.ID, Reply: runtime.Reply{Text: large}})
	}
	result, err := engine.Resume(t.Context(), pause.ID, answers)
	wantFailure(t, result, err, runtime.KindLimit, "past the limit of 64 MiB", "Ask for less")
}

func TestARefusalGivesItsReason(t *testing.T) {
	var w world
	engine := newEngine(t, runtime.Options{Tools: []runtime.Tool{guarded(writer("write", w.write))}})
	_, err := engine.Run(t.Context(), `await tools.write({})`, runtime.WithPauseForApproval())
	pause := wantPause(t, err, 1)
	result, err := engine.Resume(t.Context(), pause.ID, []runtime.Answer{{Call: pause.Calls[0].ID, Error: "nobody answered"}})
	wantFailure(t, result, err, runtime.KindDenied, "was not called: nobody answered")
	w.want(t)
}

// A skewedStore makes the entries that its process adds look as if its clock were off, and notes how long they are to live.
type skewedStore struct {
	runtime.Store
	skew  time.Duration
	lives []time.Duration
}

func (s *skewedStore) Swap(ctx context.Context, key runtime.Key, old, value []byte, life time.Duration) (bool, error) {
	var entry map[string]json.RawMessage
	must(0, json.Unmarshal(value, &entry))
	for _, field := range []string{"added", "lease"} {
		var at time.Time
		if json.Unmarshal(entry[field], &at) == nil {
			entry[field] = must(json.Marshal(at.Add(s.skew)))
		}
	}
	s.lives = append(s.lives, life)
	return s.Store.Swap(ctx, key, old, must(json.Marshal(entry)), life)
}

func TestAClockThatIsSetBackNeitherReopensAPauseNorHoldsIt(t *testing.T) {
	var w world
	store, tools := runtime.NewMemoryStore(1<<20), []runtime.Tool{guarded(writer("write", w.write))}
	before, after := &skewedStore{Store: store, skew: time.Hour}, &skewedStore{Store: store}
	engine := newEngine(t, runtime.Options{Store: before, Tools: tools})
	_, err := engine.Run(t.Context(), `await tools.write({})`, runtime.WithPauseForApproval())
	pause := wantPause(t, err, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _ = engine.Resume(ctx, pause.ID, decide(pause, runtime.Allow)) // It leaves a lease that ends in an hour.

	must(newEngine(t, runtime.Options{Store: after, Tools: tools}).Resume(t.Context(), pause.ID, decide(pause, runtime.Allow)))
	for _, life := range after.lives {
		if life < before.lives[0]+time.Hour-time.Minute {
			t.Errorf("an entry lives %v, and so ends before the pause that it closes", life)
		}
	}
	w.want(t, `{}`)
}

func TestAResumeThatIsTakenOverGivesTheOthersOutcome(t *testing.T) {
	var w world
	var pause *runtime.Pause
	store, write := runtime.NewMemoryStore(1<<20), guarded(writer("write", w.write))
	other := newEngine(t, runtime.Options{Store: store, Tools: []runtime.Tool{write, reader("read", echo)}})
	overtaken := newEngine(t, runtime.Options{Store: &skewedStore{Store: store, skew: -time.Minute}, Tools: []runtime.Tool{
		write, reader("read", func(ctx context.Context, args string) (string, error) {
			_, err := other.Resume(t.Context(), pause.ID, decide(pause, runtime.AllowTool))
			return args, err
		}),
	}})
	_, err := other.Run(t.Context(), `await tools.write({a: 1}); await tools.read({}); await tools.write({a: 2}); return "done"`, runtime.WithPauseForApproval())
	pause = wantPause(t, err, 1)
	if result, err := overtaken.Resume(t.Context(), pause.ID, decide(pause, runtime.AllowTool)); err != nil || result.Text != "done" || len(result.Writes) != 2 {
		t.Errorf("got %+v, %v", result, err)
	}
	w.want(t, `{"a":1}`, `{"a":2}`)
}
