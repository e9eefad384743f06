package source

import "github.com/dop251/goja/ast"

// Hidden is how much of the built-ins a program may reach by names that come from data.
type Hidden int

// Each level takes in the one before it.
const (
	HiddenNothing Hidden = iota
	HiddenMethods        // any method of a value, as in rows[name]()
	HiddenCode           // anything, as in eval(text), globalThis[name] or Object[name](row)
)

// reach collects the signs of such names. To read rows[i] is none: a method needs a receiver, so it is
// either called on the spot or given one by call, apply or bind.
type reach struct {
	readsComputed, callsComputed, givesReceiver, runsAnything bool
}

func (r *reach) note(node ast.Node) {
	switch n := node.(type) {
	case *ast.Identifier:
		r.runsAnything = r.runsAnything || n.Name == "eval" || n.Name == "Function" || n.Name == "Reflect"
	case *ast.DotExpression:
		name := n.Identifier.Name
		r.givesReceiver = r.givesReceiver || name == "call" || name == "apply" || name == "bind"
	case *ast.BracketExpression:
		if isComputed(n) {
			owner := nameOf(n.Left)
			r.readsComputed = true
			r.runsAnything = r.runsAnything || owner == "globalThis" || owner == "global" || owner == "Object"
		}
	case *ast.CallExpression:
		callee := n.Callee
		if optional, ok := callee.(*ast.Optional); ok {
			callee = optional.Expression
		}
		member, ok := callee.(*ast.BracketExpression)
		r.callsComputed = r.callsComputed || ok && isComputed(member)
	case *ast.NewExpression: // new (async () => {}).constructor(text)
		_, key, _ := Member(n.Callee)
		r.runsAnything = r.runsAnything || key == "constructor" || nameOf(n.Callee) == "AsyncFunction"
	}
}

func isComputed(member *ast.BracketExpression) bool {
	_, number := member.Member.(*ast.NumberLiteral)
	_, text := stringValue(member.Member)
	return !number && !text
}

func (r *reach) hidden() Hidden {
	switch {
	case r.runsAnything:
		return HiddenCode
	case r.callsComputed, r.readsComputed && r.givesReceiver:
		return HiddenMethods
	}
	return HiddenNothing
}
