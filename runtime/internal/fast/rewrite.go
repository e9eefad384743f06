package fast

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/fast/lambda"
	"github.com/codemode/codemode/runtime/internal/source"
)

// stringMethods get a shortcut. Before goja looks up any property of a string, it
// converts all of it to UTF-16 and wraps it in an object, which costs more than most methods do.
var stringMethods = []string{
	"split", "trim", "trimStart", "trimEnd", "startsWith", "endsWith", "includes", "toLowerCase", "toUpperCase",
	"match", "matchAll", "replace", "replaceAll", "localeCompare", "substring", "charCodeAt", "padStart", "padEnd",
}

// namespaces are the globals whose functions are looked up once, not at each call.
var namespaces = []unistring.String{"JSON", "Math"}

// indirect holds a word of each way to change a built-in, or to make a read run code, that a tree does not show.
var indirect = []string{"rototype", "__proto__", "globalThis", "global.", "global[", "eval", "Function", "Proxy", "definePropert", "__define"}

// Rewrite has a program call shortcuts in place of its hottest idioms. The
// program declares nothing at its top level. undo gives its expressions back their own form.
func (s *Shortcuts) Rewrite(text string, program *ast.Program) (undo func()) {
	rw := rewriter{Shortcuts: s, declared: map[unistring.String]bool{}, constants: &ast.LexicalDeclaration{Idx: program.Idx0(), Token: token.CONST}}
	s.made = nil
	if !slices.ContainsFunc(indirect, func(word string) bool { return strings.Contains(text, word) }) {
		rw.survey(program)
		rw.visit(program)
	}
	if rw.undos != nil {
		program.Body = []ast.Statement{&ast.BlockStatement{LeftBrace: rw.constants.Idx, List: append([]ast.Statement{rw.constants}, program.Body...)}}
	}
	return func() {
		for _, undo := range slices.Backward(rw.undos) {
			undo()
		}
	}
}

type rewriter struct {
	*Shortcuts
	constants *ast.LexicalDeclaration
	declared  map[unistring.String]bool
	undos     []func()
	// hasGetters says that reading a property may have effects.
	hasGetters bool
	// touched holds the namespaces that the program does more with than call their functions.
	touched []unistring.String
}

func (rw *rewriter) survey(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.PropertyKeyed:
		rw.hasGetters = rw.hasGetters || n.Kind == ast.PropertyKindGet
	case *ast.MethodDefinition:
		rw.hasGetters = rw.hasGetters || n.Kind == ast.PropertyKindGet
	case *ast.WithStatement:
		rw.touched = namespaces
	case *ast.Identifier:
		if slices.Contains(namespaces, n.Name) && !slices.Contains(rw.touched, n.Name) {
			rw.touched = append(rw.touched, n.Name)
		}
	case *ast.CallExpression:
		if namespaceOf(n) != nil {
			for _, argument := range n.ArgumentList {
				rw.survey(argument)
			}
			return node
		}
	}
	source.Children(node, rw.survey)
	return node
}

func namespaceOf(call *ast.CallExpression) *ast.Identifier {
	if dot, ok := call.Callee.(*ast.DotExpression); ok {
		if root, ok := dot.Left.(*ast.Identifier); ok && slices.Contains(namespaces, root.Name) {
			return root
		}
	}
	return nil
}

func (rw *rewriter) visit(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.OptionalChain: // It skips the rest of itself, which an argument cannot.
		return node
	case *ast.NewExpression:
		if lambda.MakesDate(n) {
			original := *n
			rw.undos = append(rw.undos, func() { *n = original })
			n.Callee = rw.constant("Date", n.New, func() ast.Expression { return rw.shortcut(n.New, newDate) })
			n.ArgumentList = []ast.Expression{original.Callee, original.ArgumentList[0]}
		}
	case *ast.CallExpression:
		if dot, ok := n.Callee.(*ast.DotExpression); ok {
			if _, super := dot.Left.(*ast.SuperExpression); !super {
				rw.methodCall(n, dot)
			}
		}
	}
	source.Children(node, rw.visit)
	return node
}

func (rw *rewriter) methodCall(call *ast.CallExpression, dot *ast.DotExpression) {
	name, at := dot.Identifier.Name.String(), dot.Identifier.Idx
	replace := func(callee ast.Expression, before ...ast.Expression) {
		original := *call
		rw.undos = append(rw.undos, func() { *call = original })
		// An error then points at the method's name, as it would have.
		call.Callee, call.LeftParenthesis, call.ArgumentList = callee, at, slices.Concat(before, call.ArgumentList)
	}
	if root := namespaceOf(call); root != nil {
		if !slices.Contains(rw.touched, root.Name) {
			replace(rw.constant(root.Name.String()+"."+name, at, func() ast.Expression { return dot }))
		}
		return
	}
	if slices.Contains(stringMethods, name) {
		replace(rw.constant(name, at, func() ast.Expression { return rw.shortcut(at, stringMethod(name)) }), dot.Left)
		return
	}
	if rw.hasGetters || len(call.ArgumentList) == 0 {
		return
	}
	if loop := lambda.Compile(strings.Replace(name, "sort", "toSorted", 1), call.ArgumentList[0]); loop != nil {
		// A function reads the variables, since one may not be set yet, and only goja should then throw.
		captured := &ast.ArrayLiteral{LeftBracket: at, RightBracket: at}
		for _, variable := range loop.Captures() {
			captured.Value = append(captured.Value, &ast.Identifier{Name: variable, Idx: at})
		}
		read := &ast.ArrowFunctionLiteral{Start: at, End: at, ParameterList: &ast.ParameterList{Opening: at, Closing: at}, Body: &ast.ExpressionBody{Expression: captured}}
		replace(rw.constant(strconv.Itoa(len(rw.made)), at, func() ast.Expression { return rw.shortcut(at, arrayMethod(name, loop)) }), dot.Left, read)
	}
}

// constant returns a variable that no program can spell, and declares it if it is new.
func (rw *rewriter) constant(name string, at file.Idx, initial func() ast.Expression) ast.Expression {
	private := unistring.NewFromString("%." + name)
	if !rw.declared[private] {
		rw.declared[private] = true
		rw.constants.List = append(rw.constants.List, &ast.Binding{Target: &ast.Identifier{Name: private, Idx: at}, Initializer: initial()})
	}
	return &ast.Identifier{Name: private, Idx: at}
}

// shortcut returns the expression that makes a shortcut when the program starts.
func (rw *rewriter) shortcut(at file.Idx, shortcut maker) ast.Expression {
	rw.made = append(rw.made, shortcut)
	return &ast.CallExpression{
		Callee: &ast.Identifier{Name: shortcutGlobal, Idx: at}, LeftParenthesis: at, RightParenthesis: at,
		ArgumentList: []ast.Expression{&ast.NumberLiteral{Idx: at, Value: int64(len(rw.made) - 1)}},
	}
}
