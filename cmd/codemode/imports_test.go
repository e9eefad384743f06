package main

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/codemode/codemode"

// goList gives the words of each line that go list prints.
func goList(t *testing.T, args ...string) (lines [][]string) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("go list %s: %v", args, err)
	}
	for line := range strings.Lines(string(output)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func TestImportsGoDown(t *testing.T) {
	levels := map[string]int{"cmd": 4, "bridge": 3, "runtime": 2, "codegen": 1, "fsshim": 1}
	folder := func(path string) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(path, module+"/"), "/")
		return first
	}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...") {
		from := folder(line[0])
		if levels[from] == 0 {
			t.Errorf("%s is in no layer", line[0])
		}
		for _, imported := range line[1:] {
			if to := folder(imported); strings.HasPrefix(imported, module) && to != from && levels[to] >= levels[from] {
				t.Errorf("%s imports %s", line[0], imported)
			}
		}
	}
}

func TestTheLibraryLinksNothingOfTheCommands(t *testing.T) {
	heavy := regexp.MustCompile(`redis|valkey|opentelemetry\.io/.*(sdk|exporters)|spf13/|/codemode/cmd/`)
	for _, line := range goList(t, "-deps", module+"/runtime", module+"/bridge") {
		if heavy.MatchString(line[0]) {
			t.Errorf("runtime or bridge links %s", line[0])
		}
	}
}

func compiledPackages(t *testing.T, patterns ...string) types.Importer {
	exports := map[string]string{}
	for _, line := range goList(t, append([]string{"-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, patterns...)...) {
		exports[line[0]] = line[len(line)-1]
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

func TestNoGojaTypeIsPublic(t *testing.T) {
	compiled := compiledPackages(t, module+"/...")
	for _, line := range goList(t, module+"/...") {
		path := line[0]
		if strings.Contains(path, "/internal/") || strings.Contains(path, "/cmd/") {
			continue
		}
		public, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range public.Scope().Names() {
			if object := public.Scope().Lookup(name); object.Exported() && exposesGoja(object.Type(), map[types.Type]bool{}) {
				t.Errorf("%s.%s exposes a goja type", path, name)
			}
		}
	}
}

// exposesGoja follows all that a user can reach: exported fields and methods, elements, parameters and results.
func exposesGoja(from types.Type, seen map[types.Type]bool) bool {
	if from = types.Unalias(from); seen[from] {
		return false
	}
	seen[from] = true
	var reached []types.Type
	for method := range types.NewMethodSet(from).Methods() {
		if method.Obj().Exported() {
			reached = append(reached, method.Obj().Type())
		}
	}
	switch from := from.(type) {
	case *types.Named:
		if home := from.Obj().Pkg(); home != nil && strings.Contains(home.Path(), "dop251/goja") {
			return true
		}
		reached = append(reached, from.Underlying(), types.NewPointer(from))
		for argument := range from.TypeArgs().Types() {
			reached = append(reached, argument)
		}
	case *types.Struct:
		for field := range from.Fields() {
			if field.Exported() || field.Embedded() {
				reached = append(reached, field.Type())
			}
		}
	case *types.Signature:
		reached = append(reached, from.Params(), from.Results())
	case *types.Tuple:
		for variable := range from.Variables() {
			reached = append(reached, variable.Type())
		}
	case *types.Map:
		reached = append(reached, from.Key(), from.Elem())
	case interface{ Elem() types.Type }:
		reached = append(reached, from.Elem())
	}
	return slices.ContainsFunc(reached, func(next types.Type) bool { return exposesGoja(next, seen) })
}
