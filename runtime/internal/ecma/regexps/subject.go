package regexps

import (
	"reflect"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
)

// subjects gives the matcher a string's code units, without a copy where it
// can. goja has no call for that, so it goes by the kind of the string's type:
// a Go string for ASCII, a slice for UTF-16, and a pointer for text that came
// from Go as UTF-8 or was joined with +.
type subjects struct {
	// scratch holds the latest short UTF-8 subject.
	scratch []uint16
	// imported is the type of a string that goja keeps as UTF-8.
	imported reflect.Type
	// recent holds the latest long subjects that had to be copied. A loop over
	// a string's matches would otherwise copy it for each.
	recent [8]struct{ original, flat goja.String }
	turn   int
}

const maxScratch = 512

// textOf returns code units that hold until the next call, and must not be written to.
func (e *engine) textOf(s goja.String) pattern.Text {
	switch kind := reflect.TypeOf(s); {
	case kind.Kind() != reflect.Pointer:
		return flatText(s)
	case kind == e.imported && len(s.String()) <= maxScratch:
		return e.decode(s.String())
	}
	for _, entry := range &e.recent {
		if entry.original == s {
			return flatText(entry.flat)
		}
	}
	flat := s.Substring(0, s.Length())
	text := flatText(flat)
	if len(text.Units) > maxScratch {
		entry := &e.recent[e.turn%len(e.recent)]
		entry.original, entry.flat = s, flat
		e.turn++
	}
	return text
}

// piece is s.Substring, which for a short UTF-8 string would first convert all of it.
func (e *engine) piece(s goja.String, start, end int) goja.Value {
	if reflect.TypeOf(s) != e.imported || len(s.String()) > maxScratch {
		return s.Substring(start, end)
	}
	text := s.String()
	from, whole := skipUnits(text, 0, start)
	to, alsoWhole := skipUnits(text, from, end-start)
	if !whole || !alsoWhole {
		return s.Substring(start, end)
	}
	return e.ToValue(text[from:to])
}

// skipUnits moves a byte offset on by some UTF-16 units, and reports whether that ends between two characters.
func skipUnits(text string, at, units int) (end int, whole bool) {
	for ; units > 0 && at < len(text); units-- {
		if text[at] < utf8.RuneSelf {
			at++
			continue
		}
		c, size := utf8.DecodeRuneInString(text[at:])
		if at += size; c > 0xFFFF {
			units--
		}
	}
	return at, units == 0
}

func flatText(s goja.String) pattern.Text {
	value := reflect.ValueOf(s)
	switch {
	case value.Kind() == reflect.String:
		return bytesOf(value.String())
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint16 && value.Len() == s.Length()+1:
		// A byte order mark comes first.
		return pattern.Text{Units: unsafe.Slice((*uint16)(value.UnsafePointer()), value.Len())[1:]}
	}
	return pattern.Text{Units: copyUnits(s)}
}

func bytesOf(s string) pattern.Text {
	return pattern.Text{Bytes: unsafe.Slice(unsafe.StringData(s), len(s))}
}

func copyUnits(s goja.String) []uint16 {
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return units
}

func (s *subjects) decode(text string) pattern.Text {
	var seen byte
	for i := range len(text) {
		seen |= text[i]
	}
	if seen < utf8.RuneSelf {
		return bytesOf(text)
	}
	units := s.scratch[:0]
	for _, c := range text {
		if c <= 0xFFFF {
			units = append(units, uint16(c))
		} else {
			units = utf16.AppendRune(units, c)
		}
	}
	s.scratch = units
	return pattern.Text{Units: units}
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
