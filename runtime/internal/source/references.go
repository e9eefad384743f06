package source

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/schema"
)

// Reference is a use of a name that the program does not declare: tools.shop.add({…}), shop.add,
// add() or Math.max. A constant that stands for such a name is seen through, so that after
// const s = tools.shop, s.add() has the path tools, shop, add.
type Reference struct {
	// Path ends at the first call or computed key.
	Path         []string
	Line, Column int
	// Called tells that the whole path is called.
	Called bool
	// Args is the call's first argument: {} when there is none, and nil when nothing is known.
	Args *schema.Literal
	// Guarded tells that the program is ready for this to fail or to be missing: it is under try,
	// typeof, ?., catch or allSettled, or the program tests or sets the same name.
	Guarded bool
	// Condition tells that the call gives a promise, if it is a tool's, that is used as the result where no guard
	// on the promise could notice: as a condition, in a comparison or a search, or for its type or keys.
	Condition bool
}

// maxPath is more names than lead to any tool.
const maxPath = 8

// variable is a declared name that is in scope.
type variable struct {
	alias  []string            // the undeclared path that a constant stands for
	call   *ast.CallExpression // the call that gave a const or a let its first value
	pushed []ast.Expression    // the calls whose values have been pushed onto it
}

// resolver finds the references in one pass.
type resolver struct {
	*compiler
	program *Program
	visit   func(ast.Node) ast.Node

	scope    map[string][]variable // the innermost is last
	declared []string              // a stack of the names in scope

	guarded bool // a failure here is handled
	testing bool // this is part of a condition

	tested   map[string]bool              // paths that the program tests or sets
	replaced map[*ast.CallExpression]bool // calls whose variable gets another value
	calls    []*ast.CallExpression        // for each reference, its call or nil
	dynamic  bool                         // with or eval may declare anything

	needs, callbacks map[*ast.CallExpression]need
	functions        map[string]ast.Expression // by name, whatever their scope
}

// findReferences fills in a program's References and Imports, and reports whether it uses module or exports.
func (c *compiler) findReferences(program *Program, tree *ast.Program) (commonJS bool) {
	r := &resolver{
		compiler: c, program: program, scope: map[string][]variable{}, tested: map[string]bool{},
		replaced: map[*ast.CallExpression]bool{}, functions: map[string]ast.Expression{},
		needs: map[*ast.CallExpression]need{}, callbacks: map[*ast.CallExpression]need{},
	}
	r.visit = func(node ast.Node) ast.Node {
		outer, guarded, testing := len(r.declared), r.guarded, r.testing
		r.declare(node)
		r.resolve(node)
		for _, name := range r.declared[outer:] {
			r.scope[name] = r.scope[name][:len(r.scope[name])-1]
		}
		r.declared, r.guarded, r.testing = r.declared[:outer], guarded, testing
		return node
	}
	r.declare(tree)
	r.visit(program.Tree)
	if len(r.needs)+len(r.callbacks) > 0 && (program.Async || strings.Contains(c.text, "async")) {
		r.meetNeeds()
	}

	for i := range program.References {
		reference := &program.References[i]
		reference.Guarded = reference.Guarded || r.dynamic || r.isTested(reference.Path)
		root := reference.Path[0]
		commonJS = commonJS || root == "module" || root == "exports"
	}
	program.References = slices.DeleteFunc(program.References, func(reference Reference) bool {
		return reference.Path[0] == "module" || reference.Path[0] == "exports"
	})
	return commonJS
}

func (r *resolver) declare(node ast.Node) {
	var constants []Binding
	_, block := node.(*ast.BlockStatement) // A var is its function's, and may be declared again.
	Bindings(node, func(b Binding) {
		name := nameOf(b.Name)
		r.scope[name] = append(r.scope[name], variable{})
		r.declared = append(r.declared, name)
		if IsFunction(b.From) {
			r.functions[name] = b.From
		}
		if b.Const && !b.Element && !b.Inexact {
			constants = append(constants, b)
		} else if block && !b.Inexact && len(b.Keys) == 0 {
			r.lookup(name).call, _ = b.From.(*ast.CallExpression)
		}
	})
	for _, b := range constants {
		v := r.lookup(nameOf(b.Name))
		if path, _ := r.path(b.From); path != nil && len(path)+len(b.Keys) <= maxPath {
			v.alias = append(path, b.Keys...)
		} else if len(b.Keys) == 0 {
			v.call, _ = b.From.(*ast.CallExpression)
		}
	}
}

func (r *resolver) lookup(name string) *variable {
	if stack := r.scope[name]; len(stack) > 0 {
		return &stack[len(stack)-1]
	}
	return nil
}

// path returns the names in a.b["c"] if a is not declared, and whether a ?. is among them.
func (r *resolver) path(node ast.Node) (path []string, optional bool) {
	var keys [maxPath]string
	count := 0
	for count < maxPath {
		switch n := node.(type) {
		case *ast.Optional:
			node, optional = n.Expression, true
			continue
		case *ast.Identifier:
			name := nameOf(n)
			v := r.lookup(name)
			switch {
			case v != nil && v.alias != nil:
				path = slices.Clone(v.alias)
			case v != nil, name == "undefined", name == "arguments":
				return nil, false
			default:
				path = append(make([]string, 0, count+1), name)
			}
			slices.Reverse(keys[:count])
			path = append(path, keys[:count]...)
			if len(path) > 1 && (path[0] == "globalThis" || path[0] == "global") {
				path = path[1:]
			}
			return path, optional
		}
		object, key, ok := Member(node)
		if !ok {
			break
		}
		node, keys[count] = object, key
		count++
	}
	return nil, false
}

// add records node if it is a path, and reports whether it was.
func (r *resolver) add(node ast.Node, call *ast.CallExpression) bool {
	path, optional := r.path(node)
	if path == nil {
		return false
	}
	reference := Reference{Path: path, Called: call != nil, Guarded: r.guarded || optional}
	reference.Line, reference.Column = r.lines.position(min(int(node.Idx0())-1, r.end))
	if call != nil {
		reference.Args = literalArguments(call.ArgumentList)
		r.dynamic = r.dynamic || path[0] == "eval"
	} else if r.testing {
		r.test(path)
	}
	r.program.References = append(r.program.References, reference)
	r.calls = append(r.calls, call)
	return true
}

func (r *resolver) test(path []string) { r.tested[strings.Join(path, "\x00")] = true }

func (r *resolver) isTested(path []string) bool {
	for end := 1; end <= len(path) && len(r.tested) > 0; end++ {
		if r.tested[strings.Join(path[:end], "\x00")] {
			return true
		}
	}
	return false
}

// under visits a node with a flag of the resolver set.
func (r *resolver) under(flag *bool, node ast.Node) {
	old := *flag
	*flag = true
	r.visit(node)
	*flag = old
}

// condition visits an expression that decides a branch.
func (r *resolver) condition(test ast.Expression) {
	r.needResult(test)
	r.under(&r.testing, test)
}

// assigned notes that the program gives a target's names a value, which declares them if nothing else does.
func (r *resolver) assigned(target ast.Node) {
	note := func(node ast.Node) {
		if path, _ := r.path(node); path != nil {
			r.test(path)
		} else if v := r.lookup(nameOf(node)); v != nil && v.call != nil {
			r.replaced[v.call] = true
		}
	}
	if computed, ok := target.(*ast.BracketExpression); ok {
		r.extended(computed.Left)
	}
	note(target)
	bind(target, Binding{}, func(b Binding) { note(b.Name) })
}

// extended notes that the program adds members of unknown names to an object.
func (r *resolver) extended(object ast.Node) {
	if path, _ := r.path(object); path != nil {
		r.dynamic = r.dynamic || path[0] == "globalThis" || path[0] == "global"
		r.test(path)
	}
}

func (r *resolver) resolve(node ast.Node) {
	if test := testOf(node); test != nil {
		r.branch(node, test)
		return
	}
	switch n := node.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		if r.add(n, nil) {
			return
		}
	case *ast.CallExpression:
		r.resolveCall(n)
		return
	case *ast.TryStatement:
		if n.Catch != nil {
			r.under(&r.guarded, n.Body)
			r.visit(n.Catch)
			child(&n.Finally, r.visit)
			return
		}
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			r.needResult(n.Operand)
		}
		r.testing = r.testing || n.Operator == token.TYPEOF || n.Operator == token.NOT
	case *ast.BinaryExpression:
		if n.Operator == token.COALESCE {
			r.under(&r.testing, n.Left)
		} else if isLogical(n.Operator) {
			r.condition(n.Left)
		} else {
			r.noteComparison(n)
			r.testing = r.testing || n.Operator == token.IN || n.Comparison
			r.visit(n.Left)
		}
		r.visit(n.Right)
		return
	case *ast.AssignExpression:
		r.assigned(n.Left)
	case *ast.ForIntoExpression:
		r.assigned(n.Expression)
	case *ast.SwitchStatement:
		r.needResult(n.Discriminant)
	case *ast.ForInStatement:
		r.needResult(n.Source)
	case *ast.ObjectLiteral:
		for _, property := range n.Value {
			if spread, ok := property.(*ast.SpreadElement); ok {
				r.needResult(spread.Expression)
			}
		}
	case *ast.PropertyKeyed:
		r.noteMethod(n.Key, n.Value)
	case *ast.MethodDefinition:
		r.noteMethod(n.Key, n.Body)
	case *ast.WithStatement:
		r.dynamic = true
	case *ast.FunctionDeclaration:
		if len(r.scope[nameOf(n.Function.Name)]) <= 1 { // one in a block is seen outside it too
			r.test([]string{nameOf(n.Function.Name)})
		}
	}
	Children(node, r.visit)
}

func testOf(node ast.Node) ast.Expression {
	switch n := node.(type) {
	case *ast.ConditionalExpression:
		return n.Test
	case *ast.IfStatement:
		return n.Test
	case *ast.WhileStatement:
		return n.Test
	case *ast.DoWhileStatement:
		return n.Test
	case *ast.ForStatement:
		return n.Test
	}
	return nil
}

// branch visits the children of a node that has a condition among them.
func (r *resolver) branch(node ast.Node, test ast.Expression) {
	Children(node, func(part ast.Node) ast.Node {
		if part == ast.Node(test) {
			r.condition(test)
		} else {
			r.visit(part)
		}
		return part
	})
}

func (r *resolver) resolveCall(call *ast.CallExpression) {
	object, method, _ := Member(call.Callee)
	args := call.ArgumentList
	r.noteImport(call)
	r.noteBuiltin(call)
	switch {
	case r.add(call.Callee, call):
	case method == "catch", method == "then" && len(args) > 1:
		r.under(&r.guarded, call.Callee)
	default:
		r.visit(call.Callee)
	}
	switch method {
	case "allSettled", "any", "throws", "rejects":
		r.guarded = true
	case "keys", "hasOwn", "has", "getOwnPropertyNames": // the program looks at which tools there are
		r.testing = true
	case "assign", "defineProperty", "defineProperties":
		if nameOf(object) == "Object" && len(args) > 0 {
			r.extended(args[0])
		}
	}
	each(args, r.visit)
}

func (r *resolver) noteImport(call *ast.CallExpression) {
	if r.guarded || calleeName(call) == "require" && r.lookup("require") != nil {
		return
	}
	if name, ok := ModuleName(call); ok {
		line, column := r.lines.position(min(int(call.Idx0())-1, r.end))
		found, imports := Import{name, line, column}, r.program.Imports
		if len(imports) == 0 || imports[len(imports)-1] != found { // one statement may load a module twice
			r.program.Imports = append(imports, found)
		}
	}
}

// ModuleName returns the module that a call in Tree loads, if it is a require or an import of a literal.
func ModuleName(call *ast.CallExpression) (string, bool) {
	if callee := nameOf(call.Callee); len(call.ArgumentList) == 0 || callee != "require" && callee != requireHelper && callee != importHelper {
		return "", false
	}
	return stringValue(call.ArgumentList[0])
}
