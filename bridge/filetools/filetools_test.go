package filetools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/codemode/codemode/bridge/filetools"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// folder calls the tools on a mount, as an engine would.
type folder struct {
	ctx   context.Context
	tools map[string]runtime.Tool
}

func mount(t testing.TB, dir string, writable bool) folder {
	mounts := expect.Must(fsshim.Open([]fsshim.Mount{{Host: dir, Guest: "/work", Writable: writable}}))
	t.Cleanup(func() { mounts.Close() })
	f := folder{fsshim.NewContext(t.Context(), mounts.NewView(0)), map[string]runtime.Tool{}}
	for _, tool := range expect.Must(filetools.Tools()) {
		f.tools[tool.Name] = tool
	}
	return f
}

func plant(t *testing.T, files map[string]string) (string, folder) {
	dir := t.TempDir()
	for name, content := range files {
		expect.Must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		expect.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir, mount(t, dir, true)
}

// call gives the result, or "error: " and the error.
func (f folder) call(name, args string) string {
	reply, err := f.tools[name].Call(f.ctx, json.RawMessage(args))
	if err != nil {
		return "error: " + err.Error()
	}
	return reply.Text + string(reply.Value)
}

func utf16(text string) string {
	return expect.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func TestReadGlobAndGrep(t *testing.T) {
	_, f := plant(t, map[string]string{
		"a.md": "one\nTODO two\nthree", "sub/b.txt": "\ufeffTODO ü\r\nx\r\n", "sub/wide.txt": utf16("x\r\nTODO ü\r\n"),
		"latin1.dat": "caf\xe9", "binary.dat": "\x00TODO", ".git/config": "TODO", "empty.dat": "",
		"long.log": strings.Repeat("filler\n", 50_000) + strings.Repeat("y", 300_000) + "\nlast line\n",
	})
	for _, test := range [][3]string{
		{"Read", `{"file_path": "/work/a.md"}`, "one\nTODO two\nthree"},
		{"Read", `{"file_path": "a.md", "offset": 2, "limit": 1}`, "TODO two\n"},
		{"Read", `{"file_path": "long.log", "offset": 50002}`, "last line\n"},
		{"Read", `{"file_path": "empty.dat"}`, ""},
		{"Read", `{"file_path": "sub/b.txt"}`, "TODO ü\r\nx\r\n"},
		{"Read", `{"file_path": "sub/wide.txt"}`, "x\r\nTODO ü\r\n"},
		{"Read", `{"file_path": "latin1.dat"}`, "error: latin1.dat is not UTF-8"},
		{"Read", `{"file_path": "nope"}`, "error: ENOENT"},
		{"Glob", `{"pattern": "**/*.{md,txt}"}`, `["a.md","sub/b.txt","sub/wide.txt"]`},
		{"Glob", `{"pattern": "b*", "path": "/work/sub"}`, `["/work/sub/b.txt"]`},
		{"Glob", `{"pattern": "s*"}`, `[]`},
		{"Glob", `{"pattern": "*", "path": "nope"}`, "error: ENOENT"},
		{"Grep", `{"pattern": "^TODO .+$"}`, `[{"path":"a.md","line":2,"text":"TODO two"},{"path":"sub/b.txt","line":1,"text":"TODO ü"},{"path":"sub/wide.txt","line":2,"text":"TODO ü"}]`},
		{"Grep", `{"pattern": "todo Ü", "glob": "b.*", "ignore_case": true}`, `[{"path":"sub/b.txt","line":1,"text":"TODO ü"}]`},
		{"Grep", `{"pattern": "last", "path": "long.log"}`, `[{"path":"long.log","line":50002,"text":"last line"}]`},
		{"Grep", `{"pattern": "absent"}`, `[]`},
		{"Grep", `{"pattern": "a(?=b)"}`, "error: error parsing regexp"},
		{"Grep", `{"pattern": "x", "path": "/etc"}`, "error: EACCES"},
	} {
		got, want := f.call(test[0], test[1]), test[2]
		if got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s %s\n got %.300q\nwant %q", test[0], test[1], got, want)
		}
	}
}

func TestEdit(t *testing.T) {
	for _, test := range []struct{ before, args, after, says string }{
		{"a b c", `"old_string": "b", "new_string": "$1"`, "a $1 c", `"replaced":1`},
		{"a\r\nb\r\nc", `"old_string": "a\nb", "new_string": "x\ny\nz"`, "x\r\ny\r\nz\r\nc", ""},
		{"a\r\nb", `"old_string": "b", "new_string": "x\ny"`, "a\r\nx\r\ny", ""},
		{"a\r\nb", `"old_string": "\nb", "new_string": "\nc"`, "a\r\nc", ""},
		{"a\nb\r\n", `"old_string": "a", "new_string": "x\r\ny"`, "x\ny\nb\r\n", ""},
		{"\ufeffa", `"old_string": "a", "new_string": "b"`, "\ufeffb", ""},
		{utf16("a\r\nü"), `"old_string": "ü", "new_string": "b\nc"`, utf16("a\r\nb\r\nc"), ""},
		{"a a", `"old_string": "a", "new_string": "", "replace_all": true`, " ", `"replaced":2`},
		{"a\na", `"old_string": "a", "new_string": "b"`, "a\na", "not unique in f (lines 1 and 2)"},
		{"aaa", `"old_string": "aa", "new_string": "b"`, "aaa", "not unique"},
		{"a", `"old_string": ".", "new_string": "b"`, "a", "is not in f"},
		{"a\xe9", `"old_string": "a", "new_string": "b"`, "a\xe9", "not UTF-8"},
	} {
		dir, f := plant(t, map[string]string{"f": test.before})
		result := f.call("Edit", `{"file_path": "f", `+test.args+`}`)
		if got := string(expect.Must(os.ReadFile(filepath.Join(dir, "f")))); got != test.after || !strings.Contains(result, test.says) {
			t.Errorf("%q with %s: got %q and %s", test.before, test.args, got, result)
		}
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	_, f := plant(t, nil)
	const letters = "abcdefghijklmnopqrstuvwxyz"
	f.call("Write", `{"file_path": "new/folder/f", "content": "`+letters+`"}`)
	var group sync.WaitGroup
	for _, c := range letters {
		group.Go(func() {
			f.call("Edit", fmt.Sprintf(`{"file_path": "new/folder/f", "old_string": "%c", "new_string": "%c"}`, c, c-'a'+'A'))
		})
	}
	group.Wait()
	if got := f.call("Read", `{"file_path": "new/folder/f"}`); got != strings.ToUpper(letters) {
		t.Errorf("got %s", got)
	}
}

// BenchmarkGrep searches Go's own source tree with the tool and with grep -r, which must find as many lines.
func BenchmarkGrep(b *testing.B) {
	dir := filepath.Join(strings.TrimSpace(string(expect.Must(exec.Command("go", "env", "GOROOT").Output()))), "src")
	f := mount(b, dir, false)
	for _, test := range [][2]string{{"literal", "ErrUnexpectedEOF"}, {"choice", "FIXME|XXX|BUG"}, {"classes", "[0-9]{4}-[0-9]{2}-[0-9]{2}"}} {
		grep := func() int {
			command := exec.Command("grep", "-rnIE", test[1], dir+"/")
			command.Env = []string{"LC_ALL=C"} // its fastest
			return bytes.Count(expect.Must(command.Output()), []byte("\n"))
		}
		tool := func() int { return strings.Count(f.call("Grep", fmt.Sprintf(`{"pattern": %q}`, test[1])), `{"path":`) }
		want := grep()
		for name, search := range map[string]func() int{"grep": grep, "tool": tool} {
			b.Run(test[0]+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if got := search(); got != want {
						b.Fatalf("found %d lines, want %d", got, want)
					}
				}
			})
		}
	}
}
