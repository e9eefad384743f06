package vm

import (
	"fmt"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/node"
	"github.com/codemode/codemode/runtime/internal/output"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// console is the state of the global of that name.
type console struct {
	*Machine
	indent string
	counts map[string]int
	timers map[string]time.Time
}

func (m *Machine) console() goja.Value {
	c := &console{Machine: m, counts: map[string]int{}, timers: map[string]time.Time{}}
	object := m.realm.NewObject()
	define := func(method func([]goja.Value), names ...string) {
		for _, name := range names {
			m.realm.Method(object, name, 0, func(call goja.FunctionCall) goja.Value {
				for _, value := range call.Arguments {
					m.tools.guard.refuseIfCall(value, "print it")
					m.mend(value) // as in .catch(console.error)
				}
				method(call.Arguments)
				return goja.Undefined()
			})
		}
	}
	define(c.log, "log", "info", "warn", "error", "debug", "trace", "dirxml")
	define(func(args []goja.Value) { c.print(node.Inspect(m.realm, args)) }, "dir")
	define(func(args []goja.Value) { c.print(node.Table(m.realm, args)) }, "table")
	define(c.assert, "assert")
	define(c.group, "group", "groupCollapsed")
	define(func([]goja.Value) { c.indent = strings.TrimPrefix(c.indent, "  ") }, "groupEnd")
	define(c.count, "count")
	define(func(args []goja.Value) { delete(c.counts, labelIn(args)) }, "countReset")
	define(func(args []goja.Value) { c.timers[labelIn(args)] = m.Now() }, "time")
	define(c.elapsed, "timeLog", "timeEnd")
	define(func([]goja.Value) {}, "clear")
	return object
}

func (c *console) print(text string) {
	if c.indent != "" {
		text = c.indent + strings.ReplaceAll(text, "\n", "\n"+c.indent)
	}
	c.send(wire.Frame{Kind: wire.Log, Data: wire.Bytes(output.Cut(text, wire.MaxLog))})
}

func (c *console) log(args []goja.Value) { c.print(node.Format(c.realm, args)) }

func (c *console) assert(args []goja.Value) {
	switch {
	case len(args) > 0 && args[0].ToBoolean():
	case len(args) > 1:
		c.print("Assertion failed: " + node.Format(c.realm, args[1:]))
	default:
		c.print("Assertion failed")
	}
}

func (c *console) group(args []goja.Value) {
	if len(args) > 0 {
		c.log(args)
	}
	c.indent += "  "
}

func (c *console) count(args []goja.Value) {
	label := labelIn(args)
	c.counts[label]++
	c.print(fmt.Sprintf("%s: %d", label, c.counts[label]))
}

func (c *console) elapsed(args []goja.Value) {
	if began, ok := c.timers[labelIn(args)]; ok {
		c.print(fmt.Sprintf("%s: %.3fms", labelIn(args), c.Now().Sub(began).Seconds()*1000))
	}
}

func labelIn(args []goja.Value) string {
	if len(args) == 0 {
		return "default"
	}
	return args[0].String()
}
