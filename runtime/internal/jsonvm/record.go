package jsonvm

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// record is a JSON object that decodes each member on first use. It costs a
// tenth of goja's ordinary object, whose properties are in a map.
type record struct {
	document *document
	at       uint32
	// firstSlot and first hold the first member that was read: most programs
	// read few members of a row, and one needs no slice.
	firstSlot uint16
	// unkept counts the reads whose values were too cheap to keep.
	unkept uint16
	first  goja.Value
	values []goja.Value
	// edited takes over once a key has been added or deleted.
	edited *goja.Object
}

var recordType = reflect.TypeFor[*record]()

// find returns a key's place among the members and on the tape, or -1.
func (r *record) find(key string) (slot, at int) { return r.document.find(int(r.at), key) }

func (d *document) find(object int, key string) (slot, at int) {
	at = object + 1
	for slot := range int(d.tape[object].members) {
		n := &d.tape[at]
		if int(n.keyLen) == len(key) && d.key(n) == key {
			return slot, at
		}
		at += n.span()
	}
	return -1, -1
}

func (d *document) key(n *node) string { return d.slice(n.key, n.key+uint32(n.keyLen)) }

// each visits the members in order.
func (r *record) each(visit func(key string, slot, at int)) {
	d := r.document
	at := int(r.at) + 1
	for slot := range int(d.tape[r.at].members) {
		visit(d.key(&d.tape[at]), slot, at)
		at += d.tape[at].span()
	}
}

// decoded returns a member's value, or nil if nothing has read or set it.
func (r *record) decoded(slot int) goja.Value {
	switch {
	case r.first != nil && int(r.firstSlot) == slot:
		return r.first
	case r.values != nil:
		return r.values[slot]
	}
	return nil
}

func (r *record) keep(slot int, value goja.Value) {
	if r.first == nil || int(r.firstSlot) == slot {
		r.firstSlot, r.first = uint16(slot), value
		return
	}
	if r.values == nil {
		r.values = make([]goja.Value, r.document.tape[r.at].members)
	}
	r.values[slot] = value
}

func (r *record) member(slot, at int) goja.Value {
	value := r.decoded(slot)
	if value != nil {
		return value
	}
	value = r.document.value(at, nil)
	// Most rows are read once. Decoding a number or a word again costs less than room to keep it.
	const fewReads = 4
	if r.values == nil && r.unkept < fewReads && r.document.tape[at].isCheap() {
		r.unkept++
	} else {
		r.keep(slot, value)
	}
	return value
}

func (r *record) edit() *goja.Object {
	if r.edited == nil {
		edited := r.document.codec.realm.CreateObject(nil)
		r.each(func(key string, slot, at int) { define(edited, key, r.member(slot, at)) })
		r.edited, r.first, r.values = edited, nil, nil
	}
	return r.edited
}

func (r *record) Get(key string) (value goja.Value) {
	if r.edited != nil {
		value = r.edited.Get(key)
	} else if slot, at := r.find(key); slot >= 0 {
		value = r.member(slot, at)
	}
	// The language itself looks for these two on any value.
	if value == nil && key != "then" && key != "toJSON" {
		r.document.codec.missedIn, r.document.codec.missedKey = r, key
	}
	return value
}

func (r *record) Has(key string) bool {
	if r.edited != nil {
		return r.edited.Get(key) != nil
	}
	slot, _ := r.find(key)
	return slot >= 0
}

func (r *record) Set(key string, value goja.Value) bool {
	if r.edited == nil {
		if slot, _ := r.find(key); slot >= 0 {
			r.keep(slot, value)
			return true
		}
	}
	define(r.edit(), key, value)
	return true
}

func (r *record) Delete(key string) bool {
	if r.Has(key) {
		realm.Must(r.edit().Delete(key))
	}
	return true
}

func (r *record) Keys() []string {
	if r.edited != nil {
		return r.edited.Keys()
	}
	keys := make([]string, r.document.tape[r.at].members)
	r.each(func(key string, slot, _ int) { keys[slot] = key })
	return keys
}

// LastMiss returns the last key that the program looked for in vain in a decoded
// object, and the keys that the object has. It returns "" if there was none.
func (c *Codec) LastMiss() (key string, keys []string) {
	if c.missedIn == nil {
		return "", nil
	}
	return c.missedKey, c.missedIn.Keys()
}
