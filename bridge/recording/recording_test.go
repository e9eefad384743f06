package recording_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/recording"
	"github.com/codemode/codemode/runtime"
)

func folderWith(t testing.TB, files map[string]string) string {
	folder, content := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		content[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, content); err != nil {
		t.Fatal(err)
	}
	return folder
}

func newEngine(t testing.TB, options runtime.Options) *runtime.Engine {
	engine := expect.Must(runtime.New(&options))
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func TestPackagesAreNotRecorded(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"node_modules/twice/index.js": `module.exports = n => n * 2`, "node_modules/unused/index.js": "",
		"tests/a.js": `import twice from "twice"; return twice(4)`,
	})
	live := newEngine(t, runtime.Options{Packages: []runtime.Package{{Name: "twice", Dir: folder}, {Name: "unused", Dir: folder}}})
	made := expect.Must(recording.Record(t.Context(), live, filepath.Join(folder, "tests", "a.js"), nil))
	expect.NoError(t, os.RemoveAll(filepath.Join(folder, "node_modules", "unused")))
	verdicts := expect.Must(recording.Replay(t.Context(), newEngine(t, runtime.Options{}), nil, folder))
	if made.Calls != 0 || made.Failure != "" || !verdicts[0].Passed() {
		t.Errorf("got %+v for %+v", verdicts, made)
	}
}

// BenchmarkRecord has 21 calls, which return 263 kB.
func BenchmarkRecord(b *testing.B) {
	const source = `let n = 0; for (const {id} of await demo.team()) n += (await demo.expenses({member: id})).length; return n`
	program := filepath.Join(folderWith(b, map[string]string{"count.js": source}), "count.js")
	engine := newEngine(b, runtime.Options{Tools: expect.Must(demo.Tools())})
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			expect.Equal(b, len(expect.Must(engine.Run(b.Context(), source)).Calls), 21)
		}
	})
	b.Run("record", func(b *testing.B) {
		for b.Loop() {
			made := expect.Must(recording.Record(b.Context(), engine, program, nil))
			expect.Equal(b, made.Calls+len(made.Problems), 21)
		}
	})
}

// BenchmarkThousandRecordings is all that `codemode test` does for 1,000 different programs of three calls each.
func BenchmarkThousandRecordings(b *testing.B) {
	folder := b.TempDir()
	live := newEngine(b, runtime.Options{Tools: []runtime.Tool{adder()}})
	for i := range 1000 {
		program := filepath.Join(folder, fmt.Sprintf("p%d.js", i))
		source := fmt.Sprintf(`const [A, B] = await Promise.all([add({A: %d, B: 1}), add({A: 2, B: 3})]); return add({A, B})`, i)
		expect.NoError(b, os.WriteFile(program, []byte(source), 0o600))
		expect.Must(recording.Record(b.Context(), live, program, nil))
	}
	for b.Loop() {
		engine := expect.Must(runtime.New(nil))
		verdicts := expect.Must(recording.Replay(b.Context(), engine, nil, folder))
		_ = engine.Close()
		for i := range 1000 {
			if !verdicts[i].Passed() {
				b.Fatalf("%+v", verdicts[i])
			}
		}
	}
}
