package fast

import (
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Text from a tool is UTF-8, which goja converts to UTF-16 for most methods and
// back for the next JSON.parse. These methods work on the UTF-8 itself.
func patchStrings(r *realm.Realm) {
	// quick returns nil to leave a call to goja.
	replace := func(name string, length int, quick func(text string, call goja.FunctionCall) goja.Value) {
		r.WhenMentioned(name, func() {
			prototype := r.Prototype("String")
			stock := realm.Callable(prototype.Get(name))
			r.Method(prototype, name, length, func(call goja.FunctionCall) goja.Value {
				if this, ok := text.UTF8(call.This); ok {
					if result := quick(this, call); result != nil {
						return result
					}
				}
				return stock(call)
			})
		})
	}
	replace("split", 2, func(text string, call goja.FunctionCall) goja.Value {
		separator, ok := needleIn(call)
		if !ok || separator == "" {
			return nil
		}
		pieces := make([]any, 0, strings.Count(text, separator)+1)
		for piece := range strings.SplitSeq(text, separator) {
			pieces = append(pieces, piece)
		}
		return r.NewArray(pieces...)
	})
	replace("trim", 0, func(text string, call goja.FunctionCall) goja.Value {
		if text == "" || isVisible(text[0]) && isVisible(text[len(text)-1]) {
			return call.This
		}
		if trimmed := strings.TrimFunc(text, pattern.IsSpace); len(trimmed) < len(text) {
			return r.ToValue(trimmed)
		}
		return call.This
	})
	for name, holds := range map[string]func(text, needle string) bool{
		"includes": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
	} {
		replace(name, 1, func(text string, call goja.FunctionCall) goja.Value {
			if needle, ok := needleIn(call); ok {
				return r.ToValue(holds(text, needle))
			}
			return nil
		})
	}
}

// needleIn returns a call's only argument, if that is a string which means the same in UTF-8.
func needleIn(call goja.FunctionCall) (needle string, ok bool) {
	if len(call.Arguments) != 1 || !goja.IsString(call.Arguments[0]) {
		return "", false
	}
	needle = call.Arguments[0].String()
	return needle, !strings.ContainsRune(needle, utf8.RuneError) // as half a surrogate pair becomes
}

func isVisible(c byte) bool { return c > ' ' && c < utf8.RuneSelf }
