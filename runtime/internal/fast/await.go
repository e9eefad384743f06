package fast

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/fast/lambda"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// maxAwaits bounds the awaits that are rewritten, since each is looked for among its parent's children.
const maxAwaits = 100

// awaitedCall rewrites `await tools.x(…)`, in a loop, so that the tool can spare it the
// promise, which costs more than a small call:
//
//	(result = tools.x(…, mark)) === mark ? mark.value : await result
func (rw *rewriter) awaitedCall(scope *lambda.Scope, parent ast.Node, n *ast.AwaitExpression) {
	call, ok := n.Argument.(*ast.CallExpression)
	if !ok || !scope.Repeats() || !namesTool(scope, call.Callee) || rw.awaits == maxAwaits {
		return
	}
	rw.awaits++
	at := n.Await
	mark := rw.constant("mark", at, func() ast.Expression { return rw.shortcut(at, (*Shortcuts).newMark) })
	result := rw.constant("result", at, func() ast.Expression { return &ast.NullLiteral{Idx: at} })
	marked := *call
	marked.ArgumentList = append(slices.Clip(call.ArgumentList), mark)
	instead := &ast.ConditionalExpression{
		Test:       &ast.BinaryExpression{Left: &ast.AssignExpression{Operator: token.ASSIGN, Left: result, Right: &marked}, Operator: token.STRICT_EQUAL, Right: mark},
		Consequent: &ast.DotExpression{Left: mark, Identifier: ast.Identifier{Name: "value", Idx: at}},
		Alternate:  &ast.AwaitExpression{Await: at, Argument: result},
	}
	swap := func(from, to ast.Node) {
		source.Children(parent, func(child ast.Node) ast.Node {
			if child == from {
				return to
			}
			return child
		})
	}
	rw.edits = append(rw.edits, func() func() {
		swap(n, instead)
		return func() { swap(instead, n) }
	})
}

// namesTool reports whether a callee is tools.name or tools.server.name.
func namesTool(scope *lambda.Scope, callee ast.Node) bool {
	for range 2 {
		holder, name, _ := source.Member(callee)
		if name == "bind" || slices.Contains(stringMethods, name) {
			return false
		}
		if root, ok := holder.(*ast.Identifier); ok {
			return root.Name == "tools" && scope.IsGlobal(root.Name)
		}
		callee = holder
	}
	return false
}

func (s *Shortcuts) newMark() any {
	s.mark = s.realm.NewObject()
	return s.mark
}

// IsAwaited reports whether a loop awaits a tool's call at once. It takes the mark off the arguments.
func (s *Shortcuts) IsAwaited(call *goja.FunctionCall) bool {
	last := len(call.Arguments) - 1
	if last < 0 || s.mark == nil || !s.mark.SameAs(call.Arguments[last]) {
		return false
	}
	call.Arguments = call.Arguments[:last]
	return true
}

// Awaited is what such a call returns to give its result without a promise.
func (s *Shortcuts) Awaited(result goja.Value) goja.Value {
	realm.Must(s.mark.Set("value", result))
	return s.mark
}
