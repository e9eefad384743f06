package shim

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// The requests for packages. The first answers with their names; the second
// takes an import path, and answers with CommonJS code.
const (
	OpPackages = "package.list"
	OpPackage  = "package.load"
)

// InPackage reports whether an import path is a package's name or lies under it.
func InPackage(path, name string) bool {
	return path == name || strings.HasPrefix(path, name+"/")
}

// Packages returns the names of the packages that the operator has allowed.
func Packages(r *realm.Realm) (names []string) {
	realm.Must(json.Unmarshal(askOrThrow(r, realm.Request{Op: OpPackages}).Value, &names))
	return names
}

// Import returns the exports of a package, or of a module in one. Its code runs once in a realm.
func Import(r *realm.Realm, path string) goja.Value {
	module := r.Private("shim/package/"+path, func(r *realm.Realm) goja.Value { return r.NewObject() }).(*goja.Object)
	if exports := module.Get("exports"); exports != nil {
		return exports
	}
	name, err := json.Marshal(path)
	realm.Must(err)
	program, err := compilePackage(path, askOrThrow(r, realm.Request{Op: OpPackage, Args: name}).Data)
	if err != nil {
		panic(r.Errorf("SyntaxError", "the package %s cannot run here: %v", path, err))
	}
	body, err := r.RunProgram(program)
	realm.Must(err)

	exports, loaded := r.NewObject(), false
	realm.Must(module.Set("exports", exports))
	defer func() {
		if !loaded { // a second require must fail again, and not give half a package
			realm.Must(module.Delete("exports"))
		}
	}()
	realm.Callable(body)(goja.FunctionCall{This: exports, Arguments: []goja.Value{module, exports, r.Global("require")}})
	loaded = true
	return module.Get("exports")
}

func askOrThrow(r *realm.Realm, request realm.Request) realm.Answer {
	answer := r.Host.Ask(request)
	if answer.Failure != nil {
		panic(r.Error(answer.Failure))
	}
	return answer
}

// compiled holds the packages that this worker has compiled, by the hash of their code.
var compiled sync.Map

func compilePackage(path string, code []byte) (*goja.Program, error) {
	key := sha256.Sum256(code)
	if program, ok := compiled.Load(key); ok {
		return program.(*goja.Program), nil
	}
	tree, err := parser.ParseFile(nil, "node_modules/"+path, fmt.Sprintf("(function (module, exports, require) {%s\n})", code), 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	if failure := rewrite.Apply(tree, source.Children); failure != nil {
		return nil, errors.New(failure.Message)
	}
	program, err := goja.CompileAST(tree, false)
	if err == nil {
		compiled.Store(key, program)
	}
	return program, err
}
