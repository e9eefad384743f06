package vm

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// forgottenKey is a promise's one enumerable property, which a spread or a print trips over.
const forgottenKey = "await this call"

// promiseGuard makes a call's promise throw when a program uses it as the
// result. In Node, that gives undefined or NaN without a word.
type promiseGuard struct {
	realm     *realm.Realm
	prototype *goja.Object
	refuse    goja.Value
}

func (m *Machine) guarded(promise *goja.Promise) goja.Value {
	object := m.realm.ToValue(promise).(*goja.Object)
	if m.tools.guard == nil {
		m.tools.guard = newPromiseGuard(m.realm, object.Prototype())
	}
	realm.Must(object.SetPrototype(m.tools.guard.prototype))
	realm.Must(object.DefineAccessorProperty(forgottenKey, m.tools.guard.refuse, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
	return object
}

func newPromiseGuard(r *realm.Realm, promises *goja.Object) *promiseGuard {
	g := &promiseGuard{realm: r}
	g.refuse = r.ToValue(func(goja.FunctionCall) goja.Value { panic(g.forgotten("use its result")) })
	trap := r.NewDynamicObject(g)
	realm.Must(trap.SetPrototype(promises))
	g.prototype = r.CreateObject(trap)
	for _, name := range []string{"constructor", "then", "catch", "finally"} {
		realm.Must(g.prototype.DefineDataProperty(name, promises.Get(name), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	for _, symbol := range []*goja.Symbol{goja.SymIterator, goja.SymToPrimitive} {
		realm.Must(g.prototype.DefineDataPropertySymbol(symbol, g.refuse, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	g.guardKeys()
	return g
}

// guardKeys makes Object.keys refuse a call's promise: it lists forgottenKey without reading it.
func (g *promiseGuard) guardKeys() {
	class, ok := g.realm.Get("Object").(*goja.Object)
	if !ok {
		return
	}
	if keys := realm.Callable(class.Get("keys")); keys != nil {
		// It fails if the program has frozen Object.
		_ = class.Set("keys", g.realm.Func("keys", 1, func(call goja.FunctionCall) goja.Value {
			g.refuseIfCall(call.Argument(0), "list its keys")
			return keys(call)
		}))
	}
}

func (g *promiseGuard) forgotten(use string) *goja.Object {
	return g.realm.NewTypeError("a tool call gives a promise here: await it before you %s", use)
}

// refuseIfCall throws if a value is a call's promise.
func (g *promiseGuard) refuseIfCall(value goja.Value, use string) {
	if object, ok := value.(*goja.Object); ok && g != nil && realm.IsPromise(object) && object.Prototype() == g.prototype {
		panic(g.forgotten(use))
	}
}

func (g *promiseGuard) Get(name string) goja.Value {
	if name == "toJSON" {
		panic(g.forgotten("turn it into JSON"))
	}
	panic(g.forgotten("read '" + name + "'"))
}

// Has is also asked before a program sets a property, which it may.
func (g *promiseGuard) Has(string) bool             { return false }
func (g *promiseGuard) Set(string, goja.Value) bool { return false }
func (g *promiseGuard) Delete(string) bool          { return false }
func (g *promiseGuard) Keys() []string              { panic(g.forgotten("list its keys")) }
