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
	if !ok || !scope.Repeats() || !rw.isSurelyTool(call.Callee) || rw.awaits == maxAwaits {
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

// isSurelyTool reports whether a callee is a tool that is called with no shortcut. A program that touches tools or
// a server may have put a function of its own there, which would see the mark.
func (s *survey) isSurelyTool(callee ast.Node) bool {
	path := toolPath(callee)
	if path == nil || s.touched["tools"] || len(path) > 1 && s.touched[path[0]] {
		return false
	}
	name := path[len(path)-1]
	return name != "bind" && !slices.Contains(stringMethods, name)
}

// toolPath takes apart tools.name or tools.server.name, and returns nil for any other callee.
func toolPath(callee ast.Node) []string {
	holder, name, _ := source.Member(callee)
	if isNamed(holder, "tools") {
		return []string{name}
	}
	if root, server, _ := source.Member(holder); isNamed(root, "tools") {
		return []string{server, name}
	}
	return nil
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
