package fast

import (
	"slices"
	"strconv"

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
	"split", "trim", "trimStart", "trimEnd", "startsWith", "endsWith", "includes", "indexOf", "lastIndexOf", "toLowerCase", "toUpperCase",
	"match", "matchAll", "replace", "replaceAll", "localeCompare", "slice", "substring", "charCodeAt", "padStart", "padEnd",
}

// A for or a while offers its rounds to the closures at one round in each period. So a short loop seldom pays for that,
// and after a round that only goja can do they take over again.
const (
	roundsPerOffer = 64
	firstOffer     = 16
)

// Rewrite has a program call shortcuts in place of its hottest idioms. The
// program declares nothing at its top level. undo gives its expressions back their own form.
func (s *Shortcuts) Rewrite(_ string, program *ast.Program) (undo func()) {
	rw := rewriter{Shortcuts: s, survey: survey{touched: map[string]bool{}}, declared: map[unistring.String]bool{}, feeds: map[ast.Expression]bool{}}
	rw.constants = &ast.LexicalDeclaration{Idx: program.Idx0(), Token: token.LET}
	s.made, s.loops = nil, nil
	if source.Inspect(program, rw.survey.visit); !rw.isIndirect {
		scope := lambda.NewScope(program, rw.hasToJSON)
		rw.visit(scope, program)
		for _, literal := range scope.Literals() {
			rw.answerWhenAsked(literal)
		}
	}
	// Nothing changes until all is compiled, since a loop may call a function that holds another.
	var undos []func()
	for _, edit := range rw.edits {
		undos = append(undos, edit())
	}
	if undos != nil {
		program.Body = []ast.Statement{&ast.BlockStatement{LeftBrace: rw.constants.Idx, List: append([]ast.Statement{rw.constants}, program.Body...)}}
	}
	return func() {
		for _, undo := range slices.Backward(undos) {
			undo()
		}
	}
}

type rewriter struct {
	*Shortcuts
	survey
	constants *ast.LexicalDeclaration
	declared  map[unistring.String]bool
	edits     []func() (undo func())
	awaits    int
	// feeds holds the expressions whose value goes straight to a loop's shortcut, and says whether that is a for-of which wants every item.
	feeds map[ast.Expression]bool
}

// replace plans a change to a part of the tree.
func replace[T any](rw *rewriter, part *T, with T) {
	rw.edits = append(rw.edits, func() func() {
		original := *part
		*part = with
		return func() { *part = original }
	})
}

func (rw *rewriter) visit(scope *lambda.Scope, node ast.Node) {
	inside := scope.Inside(node)
	switch n := node.(type) {
	case *ast.OptionalChain: // It skips the rest of itself, which an argument cannot.
		return
	case *ast.ForOfStatement:
		rw.forOf(scope, n)
	case *ast.ForStatement:
		rw.repetition(inside, &n.Test, n.Update, n.Body, n.For)
	case *ast.WhileStatement:
		rw.repetition(scope, &n.Test, nil, n.Body, n.While)
	case *ast.NewExpression:
		if lambda.MakesDate(n) {
			replace(rw, &n.ArgumentList, []ast.Expression{n.Callee, n.ArgumentList[0]})
			replace(rw, &n.Callee, rw.constant("Date", n.New, func() ast.Expression { return rw.shortcut(n.New, newDate) }))
		}
	case *ast.CallExpression:
		if dot, ok := n.Callee.(*ast.DotExpression); ok {
			if _, super := dot.Left.(*ast.SuperExpression); !super {
				rw.methodCall(scope, n, dot)
			}
		}
	}
	source.Children(node, func(child ast.Node) ast.Node {
		if await, ok := child.(*ast.AwaitExpression); ok {
			rw.awaitedCall(inside, node, await)
		}
		rw.visit(inside, child)
		return child
	})
	if n, ok := node.(*ast.AssignExpression); ok {
		rw.appending(n)
	}
}

func (rw *rewriter) methodCall(scope *lambda.Scope, call *ast.CallExpression, dot *ast.DotExpression) {
	name, at := dot.Identifier.Name.String(), dot.Identifier.Idx
	callInstead := func(callee ast.Expression, before ...ast.Expression) {
		changed := *call
		// An error then points at the method's name, as it would have.
		changed.Callee, changed.LeftParenthesis, changed.ArgumentList = callee, at, slices.Concat(before, call.ArgumentList)
		replace(rw, call, changed)
	}
	iterated, feeds := rw.feeds[call]
	switch root := namespaceOf(call); {
	case root != nil:
		if !rw.touched[root.Name.String()] {
			callInstead(rw.constant(root.Name.String()+"."+name, at, func() ast.Expression { return dot }))
		}
	case slices.Contains(stringMethods, name):
		feeds = feeds && (name != "matchAll" || iterated)
		callInstead(rw.constant(name+strconv.FormatBool(feeds), at, func() ast.Expression { return rw.shortcut(at, stringMethod(name, feeds)) }), dot.Left)
	case !rw.hasHiddenState && len(call.ArgumentList) > 0:
		if loop := lambda.CompileMethod(scope, name, call.ArgumentList[0]); loop != nil {
			rw.feeds[dot.Left] = false
			callee, arguments := rw.loop(loop, at, dot.Left, arrayMethod(name, loop, feeds))
			callInstead(callee, arguments...)
		}
	}
}

func (rw *rewriter) forOf(scope *lambda.Scope, n *ast.ForOfStatement) {
	if rw.hasHiddenState {
		return
	}
	if loop := lambda.CompileForOf(scope, n); loop != nil {
		viewed, method := lambda.ViewIn(n.Source)
		at := n.Source.Idx0()
		if rw.feeds[viewed] = method == "" && lambda.RunsToEnd(n); method != "" {
			at = n.Source.(*ast.CallExpression).Callee.(*ast.DotExpression).Identifier.Idx
		}
		callee, arguments := rw.loop(loop, at, viewed, forOf(loop, method))
		replace(rw, &n.Source, callOf(callee, arguments, at, n.Source.Idx1()-1))
	}
}

// repetition makes a loop's test `((rounds = rounds + 1 & period - 1) !== first || shortcut(…)) && test`.
func (rw *rewriter) repetition(scope *lambda.Scope, test *ast.Expression, update ast.Expression, body ast.Statement, at file.Idx) {
	if rw.hasHiddenState {
		return
	}
	loop := lambda.CompileRepetition(scope, *test, update, body)
	if loop == nil {
		return
	}
	number := func(n int64) ast.Expression { return &ast.NumberLiteral{Idx: at, Value: n} }
	binary := func(left ast.Expression, operator token.Token, right ast.Expression) ast.Expression {
		return &ast.BinaryExpression{Left: left, Operator: operator, Right: right}
	}
	rounds := rw.constant("rounds"+strconv.Itoa(len(rw.made)), at, func() ast.Expression { return number(0) })
	count := &ast.AssignExpression{Operator: token.ASSIGN, Left: rounds, Right: binary(binary(rounds, token.PLUS, number(1)), token.AND, number(roundsPerOffer-1))}
	callee, arguments := rw.loop(loop, at, &ast.NullLiteral{Idx: at}, repeat(loop))
	goesOn := binary(binary(count, token.STRICT_NOT_EQUAL, number(firstOffer)), token.LOGICAL_OR, callOf(callee, arguments, at, at))
	if *test != nil {
		goesOn = binary(goesOn, token.LOGICAL_AND, *test)
	}
	replace(rw, test, goesOn)
}

func callOf(callee ast.Expression, arguments []ast.Expression, from, to file.Idx) ast.Expression {
	return &ast.CallExpression{Callee: callee, LeftParenthesis: from, ArgumentList: arguments, RightParenthesis: to}
}

// loop returns a loop's shortcut and its first arguments: the array, and two functions that read and assign the
// captured variables. One of those may not be set yet, and only goja should then throw.
func (rw *rewriter) loop(loop *lambda.Loop, at file.Idx, list ast.Expression, shortcut maker) (ast.Expression, []ast.Expression) {
	rw.loops = append(rw.loops, loop)
	read, assigned := loop.Captures()
	callee := rw.constant(strconv.Itoa(len(rw.made)), at, func() ast.Expression { return rw.shortcut(at, shortcut) })
	return callee, []ast.Expression{list, arrow(at, nil, reads(at, read)), assigner(at, assigned)}
}

func reads(at file.Idx, names []unistring.String) (values []ast.Expression) {
	for _, name := range names {
		if name == lambda.This {
			values = append(values, &ast.ThisExpression{Idx: at})
		} else {
			values = append(values, &ast.Identifier{Name: name, Idx: at})
		}
	}
	return values
}

// assigner returns a function that assigns its arguments to some variables.
func assigner(at file.Idx, names []unistring.String) ast.Expression {
	var assignments []ast.Expression
	var parameters []*ast.Binding
	for i, name := range names {
		given := &ast.Identifier{Name: unistring.String("%" + strconv.Itoa(i)), Idx: at}
		parameters = append(parameters, &ast.Binding{Target: given})
		assignments = append(assignments, &ast.AssignExpression{Operator: token.ASSIGN, Left: &ast.Identifier{Name: name, Idx: at}, Right: given})
	}
	return arrow(at, parameters, assignments)
}

// arrow returns a function that gives an array, or null if that would be empty.
func arrow(at file.Idx, parameters []*ast.Binding, items []ast.Expression) ast.Expression {
	if items == nil {
		return &ast.NullLiteral{Idx: at}
	}
	return &ast.ArrowFunctionLiteral{
		Start: at, End: at, ParameterList: &ast.ParameterList{Opening: at, List: parameters, Closing: at},
		Body: &ast.ExpressionBody{Expression: &ast.ArrayLiteral{LeftBracket: at, Value: items, RightBracket: at}},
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
	return callOf(&ast.Identifier{Name: shortcutGlobal, Idx: at}, []ast.Expression{&ast.NumberLiteral{Idx: at, Value: int64(len(rw.made) - 1)}}, at, at)
}
