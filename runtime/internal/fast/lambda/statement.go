package lambda

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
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

// statement compiles a statement. last says that nothing can give up after it, in this round of the outermost loop.
func (c *compiler) statement(node ast.Statement, last bool) statement {
	if !c.proceeds() {
		return nil
	}
	switch n := node.(type) {
	case nil, *ast.EmptyStatement:
		return func(*frame) completion { return normal }
	case *ast.BlockStatement:
		defer c.enter(n)()
		return c.statements(n.List, last)
	case *ast.ExpressionStatement:
		c.final[n.Expression] = last
		effect := c.expression(n.Expression)
		return func(f *frame) completion {
			effect(f)
			return normal
		}
	case *ast.LexicalDeclaration:
		return c.declaration(n)
	case *ast.IfStatement:
		test, then, otherwise := c.condition(n.Test), c.coldStatements(last, n.Consequent), c.coldStatements(last, n.Alternate)
		return func(f *frame) completion {
			if test(f) {
				return then(f)
			}
			return otherwise(f)
		}
	case *ast.SwitchStatement:
		return c.switchStatement(n)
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
		return leaveToGoja
	case *ast.TryStatement:
		if n.Finally == nil { // What throws is left to goja, and so is the catch.
			return c.statement(n.Body, last)
		}
	case *ast.ForOfStatement:
		return c.forOf(n)
	case *ast.ForInStatement:
		return c.forIn(n)
	case *ast.ForStatement:
		return c.forStatement(n)
	case *ast.WhileStatement:
		return repeat(c.repetition(n.Test, nil, n.Body))
	case *ast.DoWhileStatement:
		return c.doWhile(n)
	}
	c.refuse()
	return nil
}

func leaveToGoja(*frame) completion {
	giveUp()
	return normal
}

// coldStatements compiles statements that may never run.
func (c *compiler) coldStatements(last bool, list ...ast.Statement) (compiled statement) {
	if c.cold(func() { compiled = c.statements(list, last) }) {
		return compiled
	}
	return leaveToGoja
}

func (c *compiler) statements(list []ast.Statement, last bool) statement {
	statements := make([]statement, len(list))
	for i, node := range list {
		statements[i] = c.statement(node, last && c.cannotFail(list[i+1:]))
	}
	if len(statements) == 1 {
		return statements[0]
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
	if !ok || c.functions == 0 {
		return false
	}
	name, ok := returns.Argument.(*ast.Identifier)
	return ok && !c.isGlobal(name.Name)
}

func (c *compiler) declaration(n *ast.LexicalDeclaration) statement {
	if n.Token != token.CONST && n.Token != token.LET {
		c.refuse()
	}
	initials, bindings := make([]expression, len(n.List)), make([]binding, len(n.List))
	for i, each := range n.List {
		initials[i] = c.optional(each.Initializer)
		bindings[i] = c.binding(each.Target, n.Token == token.CONST)
	}
	return func(f *frame) completion {
		for i, bind := range bindings {
			bind(f, initials[i](f))
		}
		return normal
	}
}

func (c *compiler) switchStatement(n *ast.SwitchStatement) statement {
	subject, tests, bodies := c.expression(n.Discriminant), make([]expression, len(n.Body)), make([]statement, len(n.Body))
	for i, clause := range n.Body {
		// A jump could pass over a declaration.
		if slices.ContainsFunc(clause.Consequent, func(each ast.Statement) bool {
			switch each.(type) {
			case *ast.LexicalDeclaration, *ast.FunctionDeclaration, *ast.ClassDeclaration:
				return true
			}
			return false
		}) {
			c.refuse()
		}
		if bodies[i] = c.coldStatements(false, clause.Consequent...); clause.Test != nil {
			tests[i] = c.expression(clause.Test)
		}
	}
	return func(f *frame) completion {
		v, start := subject(f), n.Default
		for i, test := range tests {
			if test != nil && f.StrictlyEqual(v, test(f)) {
				start = i
				break
			}
		}
		for i := start; i >= 0 && i < len(bodies); i++ {
			if ending := bodies[i](f); ending == broke {
				break
			} else if ending != normal {
				return ending
			}
		}
		return normal
	}
}
