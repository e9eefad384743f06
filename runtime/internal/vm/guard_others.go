package vm

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// otherPromises stands behind Promise.prototype in any program that can make one. A
// call that is wrapped in an async function, a then or Promise.all is as easy to
// leave without await. Built-ins and packages probe promises for good reasons,
// so only JSON and a read in the program's own code throw.
type otherPromises struct {
	*Machine
	objects *goja.Object // Object.prototype
	// probed holds the names that the program sets, or tests with typeof or ?.(), on anything.
	probed map[string]bool
}

func (m *Machine) guardOtherPromises() {
	promises := m.realm.Prototype("Promise")
	g := &otherPromises{Machine: m, objects: promises.Prototype()}
	trap := m.realm.NewDynamicObject(g)
	realm.Must(trap.SetPrototype(g.objects))
	realm.Must(promises.SetPrototype(trap))
	realm.Must(promises.DefineDataPropertySymbol(goja.SymToPrimitive, m.realm.ToValue(func(goja.FunctionCall) goja.Value {
		panic(g.realm.NotAwaited("use its value"))
	}), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (g *otherPromises) Get(name string) goja.Value {
	if name == "toJSON" {
		panic(g.realm.NotAwaited("turn it into JSON"))
	}
	frames := g.realm.CaptureCallStack(1, nil)
	if len(frames) == 0 || frames[0].SrcName() != source.FileName || g.objects.Get(name) != nil || g.isProbed(name) {
		return nil
	}
	panic(g.realm.NotAwaited("read '" + name + "'"))
}

func (g *otherPromises) isProbed(name string) bool {
	if g.probed == nil {
		g.probed = map[string]bool{}
		note := func(member ast.Node) {
			if chain, ok := member.(*ast.OptionalChain); ok {
				member = chain.Expression
			}
			if _, key, ok := source.Member(member); ok {
				g.probed[key] = true
			}
		}
		source.Inspect(g.program.Tree, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.AssignExpression:
				note(n.Left)
			case *ast.UnaryExpression:
				if n.Operator == token.TYPEOF {
					note(n.Operand)
				}
			case *ast.CallExpression:
				if optional, ok := n.Callee.(*ast.Optional); ok {
					note(optional.Expression)
				}
			}
			return true
		})
	}
	return g.probed[name]
}

func (*otherPromises) Has(string) bool             { return false }
func (*otherPromises) Set(string, goja.Value) bool { return false }
func (*otherPromises) Delete(string) bool          { return false }
func (*otherPromises) Keys() []string              { return nil }
