package runtime_test

import (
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
