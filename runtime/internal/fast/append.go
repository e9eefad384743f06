package fast

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/fast/text"
)

// appending keeps `all += page.body` and `all = all + page.body` from copying the whole text each time.
func (rw *rewriter) appending(n *ast.AssignExpression) {
	added := addedIn(n)
	if added == nil {
		return
	}
	switch (*added).(type) {
	case *ast.NumberLiteral, *ast.StringLiteral, *ast.TemplateLiteral:
		return
	}
	at := n.Left.Idx0() // An error of the assignment points at the last call before it.
	ready := rw.constant("ready", at, func() ast.Expression { return rw.shortcut(at, readyToGrow) })
	rw.edits = append(rw.edits, func() func() {
		original := *added // An earlier edit may have changed it.
		*added = callOf(ready, []ast.Expression{original}, at, at)
		return func() { *added = original }
	})
}

// addedIn returns the first operand that an assignment adds, or nil.
func addedIn(n *ast.AssignExpression) (added *ast.Expression) {
	if n.Operator == token.PLUS {
		return &n.Right
	}
	for sum, ok := n.Right.(*ast.BinaryExpression); ok && sum.Operator == token.PLUS; sum, ok = sum.Left.(*ast.BinaryExpression) {
		added = &sum.Right
	}
	return added
}

func readyToGrow(*Shortcuts) any {
	return func(call goja.FunctionCall) goja.Value { return text.ReadyToGrow(call.Argument(0)) }
}
