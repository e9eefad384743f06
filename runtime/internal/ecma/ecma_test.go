package ecma_test

import (
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

var recorded = flag.String("recorded", "testdata", "the folder of answers that testdata/record.mjs wrote")

func newRealm() *realm.Realm {
	r := realm.New(goja.New(), nil, ecma.Library)
	r.ExpectAnything()
	return r
}

func compile(t testing.TB, code string) *goja.Program {
	t.Helper()
	tree, err := goja.Parse("test.js", code)
	if err != nil {
		t.Fatal(err)
	}
	if err := rewrite.Apply(tree, source.Children); err != nil {
		t.Fatal(err.Message)
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func evaluate(t testing.TB, vm *goja.Runtime, program *goja.Program) string {
	t.Helper()
	value, err := vm.RunProgram(program)
	if err != nil {
		t.Fatal(err)
	}
	return value.String()
}

func read(t *testing.T, path string) string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var reader io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if reader, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAnswersAreNodes(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*recorded, "*.gz"))
	if len(paths) == 0 {
		t.Fatal("no recorded answers")
	}
	defer func(local *time.Location) { time.Local = local }(time.Local)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			heading, answers, _ := strings.Cut(read(t, path), "\n")
			var name, zone string
			var seed, scale int
			_, err := fmt.Sscan(heading, &name, &zone, &seed, &scale)
			if err == nil {
				time.Local, err = time.LoadLocation(zone)
			}
			if err != nil {
				t.Fatal(err)
			}
			code := fmt.Sprintf("%s(%s, %d, %d)", read(t, "testdata/harness.js"), read(t, "testdata/"+name+".js"), seed, scale)
			r := newRealm()
			realm.Must(r.Set("fromHost", func(text string) string { return text }))
			got := evaluate(t, r.Runtime, compile(t, code))
			compare(t, strings.Split(got, "\n"), strings.Split(answers, "\n"), name == "math")
		})
	}
}

// compare wants equal lines. With allowNeighbours, one number in twenty may be the float next to Node's.
func compare(t *testing.T, got, want []string, allowNeighbours bool) {
	if len(got) != len(want) {
		t.Fatalf("got %d answers, want %d", len(got), len(want))
	}
	wrong, neighbours := 0, 0
	for i := range want {
		input, ours, _ := strings.Cut(got[i], "\t")
		_, nodes, _ := strings.Cut(want[i], "\t")
		switch {
		case got[i] == want[i]:
		case allowNeighbours && areNeighbours(ours, nodes):
			neighbours++
		default:
			if wrong++; wrong <= 8 {
				t.Errorf("%s\n got %s\nwant %s", input, ours, nodes)
			}
		}
	}
	t.Logf("of %d answers, %d are wrong and %d are the next float", len(want), wrong, neighbours)
	if neighbours > len(want)/20 {
		t.Fail()
	}
}

func areNeighbours(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Nextafter(x, y) == y
}
