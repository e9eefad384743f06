package runtime_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func writeTree(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func wantFile(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func workMount(dir string) []fsshim.Mount {
	return []fsshim.Mount{{Host: dir, Guest: "/work", Writable: true}}
}

func TestStreamReplacesAFileWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	engine := newEngine(t, runtime.Options{Mounts: workMount(dir)})
	const start = `const fs = require("fs"), out = fs.createWriteStream("report"); await new Promise(done => out.write("new", done));`
	for ending, want := range map[string]string{
		`for (;;);`:                              "old",
		`throw new Error("stop")`:                "old",
		`out.destroy()`:                          "old",
		`out.end("!")`:                           "new!",
		`out.write("!")`:                         "new!",
		`out.write("!"); out.write("?"); exit()`: "new!?",
	} {
		writeTree(t, dir, map[string]string{"report": "old"})
		var limits runtime.Limits
		if strings.HasPrefix(ending, "for") {
			limits.CPU = 300 * time.Millisecond
		}
		if _, err := engine.Run(t.Context(), start+ending, runtime.WithLimits(limits)); err != nil && want != "old" {
			t.Errorf("%s: %v", ending, err)
		}
		wantFile(t, dir, "report", want)
	}
	wantValue(t, engine, start+`return fs.readFileSync("report", "utf8")`, `"new"`)
	if entries := must(os.ReadDir(dir)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestAStreamIsApprovedOnce(t *testing.T) {
	dir := t.TempDir()
	var asked []string
	decision := runtime.Allow
	engine := newEngine(t, runtime.Options{Mounts: workMount(dir), ApproveWrites: true,
		Approver: func(_ context.Context, calls []runtime.Waiting) ([]runtime.Decision, error) {
			asked = append(asked, calls[0].Tool+" "+gjson.GetBytes(calls[0].Args, "data").String())
			return []runtime.Decision{decision}, nil
		}})
	const start = `const fs = require("fs");
		async function fill(out) { for (const part of "abc") await new Promise(done => out.write(part, done)); return out }
		const end = out => new Promise((done, fail) => out.on("error", fail).end(done));`
	for _, test := range []struct{ program, value, asked, file, content string }{
		{`await end(await fill(fs.createWriteStream("new")))`, "0", "write /work/new abc", "new", "abc"},
		{`await end(await fill(fs.createWriteStream("old")))`, "0", "write /work/old abc", "old", "abc"},
		{`await end(await fill(fs.createWriteStream("old", {flags: "a"})))`, "0", "append /work/old abc", "old", "beforeabc"},
		{`await end(await fill(fs.createWriteStream("new", {flags: "wx"})))`, "0", "write /work/new ,write /work/new abc", "new", "abc"},
		{`await fill(fs.createWriteStream("new"))`, "0", "write /work/new abc", "new", "abc"},
		{`(await fill(fs.createWriteStream("old"))).destroy()`, "0", "", "old", "before"},
		{`const out = await fill(fs.createWriteStream("new")), names = fs.readdirSync("."); await end(await fill(out)); return names`,
			`["new","old"]`, "write /work/new abc,write /work/new abc", "new", "abcabc"},
		{`const fd = fs.openSync("old", "w"); fs.writeSync(fd, "abc"); fs.writeSync(fd, "X", 1); fs.writeSync(fd, "d"); return fs.fstatSync(fd).size`,
			"4", "write /work/old abc,write /work/old X,write /work/old d", "old", "aXcd"},
		{`try { fs.openSync("nowhere/new", "w") } catch (e) { return e.code }`, `"ENOENT"`, "", "old", "before"},
	} {
		asked = nil
		must(0, os.RemoveAll(filepath.Join(dir, "new")))
		writeTree(t, dir, map[string]string{"old": "before"})
		wantValue(t, engine, start+test.program+"; return 0", test.value)
		if wantFile(t, dir, test.file, test.content); strings.Join(asked, ",") != test.asked {
			t.Errorf("%s asked about %q, want %s", test.program, asked, test.asked)
		}
	}

	decision = runtime.Refuse
	for _, program := range []string{
		`await end(await fill(fs.createWriteStream("old")))`,
		`await fill(fs.createWriteStream("old"))`,
		`const fd = fs.openSync("old", "w"); fs.writeSync(fd, "a"); try { fs.fsyncSync(fd) } catch {} fs.writeSync(fd, "b")`,
	} {
		asked = nil
		result, err := engine.Run(t.Context(), start+program)
		wantFailure(t, result, err, runtime.KindDenied, "refused")
		if wantFile(t, dir, "old", "before"); len(asked) != 1 {
			t.Errorf("%s asked about %q", program, asked)
		}
	}
}

func TestFailureListsFileWrites(t *testing.T) {
	dir := t.TempDir()
	engine := newEngine(t, runtime.Options{Mounts: workMount(dir)})
	const program = `const fs = require("fs"); fs.writeFileSync("/tmp/draft", "%s"); fs.renameSync("/tmp/draft", "a"); fs.appendFileSync("b", "x");`
	result, err := engine.Run(t.Context(), fmt.Sprintf(program, "first")+"oops()")
	wantFailure(t, result, err, runtime.KindException, "- write /work/a\n- append /work/b")
	if len(result.Writes) != 2 {
		t.Errorf("got the writes %v", result.Writes)
	}

	// A repair must not take the move of other content for the one that has happened.
	wantValue(t, engine, fmt.Sprintf(program, "second")+"return 0", "0", failedRun(t, engine, fmt.Sprintf(program, "first")+"oops()"))
	wantFile(t, dir, "a", "second")
}

func TestScratchFolderIsARunsOwn(t *testing.T) {
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	engine := newEngine(t, runtime.Options{FileQuota: 1 << 20})
	const program = `const fs = require("fs"), dir = require("os").tmpdir(), before = fs.readdirSync(dir);
		fs.writeFileSync(dir + "/a", Buffer.alloc(600_000));
		try { fs.copyFileSync(dir + "/a", dir + "/b") } catch (e) { return [before, e.code] }`
	for range 2 {
		wantValue(t, engine, program, `[[],"ENOSPC"]`)
	}
	if left := must(os.ReadDir(tmp)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	result, err := engine.Run(t.Context(), `require("fs").writeFileSync("out.csv", "")`)
	wantFailure(t, result, err, runtime.KindDenied, "--mount", "os.tmpdir()")
}

func serveWeb(t *testing.T) (url string, hosts []runtime.Host) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/echo", http.StatusFound)
		case "/form":
			file, header, _ := r.FormFile("file")
			fmt.Fprint(w, r.FormValue("note"), " ", header.Filename, " ", string(must(io.ReadAll(file))))
		case "/stall":
			<-r.Context().Done()
		case "/drop":
			panic(http.ErrAbortHandler)
		default:
			w.Header().Set("X-Method", r.Method)
			fmt.Fprintf(w, `{"body":%q,"keyed":%v}`, must(io.ReadAll(r.Body)), r.Header.Get("X-Key") == "key")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, []runtime.Host{{Pattern: server.Listener.Addr().String(), Header: http.Header{"X-Key": {"key"}}}}
}

func TestFetch(t *testing.T) {
	url, hosts := serveWeb(t)
	engine := newEngine(t, runtime.Options{Hosts: hosts})
	base := fmt.Sprintf("const base = %q;", url)
	for program, want := range map[string]string{
		`const r = await fetch(base + "/echo", {method: "PUT", body: "ü"}); return [r.ok, r.statusText, r.headers.get("x-method"), await r.json()]`: `[true,"OK","PUT",{"body":"ü","keyed":true}]`,
		`const r = await fetch(base + "/moved"); return [r.redirected, r.url === base + "/echo"]`:                                                   `[true,true]`,
		`const r = await fetch(base + "/moved", {redirect: "manual"}); return [r.status, r.headers.get("location")]`:                                `[302,"/echo"]`,
		`return fetch(base + "/stall", {signal: AbortSignal.timeout(20)}).catch(e => e.name)`:                                                       `"TimeoutError"`,
		`return fetch(base + "/drop").catch(e => [e.name, e.cause.code])`:                                                                           `["TypeError","ECONNRESET"]`,
		`const body = new FormData(); body.set("note", "hi"); body.set("file", new Blob(["abc"]), "a.txt");
			return (await fetch(base + "/form", {method: "POST", body})).text()`: `"hi a.txt abc"`,
		`const fs = require("fs"); await require("stream/promises").pipeline(require("stream").Readable.fromWeb((await fetch(base)).body), fs.createWriteStream("/tmp/page"));
			return JSON.parse(fs.readFileSync("/tmp/page")).keyed`: `true`,
	} {
		wantValue(t, engine, base+program, want)
	}

	result, err := engine.Run(t.Context(), base+`await fetch(base + "/a", {method: "POST"}); await fetch(base + "/drop", {method: "DELETE"})`)
	wantFailure(t, result, err, runtime.KindException, "happened:\n- POST "+url+"/a", "may not have happened:\n- DELETE "+url+"/drop")
	result, err = engine.Run(t.Context(), "\nawait fetch('https://unlisted.invalid/')")
	wantFailure(t, result, err, runtime.KindDenied, "--allow-host unlisted.invalid", "line 2")
}

func TestPackages(t *testing.T) {
	dir := writeTree(t, t.TempDir(), map[string]string{
		"node_modules/greet/package.json": `{"name": "greet", "type": "module", "main": "index.js"}`,
		"node_modules/greet/index.js":     `import { basename } from "node:path"; import word from "inner"; let n = 0; export default p => word + basename(p) + ++n`,
		"node_modules/greet/extra.js":     `export const fail = () => { throw new Error("inside") }`,
		"node_modules/greet/lock.js":      `export const lock = row => Object.isFrozen(Object.freeze(row)) && row.n.toLocaleString("de")`,
		"node_modules/inner/index.js":     `module.exports = "hi "`,
		"secret.json":                     `"outside"`,
	})
	engine := newEngine(t, runtime.Options{Packages: []runtime.Package{{Name: "greet", Dir: dir}}})
	for range 2 {
		wantValue(t, engine, `import greet from "greet"; return [greet("/a/b"), require("greet").default("c")]`, `["hi b1","hi c2"]`)
	}
	wantValue(t, engine, `const row = JSON.parse('{"n":1000.5}'); return require("greet/lock.js").lock(row)`, `"1.000,5"`)
	result, err := engine.Run(t.Context(), "import { fail } from 'greet/extra.js';\nfail()")
	wantFailure(t, result, err, runtime.KindException, "inside", "line 2")
	for _, name := range []string{"inner", "greeting", "greet/../inner", "greet/../../secret.json", "greet/nope", "./secret.json", filepath.Join(dir, "secret.json")} {
		result, err := engine.Run(t.Context(), fmt.Sprintf("const name = %q; return require(name)", name))
		wantFailure(t, result, err, runtime.KindDenied, "--package")
	}
	if _, err := runtime.New(&runtime.Options{Packages: []runtime.Package{{Name: "absent", Dir: dir}}}); err == nil {
		t.Error("a package that is not installed was accepted")
	}
}

func BenchmarkSmallFiles(b *testing.B) {
	const count = 1000
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprint(i, ".txt")] = strings.Repeat("x", 1000)
	}
	dir := writeTree(b, b.TempDir(), files)
	b.Run("go", func(b *testing.B) {
		for b.Loop() {
			for name, want := range files {
				if string(must(os.ReadFile(filepath.Join(dir, name)))) != want {
					b.Fatal("wrong content")
				}
			}
		}
	})
	engine := newEngine(b, runtime.Options{Mounts: workMount(dir)})
	for name, read := range map[string]string{"sync": "fs.readFileSync", "await": "await fs.promises.readFile"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				wantValue(b, engine, `const fs = require("fs"); let size = 0;
					for (let i = 0; i < 1000; i++) size += (`+read+`(i + ".txt", "utf8")).length;
					return size`, "1000000")
			}
		})
	}
}
