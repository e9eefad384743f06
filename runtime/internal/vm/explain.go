package vm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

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
	if m.turn(func() { m.describeThrown(exception.Value(), fault) }) != nil {
		fault.Message = "the program threw a value that cannot be printed"
	}
	return fault
}

func (m *Machine) describeThrown(thrown goja.Value, fault *wire.Fault) {
	object, ok := thrown.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		fault.Message = "Uncaught " + node.Format(m.realm, []goja.Value{thrown})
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
	if cause := object.Get("cause"); cause != nil && !goja.IsUndefined(cause) {
		fault.Message += "\ncause: " + cause.String()
	}
	if missing := m.tools.missing; missing.Missing != "" && fault.Kind == "exception" {
		if name := missing.Path[len(missing.Path)-1]; strings.Contains(fault.Message, name) {
			fault.Hint = missing.Missing
		}
	}
}
