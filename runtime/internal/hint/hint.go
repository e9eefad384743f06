// Package hint finds better words for an error that the language raised.
//
// goja's messages name no expression, and tell null from undefined badly. After a failure, this
// package finds the failed expression in the program's tree, works out the values around it from
// the notes that the program kept, and says what they really were. It runs none of the program's code.
package hint

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/realm"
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
	case message == "Invalid count value":
		return (*explainer).badCount
	case has("Class constructor cannot be invoked"):
		return (*explainer).calledClass
	}
	if words := translate(message); words != "" {
		return func(*explainer) (string, string) { return words, "" }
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
	case has("this is a promise: await it before you read ") && e.InBuiltin: // a shortcut, which looked for its method
		for at := range e.outwards() {
			if call, ok := at.node().(*ast.CallExpression); ok {
				return "", e.notCallable(at.child(call.Callee))
			}
		}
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
	value, notObject := strings.CutPrefix(e.Message, "Value is not an object: ")
	notEntry := func() (string, string) {
		return "Iterator value " + value + " is not an entry object", "Each element must be a pair, [key, value]."
	}
	for at := range e.outwards() {
		switch n := at.node().(type) {
		case *ast.CallExpression:
			if notObject && e.InBuiltin && takesEntries(n.Callee) {
				return notEntry()
			}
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
			if notObject && takesEntries(n.Callee) {
				return notEntry()
			}
			if values := e.values(at.child(n.Callee)); len(values) > 0 && realm.IsFunction(values[0]) && !strings.Contains(e.Message, "constructor") {
				return "", "" // the constructor refused an argument
			}
			return e.print(n.Callee) + " is not a constructor", e.notCallable(at.child(n.Callee))
		case *ast.BinaryExpression:
			if keys := e.values(at.child(n.Left)); notObject && n.Operator == token.IN && len(keys) == 1 && goja.IsString(keys[0]) {
				return fmt.Sprintf("Cannot use 'in' operator to search for '%s' in %s", keys[0], value), e.notCallable(at.child(n.Right))
			}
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

// absent says which expression has no value, and why.
func (e *explainer) absent(subject place, found diagnosis) string {
	return strings.TrimSpace(fmt.Sprintf("%s is %s. %s", e.print(subject.node()), found.value, found.reason))
}
