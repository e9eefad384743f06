package replay_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/filetools"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func TestFilesReplayWithoutTheirMount(t *testing.T) {
	const source = `const fs = require("fs"), scratch = require("os").tmpdir() + "/note";
		const lines = [];
		for await (const line of require("readline").createInterface({input: fs.createReadStream("in.csv")})) lines.push(line);
		fs.writeFileSync(scratch, "a");
		await fs.promises.writeFile("out.bin", Buffer.from([255, 0]));
		await tools.Write({file_path: scratch + "2", content: "by a tool"});
		let code; try { fs.readFileSync("absent") } catch (e) { code = e.code }
		const seen = [lines, code, process.cwd(), fs.readdirSync("."), fs.readFileSync("out.bin", "hex"), fs.readFileSync(scratch + "2", "utf8"), fs.statSync("in.csv").mtimeMs];
		`
	// A mount under /tmp moves the scratch folder.
	for _, guest := range []string{"/data", "/tmp/data"} {
		folder := t.TempDir()
		expect.NoError(t, os.WriteFile(filepath.Join(folder, "in.csv"), []byte("a,b\r\n1,2\r\n"), 0o600))
		b := newBench(t)
		b.live = newEngine(t, runtime.Options{Tools: expect.Must(filetools.Tools()), Mounts: []fsshim.Mount{{Host: folder, Guest: guest, Writable: true}}})
		file := b.record(source+"return seen", nil)
		if !strings.Contains(file, `"ENOENT"`) || !strings.Contains(file, `"ff00"`) || strings.Contains(file, "\n  \"error\"") {
			t.Fatalf("the program did not get far:\n%s", file)
		}

		b.bare = b.live // Not even an engine that has the mount touches it.
		if err := os.Remove(filepath.Join(folder, "out.bin")); err != nil {
			t.Fatal(err)
		}
		b.expect(file, source+`fs.appendFileSync(scratch, "b"); if (fs.readFileSync(scratch, "utf8") === "ab") return seen`, "")
		b.expect(file, source+`try { fs.writeFileSync("more", "") } catch {} return seen`, `builtin:fs.write.* is not in the recording`)
		b.expect(file, source+`fs.existsSync("other"); return seen`, `is not in the recording`)
		b.expect(file, strings.Replace(source, "255", "254", 1), `args.body.base64`)
		if _, err := os.Stat(filepath.Join(folder, "out.bin")); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("a replay wrote the file: %v", err)
		}
	}
}

func TestFetchReplaysWithoutItsHost(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Method+string(body))
	}))
	defer server.Close()
	b := newBench(t)
	b.live = newEngine(t, runtime.Options{Hosts: []runtime.Host{{Pattern: strings.TrimPrefix(server.URL, "http://")}}})
	source := `const url = "` + server.URL + `", got = await fetch(url, {signal: AbortSignal.timeout(60000)});
		return [got.status, await got.text(), await (await fetch(url, {method: "POST", body: "one"})).text()]`
	file := b.record(source, nil)
	server.Close()
	if b.expect(file, source, ""); !strings.Contains(file, `"value": [200, "GET", "POSTone"]`) || !strings.Contains(file, `"write": "builtin:fetch"`) {
		t.Errorf("got\n%s", file)
	}
	b.expect(file, strings.Replace(source, "one", "two", 1), `args.body: recorded "one", now "two"`)
}
