package jsonvm

import (
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// parse is JSON.parse.
func (c *Codec) parse(call goja.FunctionCall) goja.Value {
	value, reviver := call.Argument(0), realm.Callable(call.Argument(1))
	var source *document
	if !c.isParsed(value) {
		parsed, light, err := c.parseDocument(value.ToString().String())
		if source, value = parsed, c.Box(light); err != nil {
			class := "SyntaxError"
			if syntax, _ := errors.AsType[*SyntaxError](err); syntax.TooDeep {
				class = "RangeError"
			}
			panic(c.realm.Errorf(class, "%s", err))
		}
	}
	if reviver != nil {
		return (&revival{Codec: c, reviver: reviver}).revive(c.holderOf(value), "", origin{source, 0}, 0)
	}
	return value
}

// isParsed reports whether a value is data with no text of its own. Models
// often parse a tool's result, which already is.
func (c *Codec) isParsed(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() == promiseType {
		return false
	}
	if object.ExportType() == recordType {
		return true
	}
	if object.ClassName() == "Array" {
		return true
	}
	prototype := object.Prototype()
	return prototype == nil || prototype.Prototype() == nil && !slices.Contains(object.GetOwnPropertyNames(), "toString")
}

// holderOf is the object in which a reviver or a replacer finds the whole value.
func (c *Codec) holderOf(value goja.Value) *goja.Object {
	return c.Box(new(Builder).Build(c, []Member{{"", Held(value)}})).(*goja.Object)
}

// stringify is JSON.stringify.
func (c *Codec) stringify(call goja.FunctionCall) goja.Value {
	e := c.encoder(standard)
	defer e.release()
	e.indent = indentOf(call.Argument(2))
	var holder *goja.Object
	if e.replacer = realm.Callable(call.Argument(1)); e.replacer != nil {
		holder = c.holderOf(call.Argument(0))
	} else if list, ok := call.Argument(1).(*goja.Object); ok && isArray(list) {
		e.only = keyList(list)
	}
	if !e.member(holder, "", -1, call.Argument(0)) {
		return goja.Undefined()
	}
	return c.realm.ToValue(e.text())
}

// Stringify is JSON.stringify with one argument.
func (c *Codec) Stringify(value Value) Value {
	e := c.encoder(standard)
	defer e.release()
	if !e.light(value, "", -1) {
		return Undefined()
	}
	return c.Text(e.text())
}

// text returns the output, and copies it only if the buffer is going to be used again.
func (e *encoder) text() string {
	if cap(e.out) > maxKeptBuffer && len(e.out) > cap(e.out)/2 {
		return wire.String(e.out)
	}
	return string(e.out)
}

func indentOf(space goja.Value) string {
	const widest = 10
	switch space = unbox(space); {
	case goja.IsNumber(space):
		return strings.Repeat(" ", int(min(max(space.ToInteger(), 0), widest)))
	case goja.IsString(space):
		text := space.(goja.String)
		return text.Substring(0, min(text.Length(), widest)).String()
	}
	return ""
}

func keyList(list *goja.Object) []string {
	keys, seen := []string{}, map[string]bool{}
	for i := range list.Get("length").ToInteger() {
		item := unbox(orUndefined(list.GetIdx(i)))
		if (goja.IsString(item) || goja.IsNumber(item)) && !seen[item.String()] {
			keys, seen[item.String()] = append(keys, item.String()), true
		}
	}
	return keys
}

// unbox gives the primitive of a Number or String object, and any other value as it is.
func unbox(value goja.Value) goja.Value {
	if object, ok := value.(*goja.Object); ok {
		switch object.ClassName() {
		case "Number":
			return object.ToNumber()
		case "String":
			return object.ToString()
		}
	}
	return value
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}
