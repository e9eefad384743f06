package intl

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl/output"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// stateKey is where an instance keeps its slot.
var stateKey = goja.NewSymbol("Intl")

// slot wraps an instance's state. It has nothing exported, so a program can reach nothing through it.
type slot struct {
	state any
	bound goja.Value // format or compare, once it has been read
}

func slotOf(value goja.Value) *slot {
	if object, ok := value.(*goja.Object); ok {
		if held, ok := defined(object.GetSymbol(stateKey)).Export().(*slot); ok {
			return held
		}
	}
	return &slot{}
}

// class is one of Intl's constructors, whose instances hold a T.
type class[T any] struct {
	b                      *binding // not embedded: each T would link a copy of all its methods
	name                   string
	constructor, prototype *goja.Object
}

// newClass adds a constructor to Intl. create makes the state from its two arguments.
func newClass[T any](b *binding, intl *goja.Object, name string, create func(first, second goja.Value) T) *class[T] {
	c := &class[T]{b: b, name: "Intl." + name}
	c.constructor = b.ToValue(func(call goja.ConstructorCall) *goja.Object {
		instance := call.This
		if call.NewTarget == nil {
			instance = b.CreateObject(c.prototype) // called without new, as in Intl.DateTimeFormat(): this is Intl
		}
		return c.hold(instance, create(call.Argument(0), call.Argument(1)))
	}).(*goja.Object)
	c.prototype = c.constructor.Get("prototype").(*goja.Object)
	realm.Must(c.constructor.DefineDataProperty("name", b.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	realm.Must(intl.DefineDataProperty(name, c.constructor, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	b.setTag(c.prototype, c.name)
	return c
}

// newService adds a constructor that takes locales and options.
func newService[T any](b *binding, intl *goja.Object, name string, create func(*wish, options) T, resolved func(T, record)) *class[T] {
	c := newClass(b, intl, name, func(locales, given goja.Value) T { return create(b.wish(locales), b.options("Intl."+name, given)) })
	b.Method(c.constructor, "supportedLocalesOf", 1, b.supportedLocalesOf)
	c.method("resolvedOptions", 0, func(state T, _ goja.FunctionCall) goja.Value {
		object := b.NewObject()
		resolved(state, record{object})
		return object
	})
	return c
}

func (c *class[T]) hold(instance *goja.Object, state T) *goja.Object {
	realm.Must(instance.DefineDataPropertySymbol(stateKey, c.b.ToValue(&slot{state: state}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return instance
}

func (c *class[T]) receiver(call goja.FunctionCall, member string) (T, *slot) {
	held := slotOf(call.This)
	state, ok := held.state.(T)
	if !ok {
		panic(c.b.Errorf("TypeError", "Method %s.prototype.%s called on incompatible receiver; call it on its object, as in x => object.%[2]s(x)", c.name, member))
	}
	return state, held
}

func (c *class[T]) method(name string, length int, body func(T, goja.FunctionCall) goja.Value) {
	c.b.Method(c.prototype, name, length, func(call goja.FunctionCall) goja.Value {
		state, _ := c.receiver(call, name)
		return body(state, call)
	})
}

func (c *class[T]) getter(name string, get func(T, *slot) goja.Value) {
	function := c.b.Func("get "+name, 0, func(call goja.FunctionCall) goja.Value { return get(c.receiver(call, name)) })
	realm.Must(c.prototype.DefineAccessorProperty(name, function, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// boundMethod adds a method that works apart from its instance, as in sort(collator.compare).
func (c *class[T]) boundMethod(name string, length int, body func(T, goja.FunctionCall) goja.Value) {
	c.getter(name, func(state T, held *slot) goja.Value {
		if held.bound == nil {
			held.bound = c.b.Func("", length, func(call goja.FunctionCall) goja.Value { return body(state, call) })
		}
		return held.bound
	})
}

// formatMethods adds name, with add, and name+"ToParts". Parts give their origin under originKey.
func (c *class[T]) formatMethods(add func(string, int, func(T, goja.FunctionCall) goja.Value), name string, length int, originKey string,
	write func(T, goja.FunctionCall, *output.Text),
) {
	add(name, length, func(state T, call goja.FunctionCall) goja.Value {
		write(state, call, &c.b.text)
		return c.b.takeText()
	})
	c.method(name+"ToParts", length, func(state T, call goja.FunctionCall) goja.Value {
		write(state, call, &c.b.text)
		parts := c.b.text.Parts()
		c.b.text.Reset()
		objects := make([]any, len(parts))
		for i, part := range parts {
			object := record{c.b.NewObject()}
			object.always("type", part.Type)
			object.always("value", part.Value)
			object.set(originKey, part.Origin)
			objects[i] = object.object
		}
		return c.b.NewArray(objects...)
	})
}

// takeText returns what a formatter wrote. All calls share one buffer, so they
// read their arguments, which can run the program's code, before they write.
func (b *binding) takeText() goja.Value {
	defer b.text.Reset()
	return b.ToValue(b.text.String())
}

func (b *binding) setTag(object *goja.Object, tag string) {
	realm.Must(object.DefineDataPropertySymbol(goja.SymToStringTag, b.ToValue(tag), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// record is a plain object that is being filled in.
type record struct{ object *goja.Object }

func (r record) always(name string, value any) { realm.Must(r.object.Set(name, value)) }

// set leaves out an empty value.
func (r record) set(name, value string) {
	if value != "" {
		r.always(name, value)
	}
}

func arrayOf[T any](b *binding, items []T) *goja.Object {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return b.NewArray(values...)
}

// optional gives undefined for empty text.
func (b *binding) optional(text string) goja.Value {
	if text == "" {
		return goja.Undefined()
	}
	return b.ToValue(text)
}

// defined turns the nil that goja gives for a missing property into undefined.
func defined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// toString converts as JavaScript does, and keeps lone surrogates.
func (b *binding) toString(value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	if _, ok := value.(*goja.Symbol); ok {
		panic(b.Errorf("TypeError", "Cannot convert a Symbol value to a string"))
	}
	return b.ToValue(value.String()).(goja.String)
}
