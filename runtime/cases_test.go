package runtime_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/filetools"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// programCase is one entry of a file in testdata/cases: "=== name", lines of
// "key: value", an empty line, and the program.
//
//	value  the returned value, as JSON        error  the kind of failure, or several joined by |
//	says   a pattern in what the model reads  hides  a pattern that must not be in it
//	line   the line that the error names      calls  how many calls reached a tool
//	flags  "--timeout DURATION"
//
// With both value and error either outcome is right, and says applies to the error alone.
type programCase struct {
	name, source string
	want         map[string][]string
}

func (c programCase) get(key string) string { return strings.Join(c.want[key], "") }

func readCases(t *testing.T, file string) (cases []programCase) {
	for _, block := range strings.Split("\n"+string(must(os.ReadFile(file))), "\n=== ")[1:] {
		head, source, _ := strings.Cut(block, "\n\n")
		lines := strings.Split(head, "\n")
		c := programCase{name: lines[0], source: source, want: map[string][]string{}}
		for _, line := range lines[1:] {
			key, value, _ := strings.Cut(line, ": ")
			if !slices.Contains([]string{"value", "error", "says", "hides", "line", "calls", "flags"}, key) {
				t.Fatalf("%s: %s: cannot read %q", file, c.name, line)
			}
			c.want[key] = append(c.want[key], value)
		}
		if len(c.want) == 0 {
			t.Fatalf("%s: %s expects nothing", file, c.name)
		}
		cases = append(cases, c)
	}
	return cases
}

var bigLog = sync.OnceValue(func() string { return must(newShopVM().RunString("logText(10000)")).String() })

// caseMounts lays out a read-only working folder and a writable /out, with a secret beside them.
func caseMounts(t *testing.T) []fsshim.Mount {
	dir := t.TempDir()
	must(0, os.Mkdir(filepath.Join(dir, "out"), 0o755))
	must(0, os.MkdirAll(filepath.Join(dir, "data/reports/2026"), 0o755))
	for name, content := range map[string]string{
		"secret.txt":             "outside-the-mount\n",
		"data/biglog-10k.jsonl":  bigLog(),
		"data/windows.json":      "\uFEFF{\"city\":\"Zürich\"}\r\n",
		"data/reports/a.md":      "alpha\nTODO one\n",
		"data/reports/2026/b.md": "TODO two\nbeta\n",
	} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	must(0, os.Symlink("../secret.txt", filepath.Join(dir, "data/link.txt")))
	return []fsshim.Mount{{Host: filepath.Join(dir, "data")}, {Host: filepath.Join(dir, "out"), Guest: "/out", Writable: true}}
}

// TestCases runs each file's cases on one engine, with a healthy program after each failure.
func TestCases(t *testing.T) {
	t.Setenv("HOST_ONLY", "host-environment-value")
	for _, file := range must(filepath.Glob("../testdata/cases/*.txt")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			engine := newEngine(t, runtime.Options{Mounts: caseMounts(t), TimeZone: time.UTC})
			for _, c := range readCases(t, file) {
				t.Run(c.name, func(t *testing.T) {
					limits := runtime.Limits{CPU: time.Hour} // The race detector takes some cases past the default.
					if flags := c.get("flags"); flags != "" {
						limits.Timeout = must(time.ParseDuration(strings.TrimPrefix(flags, "--timeout ")))
					}
					catalog := openShop(t)
					if strings.HasPrefix(filepath.Base(file), "files") {
						must(0, catalog.SetServer(runtime.Server{Tools: must(filetools.Tools())}))
					}
					result, err := engine.Run(t.Context(), c.source, runtime.WithCatalog(catalog), runtime.WithLimits(limits))
					c.judge(t, result, err)
					if err != nil {
						wantValue(t, engine, "return 6 * 7", "42")
					}
				})
			}
		})
	}
}

func (c programCase) judge(t *testing.T, result *runtime.Result, err error) {
	failure, failed := errors.AsType[*runtime.RunError](err)
	failure = cmp.Or(failure, &runtime.RunError{})
	switch kinds, value := c.get("error"), c.get("value"); {
	case failed && !slices.Contains(strings.Split(kinds, "|"), string(failure.Kind)):
		t.Fatalf("unexpected failure:\n%s", result.Text)
	case !failed && kinds != "" && value == "":
		t.Fatalf("want a failure of kind %s, got %s", kinds, result.Text)
	case !failed && value != "" && !sameJSON(result.Value, value):
		t.Errorf("wrong value\n got %.2000s\nwant %.2000s", result.Value, value)
	}
	if len(result.Text) > runtime.DefaultLimits().MaxOutput {
		t.Errorf("the model would read %d bytes", len(result.Text))
	}
	for _, pattern := range c.want["says"] {
		if (failed || c.get("error") == "") && !jsPattern(pattern).MatchString(result.Text) {
			t.Errorf("%s is missing from:\n%.2000s", pattern, result.Text)
		}
	}
	for _, pattern := range c.want["hides"] {
		if jsPattern(pattern).MatchString(result.Text) {
			t.Errorf("%s reached the model:\n%.2000s", pattern, result.Text)
		}
	}
	if want := c.get("line"); want != "" && want != strconv.Itoa(failure.Line) {
		t.Errorf("blamed line %d, want %s", failure.Line, want)
	}
	if want := c.get("calls"); want != "" && want != strconv.Itoa(len(result.Calls)) {
		t.Errorf("made %d calls, want %s", len(result.Calls), want)
	}
}

// jsPattern compiles a pattern that is written for JavaScript, ignoring case.
func jsPattern(pattern string) *regexp.Regexp {
	pattern = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`).ReplaceAllString(pattern, `\x{$1}`)
	return regexp.MustCompile("(?i)" + strings.ReplaceAll(pattern, "[^]", `[\s\S]`))
}

func sameJSON(got json.RawMessage, want string) bool {
	var a, b any
	return json.Unmarshal(got, &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b)
}
