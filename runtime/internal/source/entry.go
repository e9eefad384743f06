package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// entry decides which function, if any, is the program, and where its value comes from.
type entry struct {
	*compiler
	body      *ast.BlockStatement
	functions map[string]ast.Expression // those declared at the top level
	name      string                    // of the default export, or else main
}

// giveValue makes the program return its value, whatever its shape. It reports whether the value
// is only a last expression's.
func (c *compiler) giveValue(body *ast.BlockStatement, defaultExport string, returns bool) (implicit bool) {
	e := &entry{compiler: c, body: body, name: defaultExport}
	e.findFunctions()
	if defaultExport == defaultName && e.functions[e.name] == nil { // export default of a value
		e.finish(c.expression(`typeof __default === "function" ? __default() : __default`))
		return false
	}
	if e.name == "" {
		e.name = "main"
	}

	last := lastEffect(body.List)
	for last > 0 && len(e.functions) > 0 && onlyExports(body.List[last]) {
		last = lastEffect(body.List[:last])
	}
	if value := e.lastValue(last); value != nil {
		if IsFunction(*value) {
			*value = e.call(*value, *value)
		} else if function := e.functions[nameOf(*value)]; function != nil {
			e.name = nameOf(*value)
			*value = e.call(*value, function)
		}
	}
	if name := e.uncalled(last); name != "" {
		e.finish(e.call(c.expression(name), e.functions[name]))
		return false
	}
	if defaultExport != "" && e.functions[e.name] == nil { // export { value as default }
		e.finish(c.expression(defaultExport))
		return false
	}
	if last < 0 {
		return !returns
	}
	explicit := returns
	returnLast(&body.List[last], func(value ast.Expression) bool {
		if e.runsEntry(value) {
			explicit = true
			return true
		}
		// Beside a return, a last call is there for its effect.
		return !returns || !isCall(value)
	})
	return !explicit
}

// findFunctions also follows an export to the function that it names.
func (e *entry) findFunctions() {
	add := func(name string, value ast.Expression) {
		if name == defaultName && nameOf(value) != "" {
			e.name = nameOf(value)
		} else if name != "" && IsFunction(value) {
			if e.functions == nil {
				e.functions = map[string]ast.Expression{}
			}
			e.functions[name] = value
		}
	}
	last := lastEffect(e.body.List)
	for i, statement := range e.body.List {
		if value := moduleExports(statement); IsFunction(value) && e.name == "" && i == last {
			// module.exports = async () => … is a default export. Code after it might call it.
			declaration := e.snippet("const __default = 0").Body[0].(*ast.LexicalDeclaration)
			declaration.List[0].Initializer = value
			statement, e.body.List[i], e.name = declaration, declaration, defaultName
		} else if nameOf(value) != "" && e.name == "" {
			e.name = nameOf(value)
		}
		if s, ok := statement.(*ast.FunctionDeclaration); ok {
			add(nameOf(s.Function.Name), s.Function)
		}
		for _, b := range declared(statement) {
			add(nameOf(b.Target), b.Initializer)
		}
	}
}

func declared(statement ast.Statement) []*ast.Binding {
	switch s := statement.(type) {
	case *ast.LexicalDeclaration:
		return s.List
	case *ast.VariableStatement:
		return s.List
	}
	return nil
}

// moduleExports returns the value in the statement module.exports = value, or exports.main = value, or nil.
func moduleExports(statement ast.Statement) ast.Expression {
	if s, ok := statement.(*ast.ExpressionStatement); ok {
		if assign, ok := s.Expression.(*ast.AssignExpression); ok {
			target := assign.Left
			if object, key, _ := Member(target); key == "main" || key == "default" || key == "handler" {
				target = object
			}
			if object, key, _ := Member(target); key == "exports" && nameOf(object) == "module" || target != assign.Left && nameOf(target) == "exports" {
				return assign.Right
			}
		}
	}
	return nil
}

// onlyExports reports whether a statement does nothing but export names.
func onlyExports(statement ast.Statement) bool {
	value := moduleExports(statement)
	if list := declared(statement); len(list) == 1 && nameOf(list[0].Target) == defaultName {
		value = list[0].Initializer
	}
	if object, ok := value.(*ast.ObjectLiteral); ok {
		return !slices.ContainsFunc(object.Value, func(p ast.Property) bool {
			_, short := p.(*ast.PropertyShort)
			return !short
		})
	}
	return nameOf(value) != ""
}

// lastEffect returns the index of the last statement that does anything where it stands, or -1.
func lastEffect(list []ast.Statement) int {
	for i, statement := range slices.Backward(list) {
		switch statement.(type) {
		case *ast.EmptyStatement, *ast.FunctionDeclaration:
		default:
			return i
		}
	}
	return -1
}

func isEmpty(list []ast.Statement) bool {
	return !slices.ContainsFunc(list, func(s ast.Statement) bool {
		_, empty := s.(*ast.EmptyStatement)
		return !empty
	})
}

func endsInBlock(list []ast.Statement) bool {
	last := lastEffect(list)
	if last < 0 {
		return false
	}
	_, block := list[last].(*ast.BlockStatement)
	return block
}

// lastValue returns the place of the expression that ends the program, or nil.
func (e *entry) lastValue(last int) *ast.Expression {
	if last < 0 {
		return nil
	}
	switch s := e.body.List[last].(type) {
	case *ast.ExpressionStatement:
		return &s.Expression
	case *ast.ReturnStatement:
		return &s.Argument
	}
	return nil
}

// uncalled names the function that the program leaves for us to call: its default export or its
// main, or else the one unused function of a program that only declares things.
func (e *entry) uncalled(last int) string {
	if len(e.functions) == 0 {
		return ""
	}
	if e.functions[e.name] != nil {
		if e.uses(e.name) {
			return ""
		}
		return e.name
	}
	if slices.ContainsFunc(e.body.List[:last+1], hasEffect) {
		return ""
	}
	counts, unused := countNames(e.body), ""
	for name := range e.functions {
		if counts[name] == 1 {
			if unused != "" {
				return ""
			}
			unused = name
		}
	}
	if unused != "" && slices.ContainsFunc(parameters(e.functions[unused]), func(p *ast.Binding) bool {
		return p.Initializer == nil && nameOf(p.Target) != "tools"
	}) {
		return ""
	}
	return unused
}

// uses reports whether the program names a top-level function outside its declaration and its export.
func (e *entry) uses(name string) bool {
	used := false
	visit := func(node ast.Node) bool {
		if b, ok := node.(*ast.Binding); ok && b.Initializer == e.functions[name] || node == ast.Node(e.functions[name]) {
			return false
		}
		used = used || nameOf(node) == name
		shadowed := false
		Bindings(node, func(b Binding) { shadowed = shadowed || nameOf(b.Name) == name })
		return !used && !shadowed
	}
	for _, statement := range e.body.List {
		if !onlyExports(statement) {
			Inspect(statement, visit)
		}
	}
	return used
}

func hasEffect(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.ClassDeclaration:
		return false
	case *ast.LexicalDeclaration, *ast.VariableStatement:
		return slices.ContainsFunc(declared(statement), func(b *ast.Binding) bool {
			name := calleeName(b.Initializer)
			return isCall(b.Initializer) && name != "require" && name != requireHelper
		})
	}
	return !onlyExports(statement)
}

func isCall(node ast.Node) bool {
	switch node.(type) {
	case *ast.CallExpression, *ast.AwaitExpression, *ast.OptionalChain:
		return true
	}
	return false
}

func parameters(function ast.Expression) []*ast.Binding {
	if arrow, ok := function.(*ast.ArrowFunctionLiteral); ok {
		return arrow.ParameterList.List
	}
	return function.(*ast.FunctionLiteral).ParameterList.List
}

// call calls the program's function. Parameters such as (tools) or ({ tools }) get the globals that they would hide.
func (e *entry) call(callee, function ast.Expression) ast.Expression {
	var args []string
	for _, p := range parameters(function) {
		_, pattern := p.Target.(*ast.ObjectPattern)
		switch name := nameOf(p.Target); {
		case p.Initializer != nil:
			args = append(args, "void 0")
		case pattern:
			args = append(args, "globalThis")
		default:
			args = append(args, fmt.Sprintf("globalThis[%q]", name))
		}
	}
	call := e.expression("f(" + strings.Join(args, ", ") + ")").(*ast.CallExpression)
	call.Callee = callee
	return call
}

func (e *entry) finish(value ast.Expression) {
	e.body.List = append(e.body.List, &ast.ReturnStatement{Return: value.Idx0(), Argument: value})
}

// runsEntry recognises main() and (async () => …)(), with any await, then or catch around them.
func (e *entry) runsEntry(value ast.Expression) bool {
	switch v := value.(type) {
	case *ast.AwaitExpression:
		return e.runsEntry(v.Argument)
	case *ast.UnaryExpression:
		return v.Operator == token.VOID && e.runsEntry(v.Operand)
	case *ast.SequenceExpression:
		return e.runsEntry(v.Sequence[len(v.Sequence)-1])
	case *ast.CallExpression:
		if object, key, ok := Member(v.Callee); ok && isPromiseMethod(key) {
			return e.runsEntry(object)
		}
		return IsFunction(v.Callee) || nameOf(v.Callee) == e.name
	}
	return false
}

// returnLast turns the expressions that can end a statement into returns, where wanted says so.
func returnLast(place *ast.Statement, wanted func(ast.Expression) bool) {
	inBlock := func(block *ast.BlockStatement) {
		if last := lastEffect(block.List); last >= 0 {
			returnLast(&block.List[last], wanted)
		}
	}
	switch s := (*place).(type) {
	case *ast.ExpressionStatement:
		value := s.Expression
		if !wanted(value) {
			return
		}
		if void, ok := value.(*ast.UnaryExpression); ok && void.Operator == token.VOID && calleeName(void.Operand) == "main" {
			value = void.Operand // void main() only quiets a linter
		}
		*place = &ast.ReturnStatement{Return: value.Idx0(), Argument: value}
	case *ast.BlockStatement:
		inBlock(s)
	case *ast.IfStatement:
		returnLast(&s.Consequent, wanted)
		returnLast(&s.Alternate, wanted)
	case *ast.TryStatement:
		inBlock(s.Body)
		if s.Catch != nil {
			inBlock(s.Catch.Body)
		}
	}
}

// declareModule gives a CommonJS program its module and exports, and makes it the main module.
func (c *compiler) declareModule(tree *ast.Program, function *ast.FunctionLiteral) {
	helper := c.snippet("var module = { exports: {} }, exports = module.exports, __main = module")
	tree.Body = append(helper.Body, tree.Body...)
	tree.DeclarationList = append(helper.DeclarationList, tree.DeclarationList...)
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		if object, key, ok := Member(node); ok && key == "main" && nameOf(object) == "require" {
			return c.expression("__main")
		}
		Children(node, visit)
		return node
	}
	visit(function)
}
