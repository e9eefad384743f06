package codegen_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codemode/codemode/codegen"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// A form is a file in testdata/forms. It holds tools.json, then usage.ts with calls for the TypeScript compiler
// to judge, then the expected output.
type form struct {
	path    string
	archive *txtar.Archive
	tools   []codegen.Tool
}

func forms(t *testing.T) []form {
	t.Helper()
	paths, _ := filepath.Glob("testdata/forms/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no golden files")
	}
	all := make([]form, len(paths))
	for i, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[i] = form{path: path, archive: archive}
		if err := json.Unmarshal(archive.Files[0].Data, &all[i].tools); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
	return all
}

func TestForms(t *testing.T) {
	for _, f := range forms(t) {
		t.Run(filepath.Base(f.path), func(t *testing.T) {
			var signatures strings.Builder
			for _, tool := range f.tools {
				signatures.WriteString(codegen.Signature(tool) + "\n")
			}
			want := txtar.Format(f.archive)
			f.archive.Files = append(f.archive.Files[:2],
				txtar.File{Name: "declarations", Data: []byte(codegen.Declarations(f.tools))},
				txtar.File{Name: "signatures", Data: []byte(signatures.String())},
				txtar.File{Name: "brief", Data: []byte(codegen.Brief(f.tools))})
			got := txtar.Format(f.archive)
			if *update {
				if err := os.WriteFile(f.path, got, 0o666); err != nil {
					t.Fatal(err)
				}
			} else if changes := diff.Diff(f.path, want, "got", got); changes != nil {
				t.Errorf("%s\nIf this is right, run go test -update.", changes)
			}
		})
	}
}
