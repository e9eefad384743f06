package hint

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/source"
)

// translation gives Node's words for one of goja's messages, where the message holds all that they need.
type translation struct {
	from *regexp.Regexp
	to   string
}

var translations = sync.OnceValue(func() (list []translation) {
	for _, pair := range [][2]string{
		{`Malformed URI`, "URI malformed"},
		{`toFixed\(\) precision( must be between 0 and 100)`, "toFixed() digits argument$1"},
		{`(toExponential\(\)|toPrecision\(\)) precision( must be between . and 100)`, "$1 argument$2"},
		{`The normalization form should be one of NFC, NFD, NFKC, NFKD`, "$0."},
		{`RegExp doesn't have global flag set`, "String.prototype.matchAll called with a non-global RegExp argument"},
		{`(Invalid value used (?:as weak map key|in weak set)): .*`, "$1"},
		{`Could not convert &\{.*`, "Cannot convert object to primitive value"}, // goja prints its own structure
	} {
		list = append(list, translation{regexp.MustCompile(`(?s)^` + pair[0] + `$`), pair[1]})
	}
	return list
})

// translate returns "" for a message that has no translation.
func translate(message string) string {
	for _, t := range translations() {
		if t.from.MatchString(message) {
			return t.from.ReplaceAllString(message, t.to)
		}
	}
	return ""
}

// lastCall returns the place of the call that failed, or nil.
func (e *explainer) lastCall() (place, *ast.CallExpression) {
	for at := range e.outwards() {
		if call, ok := at.node().(*ast.CallExpression); ok {
			return at, call
		}
	}
	return nil, nil
}

// badCount explains text.repeat(width - text.length) for a text that is too long.
func (e *explainer) badCount() (message, advice string) {
	if at, call := e.lastCall(); call != nil && len(call.ArgumentList) > 0 {
		if values := e.values(at.child(call.ArgumentList[0])); len(values) == 1 && goja.IsNumber(values[0]) {
			message = "Invalid count value: " + values[0].String()
		}
	}
	return message, "repeat takes no negative or infinite count: use Math.max(0, count), or padEnd."
}

func (e *explainer) calledClass() (message, advice string) {
	if _, call := e.lastCall(); call != nil {
		if _, _, method := source.Member(call.Callee); !method {
			return fmt.Sprintf("Class constructor %s cannot be invoked without 'new'", e.print(call.Callee)), ""
		}
	}
	return "", ""
}

// takesEntries reports whether a built-in wants a list of [key, value].
func takesEntries(callee ast.Expression) bool {
	name, _ := callee.(*ast.Identifier)
	_, method, _ := source.Member(callee)
	return method == "fromEntries" || name != nil && name.Name == "Map"
}
