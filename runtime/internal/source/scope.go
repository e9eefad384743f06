package source

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Binding is a declared name, with where its first value comes from.
type Binding struct {
	Name *ast.Identifier
	// From is the initialiser, or what a for…of loop goes through. It is nil if there is none.
	From ast.Expression
	// Element tells that the value is an element of From.
	Element bool
	// Parameter counts from 1 the parameter that gives the value. It is 0 for other bindings.
	Parameter int
	// Keys leads from that value to the name's, through a destructuring pattern.
	Keys []string
	// Inexact tells that a default, a rest or a computed key is on the way.
	Inexact bool
	Const   bool
}

// maxKeys keeps the work for a deep pattern linear.
const maxKeys = 8

// Bindings yields the names that a node declares for the nodes below it.
func Bindings(scope ast.Node, yield func(Binding)) {
	switch n := scope.(type) {
	case *ast.Program:
		bindVariables(n.DeclarationList, yield)
	case *ast.BlockStatement:
		bindStatements(n.List, yield)
	case *ast.SwitchStatement:
		for _, clause := range n.Body {
			bindStatements(clause.Consequent, yield)
		}
	case *ast.FunctionLiteral:
		if n.Name != nil {
			yield(Binding{Name: n.Name})
		}
		bindParameters(n.ParameterList, yield)
		bindVariables(n.DeclarationList, yield)
	case *ast.ArrowFunctionLiteral:
		bindParameters(n.ParameterList, yield)
		bindVariables(n.DeclarationList, yield)
	case *ast.ClassStaticBlock:
		bindVariables(n.DeclarationList, yield)
	case *ast.ClassLiteral:
		if n.Name != nil {
			yield(Binding{Name: n.Name})
		}
	case *ast.CatchStatement:
		bind(n.Parameter, Binding{}, yield)
	case *ast.ForStatement:
		if head, ok := n.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
			bindLexical(&head.LexicalDeclaration, yield)
		}
	case *ast.ForInStatement:
		if head, ok := n.Into.(*ast.ForDeclaration); ok {
			bind(head.Target, Binding{}, yield)
		}
	case *ast.ForOfStatement:
		if head, ok := n.Into.(*ast.ForDeclaration); ok {
			bind(head.Target, Binding{From: n.Source, Element: true, Const: head.IsConst}, yield)
		}
	}
}

func bindStatements(list []ast.Statement, yield func(Binding)) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.LexicalDeclaration:
			bindLexical(s, yield)
		case *ast.FunctionDeclaration:
			yield(Binding{Name: s.Function.Name, From: s.Function})
		case *ast.ClassDeclaration:
			yield(Binding{Name: s.Class.Name, From: s.Class})
		}
	}
}

func bindLexical(declaration *ast.LexicalDeclaration, yield func(Binding)) {
	for _, b := range declaration.List {
		bind(b.Target, Binding{From: b.Initializer, Const: declaration.Token == token.CONST}, yield)
	}
}

func bindVariables(declarations []*ast.VariableDeclaration, yield func(Binding)) {
	for _, declaration := range declarations {
		for _, b := range declaration.List {
			bind(b.Target, Binding{From: b.Initializer}, yield)
		}
	}
}

func bindParameters(parameters *ast.ParameterList, yield func(Binding)) {
	for i, b := range parameters.List {
		bind(b.Target, Binding{Parameter: i + 1, Inexact: b.Initializer != nil}, yield)
	}
	bind(parameters.Rest, Binding{Inexact: true}, yield)
}

// bind yields the names in a target, each as a copy of b with its own keys.
func bind(target ast.Node, b Binding, yield func(Binding)) {
	inexact := b
	inexact.Inexact = true
	under := func(key string) Binding {
		if len(b.Keys) == maxKeys {
			return inexact
		}
		inner := b
		inner.Keys = append(slices.Clip(b.Keys), key)
		return inner
	}
	switch t := target.(type) {
	case *ast.Identifier:
		b.Name = t
		yield(b)
	case *ast.AssignExpression:
		bind(t.Left, inexact, yield)
	case *ast.ArrayPattern:
		for i, element := range t.Elements {
			bind(element, under(strconv.Itoa(i)), yield)
		}
		bind(t.Rest, inexact, yield)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			switch p := property.(type) {
			case *ast.PropertyShort:
				inner := under(p.Name.Name.String())
				inner.Inexact = inner.Inexact || p.Initializer != nil
				bind(&p.Name, inner, yield)
			case *ast.PropertyKeyed:
				if key, ok := stringValue(p.Key); ok {
					bind(p.Value, under(key), yield)
				} else {
					bind(p.Value, inexact, yield)
				}
			}
		}
		bind(t.Rest, inexact, yield)
	}
}
