package vm

import (
	"fmt"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/hint"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// maxRewordings bounds the work for one run: finding the words may look through a long array.
const maxRewordings = 500

// gojaMessage is where a reworded error keeps its first message, for the hints that it gets if it is thrown again.
var gojaMessage = goja.NewSymbol("goja's message")

// mishap is one of goja's errors at one place in the program.
type mishap struct {
	line, column int
	message      string
}

func (m *Machine) caught(call goja.FunctionCall) goja.Value {
	m.mend(call.Argument(0))
	return call.Argument(0)
}

// mend gives an error that the program has caught Node's words, since programs return and match them.
func (m *Machine) mend(value goja.Value) {
	object, ok := value.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		return
	}
	// A getter that throws, or an error that is frozen, leaves it as it is.
	_ = m.realm.Try(func() {
		m.reword(object)
		if m.readsStacks {
			m.restack(object)
		}
	})
}

// stackOf returns the frames in which an error was made. goja shows them only for one that is thrown.
func (m *Machine) stackOf(object *goja.Object) []goja.StackFrame {
	return m.realm.Try(func() { panic(object) }).Stack()
}

func (m *Machine) reword(object *goja.Object) {
	message, ok := object.Get("message").(goja.String)
	if !ok || !hint.Rewords(message.String()) || object.GetSymbol(gojaMessage) != nil {
		return
	}
	failure := m.failure(m.stackOf(object), message.String())
	at := mishap{failure.Line, failure.Column, failure.Message}
	words, known := m.reworded[at]
	if !known {
		if len(m.reworded) == maxRewordings {
			return
		}
		if words, _ = hint.Explain(failure); m.reworded == nil {
			m.reworded = map[mishap]string{}
		}
		m.reworded[at] = words
	}
	_ = object.DefineDataPropertySymbol(gojaMessage, message, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	_ = object.Set("message", words)
}

// restack lays an error's stack out as Node does, with the program's own frames only.
func (m *Machine) restack(object *goja.Object) {
	const mostFrames = 10
	stack, ok := object.Get("stack").(goja.String)
	if !ok {
		return
	}
	heading, _, fromGoja := strings.Cut(stack.String(), "\n\tat ")
	if !fromGoja {
		return
	}
	lines := []string{heading}
	frames := m.stackOf(object)
	for i := 0; i < len(frames) && len(lines) <= mostFrames; i++ {
		if line, column := m.position(frames[i : i+1]); line > 0 {
			place := fmt.Sprintf("%s:%d:%d", source.FileName, line, column)
			if name := frames[i].FuncName(); !strings.HasPrefix(name, "<") {
				place = name + " (" + place + ")"
			}
			lines = append(lines, "    at "+place)
		}
	}
	_ = object.Set("stack", strings.Join(lines, "\n"))
}

// watchHandlers shows each reason to CaughtGlobal before a promise's handler gets it. catch and
// Promise.allSettled go through then too. It adds no step to the program's order of jobs.
var watchHandlers = realm.NewScript("promise", `(caught => {
	const stock = Promise.prototype.then;
	Promise.prototype.then = {
		then(onValue, onReason) {
			return stock.call(this, onValue, typeof onReason === "function" ? reason => onReason(caught(reason)) : onReason);
		},
	}.then;
})`)

// expect readies the VM for all that a program may use, and for the ways in which it may look at errors.
func (m *Machine) expect(text string) {
	r := m.realm
	r.WhenSpelled("stack", func() { m.readsStacks = true })
	watch := sync.OnceFunc(func() { watchHandlers.Call(r, r.Global(source.CaughtGlobal)) })
	for _, word := range []string{".catch", ".then", "allSettled"} {
		r.WhenSpelled(word, watch)
	}
	if m.program.Async || strings.Contains(text, "async") {
		m.guardOtherPromises()
	}
	r.Expect(text)
	switch m.program.Hidden {
	case source.HiddenMethods:
		r.ExpectAnyMethod()
	case source.HiddenCode:
		r.ExpectAnything()
	}
}
