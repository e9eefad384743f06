package codemodetest_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codemode/codemode/bridge/codemodetest"
	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/runtime"
)

func TestPrograms(t *testing.T) { codemodetest.Replay(t, "testdata") }

func TestDeclinedCardReleasesTheStock(t *testing.T) {
	charge := codemodetest.Fake("shop.charge", codemodetest.Fails("card declined"))
	release := codemodetest.Fake("shop.release")
	result, err := codemodetest.Try(t, "testdata/checkout.recording.json", charge, release)
	if err != nil || string(result.Value) != `{"paid":false,"why":"card declined"}` || len(release.Calls()) != 1 {
		t.Errorf("got %s, after %d releases", result.Text, len(release.Calls()))
	}
}

func TestAFakeStandsForTheRecordedWrite(t *testing.T) {
	result, err := codemodetest.Try(t, "testdata/checkout.recording.json",
		codemodetest.Fake("shop.reserve", codemodetest.Returns(map[string]int{"id": 9007199254740993, "cents": 1})), codemodetest.Fake("shop.charge"))
	if err != nil || result.Text != `{"paid":true}` {
		t.Errorf("got %s", result.Text)
	}
}

func TestRepliesComeInTurn(t *testing.T) {
	const source = `const sleep = ms => new Promise(done => setTimeout(done, ms));
		for (let attempt = 1; ; attempt++) {
			const got = await Promise.race([tools.pay({attempt}).catch(() => {}), sleep(30000)]);
			if (got) return got;
			await sleep(60000);
		}`
	pay := codemodetest.Fake("pay", codemodetest.Fails("busy"), codemodetest.Hangs(), codemodetest.Returns("paid"))
	result, _ := codemodetest.Run(t, source, pay)
	if want := []string{`{"attempt":1}`, `{"attempt":2}`, `{"attempt":3}`}; !slices.Equal(pay.Calls(), want) {
		t.Errorf("got %s after %q", result.Text, pay.Calls())
	}
}

func TestFailuresAreThoseOfARealRun(t *testing.T) {
	for kind, reply := range map[runtime.Kind]codemodetest.Reply{
		runtime.KindTool: codemodetest.IsCutOff(), runtime.KindDenied: codemodetest.IsRefused(), runtime.KindTimeout: codemodetest.Hangs(),
	} {
		result, err := codemodetest.Run(t, `tools.pay({})`, codemodetest.Fake("pay", reply))
		if failure, ok := errors.AsType[*runtime.RunError](err); !ok || failure.Kind != kind {
			t.Errorf("got %v, want %s", err, kind)
		}
		if kind == runtime.KindTool && !result.Writes[0].Unknown {
			t.Errorf("got the writes %+v", result.Writes)
		}
	}
}

func TestRecordThenReplay(t *testing.T) {
	tools, toolsErr := demo.Tools()
	engine, err := runtime.New(&runtime.Options{Tools: tools})
	program := filepath.Join(t.TempDir(), "approve.ts")
	if err = errors.Join(toolsErr, err, os.WriteFile(program, []byte(`const id: number = 3; return tools.demo.approve({id})`), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	codemodetest.Record(t, engine, program, nil)
	codemodetest.Replay(t, program) // The real tool refuses a second approval.
}
