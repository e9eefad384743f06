package regexps

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
)

// subject is a string, and the units of it that the matcher reads.
type subject struct {
	value goja.String // nil in a Searcher
	text  pattern.Text
	// utf8 is the string, if the units are its bytes and goja keeps it that way.
	utf8 string
}

// subjects gives the matcher a string's units, without a copy where it
// can. goja has no call for that, so it goes by the kind of the string's type:
// a Go string for ASCII, a slice for UTF-16, and a pointer for text that came
// from Go as UTF-8 or was joined with +.
type subjects struct {
	// imported is the type of a string that goja keeps as UTF-8.
	imported reflect.Type
	// recent holds the latest long subjects that had to be scanned or copied. A loop
	// over a string's matches would otherwise do that for each.
	recent [8]subject
	turn   int
}

const longSubject = 512

// subjectOf returns units that must not be written to. They may be UTF-8 if the caller allows that.
func (e *subjects) subjectOf(s goja.String, allowUTF8 bool) subject {
	kind := reflect.TypeOf(s)
	if kind.Kind() != reflect.Pointer {
		return subject{value: s, text: flatText(s)}
	}
	if kind != e.imported || len(s.String()) > longSubject {
		for i := range e.recent {
			if known := &e.recent[i]; known.value == s && (allowUTF8 || !known.text.IsUTF8) {
				return *known
			}
		}
	}
	made, ok := subject{value: s}, false
	if kind == e.imported {
		made.utf8 = s.String()
		made.text, ok = pattern.UTF8(made.utf8)
	}
	if !ok || made.text.IsUTF8 && !allowUTF8 {
		made = subject{value: s, text: flatText(s.Substring(0, s.Length()))}
	}
	if made.text.Len() > longSubject {
		e.recent[e.turn%len(e.recent)] = made
		e.turn++
	}
	return made
}

// piece is the text between two positions. Substring would first convert all of a UTF-8 string.
func (e *engine) piece(s *subject, start, end int) goja.Value {
	if s.utf8 != "" || s.value == nil {
		return e.ToValue(s.utf8[start:end])
	}
	return s.value.Substring(start, end)
}

func flatText(s goja.String) pattern.Text {
	value := reflect.ValueOf(s)
	switch {
	case value.Kind() == reflect.String:
		return pattern.Bytes(value.String())
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint16 && value.Len() == s.Length()+1:
		// A byte order mark comes first.
		return pattern.Text{Units: unsafe.Slice((*uint16)(value.UnsafePointer()), value.Len())[1:]}
	}
	return pattern.Text{Units: copyUnits(s)}
}

func copyUnits(s goja.String) []uint16 {
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return units
}

func (e *engine) toString(value goja.Value) goja.String {
	if s, ok := value.(goja.String); ok {
		return s
	}
	value = value.ToString()
	if s, ok := value.(goja.String); ok {
		return s
	}
	if _, ok := value.(*goja.Symbol); ok {
		panic(e.NewTypeError("Cannot convert a Symbol value to a string"))
	}
	return e.ToValue(value.String()).(goja.String)
}
