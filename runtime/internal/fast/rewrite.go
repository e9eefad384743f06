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
	// hasAccessors says that using a property may run code.
	hasAccessors bool
	// touched holds the namespaces that the program does more with than call their functions.
	touched []unistring.String
}

func (rw *rewriter) survey(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.PropertyKeyed:
		rw.hasAccessors = rw.hasAccessors || isAccessor(n.Kind)
	case *ast.MethodDefinition:
		rw.hasAccessors = rw.hasAccessors || isAccessor(n.Kind)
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

func isAccessor(kind ast.PropertyKind) bool {
	return kind == ast.PropertyKindGet || kind == ast.PropertyKindSet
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
	case *ast.ForOfStatement:
		if loop := lambda.CompileForOf(n); loop != nil && !rw.hasAccessors {
			original, at := n.Source, n.Source.Idx0()
			rw.undos = append(rw.undos, func() { n.Source = original })
			callee, arguments := rw.loop(loop, at, original, forOf(loop))
			n.Source = &ast.CallExpression{Callee: callee, LeftParenthesis: at, ArgumentList: arguments, RightParenthesis: original.Idx1() - 1}
		}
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
	if rw.hasAccessors || len(call.ArgumentList) == 0 {
		return
	}
	if loop := lambda.CompileMethod(strings.Replace(name, "sort", "toSorted", 1), call.ArgumentList[0]); loop != nil {
		callee, arguments := rw.loop(loop, at, dot.Left, arrayMethod(name, loop))
		replace(callee, arguments...)
	}
}

// loop returns a loop's shortcut and its first arguments: the array, and two functions that read and assign the
// captured variables. One of those may not be set yet, and only goja should then throw.
func (rw *rewriter) loop(loop *lambda.Loop, at file.Idx, list ast.Expression, shortcut maker) (ast.Expression, []ast.Expression) {
	arrow := func(parameters []*ast.Binding, items []ast.Expression) ast.Expression {
		return &ast.ArrowFunctionLiteral{
			Start: at, End: at, ParameterList: &ast.ParameterList{Opening: at, List: parameters, Closing: at},
			Body: &ast.ExpressionBody{Expression: &ast.ArrayLiteral{LeftBracket: at, Value: items, RightBracket: at}},
		}
	}
	var reads, assignments []ast.Expression
	var parameters []*ast.Binding
	read, assigned := loop.Captures()
	for _, name := range read {
		reads = append(reads, &ast.Identifier{Name: name, Idx: at})
	}
	for i, name := range assigned {
		given := &ast.Identifier{Name: unistring.String("%" + strconv.Itoa(i)), Idx: at}
		parameters = append(parameters, &ast.Binding{Target: given})
		assignments = append(assignments, &ast.AssignExpression{Operator: token.ASSIGN, Left: &ast.Identifier{Name: name, Idx: at}, Right: given})
	}
	assign := ast.Expression(&ast.NullLiteral{Idx: at})
	if assigned != nil {
		assign = arrow(parameters, assignments)
	}
	callee := rw.constant(strconv.Itoa(len(rw.made)), at, func() ast.Expression { return rw.shortcut(at, shortcut) })
	return callee, []ast.Expression{list, arrow(nil, reads), assign}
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
