package jsonvm

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// revival is one JSON.parse with a reviver.
type revival struct {
	*Codec
	reviver  realm.Native
	contexts [2]Builder
}

// origin is where a value stands in the text. document is nil for one that the reviver has added.
type origin struct {
	document *document
	at       int
}

// members returns the origins of a container's members or items, by key.
func (o origin) members() map[string]origin {
	d, members := o.document, map[string]origin{}
	if d == nil || d.tape[o.at].flags&container == 0 {
		return nil
	}
	for member, end := o.at+1, o.at+d.tape[o.at].span(); member < end; member += d.tape[member].span() {
		if d.text[d.tape[o.at].start] == '{' {
			members[d.anyKey(member)] = origin{d, member}
		} else {
			members[strconv.Itoa(len(members))] = origin{d, member}
		}
	}
	return members
}

func (r *revival) revive(holder *goja.Object, key string, from origin, depth int) goja.Value {
	value := orUndefined(holder.Get(key))
	if object, ok := value.(*goja.Object); ok {
		if depth > maxDepth {
			panic(r.realm.Errorf("RangeError", "Maximum call stack size exceeded"))
		}
		var keys []string
		if isArray(object) {
			for i := range object.Get("length").ToInteger() {
				keys = append(keys, strconv.FormatInt(i, 10))
			}
		} else {
			keys = object.Keys()
		}
		origins := from.members()
		for _, key := range keys {
			// JSON.parse ignores a property that refuses the change.
			if revived := r.revive(object, key, origins[key], depth+1); goja.IsUndefined(revived) {
				_ = object.Delete(key)
			} else {
				_ = object.DefineDataProperty(key, revived, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
			}
		}
	}
	return r.reviver(goja.FunctionCall{This: holder, Arguments: []goja.Value{r.realm.ToValue(key), value, r.context(value, from)}})
}

// context is the reviver's third argument, which has the text of a scalar that is still as it was parsed.
func (r *revival) context(value goja.Value, from origin) goja.Value {
	if d := from.document; d != nil {
		if n := &d.tape[from.at]; n.flags&container == 0 && r.StrictlyEqual(r.Of(value), d.light(from.at)) {
			return r.Box(r.contexts[0].Build(r.Codec, []Member{{"source", r.Text(d.slice(n.start, n.extent))}}))
		}
	}
	return r.Box(r.contexts[1].Build(r.Codec, nil))
}
