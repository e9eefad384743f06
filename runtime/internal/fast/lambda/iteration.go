package lambda

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/source"
)

// leaves reports whether a round's ending is the loop's too, and what that then is.
func (ending completion) leaves() (loop completion, does bool) {
	if ending == returned {
		return returned, true
	}
	return normal, ending == broke
}

// round compiles the head and the body of `for (const x of …)` or `for (const x in …)`, whose scope has been entered.
func (c *compiler) round(into ast.ForInto, body ast.Statement, last bool) func(*frame, value) completion {
	declaration, ok := into.(*ast.ForDeclaration)
	if !ok {
		c.refuse()
		return nil
	}
	bind := c.binding(declaration.Target, declaration.IsConst)
	run := c.statement(body, last)
	return func(f *frame, each value) completion {
		bind(f, each)
		return run(f)
	}
}

// RunsToEnd reports whether a loop surely wants every item, so that finding them all first wastes nothing.
func RunsToEnd(n *ast.ForOfStatement) bool {
	runs := true
	source.Inspect(n.Body, func(node ast.Node) bool {
		switch s := node.(type) {
		case *ast.ReturnStatement:
			runs = false
		case *ast.BranchStatement:
			runs = runs && s.Token == token.CONTINUE
		}
		return runs && !source.IsFunction(node)
	})
	return runs
}

func (c *compiler) forOf(n *ast.ForOfStatement) statement {
	defer c.enter(n)()
	c.isHeavy = true
	open, round := c.sequenceOf(n.Source, RunsToEnd(n)), c.round(n.Into, n.Body, false)
	return func(f *frame) completion {
		items := open(f)
		for item := items.next(f); !item.IsAbsent(); item = items.next(f) {
			f.tick()
			if ending, leaves := round(f, item).leaves(); leaves {
				return ending
			}
		}
		return normal
	}
}

func (c *compiler) forIn(n *ast.ForInStatement) statement {
	defer c.enter(n)()
	source, round := c.expression(n.Source), c.round(n.Into, n.Body, false)
	return func(f *frame) completion {
		record := source(f).Record()
		if record == nil {
			giveUp()
		}
		for _, key := range record.Keys() {
			if record.Load(key).IsAbsent() { // An earlier round has deleted it.
				continue
			}
			if ending, leaves := round(f, f.Text(key)).leaves(); leaves {
				return ending
			}
		}
		return normal
	}
}

func (c *compiler) forStatement(n *ast.ForStatement) statement {
	defer c.enter(n)()
	var head ast.Statement
	switch initializer := n.Initializer.(type) {
	case nil:
	case *ast.ForLoopInitializerLexicalDecl:
		head = &initializer.LexicalDeclaration
	case *ast.ForLoopInitializerExpression:
		head = &ast.ExpressionStatement{Expression: initializer.Expression}
	default:
		c.refuse()
	}
	start, loop := c.statement(head, false), repeat(c.repetition(n.Test, n.Update, n.Body))
	return func(f *frame) completion {
		start(f)
		return loop(f)
	}
}

// repetition compiles one round of a for or a while. It ends as broke when the test fails.
func (c *compiler) repetition(test, update ast.Expression, body ast.Statement) statement {
	holds, run, step := c.condition(test), c.statement(body, false), c.optional(update)
	return func(f *frame) completion {
		if f.tick(); !holds(f) {
			return broke
		}
		ending := run(f)
		if _, leaves := ending.leaves(); !leaves {
			step(f)
		}
		return ending
	}
}

func (c *compiler) doWhile(n *ast.DoWhileStatement) statement {
	run, holds := c.statement(n.Body, false), c.condition(n.Test)
	return repeat(func(f *frame) completion {
		f.tick()
		ending := run(f)
		if _, leaves := ending.leaves(); !leaves && !holds(f) {
			return broke
		}
		return ending
	})
}

func repeat(round statement) statement {
	return func(f *frame) completion {
		for {
			if ending, leaves := round(f).leaves(); leaves {
				return ending
			}
		}
	}
}
