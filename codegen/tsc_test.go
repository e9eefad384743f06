//go:build interop

package codegen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode/codegen"
)

// TypeScript must accept the declarations of each form and its right calls, and refuse its wrong ones.
func TestTypeScriptAgrees(t *testing.T) {
	tsc, err := filepath.Abs("../testdata/interop/node_modules/typescript/bin/tsc")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	args := []string{tsc, "--strict", "--noEmit", "--target", "es2022", "--lib", "es2022", "--skipDefaultLibCheck"}
	write := func(name, text string) {
		// As a module, each file has its own tools.
		if err := os.WriteFile(filepath.Join(dir, name+".ts"), []byte(text+"export {}\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		args = append(args, name+".ts")
	}
	for _, f := range forms(t) {
		write(filepath.Base(f.path), codegen.Declarations(f.tools)+string(f.archive.Files[1].Data))
	}
	for name, schema := range oversized() {
		write(name, codegen.Declarations([]codegen.Tool{{Name: "big", InputSchema: []byte(schema)}}))
	}
	command := exec.CommandContext(t.Context(), "node", args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
