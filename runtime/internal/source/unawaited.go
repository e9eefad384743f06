package source

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/ecma/unawaited"
)

// This file finds the places where a promise would pass for its result without a word. A tool's
// call in such a place is for the check to report. Any other call gets a test for when it runs.

// need is a place that needs a call's result, or the results of the call's callback.
type need struct {
	// method takes the results of the callback. It is empty if the call's own result is needed.
	method string
	// mayBeMeant tells that promises are right here if the program goes on to wait for them.
	mayBeMeant bool
}

// needResult notes that a promise is of no use as an expression's value.
func (r *resolver) needResult(value ast.Node) { r.noteNeed(value, need{}) }

func (r *resolver) noteNeed(value ast.Node, n need) {
	switch v := value.(type) {
	case *ast.CallExpression:
		if _, method, _ := Member(v.Callee); n.method == "" || method == "map" && len(v.ArgumentList) > 0 {
			r.needs[v] = n
		}
	case *ast.Identifier:
		if held := r.lookup(nameOf(v)); held != nil && held.call != nil {
			r.noteNeed(held.call, need{n.method, true})
		}
	case *ast.BinaryExpression: // its left side is noted when it is visited
		if isLogical(v.Operator) {
			r.noteNeed(v.Right, n)
		}
	}
}

// noteComparison finds the comparisons that give one answer for every promise.
func (r *resolver) noteComparison(n *ast.BinaryExpression) {
	switch n.Operator {
	case token.IN:
		if key, ok := stringValue(n.Left); ok && !isPromiseMethod(key) {
			r.needResult(n.Right)
		}
	case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		for _, sides := range [][2]ast.Expression{{n.Left, n.Right}, {n.Right, n.Left}} {
			if typeOf, ok := sides[0].(*ast.UnaryExpression); ok && typeOf.Operator == token.TYPEOF {
				if name, ok := stringValue(sides[1]); ok && name != "object" {
					r.needResult(typeOf.Operand)
				}
			} else if isPrimitive(sides[1]) {
				r.needResult(sides[0])
			}
		}
	}
}

func isPrimitive(node ast.Expression) bool {
	switch node.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		return true
	}
	return nameOf(node) == "undefined"
}

// noteBuiltin knows the built-ins that take a promise as they would any object.
func (r *resolver) noteBuiltin(call *ast.CallExpression) {
	object, method, _ := Member(call.Callee)
	args := call.ArgumentList
	switch method {
	case "flat", "includes", "indexOf", "filter", "find", "findIndex", "some", "every":
		r.noteNeed(object, need{method, true}) // the list may be a map of promises
		if list := r.lookup(nameOf(object)); list != nil {
			for _, item := range list.pushed {
				r.noteNeed(item, need{mayBeMeant: true})
			}
			list.pushed = nil
		}
	case "push":
		if list := r.lookup(nameOf(object)); list != nil && len(args) == 1 && isCall(args[0]) {
			list.pushed = append(list.pushed, args[0])
		}
	}
	if len(args) == 0 {
		return
	}
	switch owner := nameOf(object); {
	case nameOf(call.Callee) == "Boolean", owner == "Array" && (method == "isArray" || method == "from"):
		r.needResult(args[0])
	case owner == "Object" && method == "assign":
		for _, source := range args[1:] {
			r.needResult(source)
		}
	case owner == "Object" && (method == "keys" || method == "values" || method == "entries" || method == "hasOwn" || method == "getOwnPropertyNames"):
		r.needResult(args[0])
	}
	switch method {
	case "includes", "indexOf", "lastIndexOf", "has", "get":
		r.needResult(args[0])
	case "concat":
		for _, part := range args {
			r.noteNeed(part, need{mayBeMeant: true})
		}
	case "flatMap":
		r.callbacks[call] = need{method, true}
	case "filter", "find", "findIndex", "findLast", "findLastIndex", "some", "every", "sort", "toSorted":
		r.callbacks[call] = need{method: method}
		if arrow, ok := args[0].(*ast.ArrowFunctionLiteral); ok && !arrow.Async {
			if body, ok := arrow.Body.(*ast.ExpressionBody); ok && nameOf(body.Expression) == "" {
				r.needResult(body.Expression)
			}
		}
	}
}

// noteMethod keeps a method under its name after a dot.
func (r *resolver) noteMethod(key, value ast.Expression) {
	// Every Map has a get, which may rightly give a promise or nothing.
	if name, ok := stringValue(key); ok && name != "get" && IsFunction(value) {
		r.functions["."+name] = value
	}
}

// meetNeeds marks the references that are used as results, and has the other promises tested.
func (r *resolver) meetNeeds() {
	p := promises{resolver: r, references: map[*ast.CallExpression]*Reference{}, judged: map[ast.Node]frequency{}}
	for i, call := range r.calls {
		if call != nil {
			p.references[call] = &r.program.References[i]
		}
	}
	var values, callbacks []*ast.CallExpression
	for call, n := range r.needs {
		switch reference := p.references[call]; {
		case r.replaced[call]:
		case n.method != "":
			r.callbacks[call] = n
		case reference != nil && reference.Path[0] != "Promise":
			reference.Condition = r.program.Async && !p.meant(call, n)
		case p.givenBy(call) == always && !p.meant(call, n):
			values = append(values, call)
		}
	}
	for call, n := range r.callbacks {
		if r.functions["."+n.method] == nil && p.comeFrom(call.ArgumentList[0]) != never && !p.meant(call, n) {
			callbacks = append(callbacks, call)
		}
	}
	for _, call := range callbacks {
		method := &ast.StringLiteral{Idx: call.LeftParenthesis, Value: unistring.String(r.callbacks[call].method)}
		call.ArgumentList[0] = callOf(unawaited.CallbackGlobal, call.LeftParenthesis, call.ArgumentList[0], method)
	}
	for _, call := range values {
		original := *call
		*call = *callOf(unawaited.ValueGlobal, call.LeftParenthesis, &original)
	}
}
