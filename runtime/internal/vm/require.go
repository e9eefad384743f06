package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/shim"
)

func (m *Machine) require(call goja.FunctionCall) goja.Value {
	name := call.Argument(0).String()
	module := m.realm.Module(name)
	if module == nil && m.hasModule(name) {
		return shim.Import(m.realm, name)
	}
	if module == nil {
		panic(m.realm.Error(&realm.Failure{Kind: "denied", Code: "MODULE_NOT_FOUND", Message: m.noSuchModule(name)}))
	}
	return module
}

// hasModule also readies the realm for a package. The check calls it, so that holds for data from before the require too.
func (m *Machine) hasModule(name string) bool {
	if slices.Contains(m.realm.ModuleNames(), strings.TrimPrefix(name, "node:")) {
		return true
	}
	m.realm.ExpectAnything()
	return slices.ContainsFunc(shim.Packages(m.realm), func(allowed string) bool { return shim.InPackage(name, allowed) })
}

func (m *Machine) noSuchModule(name string) string {
	return fmt.Sprintf("Cannot find module '%s'. These exist: %s. Only the operator can add an npm package, with --package.",
		name, strings.Join(append(shim.Packages(m.realm), m.realm.ModuleNames()...), ", "))
}
