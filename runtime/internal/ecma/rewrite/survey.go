package rewrite

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// site is a node of the tree and the way to it.
type site struct {
	node   ast.Node
	parent *site
}

// findings is what one walk of a program finds.
type findings struct {
	literals []*site
	// reads holds each use of a name, whatever its scope.
	reads map[unistring.String][]*site
	// members holds the names of the properties that the program defines or assigns.
	members map[unistring.String]bool
	// verdicts holds what is known of the variables, so that each is judged once.
	verdicts map[question]bool
}

func survey(program *ast.Program, children Walker) *findings {
	f := &findings{reads: map[unistring.String][]*site{}, members: map[unistring.String]bool{}, verdicts: map[question]bool{}}
	var current *site
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		current = &site{node, current}
		f.note(current)
		children(node, visit)
		current = current.parent
		return node
	}
	visit(program)
	return f
}

func (f *findings) note(s *site) {
	switch node := s.node.(type) {
	case *ast.RegExpLiteral:
		f.literals = append(f.literals, s)
	case *ast.Identifier:
		if !s.isDeclared() {
			f.reads[node.Name] = append(f.reads[node.Name], s)
		}
	case *ast.AssignExpression:
		if target, ok := node.Left.(*ast.DotExpression); ok {
			f.members[target.Identifier.Name] = true
		}
	case *ast.PropertyShort:
		f.members[node.Name.Name] = true
	case *ast.StringLiteral:
		// goja makes a string of a plain key too.
		f.members[node.Value] = true
	}
}

func (s *site) isDeclared() bool {
	switch parent := s.parent.node.(type) {
	case *ast.Binding:
		return parent.Target == s.node
	case *ast.ForDeclaration:
		return true
	}
	return false
}

// consumer returns the site that takes this one's value, and the node that it
// has for this one. It looks through the nodes that mark optional chains.
func (s *site) consumer() (parent *site, operand ast.Node) {
	for {
		switch s.parent.node.(type) {
		case *ast.Optional, *ast.OptionalChain:
			s = s.parent
		default:
			return s.parent, s.node
		}
	}
}
