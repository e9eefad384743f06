package fast

import (
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Text from a tool is UTF-8, which goja converts to UTF-16 for most methods and
// back for the next JSON.parse. These methods work on the UTF-8 itself.
func patchStrings(r *realm.Realm) {
	prototype := r.Prototype("String")
	replace := func(name string, length int, quick func(text string, call goja.FunctionCall) goja.Value) {
		stock := realm.Callable(prototype.Get(name))
		r.Method(prototype, name, length, func(call goja.FunctionCall) goja.Value {
			if text, ok := utf8Of(call.This); ok {
				if result := quick(text, call); result != nil {
					return result
				}
			}
			return stock(call)
		})
	}
	replace("split", 2, func(text string, call goja.FunctionCall) goja.Value {
		separator, ok := utf8Of(call.Argument(0))
		if !ok || separator == "" || !goja.IsUndefined(call.Argument(1)) {
			return nil
		}
		pieces := make([]any, 0, strings.Count(text, separator)+1)
		for piece := range strings.SplitSeq(text, separator) {
			pieces = append(pieces, piece)
		}
		return r.NewArray(pieces...)
	})
	replace("trim", 0, func(text string, call goja.FunctionCall) goja.Value {
		if trimmed := strings.TrimFunc(text, isSpace); len(trimmed) < len(text) {
			return r.ToValue(trimmed)
		}
		return call.This
	})
}

// utf8Of returns a string's text, unless it may hold half a surrogate pair, which UTF-8 cannot.
func utf8Of(value goja.Value) (text string, ok bool) {
	if !goja.IsString(value) {
		return "", false
	}
	text = value.String()
	return text, !strings.Contains(text, "\uFFFD")
}

// isSpace is JavaScript's white space and line ends.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }
