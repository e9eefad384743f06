package source

import (
	"fmt"

	"github.com/dop251/goja/ast"
)

// flow tells whether the program keeps a call's value as a promise, or as a list of them, and waits for it
// later. Variables and members go by name alone.
type flow struct {
	into      map[*ast.CallExpression]string // the name that gets each call's value
	sources   map[string][]string            // the names whose values go into each name
	waitedFor map[string]bool
}

// waiting is the name for all that an await, a then or Promise.all gets.
const waiting = "%"

func traceFlow(function *ast.FunctionLiteral) *flow {
	f := &flow{into: map[*ast.CallExpression]string{}, sources: map[string][]string{}, waitedFor: map[string]bool{}}
	f.follow(function.Body, "")
	for names := []string{waiting}; len(names) > 0; names = names[1:] {
		if name := names[0]; !f.waitedFor[name] {
			f.waitedFor[name] = true
			names = append(names, f.sources[name]...)
		}
	}
	return f
}

func (f *flow) isWaitedFor(call *ast.CallExpression) bool { return f.waitedFor[f.into[call]] }

func (f *flow) add(node ast.Node, into string) {
	if name := holder(node); name != "" && into != "" {
		f.sources[into] = append(f.sources[into], name)
	}
}

// follow notes that a node's value goes into a name, or nowhere if that is empty.
func (f *flow) follow(node ast.Node, into string) {
	f.add(node, into)
	switch n := node.(type) {
	case *ast.CallExpression:
		f.followCall(n, into)
		return
	case *ast.Binding:
		into = f.target(n.Target)
		f.passOn(into, n.Initializer)
	case *ast.AssignExpression:
		into = f.target(n.Left)
	case *ast.FunctionDeclaration:
		into = nameOf(n.Function.Name)
		f.passOn(into, n.Function)
	case *ast.MethodDefinition:
		into, _ = stringValue(n.Key)
		f.passOn(into, n.Body)
	case *ast.DotExpression:
		if isPromiseMethod(n.Identifier.Name.String()) {
			f.add(n.Left, waiting)
		}
	case *ast.ForOfStatement:
		if n.Await {
			f.follow(n.Source, waiting)
		} else if head, ok := n.Into.(*ast.ForDeclaration); ok {
			f.follow(n.Source, f.target(head.Target))
		}
		f.follow(n.Body, into)
		return
	case *ast.AwaitExpression:
		kept := n.Argument
		if call, ok := kept.(*ast.CallExpression); ok {
			if list, method, _ := Member(call.Callee); method == "shift" || method == "pop" || method == "get" {
				kept = list
			}
		}
		f.add(kept, waiting)
		into = ""
	}
	Children(node, func(child ast.Node) ast.Node {
		f.follow(child, into)
		return child
	})
}

func (f *flow) followCall(call *ast.CallExpression, into string) {
	f.into[call] = into
	f.follow(call.Callee, into)
	switch object, method, _ := Member(call.Callee); {
	case nameOf(object) == "Promise", method == "fromAsync":
		into = waiting
	case method == "push", method == "unshift", method == "add", method == "set":
		into = holder(object)
	case method != "concat" && method != "map" && method != "flatMap" && method != "from" && method != "values" && method != "reduce":
		into = argumentsOf(holder(call.Callee))
	}
	for _, argument := range call.ArgumentList {
		f.follow(argument, into)
	}
}

// target returns the name for what is assigned. A pattern gets one of its own, which goes into each of its variables.
func (f *flow) target(node ast.Node) string {
	if _, pattern := node.(ast.Pattern); !pattern {
		return holder(node)
	}
	name := fmt.Sprintf("%p", node)
	f.spread(name, node)
	return name
}

func (f *flow) spread(name string, target ast.Node) {
	bind(target, Binding{}, func(b Binding) { f.sources[nameOf(b.Name)] = append(f.sources[nameOf(b.Name)], name) })
}

func argumentsOf(function string) string { return function + "()" }

// passOn lets the arguments of a function, if value is one, go into its parameters.
func (f *flow) passOn(name string, value ast.Expression) {
	if IsFunction(value) {
		for _, parameter := range parameters(value) {
			f.spread(argumentsOf(name), parameter.Target)
		}
	}
}

// holder returns the name that a value is kept under: the b of b, a.b or a.b[i].
func holder(node ast.Node) string {
	switch n := node.(type) {
	case *ast.DotExpression:
		return n.Identifier.Name.String()
	case *ast.BracketExpression:
		return holder(n.Left)
	}
	return nameOf(node)
}
