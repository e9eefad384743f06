package lambda

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/source"
)

// nodeBudget bounds the work for one program: nested loops and shared helpers are compiled more than once.
const nodeBudget = 100_000

// Scope is a place in a program, with the variables that can be seen from there.
type Scope struct {
	program *program
	parent  *Scope
	node    ast.Node
	names   map[unistring.String]*declaration // made on first use
}

type program struct {
	tree   *ast.Program
	budget int
	// uncertain holds the names that are assigned, or declared twice. It is made on first use.
	uncertain map[unistring.String]bool
	// hasToJSON says that JSON.stringify may run the program's code.
	hasToJSON bool
	attempts  int
	literals
	kinds
}

type declaration struct {
	source.Binding
	scope *Scope
}

// NewScope returns the scope of a whole program.
func NewScope(tree *ast.Program, hasToJSON bool) *Scope {
	return &Scope{program: &program{tree: tree, budget: nodeBudget, hasToJSON: hasToJSON}, node: tree}
}

// Inside returns the scope of a node's children.
func (s *Scope) Inside(node ast.Node) *Scope {
	switch node.(type) {
	case *ast.BlockStatement, *ast.SwitchStatement, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock,
		*ast.ClassLiteral, *ast.CatchStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return &Scope{program: s.program, parent: s, node: node}
	}
	return s
}

// Repeats reports whether the place is in a loop of its function.
func (s *Scope) Repeats() bool {
	for ; s != nil && !source.IsFunction(s.node); s = s.parent {
		switch s.node.(type) {
		case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
			return true
		}
	}
	return false
}

// IsGlobal reports whether a name is none of the program's variables.
func (s *Scope) IsGlobal(name unistring.String) bool { return s.find(name) == nil }

// find returns nil for a global.
func (s *Scope) find(name unistring.String) *declaration {
	for ; s != nil; s = s.parent {
		if s.names == nil {
			s.names = map[unistring.String]*declaration{}
			source.Bindings(s.node, func(b source.Binding) { s.names[b.Name.Name] = &declaration{b, s} })
		}
		if found := s.names[name]; found != nil {
			return found
		}
	}
	return nil
}

// helper returns the declaration of a name that always holds one function, or nil.
func (s *Scope) helper(name unistring.String) *declaration {
	found := s.find(name)
	if found == nil {
		return nil
	}
	if own, ok := found.scope.node.(*ast.FunctionLiteral); ok && own.Name == found.Name { // It calls itself.
		if outer := found.scope.parent.find(name); outer != nil && outer.Name == own.Name {
			found = outer
		}
	}
	if function, ok := found.From.(*ast.FunctionLiteral); ok && function.Name == found.Name {
		if s.program.isUncertain(name) {
			return nil
		}
		return found
	}
	if !found.Const || found.Element || found.Inexact || found.Keys != nil || !source.IsFunction(found.From) {
		return nil
	}
	return found
}

func (p *program) isUncertain(name unistring.String) bool {
	if p.uncertain != nil {
		return p.uncertain[name]
	}
	p.uncertain = map[unistring.String]bool{}
	assigns := func(target ast.Node) {
		source.Inspect(target, func(node ast.Node) bool {
			if name, ok := node.(*ast.Identifier); ok {
				p.uncertain[name.Name] = true
			}
			_, _, isMember := source.Member(node)
			return !isMember
		})
	}
	declared := map[unistring.String]*ast.Identifier{}
	source.Inspect(p.tree, func(node ast.Node) bool {
		source.Bindings(node, func(b source.Binding) {
			if earlier := declared[b.Name.Name]; earlier != nil && earlier != b.Name {
				p.uncertain[b.Name.Name] = true
			}
			declared[b.Name.Name] = b.Name
		})
		switch n := node.(type) {
		case *ast.AssignExpression:
			assigns(n.Left)
		case *ast.ForIntoExpression:
			assigns(n.Expression)
		case *ast.UnaryExpression:
			if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT {
				assigns(n.Operand)
			}
		}
		return true
	})
	return p.uncertain[name]
}
