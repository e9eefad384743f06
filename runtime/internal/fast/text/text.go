// Package text works on goja's strings without having it convert them to UTF-16.
package text

import (
	"reflect"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

// types are goja's types of string that hold their text as Go does: ASCII, and text that came from Go.
var types = sync.OnceValues(func() (ascii, imported reflect.Type) {
	vm := goja.New()
	return reflect.TypeOf(vm.ToValue("a")), reflect.TypeOf(vm.ToValue("é"))
})

// UTF8 returns a string's text, if that takes no conversion.
func UTF8(value goja.Value) (text string, ok bool) {
	ascii, imported := types()
	if is := reflect.TypeOf(value); is != imported && is != ascii {
		return "", false
	}
	return value.String(), true
}

// Length counts a short string itself. A long one is converted, which goja keeps for the next time.
func Length(value goja.String) int {
	const short = 1024
	text, ok := UTF8(value)
	if !ok || len(text) > short {
		return value.Length()
	}
	length := 0
	for _, r := range text {
		if length++; r > 0xFFFF {
			length++
		}
	}
	return length
}

// Compare orders strings by their UTF-16 code units.
func Compare(a, b goja.String) int {
	first, ok := UTF8(a)
	second, also := UTF8(b)
	if !ok || !also {
		return a.CompareTo(b)
	}
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] && first[i]|second[i] >= 0x80 { // Only ASCII is sure to have the same order in both.
			return a.CompareTo(b)
		} else if first[i] != second[i] {
			break
		}
	}
	return strings.Compare(first, second)
}
