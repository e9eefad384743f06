package lambda

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// This file calls the functions that are known only when the loop runs: a method, a comparator that was passed in,
// a rule from a table. goja shows nothing of such a function but its text. So the text says which literal it is, and
// each literal is given a first statement that, when asked, returns its captures instead.

// maxCallees bounds the functions that one attempt remembers.
const maxCallees = 32

// literals is what a program has of functions and classes.
type literals struct {
	// areCalled says that some loop calls a function value.
	areCalled bool
	// byText has nil for a text of which some literal is left to goja.
	byText   map[string][]*Literal
	toString realm.Native

	// methods and classes hold the names of the program's methods, and the texts of its classes. They are made on first use.
	methods, classes map[string]bool
	// instances says of some prototypes whether they are of such a class.
	instances map[*goja.Object]bool
}

// Literal is a compiled function literal.
type Literal struct {
	Node ast.Expression
	// Number tells it from others with the same text.
	Number int
	// Captures names the variables that it reads from around it.
	Captures []unistring.String
	function *function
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
	var parameters *ast.ParameterList
	switch n := node.(type) {
	case *ast.ArrowFunctionLiteral:
		parameters = n.ParameterList
	case *ast.FunctionLiteral:
		if parameters, fn.this = n.ParameterList, new(int); n.Name != nil {
			if declared := scope.find(n.Name.Name); declared != nil && declared.From == node {
				compiled = nameless(n)
			}
		}
	}
	c.function(fn, compiled, false)
	if fn.slots = c.slots; !c.usesThis {
		fn.this = nil
	}
	// The first statement sees the function's own names, and comes after its parameters' defaults.
	source.Bindings(compiled, func(b source.Binding) { c.unsupported = c.unsupported || slices.Contains(c.captures, b.Name.Name) })
	source.Children(node, func(child ast.Node) ast.Node {
		source.Bindings(child, func(b source.Binding) { c.unsupported = c.unsupported || slices.Contains(c.captures, b.Name.Name) })
		return child
	})
	for _, each := range parameters.List {
		c.unsupported = c.unsupported || mayHaveEffects(each.Target) || each.Initializer != nil && mayHaveEffects(each.Initializer)
	}
	if c.unsupported || c.assigned != nil {
		return nil
	}
	return &Literal{Node: node, Captures: c.captures, function: fn}
}

// mayHaveEffects is false for a pattern whose defaults are plain values.
func mayHaveEffects(node ast.Node) (may bool) {
	source.Inspect(node, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpression, *ast.NewExpression, *ast.AssignExpression, *ast.TemplateLiteral, *ast.BinaryExpression, *ast.ConditionalExpression:
			may = true
		case *ast.UnaryExpression:
			_, isNumber := n.Operand.(*ast.NumberLiteral)
			may = may || !isNumber
		}
		return !may
	})
	return may
}

// survey finds the program's methods and classes.
func (p *program) survey() {
	if p.methods != nil {
		return
	}
	p.methods, p.classes, p.instances = map[string]bool{}, map[string]bool{}, map[*goja.Object]bool{}
	note := func(key, value ast.Expression) {
		if name, ok := key.(*ast.StringLiteral); ok && isFunction(value) {
			p.methods[name.Value.String()] = true
		}
	}
	source.Inspect(p.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ClassLiteral:
			p.classes[n.Source] = true
		case *ast.MethodDefinition:
			note(n.Key, n.Body)
		case *ast.FieldDefinition:
			note(n.Key, n.Initializer)
		case *ast.PropertyKeyed:
			note(n.Key, n.Value)
		}
		return true
	})
}

func (p *program) hasMethod(name string) bool {
	p.survey()
	return p.methods[name]
}

// textOf returns "" for anything but a function.
func (p *program) textOf(f *frame, function goja.Value) string {
	if !realm.IsFunction(function) {
		return ""
	}
	if p.toString == nil {
		p.toString = callable(function.(*goja.Object).Prototype().Get("toString"))
	}
	return p.toString(goja.FunctionCall{This: function}).String()
}

// isInstance reports whether an object inherits from the program's own classes and from no other.
func (p *program) isInstance(f *frame, object *goja.Object) bool {
	p.survey()
	prototype := object.Prototype()
	is, known := p.instances[prototype]
	if !known && prototype != nil {
		class, _ := prototype.Get("constructor").(*goja.Object)
		is = class != nil && p.classes[p.textOf(f, class)] && prototype.SameAs(class.Get("prototype")) && (f.isPlain(prototype) || p.isInstance(f, prototype))
		if len(p.instances) < maxCallees {
			p.instances[prototype] = is
		}
	}
	return is
}

// literalsOf returns the literals that a value may be the function of.
func (p *program) literalsOf(f *frame, v value) []*Literal { return p.byText[p.textOf(f, v.Other())] }

// callee is a function value with its captures, which nothing can change during one attempt.
type callee struct {
	object   *goja.Object
	function *function
	captured []value
}

func (f *frame) calleeOf(v value, this value, arguments []value) callee {
	object := v.Object()
	for i := range f.callees {
		if f.callees[i].object == object {
			return f.callees[i]
		}
	}
	candidates := f.loop.program.literalsOf(f, v)
	if candidates == nil || len(f.callees) == maxCallees {
		giveUp()
	}
	// Its parameters may take the arguments apart before it can answer.
	boxed := []goja.Value{object, f.Box(orUndefined(this))}
	for _, each := range arguments {
		boxed = append(boxed, f.Box(each))
	}
	answer := f.appendItems(nil, f.of(f.call.Ask(boxed)))
	number, _ := index(answer[0])
	literal := candidates[number]
	for _, slot := range f.loop.assigned { // goja's copy of that is out of date.
		if slices.Contains(literal.Captures, f.loop.captures[slot]) {
			giveUp()
		}
	}
	f.callees = append(f.callees, callee{object, literal.function, answer[1:]})
	return f.callees[len(f.callees)-1]
}

func (f *frame) callValue(v value, this value, arguments []value) value {
	callee, outer := f.calleeOf(v, this, arguments), f.captured
	if callee.function.this != nil && this.IsAbsent() {
		giveUp()
	}
	f.captured = callee.captured
	result := callee.function.callOn(f, this, arguments)
	f.captured = outer
	return result
}

// isValue reports whether a callee or a callback is known only when it is evaluated.
func (c *compiler) isValue(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.Identifier:
		_, isLocal := c.variables[n.Name]
		return isLocal || !c.isGlobal(n.Name) && c.around.helper(n.Name) == nil
	case *ast.DotExpression:
		root, isName := n.Left.(*ast.Identifier)
		return !isName || !c.isGlobal(root.Name)
	case *ast.BracketExpression, *ast.CallExpression, *ast.ConditionalExpression:
		return true
	}
	return false
}

func (c *compiler) valueCall(this, callee expression, nodes []ast.Expression) expression {
	c.effects++
	c.callsValues, c.isHeavy = true, true
	arguments := c.arguments(nodes)
	return func(f *frame) value {
		function := callee(f)
		values := arguments.evaluate(f)
		result := f.callValue(function, this(f), values)
		f.release(values)
		return result
	}
}

// valueCallback returns a callback that passes its arguments on to a function value.
func (c *compiler) valueCallback(callee expression) *function {
	const most = 4 // reduce's
	c.effects++
	c.callsValues = true
	fn := c.passing(most)
	first := fn.parameters[0].slot
	fn.body = func(f *frame) value { return f.callValue(callee(f), value{}, f.locals[first:first+most]) }
	return fn
}
