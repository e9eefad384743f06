package realm

import (
	"sync"

	"github.com/dop251/goja"
)

// lazyGlobals is the prototype of the global object.
type lazyGlobals struct{ realm *Realm }

func (g lazyGlobals) Get(name string) goja.Value {
	if value := g.realm.Global(name); value != nil {
		return value
	}
	// Object.prototype comes next in the chain, and keeps its names.
	if g.realm.fallback == nil || standardGlobals()[name] {
		return nil
	}
	return g.realm.fallback(name)
}

func (g lazyGlobals) Has(name string) bool      { return g.Get(name) != nil }
func (lazyGlobals) Set(string, goja.Value) bool { return false }
func (lazyGlobals) Delete(string) bool          { return false }
func (lazyGlobals) Keys() []string              { return nil }

// standardGlobals holds the names that resolve in a bare VM.
var standardGlobals = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for object := goja.New().GlobalObject(); object != nil; object = object.Prototype() {
		for _, name := range object.GetOwnPropertyNames() {
			names[name] = true
		}
	}
	return names
})
