package node

import (
	"math"
	"strings"
	"unicode"

	"github.com/dop251/goja"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Format is util.format: the line that console.log prints for its arguments.
func Format(r *realm.Realm, args []goja.Value) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if !printsAsString(arg) || i == 0 && len(args) > 1 && strings.Contains(arg.String(), "%") {
			return invoke(r, "format", "format", args...).String()
		}
		words[i] = arg.String()
	}
	return strings.Join(words, " ")
}

func printsAsString(value goja.Value) bool {
	switch value.(type) {
	case goja.String:
		return true
	case *goja.Object, *goja.Symbol:
		return false
	}
	if goja.IsNumber(value) {
		return value.ToFloat() != 0 || !math.Signbit(value.ToFloat())
	}
	return !goja.IsBigInt(value)
}

// Inspect is util.inspect: what console.dir prints for its arguments.
func Inspect(r *realm.Realm, args []goja.Value) string {
	return invoke(r, "inspect", "inspect", args...).String()
}

// Table is what console.table prints for its arguments.
func Table(r *realm.Realm, args []goja.Value) string {
	return invoke(r, "format", "table", args...).String()
}

func inspectNatives(r *realm.Realm) natives {
	return natives{
		"width": func(call goja.FunctionCall) goja.Value { return r.ToValue(columns(call.Argument(0).String())) },
		"promiseState": func(call goja.FunctionCall) goja.Value {
			promise := call.Argument(0).Export().(*goja.Promise)
			if promise.State() == goja.PromiseStatePending {
				return goja.Undefined()
			}
			return r.NewArray(promise.State() == goja.PromiseStateRejected, promise.Result())
		},
		"proxyTarget": func(call goja.FunctionCall) goja.Value {
			if target := call.Argument(0).Export().(goja.Proxy).Target(); target != nil {
				return target
			}
			return goja.Null()
		},
	}
}

// columns is how wide a terminal shows text.
func columns(text string) int {
	total := 0
	for _, c := range norm.NFC.String(text) {
		kind := width.LookupRune(c).Kind()
		switch {
		case c != '\u00ad' && unicode.In(c, unicode.Cc, unicode.Cf, unicode.Me, unicode.Mn):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth, unicode.Is(unicode.Regional_Indicator, c):
			total += 2
		default:
			total++
		}
	}
	return total
}
