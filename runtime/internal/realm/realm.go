// Package realm is the ground that built-ins stand on: one VM, the host behind
// it, and the globals and modules that are made on first use.
package realm

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// Loader makes a global or a module. It runs at most once in a realm.
type Loader func(*Realm) goja.Value

// Library is a set of built-ins. It is shared by all realms and never changes.
type Library struct {
	// Globals holds the globals that goja lacks.
	Globals map[string]Loader
	// Modules holds what require gives, by name without "node:".
	Modules map[string]Loader
	// Patch changes objects that goja already has. Every run pays for it, so it
	// only puts small stubs in place. It may be nil.
	Patch func(*Realm)
}

// Realm is one VM with its built-ins. Only the goroutine that runs the VM may use it.
type Realm struct {
	*goja.Runtime
	Host Host

	libraries []*Library
	mentions  []mention
	globals   map[string]goja.Value
	modules   map[string]goja.Value
	private   map[string]goja.Value
	fallback  func(name string) goja.Value
}

// New makes a realm in a fresh VM. Where libraries share a name, the first wins.
func New(vm *goja.Runtime, host Host, libraries ...*Library) *Realm {
	r := &Realm{
		Runtime:   vm,
		Host:      host,
		libraries: libraries,
		globals:   map[string]goja.Value{},
		modules:   map[string]goja.Value{},
	}
	// A lookup that misses the global object goes on to its prototype, so a
	// global costs nothing until a program names it.
	if err := vm.GlobalObject().SetPrototype(vm.NewDynamicObject(lazyGlobals{r})); err != nil {
		panic(err)
	}
	for _, library := range libraries {
		if library.Patch != nil {
			library.Patch(r)
		}
	}
	return r
}

// Global returns a library's global, whatever the program has since put under
// that name. It returns nil if no library has one.
func (r *Realm) Global(name string) goja.Value {
	return r.load(r.globals, name, func(l *Library) Loader { return l.Globals[name] })
}

// Module returns a library's module, or nil if no library has one.
func (r *Realm) Module(name string) goja.Value {
	name = strings.TrimPrefix(name, "node:")
	return r.load(r.modules, name, func(l *Library) Loader { return l.Modules[name] })
}

// Private returns a value that built-ins share and no program can name. It is
// made on first use. Start the name with that of your package.
func (r *Realm) Private(name string, loader Loader) goja.Value {
	value, ok := r.private[name]
	if !ok {
		value = loader(r)
		if r.private == nil {
			r.private = map[string]goja.Value{}
		}
		r.private[name] = value
	}
	return value
}

// ModuleNames lists the modules in order.
func (r *Realm) ModuleNames() []string {
	var names []string
	for _, library := range r.libraries {
		names = slices.AppendSeq(names, maps.Keys(library.Modules))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Defines reports whether goja or a library has a global of that name, without loading it.
func (r *Realm) Defines(name string) bool {
	for _, library := range r.libraries {
		if library.Globals[name] != nil {
			return true
		}
	}
	return standardGlobals()[name]
}

// SetFallback sets the lookup for global names that nothing else defines. It
// returns nil for a name that it does not know either.
func (r *Realm) SetFallback(lookup func(name string) goja.Value) { r.fallback = lookup }

func (r *Realm) load(loaded map[string]goja.Value, name string, find func(*Library) Loader) goja.Value {
	if value, ok := loaded[name]; ok {
		return value
	}
	for _, library := range r.libraries {
		if loader := find(library); loader != nil {
			value := loader(r)
			loaded[name] = value
			return value
		}
	}
	return nil
}
