package vm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/codemode/codemode/runtime/internal/hint"
	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxFaultMessage is more than the host shows, and keeps a fault within a frame.
const maxFaultMessage = 1 << 20

// languageErrors are the classes that the hints have words for.
var languageErrors = []string{"TypeError", "ReferenceError", "RangeError", "URIError"}

// explain turns what ended a program into words for the model. It returns nil for a clean exit().
func (m *Machine) explain(err error) *wire.Fault {
	fault := &wire.Fault{Kind: "exception"}
	if exit, ok := errors.AsType[exitStatus](err); ok {
		if exit == 0 {
			return nil
		}
		fault.Message = exit.Error()
		return fault
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		fault.Message = "RangeError: Maximum call stack size exceeded"
		fault.Hint = fmt.Sprintf("Calls nest at most %d deep. Give the recursion a base case, or use a loop.", maxCallDepth)
		fault.Line, fault.Column = m.position(overflow.Stack())
		return fault
	}
	exception, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		fault.Message = "the program was interrupted"
		return fault
	}
	fault.Line, fault.Column = m.position(exception.Stack())
	// Describing a value runs its getters, which may throw in turn.
	if m.turn(func() { m.describeThrown(exception, fault) }) != nil {
		fault.Message = "the program threw a value that cannot be printed"
	}
	fault.Message = output.Cut(fault.Message, maxFaultMessage)
	return fault
}

func (m *Machine) describeThrown(exception *goja.Exception, fault *wire.Fault) {
	thrown := exception.Value()
	// Describing the error may miss keys too.
	missedKey, keys := m.json.LastMiss()
	object, ok := thrown.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		fault.Message = "Uncaught " + node.Format(m.realm, []goja.Value{thrown})
		if fault.Line == 0 {
			fault.Line, fault.Column = hint.Thrower(m.realm.Runtime, m.program, thrown)
		}
		return
	}
	fault.Message = object.String()
	if kind := object.GetSymbol(realm.FailureKind); kind != nil {
		fault.Kind, fault.Message = kind.String(), object.Get("message").String()
	}
	if call, ok := m.tools.failed[object]; ok {
		fault.Request = call.request
		fault.Line, fault.Column = m.position(call.stack)
		return
	}
	missing := m.tools.missing
	if name := object.Get("name").String(); fault.Kind == "exception" && slices.Contains(languageErrors, name) {
		failure := m.failure(exception.Stack(), cmp.Or(object.GetSymbol(gojaMessage), object.Get("message")).String())
		failure.MissedKey, failure.Keys = missedKey, keys
		failure.Globals, failure.Modules = m.globalNames(), m.realm.ModuleNames()
		message, advice := hint.Explain(failure)
		fault.Message, fault.Hint = strings.Replace(fault.Message, failure.Message, message, 1), advice
		if name == "ReferenceError" && advice != "" {
			missing = wire.Target{} // Every unknown global is also a missing tool, which is the less likely cause.
		}
	}
	if fault.Hint == "" && strings.Contains(fault.Message, "#<Promise>") {
		fault.Hint = "Put await before the call that gave this promise."
	}
	fault.Message += aggregated(object)
	if cause := object.Get("cause"); cause != nil && !goja.IsUndefined(cause) {
		fault.Message += "\ncause: " + cause.String()
	}
	// The host knows more than the hints about a tool that is not there, but a bare name may be a variable.
	if missing.Missing != "" && fault.Kind == "exception" && (len(missing.Path) > 1 || fault.Hint == "") {
		if name := missing.Path[len(missing.Path)-1]; strings.Contains(object.String(), name) {
			fault.Hint = missing.Missing
		}
	}
}

// aggregated lists the first of an AggregateError's errors, without which its message says nothing.
func aggregated(object *goja.Object) (text string) {
	const most = 5
	list, ok := object.Get("errors").(*goja.Object)
	if !ok || object.Get("name").String() != "AggregateError" {
		return ""
	}
	for i := int64(0); i < most && list.GetIdx(i) != nil; i++ {
		text += "\n- " + list.GetIdx(i).String()
	}
	return text
}

// failure gathers what the hints need to know of the run, and of the place where it failed.
func (m *Machine) failure(stack []goja.StackFrame, message string) hint.Failure {
	failure := hint.Failure{VM: m.realm.Runtime, Program: m.program, Message: message}
	for i := range stack {
		if line, _ := m.position(stack[i : i+1]); line > 0 {
			at := stack[i].Position()
			failure.Line, failure.Column, failure.InBuiltin = at.Line, at.Column, i > 0
			break
		}
	}
	return failure
}

func (m *Machine) globalNames() []string {
	names := m.realm.GlobalObject().GetOwnPropertyNames()
	for _, library := range libraries() {
		names = slices.AppendSeq(names, maps.Keys(library.Globals))
	}
	// A name that no program can spell is private to its library. The order decides between two near names.
	names = slices.DeleteFunc(names, func(name string) bool { return !parser.IsIdentifier(name) })
	slices.Sort(names)
	return names
}
