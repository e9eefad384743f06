package node

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// maxCloneDepth is more than Node's stack allows, and keeps Go's small.
const maxCloneDepth = 10_000

func loadStructuredClone(r *realm.Realm) goja.Value {
	plain := r.NewObject().Prototype()
	return r.Func("structuredClone", 1, func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) == 0 {
			panic(codedError(r, "TypeError", "ERR_MISSING_ARGS", "The value argument must be specified"))
		}
		c := &cloner{r: r, plain: plain, copies: map[*goja.Object]*goja.Object{}}
		copied := c.clone(call.Argument(0))
		if options, ok := call.Argument(1).(*goja.Object); ok {
			invoke(r, "clone", "detach", options)
		}
		return copied
	})
}

// cloner copies arrays and ordinary objects itself, and leaves the rarer kinds to clone.js.
type cloner struct {
	r      *realm.Realm
	plain  *goja.Object // Object.prototype
	copies map[*goja.Object]*goja.Object
	depth  int
}

func (c *cloner) clone(value goja.Value) goja.Value {
	if _, ok := value.(*goja.Symbol); ok {
		return invoke(c.r, "clone", "refuse", value)
	}
	object, ok := value.(*goja.Object)
	if !ok {
		return value
	}
	if copied := c.copies[object]; copied != nil {
		return copied
	}
	if c.depth++; c.depth > maxCloneDepth {
		panic(c.r.Errorf("RangeError", "Maximum call stack size exceeded"))
	}
	defer func() { c.depth-- }()

	switch kind := kindOf(object); {
	case kind == "Array":
		return c.array(object)
	case kind != "Object" || object.Prototype() != c.plain:
		if copied := c.builtIn(object); !goja.IsUndefined(copied) {
			return copied
		}
	}
	return c.fields(object, c.r.NewObject(), object.Keys())
}

// builtIn returns undefined for an instance of an ordinary class.
func (c *cloner) builtIn(object *goja.Object) goja.Value {
	remember := func(call goja.FunctionCall) goja.Value {
		c.copies[object] = call.Argument(0).(*goja.Object)
		return call.Argument(0)
	}
	clone := func(call goja.FunctionCall) goja.Value { return c.clone(call.Argument(0)) }
	return invoke(c.r, "clone", "builtIn", object, c.r.ToValue(remember), c.r.ToValue(clone))
}

func (c *cloner) array(array *goja.Object) goja.Value {
	keys, length := array.Keys(), array.Get("length").ToInteger()
	dense := length == 0 || length <= int64(len(keys)) && keys[length-1] == strconv.FormatInt(length-1, 10)
	if !dense {
		copied := c.r.NewArray()
		realm.Must(copied.Set("length", length))
		return c.fields(array, copied, keys)
	}
	items := make([]any, length)
	for i := range items {
		items[i] = array.GetIdx(int64(i))
	}
	copied := c.r.NewArray(items...)
	c.copies[array] = copied
	for i, item := range items {
		switch item.(type) {
		case *goja.Object, *goja.Symbol:
			realm.Must(copied.Set(keys[i], c.clone(item.(goja.Value))))
		}
	}
	return c.fields(array, copied, keys[length:])
}

func (c *cloner) fields(from, to *goja.Object, keys []string) goja.Value {
	c.copies[from] = to
	for _, key := range keys {
		// A getter may have deleted a later key.
		if value := from.Get(key); value != nil {
			realm.Must(to.DefineDataProperty(key, c.clone(value), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
	}
	return to
}
