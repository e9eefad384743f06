// Package hint finds better words for an error that the language raised.
//
// goja's messages name no expression, and tell null from undefined badly. After a failure, this
// package finds the failed expression in the program's tree, works out the values around it from
// the notes that the program kept, and says what they really were. It runs none of the program's code.
package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/source"
)

// Failure is an error, with what is known of the run.
type Failure struct {
	VM      *goja.Runtime
	Program *source.Program
	// Message is the error's message, without its name.
	Message string
	// Line and Column are goja's position in the program's innermost frame.
	Line, Column int
	// InBuiltin tells that the error came from a built-in that this frame called.
	InBuiltin bool
	// MissedKey is the last key that the program looked for in vain in a decoded JSON object, and
	// Keys are the ones that the object has.
	MissedKey string
	Keys      []string
	// Globals and Modules are the names that a program can use.
	Globals, Modules []string
}

// Explain returns the error's message in Node's words, and advice, which may be empty.
func Explain(failure Failure) (message, advice string) {
	e := &explainer{Failure: failure, budget: maxSteps}
	if at := failure.Program.Index(failure.Line, failure.Column); at != 0 {
		e.path = source.PathTo(failure.Program.Tree, at)
	}
	// A built-in that the program has replaced, or a revoked proxy, may throw. Then goja's words stand.
	if exception := failure.VM.Try(func() { message, advice = e.explain() }); exception != nil || message == "" {
		message = failure.Message
	}
	return message, advice
}

// Thrower returns the model's position of the throw statement that threw a value, or zeros. It is
// for a value that is no Error, whose stack is lost once it has rejected a promise.
func Thrower(vm *goja.Runtime, program *source.Program, thrown goja.Value) (line, column int) {
	source.Inspect(program.Tree, func(node ast.Node) bool {
		if throw, ok := node.(*ast.ThrowStatement); ok && line == 0 {
			if key, _, ok := source.Note(throw.Argument); ok {
				if value := source.Noted(vm, key); value != nil && value.SameAs(thrown) {
					line, column = program.Locate(throw.Throw)
				}
			}
		}
		return line == 0
	})
	return line, column
}

type explainer struct {
	Failure
	// path leads to the last thing that goja evaluated, which is the failed expression or a part of it.
	path   []ast.Node
	budget int
}

// rewording returns what finds Node's words for one of goja's messages, or nil if it needs none.
func rewording(message string) func(*explainer) (message, advice string) {
	has := func(prefix string) bool { return strings.HasPrefix(message, prefix) }
	switch {
	case has("Cannot read property '"):
		return (*explainer).readFailed
	case has("Object has no member "), has("Value is not an object: "), has("Not a function: "), has("Value is not callable: "), has("Value is not a constructor"):
		return (*explainer).callFailed
	case has("Cannot convert undefined or null to object"), has("Value is not object coercible"), has("object is not iterable"):
		return (*explainer).useFailed
	case has("Cannot access a variable before initialization"):
		return (*explainer).usedEarly
	case has("No initial value"):
		return func(*explainer) (string, string) {
			return "Reduce of empty array with no initial value", "Give reduce a second argument."
		}
	case has("Could not convert &{"): // goja prints its own structure
		return func(*explainer) (string, string) { return "Cannot convert object to primitive value", "" }
	}
	return nil
}

// Rewords reports whether Explain may change a message. For those, it needs no Globals or Modules.
func Rewords(message string) bool { return rewording(message) != nil }

// explain returns an empty message to keep goja's.
func (e *explainer) explain() (message, advice string) {
	if reword := rewording(e.Message); reword != nil {
		return reword(e)
	}
	has := func(prefix string) bool { return strings.HasPrefix(e.Message, prefix) }
	switch {
	case strings.HasSuffix(e.Message, " is not defined"):
		return "", e.undeclared(strings.TrimSuffix(e.Message, " is not defined"))
	case has("Assignment to constant variable"):
		if name := e.variable(); name != "" {
			return "", fmt.Sprintf("Declare %s with let.", name)
		}
	case has("Cannot mix BigInt"), has("Cannot convert a BigInt value to a number"):
		return "", "An integer beyond 2^53, such as a 64-bit id, is a BigInt here. Use Number(x) to compute with it, or String(x) to keep its digits."
	}
	return "", ""
}

func (e *explainer) usedEarly() (message, advice string) {
	if name := e.variable(); name != "" {
		return fmt.Sprintf("Cannot access '%s' before initialization", name), "Declare it above the code that uses it."
	}
	return "", ""
}

// variable returns the name that the position points at.
func (e *explainer) variable() string {
	if len(e.path) > 0 {
		if name, ok := e.path[len(e.path)-1].(*ast.Identifier); ok {
			return e.Program.Spelling(name)
		}
	}
	return ""
}

// readFailed explains a.b.c, where a.b has no value.
func (e *explainer) readFailed() (message, advice string) {
	rest := strings.TrimPrefix(e.Message, "Cannot read property '")
	end := strings.LastIndex(rest, "' of undefined")
	if end < 0 {
		return "", ""
	}
	// Only for a method does goja add "or null".
	key, method := rest[:end], strings.HasSuffix(rest, " or null")
	var object place
	for at := range e.outwards() {
		if method != at.isCallee() {
			continue
		}
		if left, name, ok := source.Member(at.node()); ok && name == key {
			object = at.child(left)
			break
		}
		if computed, ok := at.node().(*ast.BracketExpression); ok && object == nil {
			object = at.child(computed.Left)
		}
	}
	if object == nil {
		return "", ""
	}
	found := e.diagnose(object)
	return fmt.Sprintf("Cannot read properties of %s (reading '%s')", found.value, key), e.absent(object, found)
}

// callFailed explains a call of something that is no function.
func (e *explainer) callFailed() (message, advice string) {
	for at := range e.outwards() {
		switch n := at.node().(type) {
		case *ast.CallExpression:
			// A shortcut looks a method up inside itself.
			if !e.InBuiltin || strings.HasPrefix(e.Message, "Object has no member ") {
				return e.print(n.Callee) + " is not a function", e.notCallable(at.child(n.Callee))
			}
			if _, method, _ := source.Member(n.Callee); elementParameter(method, 1) || elementParameter(method, 2) {
				if len(n.ArgumentList) > 0 {
					return e.print(n.ArgumentList[0]) + " is not a function", e.notCallable(at.child(n.ArgumentList[0]))
				}
			}
			return "", ""
		case *ast.NewExpression:
			if len(at) < len(e.path) {
				continue
			}
			if values := e.values(at.child(n.Callee)); len(values) > 0 && isFunction(values[0]) && !strings.Contains(e.Message, "constructor") {
				return "", "" // the constructor refused an argument
			}
			return e.print(n.Callee) + " is not a constructor", e.notCallable(at.child(n.Callee))
		case *ast.BinaryExpression:
			if operator := n.Operator.String(); operator == "in" || operator == "instanceof" {
				return fmt.Sprintf("Right-hand side of '%s' is not an object", operator), e.notCallable(at.child(n.Right))
			}
		}
	}
	return "", ""
}

func (e *explainer) notCallable(callee place) string {
	if found := e.diagnose(callee); found.reason != "" {
		return found.reason
	}
	if values := e.values(callee); len(values) == 1 {
		return fmt.Sprintf("%s is %s.", e.print(callee.node()), e.describe(values[0]))
	}
	return ""
}

// useFailed explains iterating, destructuring, assigning to or passing on a value that cannot take it.
func (e *explainer) useFailed() (message, advice string) {
	var inner ast.Node
	for at := range e.outwards() {
		switch n := at.node().(type) {
		case *ast.CallExpression:
			if e.InBuiltin && len(n.ArgumentList) > 0 {
				return e.badArgument(at.child(n.ArgumentList[0]))
			}
		case *ast.NewExpression:
			if inner == nil && len(n.ArgumentList) > 0 && e.Message == "object is not iterable" && isCollection(n.Callee) {
				return e.notIterable(at.child(n.ArgumentList[0]))
			}
		case *ast.ForOfStatement:
			return e.loopFailed(n, at.child(n.Source))
		case *ast.ParameterList:
			return e.badParameter()
		case *ast.SpreadElement:
			return e.notIterable(at.child(n.Expression))
		case *ast.Binding:
			if _, pattern := n.Target.(ast.Pattern); pattern && n.Initializer != nil {
				return e.notDestructured(n.Target, at.child(n.Initializer))
			}
		case *ast.AssignExpression:
			if _, _, noted := source.Note(n); noted {
				break
			}
			if _, pattern := n.Left.(ast.Pattern); pattern {
				return e.notDestructured(n.Left, at.child(n.Right))
			}
			if left, key := e.splitMember(n.Left); left != nil {
				object := at.child(left)
				found := e.diagnose(object)
				return fmt.Sprintf("Cannot set properties of %s (setting '%s')", found.value, key), e.absent(object, found)
			}
		}
		inner = at.node()
	}
	if len(e.path) > 0 && isFunctionNode(e.path[len(e.path)-1]) {
		return e.badParameter()
	}
	return "", ""
}

// loopFailed tells a list that is none from an element that does not fit the loop's pattern, which goja reports alike.
func (e *explainer) loopFailed(loop *ast.ForOfStatement, list place) (message, advice string) {
	text := e.print(list.node())
	if e.Message == "Value is not object coercible" {
		return fmt.Sprintf("Cannot destructure an element of %s as it is undefined or null.", text), ""
	}
	message, advice = e.notIterable(list)
	head, _ := loop.Into.(*ast.ForDeclaration)
	if head == nil {
		return message, advice
	}
	if _, pattern := head.Target.(ast.Pattern); !pattern {
		return message, advice
	}
	switch values := e.values(list); {
	case len(values) == 0 && e.diagnose(list).reason == "":
		return text + " or one of its elements is not iterable", ""
	case len(values) > 0 && !slices.ContainsFunc(values, func(value goja.Value) bool { return !e.isIterable(value) }):
		return "An element of " + text + " is not iterable", fmt.Sprintf("%s is %s.", text, e.describe(values[0]))
	}
	return message, advice
}

func (e *explainer) badParameter() (message, advice string) {
	if e.Message == "object is not iterable" {
		return "This function's argument is not iterable", "Its parameter has [ ], which takes a list."
	}
	return "Cannot destructure this function's argument as it is undefined or null.", ""
}

func isCollection(constructor ast.Expression) bool {
	name, ok := constructor.(*ast.Identifier)
	return ok && (name.Name == "Set" || name.Name == "Map")
}

func (e *explainer) badArgument(argument place) (message, advice string) {
	if e.Message == "object is not iterable" {
		return e.notIterable(argument)
	}
	if found := e.diagnose(argument); found.reason != "" {
		return "", e.absent(argument, found)
	}
	return "", ""
}

func (e *explainer) notIterable(subject place) (message, advice string) {
	text := e.print(subject.node())
	message = text + " is not iterable"
	if e.Message != "object is not iterable" {
		return message, e.absent(subject, e.diagnose(subject))
	}
	for _, value := range e.values(subject) {
		if !isNullish(value) && !e.isIterable(value) {
			return message, fmt.Sprintf("%s is %s.%s", text, e.describe(value), e.suggestList(text, value))
		}
	}
	return message, ""
}

func (e *explainer) notDestructured(pattern ast.Node, subject place) (message, advice string) {
	if _, list := pattern.(*ast.ArrayPattern); list && e.Message != "Value is not object coercible" {
		return e.notIterable(subject)
	}
	text := e.print(subject.node())
	if values := e.values(subject); len(values) == 1 && !isNullish(values[0]) {
		return "Cannot destructure a part of " + text, e.missingPart(pattern, text, values)
	}
	found := e.diagnose(subject)
	return fmt.Sprintf("Cannot destructure '%s' as it is %s.", text, found.value), found.reason
}

// missingPart finds the key that has no value where a pattern goes on into it.
func (e *explainer) missingPart(pattern ast.Node, text string, values []goja.Value) string {
	object, ok := pattern.(*ast.ObjectPattern)
	if !ok {
		return ""
	}
	for _, property := range object.Properties {
		keyed, ok := property.(*ast.PropertyKeyed)
		if !ok {
			continue
		}
		name, named := keyed.Key.(*ast.StringLiteral)
		if _, nested := keyed.Value.(ast.Pattern); !named || !nested {
			continue
		}
		key := name.Value.String()
		members := e.follow(values, key)
		if len(members) == 1 && isNullish(members[0]) {
			found := e.lacks(text, values, key)
			return strings.TrimSpace(fmt.Sprintf("%s is %s. %s", access(text, key), found.value, found.reason))
		}
		if deeper := e.missingPart(keyed.Value, access(text, key), members); deeper != "" {
			return deeper
		}
	}
	return ""
}

// absent says which expression has no value, and why.
func (e *explainer) absent(subject place, found diagnosis) string {
	return strings.TrimSpace(fmt.Sprintf("%s is %s. %s", e.print(subject.node()), found.value, found.reason))
}
