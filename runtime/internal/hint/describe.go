package hint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// These bound what a model reads of one value.
const (
	maxKeys      = 30
	maxKeyLength = 40
	maxText      = 60
)

// describe says what a value is, in words that follow "x is".
func (e *explainer) describe(value goja.Value) string {
	object, ok := value.(*goja.Object)
	switch {
	case goja.IsString(value):
		return "the string " + strconv.Quote(shorten(prefix(value), maxText))
	case goja.IsNumber(value):
		return "the number " + value.String()
	case goja.IsBigInt(value):
		return "a BigInt"
	case !ok:
		return shorten(value.String(), maxText)
	case isProxy(object):
		return "a proxy"
	case realm.IsPromise(object):
		return "a promise"
	case realm.IsFunction(object):
		return "a function"
	case isArray(object):
		return e.describeArray(object)
	}
	if keys := object.Keys(); len(keys) > 0 {
		return objectWith(keys)
	}
	if class := e.class(object); class != "Object" && class != "" {
		return "an instance of " + class
	}
	if len(object.GetOwnPropertyNames()) > 0 {
		return "a built-in object"
	}
	return objectWith(nil)
}

// prefix returns the start of a string, without converting all of a long one.
func prefix(value goja.Value) string {
	text := value.(goja.String)
	return text.Substring(0, min(text.Length(), 2*maxText)).String()
}

func (e *explainer) describeArray(array *goja.Object) string {
	length := arrayLength(array)
	if length == 0 {
		return "an empty array"
	}
	text := fmt.Sprintf("an array of length %d", length)
	switch first, state := e.read(array, "0"); {
	case state != present:
		return text
	case isArray(first):
		return text + ", whose first element is an array"
	default:
		return text + ", whose first element is " + e.describe(first)
	}
}

func objectWith(keys []string) string {
	if len(keys) == 0 {
		return "an empty object"
	}
	shown := slices.Clone(keys[:min(len(keys), maxKeys)])
	for i, key := range shown {
		if shown[i] = shorten(key, maxKeyLength); !parser.IsIdentifier(key) {
			shown[i] = strconv.Quote(shown[i])
		}
	}
	text := "an object with the keys " + strings.Join(shown, ", ")
	if len(keys) == 1 {
		text = "an object with the one key " + shown[0]
	}
	if len(keys) > maxKeys {
		text += fmt.Sprintf(" and %d more", len(keys)-maxKeys)
	}
	return text
}

// class returns the name of a value's constructor, or "".
func (e *explainer) class(value goja.Value) string {
	if names := e.follow([]goja.Value{value}, "constructor", "name"); len(names) == 1 && goja.IsString(names[0]) {
		return shorten(prefix(names[0]), maxKeyLength)
	}
	return ""
}

// isIterable looks only at the built-in kinds, since asking an object could run the program's code.
func (e *explainer) isIterable(value goja.Value) bool {
	return goja.IsString(value) || isArray(value) || e.class(value) == "Map" || e.class(value) == "Set"
}

// access writes parent.key, or parent["key"] where it must.
func access(parent, key string) string {
	if _, err := strconv.Atoi(key); err == nil {
		return parent + "[" + key + "]"
	}
	if key = shorten(key, maxKeyLength); parser.IsIdentifier(key) {
		return parent + "." + key
	}
	return parent + "[" + strconv.Quote(key) + "]"
}

// didYouMean, like the other suggestions, starts with a space unless it is empty.
func didYouMean(parent, key string, keys []string) string {
	nearest, ok := codegen.Nearest(key, keys[:min(len(keys), maxElements)])
	if !ok {
		return ""
	}
	return suggest(parent, nearest)
}

// suggest leaves out a parent that is long, or is words and no expression.
func suggest(parent string, keys ...string) string {
	if strings.ContainsAny(parent, " (") {
		parent = ""
	}
	for _, key := range keys {
		parent = access(parent, key)
	}
	return " Did you mean " + strings.TrimPrefix(parent, ".") + "?"
}

// suggestKey says what the program may have meant by a key that a value lacks.
func (e *explainer) suggestKey(parent string, value goja.Value, key string) string {
	has := func(value goja.Value) bool {
		_, state := e.read(value, key)
		return state == present
	}
	object, isObject := value.(*goja.Object)
	switch {
	case realm.IsPromise(value):
		return " Put await before the call that made it."
	case isArray(value):
		if first, state := e.read(value, "0"); state == present && has(first) {
			return suggest(parent, "0", key)
		}
	case goja.IsString(value):
		if text := strings.TrimSpace(prefix(value)); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			return " If it is JSON, use JSON.parse first."
		}
	case isObject && has(e.VM.NewArray()):
		if list := e.suggestList(parent, value); list != "" {
			return list
		}
	case e.class(value) == "Map":
		return " Read a Map with get(key)."
	case isObject:
		keys := object.Keys()
		if nearest := didYouMean(parent, key, keys); nearest != "" {
			return nearest
		}
		for _, outer := range keys[:min(len(keys), maxKeys)] {
			if inner, state := e.read(object, outer); state == present && has(inner) {
				return suggest(parent, outer, key)
			}
		}
	}
	if other := foreignMethod(key); other != "" {
		if _, state := e.read(value, other); state != missing {
			return suggest(parent, other)
		}
	}
	if key == "get" && isObject {
		return " Read an object with [key]."
	}
	return didYouMean(parent, key, e.methods(value))
}

// suggestList says how to get a list from a value that is none.
func (e *explainer) suggestList(text string, value goja.Value) string {
	object, ok := value.(*goja.Object)
	switch {
	case !ok || isProxy(object) || realm.IsFunction(object):
		return ""
	case realm.IsPromise(object):
		return " Put await before the call that made it."
	case e.isIterable(object):
		return " Make an array of it with [..." + text + "]."
	}
	keys := object.Keys()
	lists := slices.DeleteFunc(keys[:min(len(keys), maxKeys)], func(key string) bool {
		member, state := e.read(object, key)
		return state != present || !isArray(member)
	})
	if len(lists) == 1 {
		return suggest(text, lists[0])
	}
	if len(lists) == 0 && e.class(object) == "Object" {
		return " To go through it, use Object.values or Object.entries."
	}
	return ""
}

// methods lists a value's names that are not data, less those that every object has.
func (e *explainer) methods(value goja.Value) []string {
	object := value.ToObject(e.VM)
	if isArray(value) || goja.IsString(value) {
		object = object.Prototype()
	}
	var names []string
	for ; object != nil && !isProxy(object) && object.Prototype() != nil; object = object.Prototype() {
		names = append(names, object.GetOwnPropertyNames()...)
	}
	return names
}

// foreignMethod gives JavaScript's name for a method of another language.
func foreignMethod(name string) string {
	return map[string]string{
		"append": "push", "add": "push", "extend": "push", "push": "add", "contains": "includes", "includes": "has", "has": "includes",
		"strip": "trim", "lstrip": "trimStart", "rstrip": "trimEnd", "lower": "toLowerCase", "upper": "toUpperCase",
		"size": "length", "count": "length", "len": "length", "length": "size", "put": "set", "remove": "delete", "index": "indexOf",
		"sum": "reduce", "any": "some", "all": "every", "first": "at", "last": "at", "flatten": "flat",
	}[name]
}
