package jsonvm

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

func (r *Record) box() *goja.Object {
	if r.object == nil {
		r.object = r.document.codec.realm.NewDynamicObject((*dynamic)(r))
		if r.isBare {
			realm.Must(r.object.SetPrototype(nil))
		}
	}
	return r.object
}

// dynamic is a Record as goja uses it.
type dynamic Record

var recordType = reflect.TypeFor[*dynamic]()

// recordOf returns the record behind an object, or nil. It has the record tell, because Export allocates.
func (c *Codec) recordOf(object *goja.Object) *Record {
	if object.ExportType() != recordType {
		return nil
	}
	c.asking = true
	object.Get("")
	return c.told
}

func (d *dynamic) Get(key string) goja.Value {
	r, c := (*Record)(d), d.document.codec
	if c.asking {
		c.asking, c.told = false, r
		return c.yes
	}
	value := r.boxed(key)
	// The language itself looks for these two on any value.
	if value == nil && key != "then" && key != "toJSON" {
		c.NoteMiss(r, key)
	}
	return value
}

func (r *Record) boxed(key string) goja.Value {
	if r.large != nil {
		return r.large.Get(key)
	}
	slot, at := r.find(key)
	if slot < 0 {
		return nil
	}
	value := r.kept(slot)
	if held := value.Other(); held != nil {
		return held
	}
	if value.IsAbsent() {
		value = r.document.light(at)
	}
	boxed := r.document.codec.Box(value)
	// Most rows are read once. Decoding a number or a word again costs less than room to keep it.
	const fewReads = 4
	if r.values == nil && r.unkept < fewReads && r.document.tape[at].isCheap() {
		r.unkept++
	} else {
		r.keep(slot, Held(boxed))
	}
	return boxed
}

func (d *dynamic) Has(key string) bool {
	if d.large != nil {
		return d.large.Get(key) != nil
	}
	slot, _ := (*Record)(d).find(key)
	return slot >= 0
}

func (d *dynamic) Set(key string, value goja.Value) bool {
	(*Record)(d).Store(key, Held(orUndefined(value)))
	return true
}

func (d *dynamic) Delete(key string) bool {
	(*Record)(d).Remove(key)
	return true
}

func (d *dynamic) Keys() (keys []string) { return (*Record)(d).Keys() }

// NoteMiss keeps a key that the program looked for in vain, for LastMiss.
func (c *Codec) NoteMiss(in *Record, key string) { c.missedIn, c.missedKey = in, key }

// LastMiss returns the last key that the program looked for in vain in a decoded
// object, and the keys that the object has. It returns "" if there was none.
func (c *Codec) LastMiss() (key string, keys []string) {
	if c.missedIn == nil {
		return "", nil
	}
	return c.missedKey, c.missedIn.Keys()
}
