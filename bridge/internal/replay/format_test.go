package replay_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

// The samples are never made again: every later version has to read them as they are.
func TestSamplesOfVersion1(t *testing.T) {
	engine := newEngine(t, runtime.Options{})
	test := expect.Must(replay.Open("testdata/v1/sample.recording.json"))
	if problems := expect.Must(test.Run(t.Context(), engine)); problems != nil {
		t.Errorf("the recording fails: %q", problems)
	}
	journal := expect.Must(replay.LoadJournal("testdata/v1/sample.journal.json"))
	if made := expect.Must(replay.Make(t.Context(), engine, journal, nil)); made.Problems != nil || string(made.Value) == "" || len(made.Calls) < 5 {
		t.Errorf("the journal gives %s", expect.Must(made.Marshal()))
	}
}

func TestFileIsReadableAndExact(t *testing.T) {
	file := newBench(t).record(`await shop.put({z: 9007199254740993n, a: "<b>"}); return shop.say({backwards: ["two", "one\n"]})`, nil)
	const want = `{
  "version": 1,
  "calls": [
    {"write": "shop.put", "args": {"z": 9007199254740993, "a": "<b>"}, "result": 1},
    {"read": "shop.say", "args": {"backwards": ["two", "one\n"]}, "text": ["one\n", "two"]}
  ],
  "value": "one\ntwo",
`
	if !strings.HasPrefix(file, want) {
		t.Errorf("got\n%s\nwant it to start with\n%s", file, want)
	}
	if again := string(expect.Must(expect.Must(replay.Parse([]byte(file))).Marshal())); again != file {
		t.Errorf("read and written again, it is\n%s", again)
	}
}

func TestLayoutChangesNoLiteral(t *testing.T) {
	const value = `{"a":"\ud800\/\u00e9","a":[1.50,1e400,[],{}],"long":["LONG","LONG"]}`
	compact := strings.ReplaceAll(value, "LONG", strings.Repeat("x", 70))
	file := expect.Must(expect.Must(replay.Parse([]byte(`{"version":1,"calls":[],"value":` + compact + `}`))).Marshal())
	expect.Equal(t, strings.ReplaceAll(string(file), strings.Repeat("x", 70), "LONG"), `{
  "version": 1,
  "calls": [],
  "value": {
    "a": "\ud800\/\u00e9",
    "a": [1.50, 1e400, [], {}],
    "long": [
      "LONG",
      "LONG"
    ]
  }
}
`)
}

func TestRecordingAgainChangesNothing(t *testing.T) {
	b := newBench(t)
	const source = `return Promise.all([3, 1, 2, 0].map(n => shop.slow({micros: n * 1000})))`
	first := b.record(source, nil)
	if second := b.record(source, &replay.MakeOptions{Previous: expect.Must(replay.Parse([]byte(first)))}); second != first {
		t.Errorf("got\n%s\nand then\n%s", first, second)
	}
}

func TestWrittenByHand(t *testing.T) {
	const file = "\uFEFF{\r\n// by hand\r\n" + `"version": 1, "wildcards": ["<any>"], "calls": [
		{"read": "crm.find", "args": {"name": "Ada"}, "result": {"id": 12345678901234567890}},
		{"write": "notify", "args": {"text": "sent at <any>", "n": "<any>"}},
		{"write": "crm.close", "error": "locked"}, /* no arguments */
	], "value": ["12345678901234567890", null, "locked"]} // end`
	source := `const {id} = await crm.find({name: "Ada"});
		return [String(id), await notify({text: "sent at " + Date.now(), n: 3}), await crm.close().catch(e => e.message)]`
	b := newBench(t)
	b.expect(file, source, "")
	b.expect(file, strings.Replace(source, "sent at", "lost at", 1), `args.text: recorded "sent at <any>", now "lost at`)
}

func TestBadFilesNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		``:                           "is empty",
		"{\"version\": 1,\n \"calls": "unexpected EOF",
		`{"version": 2, "calls": 5}`: "format version 2, and this codemode reads up to 1",
		`{"calls": []}`:              `no "version"`,
		`[]`:                         "not a recording",
		"\xff\xfe\xfd":               "damaged",
		"{\"caf\xe9\": 1}":           "save it as UTF-8",
		strings.Repeat("[", 1e6):     "damaged",

		`{"version": 1, "steps": []}`:                                          "is a journal",
		`{"version": 1, "calls": [{"read": "a"}, {"read": "a", "read": "b"}]}`: `"read" stands twice`,
		`{"version": 1, "calls": null, "seed": "", "seed": ""}`:                `"seed" stands twice`,
		`{"version": 1} {}`:                                                   "damaged",
		`{"version": 1, "valeu": 1}`:                                          `unknown field "valeu"`,
		`{"version": 1, "value": 1, "value": 2}`:                              `"value" stands twice`,
		"{\"version\": 1,\n\"calls\": [{\"write\": true}]}":                   `line 2: "write" cannot be a JSON bool`,
		`{"version": 1, "calls": [{"args": {}}]}`:                             `call 1 needs either "read" or "write"`,
		`{"version": 1, "calls": [{"read": "a", "text": {}}]}`:                `JSON goes in "result"`,
		`{"version": 1, "calls": [{"read": "a", "result": 1, "error": "e"}]}`: "both an error and a result",
		`{"version": 1, "zone": "Mars"}`:                                      "IANA",
		`{"version": 1, "seed": "xyz"}`:                                       "hexadecimal",
	} {
		if _, err := replay.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", file, err, want)
		}
	}
}

func TestMasks(t *testing.T) {
	const secret = `p@ss/w"rd<1>`
	masks := &replay.MakeOptions{Masks: replay.Masks{
		Secrets:  func() []string { return []string{secret} },
		Patterns: []*regexp.Regexp{regexp.MustCompile(`\w+@example\.com`), regexp.MustCompile(`\d{16}`), regexp.MustCompile(`^1$`)},
	}}
	// say gives texts that do not stand in the program.
	const learn = `const ada = await shop.say({backwards: ["@example.com", "ada"]}), bob = await shop.say({backwards: ["@example.com", "bob"]});`
	b := newBench(t)
	for _, source := range []string{
		fmt.Sprintf(`const key = %q; await shop.put({key, url: "?k=" + encodeURIComponent(key), json: JSON.stringify({key})}); text(key); return {[key]: key}`, secret),
		fmt.Sprintf(`store("k", %q); await shop.fail({key: load("k")})`, secret),
		`await shop.put({card: 4111111111111111, to: "eve@example.com"}); return (await shop.get({"eve@example.com": 2})).args`,
		learn + `await shop.put({to: [ada, bob, ada]}); return new Set([ada, bob, ada]).size`,
		learn + `await shop.put({to: "ada" + "@example.com"})`,
		learn + `return ada.length`,
	} {
		file := b.record(source, masks)
		if leak := regexp.MustCompile(`p@ss|p%40ss|rd<1>|\w@example|411111111`).FindString(file); leak != "" {
			t.Errorf("%q stands in\n%s", leak, file)
		}
	}
	for _, end := range []string{"", "; return ada.length"} {
		file := b.record(learn+`await shop.put({to: ada})`+end, masks)
		b.expect(file, learn+`await shop.put({to: bob})`+end, "is not in the recording")
		b.expect(file, learn+`await shop.put({to: "everyone"})`+end, "is not in the recording")
	}
}

func TestDrift(t *testing.T) {
	recorded := expect.Must(replay.Parse([]byte(`{"version": 1, "calls": [
		{"read": "s.same", "args": {"id": "[masked:1]"}}, {"read": "s.gone"}, {"read": "s.gone"}, {"read": "s.writes"}, {"read": "down.a"},
		{"write": "s.in", "args": {"id": "a"}}, {"write": "s.out", "result": {"id": "a"}}, {"read": "builtin:load", "args": "k"}, {"read": "Grep"}
	], "tools": [{"server": "s", "name": "same", "inputSchema": {"properties": {"id": {"type": "integer"}}}}]}`)))
	schema := []byte(`{"properties": {"id": {"type": "integer"}}}`)
	live := expect.Must(runtime.NewCatalog(
		runtime.Tool{Server: "s", Name: "same", ReadOnly: true, InputSchema: schema}, runtime.Tool{Server: "s", Name: "writes"},
		runtime.Tool{Server: "s", Name: "in", InputSchema: schema}, runtime.Tool{Server: "s", Name: "out", OutputSchema: schema},
	))
	if err := live.SetServer(runtime.Server{Name: "down", Err: errors.New("no route")}); err != nil {
		t.Fatal(err)
	}
	const want = `^s.gone is no longer offered\ns.writes was a read, and is now a write\ndown.a cannot be checked.*\n` +
		`s.in no longer takes the recorded arguments.*id.*\ns.out no longer gives results.*id.*$`
	if got := strings.Join(recorded.Drift(live), "\n"); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}
