package hint

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/source"
)

const (
	// maxSteps bounds how many expressions one explanation evaluates. It also ends a cycle of variables.
	maxSteps = 200
	// maxElements bounds the elements of an array that are looked at.
	maxElements = 5000
)

// values returns what an expression may have been at the failure, or nil if that is not known.
// A loop's variable and a callback's parameter may have been any element of their array.
func (e *explainer) values(at place) []goja.Value {
	if e.budget--; e.budget < 0 {
		return nil
	}
	if key, _, ok := source.Note(at.node()); ok {
		if value := source.Noted(e.VM, key); value != nil {
			return []goja.Value{value}
		}
		return nil
	}
	switch n := at.node().(type) {
	case *ast.NullLiteral:
		return []goja.Value{goja.Null()}
	case *ast.StringLiteral:
		return []goja.Value{e.VM.ToValue(n.Value.String())}
	case *ast.NumberLiteral:
		return []goja.Value{e.VM.ToValue(n.Value)}
	case *ast.UnaryExpression:
		if values := e.values(at.child(n.Operand)); n.Operator == token.MINUS && len(values) == 1 && goja.IsNumber(values[0]) {
			return []goja.Value{e.VM.ToValue(-values[0].ToFloat())}
		}
	case *ast.OptionalChain:
		return e.values(at.child(n.Expression))
	case *ast.Optional:
		return e.values(at.child(n.Expression))
	case *ast.Identifier:
		if from, known := e.origin(at, n); known {
			return e.follow(e.start(from), from.keys...)
		}
	case *ast.DotExpression, *ast.BracketExpression:
		if object, key, known := e.member(at); known {
			return e.follow(e.values(object), key)
		}
	case *ast.CallExpression:
		// These give an element of the array, or nothing.
		if object, method, _ := source.Member(n.Callee); method == "find" || method == "findLast" || method == "at" {
			return e.elements(at.child(object))
		}
	}
	return nil
}

// member takes a.b or a[b] apart. known tells whether the key is.
func (e *explainer) member(at place) (object place, key string, known bool) {
	if left, key, ok := source.Member(at.node()); ok {
		return at.child(left), key, true
	}
	computed := at.node().(*ast.BracketExpression)
	if keys := e.values(at.child(computed.Member)); len(keys) == 1 {
		if _, isObject := keys[0].(*goja.Object); !isObject {
			return at.child(computed.Left), keys[0].String(), true
		}
	}
	return at.child(computed.Left), "", false
}

// origin is where a variable's value comes from: the keys lead to it from an expression, from an
// element of one, or from a global.
type origin struct {
	from    place
	element bool
	global  string
	keys    []string
}

// origin knows only variables that get a value in one place.
func (e *explainer) origin(at place, name *ast.Identifier) (origin, bool) {
	b, scope := declaration(at, name)
	if scope == nil {
		return origin{global: name.Name.String()}, true
	}
	if b.Inexact {
		return origin{}, false
	}
	if !b.Const {
		_, startsNull := b.From.(*ast.NullLiteral)
		switch found := assignments(scope, name); {
		case len(found) == 1 && b.Parameter == 0 && (b.From == nil || startsNull):
			assign := found[0].node().(*ast.AssignExpression)
			return origin{from: found[0].child(assign.Right)}, assign.Operator == token.ASSIGN
		case len(found) > 0:
			return origin{}, false
		}
	}
	if b.From != nil {
		return origin{from: scope.child(b.From), element: b.Element, keys: b.Keys}, true
	}
	if b.Parameter > 0 && len(scope) > 1 {
		outer := scope[:len(scope)-1]
		if call, ok := outer.node().(*ast.CallExpression); ok {
			object, method, _ := source.Member(call.Callee)
			if method == "groupBy" && b.Parameter == 1 && len(call.ArgumentList) == 2 {
				return origin{from: outer.child(call.ArgumentList[0]), element: true, keys: b.Keys}, true
			}
			if elementParameter(method, b.Parameter) {
				return origin{from: outer.child(object), element: true, keys: b.Keys}, true
			}
		}
	}
	return origin{}, false
}

// elementParameter reports whether an array's method gives an element to that parameter of its callback.
func elementParameter(method string, parameter int) bool {
	switch method {
	case "map", "filter", "forEach", "flatMap", "find", "findLast", "findIndex", "findLastIndex", "some", "every":
		return parameter == 1
	case "sort", "toSorted":
		return parameter <= 2
	case "reduce", "reduceRight":
		return parameter == 2
	}
	return false
}

// start returns the values that an origin's keys start from.
func (e *explainer) start(o origin) []goja.Value {
	switch {
	case o.global != "":
		return e.follow([]goja.Value{e.VM.GlobalObject()}, o.global)
	case o.element:
		return e.elements(o.from)
	}
	return e.values(o.from)
}

func (e *explainer) elements(list place) []goja.Value {
	if call, ok := list.node().(*ast.CallExpression); ok {
		switch object, method, _ := source.Member(call.Callee); method {
		case "filter", "sort", "toSorted", "slice", "reverse", "toReversed":
			return e.elements(list.child(object))
		}
	}
	var elements []goja.Value
	for _, value := range e.values(list) {
		for i := range min(arrayLength(value), maxElements-len(elements)) {
			elements = append(elements, e.follow([]goja.Value{value}, strconv.Itoa(i))...)
		}
	}
	return elements
}

// follow reads a chain of keys from each value. It leaves out the values where it cannot.
func (e *explainer) follow(values []goja.Value, keys ...string) []goja.Value {
	for _, key := range keys {
		var next []goja.Value
		for _, value := range values {
			if member, state := e.read(value, key); state != hidden {
				next = append(next, member)
			}
		}
		values = next
	}
	return values
}

type keyState int

const (
	present keyState = iota
	missing
	hidden // reading it would throw, or run the program's code
)

// read looks a key up without calling a getter or a proxy's trap.
func (e *explainer) read(value goja.Value, key string) (goja.Value, keyState) {
	if isNullish(value) {
		return nil, hidden
	}
	describe, ok := goja.AssertFunction(e.VM.Get("Object").ToObject(e.VM).Get("getOwnPropertyDescriptor"))
	if !ok {
		return nil, hidden
	}
	for object := value.ToObject(e.VM); object != nil; object = object.Prototype() {
		if isProxy(object) {
			return nil, hidden
		}
		result, err := describe(goja.Undefined(), object, e.VM.ToValue(key))
		if err != nil {
			return nil, hidden
		}
		if descriptor, found := result.(*goja.Object); found {
			if member := descriptor.Get("value"); member != nil {
				return member, present
			}
			return nil, hidden
		}
	}
	return goja.Undefined(), missing
}

// diagnosis is why an expression has no value.
type diagnosis struct {
	value  string // undefined or null
	reason string // whole sentences, or empty
}

// diagnose traces an expression that was undefined or null back to its cause.
func (e *explainer) diagnose(at place) diagnosis {
	unknown := diagnosis{value: "undefined or null"}
	if e.budget--; e.budget < 0 {
		return unknown
	}
	found := unknown
	switch n := at.node().(type) {
	case *ast.AssignExpression:
		if _, value, ok := source.Note(n); ok {
			found = e.diagnose(at.child(value))
		}
	case *ast.OptionalChain:
		return e.diagnose(at.child(n.Expression))
	case *ast.Optional:
		return e.diagnose(at.child(n.Expression))
	case *ast.AwaitExpression:
		found = e.diagnose(at.child(n.Argument))
	case *ast.DotExpression, *ast.BracketExpression:
		object, key, known := e.member(at)
		if known {
			return e.lacks(e.print(object.node()), e.values(object), key)
		}
		if values := e.values(object); len(values) == 1 {
			return diagnosis{unknown.value, fmt.Sprintf("%s is %s.", e.print(object.node()), e.describe(values[0]))}
		}
	case *ast.Identifier:
		found = e.diagnoseVariable(at, n)
	case *ast.CallExpression:
		found = emptyResult(n)
	}
	if found.value == "" || found.value == unknown.value {
		found.value = unknown.value
		for _, value := range e.values(at) {
			if isNullish(value) {
				found.value = value.String()
			}
		}
	}
	return found
}

func (e *explainer) diagnoseVariable(at place, name *ast.Identifier) diagnosis {
	o, known := e.origin(at, name)
	if !known {
		// The variable may be a parameter that was destructured from a result.
		if b, _ := declaration(at, name); len(b.Keys) > 0 {
			return e.lacks("The object", nil, b.Keys[len(b.Keys)-1])
		}
		return diagnosis{}
	}
	if last := len(o.keys) - 1; last >= 0 {
		parent := e.print(o.from.node())
		if o.element {
			parent = "An element of " + parent
		}
		for _, key := range o.keys[:last] {
			parent = access(parent, key)
		}
		return e.lacks(parent, e.follow(e.start(o), o.keys[:last]...), o.keys[last])
	}
	if o.element {
		return diagnosis{reason: fmt.Sprintf("It is an element of %s.", e.print(o.from.node()))}
	}
	// A variable that is set later may not have been set yet.
	if b, _ := declaration(at, name); o.from == nil || b.From != o.from.node() {
		return diagnosis{}
	}
	return e.diagnose(o.from)
}

// emptyResult knows the built-in methods that give undefined or null.
func emptyResult(call *ast.CallExpression) diagnosis {
	switch _, method, _ := source.Member(call.Callee); method {
	case "find", "findLast":
		return diagnosis{"undefined", method + " found nothing."}
	case "match", "exec":
		return diagnosis{"null", "The pattern did not match."}
	case "get":
		return diagnosis{reason: "get found nothing under that key."}
	case "forEach":
		return diagnosis{"undefined", "forEach returns nothing: use map."}
	}
	return diagnosis{}
}

// lacks says what a parent has in place of a key, given the values that the parent may have had.
func (e *explainer) lacks(parent string, values []goja.Value, key string) diagnosis {
	var without, empty goja.Value
	with := 0
	for _, value := range values {
		switch member, state := e.read(value, key); {
		case state == missing && without == nil:
			without = value
		case state == present && isNullish(member):
			empty = member
		case state == present:
			with++
		}
	}
	some := ""
	if with > 0 {
		some = fmt.Sprintf("Only some elements have a value for %s: use ?. or filter them.", shorten(key, maxKeyLength))
	}
	switch {
	case without != nil && with > 0:
		return diagnosis{"undefined", fmt.Sprintf("%s is %s. %s", parent, e.describe(without), some)}
	case without != nil:
		return diagnosis{"undefined", fmt.Sprintf("%s is %s.%s", parent, e.describe(without), e.suggestKey(parent, without, key))}
	case empty != nil:
		return diagnosis{empty.String(), some}
	case key == e.MissedKey && key != "":
		return diagnosis{"undefined", fmt.Sprintf("%s is %s.%s", parent, objectWith(e.Keys), didYouMean(parent, key, e.Keys))}
	}
	return diagnosis{value: "undefined or null"}
}

func isNullish(value goja.Value) bool { return goja.IsUndefined(value) || goja.IsNull(value) }

func isProxy(object *goja.Object) bool { return object.ExportType() == reflect.TypeFor[goja.Proxy]() }

// arrayLength is 0 for a value that is no array.
func arrayLength(value goja.Value) int {
	if !isArray(value) {
		return 0
	}
	return int(value.(*goja.Object).Get("length").ToInteger())
}

func isArray(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && !isProxy(object) && object.ClassName() == "Array"
}
