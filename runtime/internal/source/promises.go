package source

import (
	"unicode"

	"github.com/dop251/goja/ast"
)

// promises tells which calls give a promise. Functions go by name alone, since the test at run time has the last word.
type promises struct {
	*resolver
	references map[*ast.CallExpression]*Reference
	judged     map[ast.Node]frequency // by the function's body
	flow       *flow
}

// frequency is how often something gives a promise, as far as the text shows.
type frequency int

const (
	never frequency = iota
	sometimes
	always
)

func alwaysIf(condition bool) frequency {
	if condition {
		return always
	}
	return never
}

func (p *promises) givenBy(value ast.Node) frequency {
	call, ok := value.(*ast.CallExpression)
	if !ok {
		return never
	}
	if reference := p.references[call]; reference != nil {
		// The standard namespaces start with a capital, which tools seldom do.
		root := reference.Path[0]
		return alwaysIf(root == "Promise" || p.program.Async && unicode.IsLower(rune(root[0])))
	}
	if _, method, _ := Member(call.Callee); isPromiseMethod(method) {
		return always
	}
	return p.comeFrom(call.Callee)
}

// comeFrom is givenBy for the calls of a function.
func (p *promises) comeFrom(function ast.Node) frequency {
	switch f := function.(type) {
	case *ast.Identifier:
		return p.comeFrom(p.functions[nameOf(f)])
	case *ast.DotExpression:
		if server, _, _ := Member(f.Left); nameOf(server) == "tools" || nameOf(f.Left) == "tools" {
			return alwaysIf(p.program.Async)
		}
		return p.comeFrom(p.functions["."+f.Identifier.Name.String()])
	case *ast.ArrowFunctionLiteral:
		return p.returnedBy(f.Body, f.Async)
	case *ast.FunctionLiteral:
		return p.returnedBy(f.Body, f.Async)
	}
	return never
}

func (p *promises) returnedBy(body ast.Node, async bool) frequency {
	if async {
		return always
	}
	if known, ok := p.judged[body]; ok {
		return known
	}
	p.judged[body] = never // for a function that calls itself
	least, most := always, never
	if block, ok := body.(*ast.BlockStatement); ok && !endsInReturn(block.List) {
		least = never
	}
	note := func(result ast.Expression) {
		given := p.givenBy(result)
		least, most = min(least, given), max(most, given)
	}
	Inspect(body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ExpressionBody:
			note(n.Expression)
		case *ast.ReturnStatement:
			note(n.Argument)
		}
		return !IsFunction(node)
	})
	if least != always {
		most = min(most, sometimes)
	}
	p.judged[body] = most
	return most
}

func endsInReturn(list []ast.Statement) bool {
	last := lastEffect(list)
	if last < 0 {
		return false
	}
	_, ok := list[last].(*ast.ReturnStatement)
	return ok
}

// meant reports whether the program waits for the promises of a call after all.
func (p *promises) meant(call *ast.CallExpression, n need) bool {
	if !n.mayBeMeant {
		return false
	}
	if p.flow == nil {
		p.flow = traceFlow(p.program.Tree)
	}
	return p.flow.isWaitedFor(call)
}
