package lambda

import (
	"maps"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// completion is how a statement ended.
type completion int

const (
	normal completion = iota
	continued
	broke
	returned // with the value in the frame's result
)

type statement func(*frame) completion

// enter opens a scope, and returns what closes it.
func (c *compiler) enter() (leave func()) {
	outer := c.scope
	c.scope = map[unistring.String]variable{}
	maps.Copy(c.scope, outer)
	return func() { c.scope = outer }
}

// statement compiles a statement. last says that nothing can give up after it, in this round of the outermost loop.
func (c *compiler) statement(node ast.Statement, last bool) statement {
	switch n := node.(type) {
	case nil, *ast.EmptyStatement:
		return func(*frame) completion { return normal }
	case *ast.BlockStatement:
		return c.block(n.List, last)
	case *ast.ExpressionStatement:
		if last {
			c.final[n.Expression] = true
		}
		effect := c.expression(n.Expression)
		return func(f *frame) completion {
			effect(f)
			return normal
		}
	case *ast.LexicalDeclaration:
		return c.declaration(n)
	case *ast.IfStatement:
		test, then, otherwise := c.expression(n.Test), c.statement(n.Consequent, last), c.statement(n.Alternate, last)
		return func(f *frame) completion {
			if test(f).truthy() {
				return then(f)
			}
			return otherwise(f)
		}
	case *ast.ReturnStatement:
		result := c.optional(n.Argument)
		return func(f *frame) completion {
			f.result = result(f)
			return returned
		}
	case *ast.BranchStatement:
		if n.Label == nil {
			ending := map[token.Token]completion{token.BREAK: broke, token.CONTINUE: continued}[n.Token]
			return func(*frame) completion { return ending }
		}
	case *ast.ThrowStatement:
		return func(*frame) completion {
			giveUp()
			return normal
		}
	case *ast.TryStatement:
		if n.Finally == nil { // What throws is left to goja, and so is the catch.
			return c.statement(n.Body, last)
		}
	case *ast.ForOfStatement:
		return c.innerLoop(n)
	}
	c.refuse()
	return nil
}

func (c *compiler) optional(node ast.Expression) expression {
	if node == nil {
		return constant(undefined)
	}
	return c.expression(node)
}

func (c *compiler) block(list []ast.Statement, last bool) statement {
	defer c.enter()()
	for _, node := range list {
		if declaration, ok := node.(*ast.LexicalDeclaration); ok {
			for _, each := range declaration.List {
				c.binding(each.Target, func() variable { return variable{slot: unset} })
			}
		}
	}
	statements := make([]statement, len(list))
	for i, node := range list {
		statements[i] = c.statement(node, last && c.cannotFail(list[i+1:]))
	}
	return func(f *frame) completion {
		for _, each := range statements {
			if ending := each(f); ending != normal {
				return ending
			}
		}
		return normal
	}
}

// cannotFail reports whether what is left of a block is nothing, or a callback's `return total`.
func (c *compiler) cannotFail(rest []ast.Statement) bool {
	if len(rest) == 0 {
		return true
	}
	returns, ok := rest[0].(*ast.ReturnStatement)
	if ok {
		_, ok = returns.Argument.(*ast.Identifier)
	}
	return ok && c.functions > 0
}

func (c *compiler) declaration(n *ast.LexicalDeclaration) statement {
	if n.Token != token.CONST && n.Token != token.LET {
		c.refuse()
	}
	initials, bindings := make([]expression, len(n.List)), make([]binding, len(n.List))
	for i, each := range n.List {
		initials[i] = c.optional(each.Initializer)
		bindings[i] = c.binding(each.Target, c.declarer(n.Token == token.CONST))
	}
	return func(f *frame) completion {
		for i, bind := range bindings {
			bind(f, initials[i](f))
		}
		return normal
	}
}

// round compiles the head and the body of `for (const x of …)`.
func (c *compiler) round(n *ast.ForOfStatement, last bool) func(*frame, value) completion {
	declaration, ok := n.Into.(*ast.ForDeclaration)
	if !ok {
		c.refuse()
		return nil
	}
	defer c.enter()()
	bind := c.binding(declaration.Target, c.declarer(declaration.IsConst))
	body := c.statement(n.Body, last)
	return func(f *frame, each value) completion {
		bind(f, each)
		return body(f)
	}
}

func (c *compiler) innerLoop(n *ast.ForOfStatement) statement {
	leave := c.enter()
	if declaration, ok := n.Into.(*ast.ForDeclaration); ok { // Its variables hide the outer ones from the source too.
		c.binding(declaration.Target, func() variable { return variable{slot: unset} })
	}
	source := c.expression(n.Source)
	leave()
	round := c.round(n, false)
	return func(f *frame) completion {
		list, length := f.array(source(f))
		for i := int64(0); reaches(list, i, &length); i++ {
			switch round(f, item(list, i)) {
			case broke:
				return normal
			case returned:
				return returned
			}
		}
		return normal
	}
}
