package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// goja shows nothing of a function value but its text. So the text says which literal it was made from, and each
// literal is given a first statement that, when asked, returns the variables that it has captured.

// literals is the program's function literals.
type literals struct {
	// areCalled says that some loop calls a function value.
	areCalled bool
	// byText has nil for a text of which some literal is left to goja.
	byText   map[string][]*Literal
	toString realm.Native
}

// Literal is a compiled function literal.
type Literal struct {
	// Body is a block, or an arrow function's expression.
	Body ast.Node
	// Number tells it from others with the same text.
	Number int
	// Captures names the variables that it reads from around it.
	Captures []unistring.String

	parameters *ast.ParameterList
	function   *function
}

// Literals compiles the program's function literals, if its loops may need them. Each has to answer Call.Ask with
// an array of its Number and its Captures.
func (s *Scope) Literals() (all []*Literal) {
	if !s.program.areCalled {
		return nil
	}
	byText := map[string][]*Literal{}
	var visit func(*Scope, ast.Node)
	visit = func(scope *Scope, node ast.Node) {
		if text := functionText(node); text != "" && scope != s { // Nothing calls the program itself.
			others, seen := byText[text]
			if compiled := compileLiteral(scope, node.(ast.Expression)); compiled == nil || seen && others == nil {
				byText[text] = nil
			} else {
				compiled.Number, byText[text], all = len(others), append(others, compiled), append(all, compiled)
			}
		}
		inside := scope.Inside(node)
		source.Children(node, func(child ast.Node) ast.Node {
			visit(inside, child)
			return child
		})
	}
	visit(s, s.node)
	s.program.byText = byText
	return all
}

func functionText(node ast.Node) string {
	switch n := node.(type) {
	case *ast.ArrowFunctionLiteral:
		return n.Source
	case *ast.FunctionLiteral:
		return n.Source
	}
	return ""
}

// compileLiteral returns nil for a function that is left to goja.
func compileLiteral(scope *Scope, node ast.Expression) *Literal {
	c, fn, compiled := newCompiler(scope), &function{isHelper: true}, node
	parameters, body := partsOf(node)
	if n, ok := node.(*ast.FunctionLiteral); ok {
		if fn.this = new(int); n.Name != nil {
			if declared := scope.find(n.Name.Name); declared != nil && declared.From == node && declared.Name == n.Name {
				compiled = nameless(n)
			}
		}
	}
	c.function(fn, compiled, false)
	// The first statement cannot read a helper's capture that the function hides with its own this or names.
	c.unsupported = c.unsupported || fn.this != nil && slices.Contains(c.captures, This)
	for _, inner := range []ast.Node{compiled, body} {
		source.Bindings(inner, func(b source.Binding) { c.unsupported = c.unsupported || slices.Contains(c.captures, b.Name.Name) })
	}
	if fn.slots = c.slots; !c.usesThis {
		fn.this = nil
	}
	if c.unsupported || c.assigned != nil {
		return nil
	}
	return &Literal{Body: body, Captures: c.captures, parameters: parameters, function: fn}
}

// textOf returns "" for anything but a function.
func (p *program) textOf(f *frame, function goja.Value) string {
	if !realm.IsFunction(function) {
		return ""
	}
	if p.toString == nil {
		p.toString = callable(f.realm.Prototype("Function").Get("toString"))
	}
	return p.toString(goja.FunctionCall{This: function}).String()
}

// literalsOf returns the literals that a value may be the function of.
func (p *program) literalsOf(f *frame, v value) []*Literal { return p.byText[p.textOf(f, v.Other())] }
