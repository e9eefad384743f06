package hint

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// explain runs a program that fails, and returns its message and advice.
func explain(t *testing.T, text string) string {
	t.Helper()
	program, err := source.Compile(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	vm := realm.New(goja.New(), nil, ecma.Library).Runtime
	function, err := vm.RunProgram(program.Code)
	if err != nil {
		t.Fatal(err)
	}
	settle, err := vm.RunString(`var rethrow, require = () => ({ readFileSync() {} }), touched = false;
		var page = async () => ({ orders: [{ id: 1, address: { city: "Oslo" }, note: null }, { id: 2, note: "x" }], meta: { total: 2 }, next_cursor: null });
		async program => { try { await program() } catch (e) { rethrow = () => { throw e } } }`)
	if err != nil {
		t.Fatal(err)
	}
	call, _ := goja.AssertFunction(settle)
	if _, err := call(nil, function); err != nil {
		t.Fatal(err)
	}
	rethrow, ok := goja.AssertFunction(vm.Get("rethrow"))
	if !ok {
		t.Fatalf("%q did not fail", text)
	}
	_, err = rethrow(nil)
	exception, _ := errors.AsType[*goja.Exception](err)
	failure := Failure{
		VM: vm, Program: program, Message: exception.Value().ToObject(vm).Get("message").String(),
		MissedKey: "custmer", Keys: []string{"id", "customer"}, Globals: []string{"structuredClone"}, Modules: []string{"fs"},
	}
	for _, frame := range exception.Stack() {
		if frame.SrcName() == source.FileName {
			failure.Line, failure.Column = frame.Position().Line, frame.Position().Column
			break
		}
		failure.InBuiltin = true
	}
	if err := vm.Set("touched", false); err != nil {
		t.Fatal(err)
	}
	message, advice := Explain(failure)
	if vm.Get("touched").ToBoolean() {
		t.Errorf("%q: explaining ran the program's code", text)
	}
	return strings.TrimSpace(message + "\n" + advice)
}

// Each block of the file is a program, then the lines that explain its failure. Before the
// program comes const r = await page().
func TestExplain(t *testing.T) {
	data, err := os.ReadFile("testdata/explanations.txt")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		program, want, _ := strings.Cut(block, "\n")
		// The interface sends the program through esbuild.
		for _, head := range []string{"const r = await page();\n", "interface A {} const r = await page();\n"} {
			if got := explain(t, head+program); got != want {
				t.Errorf("%s%s\n got: %s\nwant: %s", head, program, got, want)
			}
		}
	}
}
