//go:build interop

package runtime_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

// inNode runs the body of an async function, and returns its value as JSON.
func inNode(t *testing.T, dir, body string) []byte {
	t.Helper()
	node := exec.Command("node", "--no-warnings", "-")
	node.Dir, node.Stderr = dir, os.Stderr
	node.Stdin = strings.NewReader("(async () => {" + body + "\n})().then(value => console.log(JSON.stringify(value)))")
	return must(node.Output())
}

func plantTree(t *testing.T, dir string) {
	t.Helper()
	writeTree(t, dir, map[string]string{"file.txt": "top\n", "dir/file.txt": "inner\n", "dir/a/b": "deep"})
	for name, target := range map[string]string{"to-file": "file.txt", "to-dir": "dir", "dangling": "b", "loop": "loop", "dir/to-file": "file.txt"} {
		must(0, os.Symlink(target, filepath.Join(dir, name)))
	}
}

func TestFilesAgreeWithNode(t *testing.T) {
	const seeds = 100
	theirs, ours := must(filepath.EvalSymlinks(t.TempDir())), t.TempDir()
	for seed := range seeds {
		plantTree(t, fmt.Sprint(theirs, "/", seed))
		plantTree(t, fmt.Sprint(ours, "/", seed))
	}
	program := func(top string) string {
		return fmt.Sprintf("const walk = (root, seed) => {%s};\nreturn Array.from({length: %d}, (_, i) => walk(%q + i, i + 1));",
			must(os.ReadFile("../testdata/interop/fs-walk.js")), seeds, top+"/")
	}
	engine := newEngine(t, runtime.Options{Mounts: []fsshim.Mount{{Host: ours, Guest: "/work", Writable: true}}})
	var got, want [seeds][]string
	must(0, json.Unmarshal(inNode(t, theirs, program(theirs)), &want))
	must(0, json.Unmarshal(must(engine.Run(t.Context(), program("/work"))).Value, &got))
	for seed := range seeds {
		for i, outcome := range want[seed] {
			if got[seed][i] != outcome {
				t.Errorf("seed %d, call %d\n got %s\nwant %s", seed, i, got[seed][i], outcome)
				break // the trees may differ from here on
			}
		}
	}
}

// The values in this case file are Node's, so plain go test holds the shims to them too.
func TestFileCasesAreNodes(t *testing.T) {
	for _, c := range readCases(t, "../testdata/cases/files_node.txt") {
		if got := inNode(t, caseMounts(t)[0].Host, c.source); !sameJSON(got, c.get("value")) {
			t.Errorf("%s: Node gives\nvalue: %s", c.name, got)
		}
	}
}

func TestPackagesFromNpm(t *testing.T) {
	const dir = "../testdata/interop"
	var packages []runtime.Package
	for _, name := range []string{"lodash", "date-fns", "papaparse", "yaml"} {
		packages = append(packages, runtime.Package{Name: name, Dir: dir})
	}
	engine := newEngine(t, runtime.Options{Packages: packages})
	for _, program := range []string{
		`const _ = require("lodash"), rows = [{k: "b", n: 2}, {k: "a", n: 1}, {k: "b", n: 5}];
		return [_.mapValues(_.groupBy(rows, "k"), g => _.sumBy(g, "n")), _.orderBy(rows, ["k", "n"], ["asc", "desc"]), _.chunk(_.range(5), 2),
			_.startCase("déjàVu_42"), _.cloneDeep({d: new Date(0), m: [1]}), _.isEqual(new Set([1]), new Set([1])), _.template("<%= a %>!")({a: 1}),
			_.merge({a: [{b: 1}]}, {a: [{c: 2}]}), require("lodash/get")({a: [{b: 3}]}, "a[0].b"), require("lodash/fp").map(n => n * 2)([1, 2])]`,
		`const d = require("date-fns"), day = d.parseISO("2026-01-31T10:00:00");
		return [d.format(d.addMonths(day, 1), "EEEE, do MMMM yyyy HH:mm"), d.differenceInBusinessDays(d.addDays(day, 20), day), d.getISOWeek(day),
			d.formatDistance(d.subDays(day, 40), day), d.format(d.parse("03.02.2026", "dd.MM.yyyy", day), "PPPP", {locale: require("date-fns/locale/de").de})]`,
		`const Papa = require("papaparse"), {Readable} = require("stream"), text = '\ufeffid;name\r\n1;"a;""b"""\r\n2;ü\r\n';
		const streamed = await Readable.from([text.slice(1, 12), text.slice(12)]).pipe(Papa.parse(Papa.NODE_STREAM_INPUT, {delimiter: ";", newline: "\r\n"})).toArray();
		return [Papa.parse(text, {header: true, dynamicTyping: true, skipEmptyLines: true}), Papa.unparse([{a: "x,y", b: null}]), streamed]`,
		`const YAML = require("yaml"), document = YAML.parseDocument("# kept\na: &x [1, 2.5, ~]\nb: *x\nc: |\n  two\n  lines\n");
		document.set("d", {e: "yes: no"});
		return [document.toJS(), String(document), YAML.parseDocument("a: [1").errors.map(e => e.code)]`,
	} {
		result, err := engine.Run(t.Context(), program)
		if want := inNode(t, dir, program); err != nil || !sameJSON(result.Value, string(want)) {
			t.Errorf("%s\n got %s\nwant %s", program, result.Text, want)
		}
	}
	wantValue(t, engine, `import _, { sum } from "lodash"; import { addDays } from "date-fns"; import Papa from "papaparse"; import YAML from "yaml";
		return [_.max([1, 2]), sum([1, 2]), addDays(new Date(2026, 0, 1), 2).getDate(), Papa.parse("a,b").data, YAML.parse("a: 1")]`, `[2,3,3,[["a","b"]],{"a":1}]`)
}
