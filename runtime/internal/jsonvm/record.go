package jsonvm

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// Record is a plain object that costs a tenth of goja's, whose properties are in a map. It has one of three forms:
// a view of a text, which decodes each member on first use; a shape with values; or, once its keys do not fit a
// shape, one of goja's objects after all.
type Record struct {
	document *document
	at       uint32
	// firstSlot and first hold the first member of a view that had to be kept: most programs read few members of a
	// row, and one needs no slice.
	firstSlot uint8
	// unkept counts goja's reads whose values were too cheap to keep.
	unkept uint8
	// isBare says that it has no prototype.
	isBare bool
	first  any
	values []Value

	shape *shape
	large *goja.Object
	// object is how goja sees the record, once it has.
	object *goja.Object
}

func (r *Record) isView() bool { return r.shape == nil && r.large == nil }

// IsLarge reports whether the record's keys no longer fit a shape.
func (r *Record) IsLarge() bool { return r.large != nil }

// find returns a key's slot, or -1, and for a view its place on the tape.
func (r *Record) find(key string) (slot, at int) {
	if r.shape != nil {
		return slices.Index(r.shape.keys, key), 0
	}
	return r.document.find(int(r.at), key)
}

func (d *document) find(object int, key string) (slot, at int) {
	tape := d.tape
	at = object + 1
	for slot := range int(tape[object].members) {
		n := &tape[at]
		if int(n.keyLen) == len(key) && sameBytes(d.text[n.key-d.base:], key) {
			return slot, at
		}
		at += n.span()
	}
	return -1, -1
}

// sameBytes reports whether a text starts with a key. For so few bytes, that is quicker than a call.
func sameBytes(text, key string) bool {
	for i := range len(key) {
		if text[i] != key[i] {
			return false
		}
	}
	return true
}

func (d *document) key(n *node) string { return d.slice(n.key, n.key+uint32(n.keyLen)) }

// each visits the members of a view or a shape in order.
func (r *Record) each(visit func(key string, slot, at int)) {
	if r.shape != nil {
		for slot, key := range r.shape.keys {
			visit(key, slot, 0)
		}
		return
	}
	d, at := r.document, int(r.at)+1
	for slot := range int(d.tape[r.at].members) {
		visit(d.key(&d.tape[at]), slot, at)
		at += d.tape[at].span()
	}
}

// kept returns a member's value, or an absent one if it is still only in the text.
func (r *Record) kept(slot int) Value {
	switch {
	case r.values != nil:
		return r.values[slot]
	case int(r.firstSlot) == slot:
		return Value{ref: r.first}
	}
	return Value{}
}

func (r *Record) keep(slot int, value Value) {
	if r.values == nil {
		if value.bits == 0 && (r.first == nil || int(r.firstSlot) == slot) {
			r.firstSlot, r.first = uint8(slot), value.ref
			return
		}
		r.values = make([]Value, r.document.tape[r.at].members)
		r.values[r.firstSlot], r.first = Value{ref: r.first}, nil
	}
	r.values[slot] = value
}

// member returns a value that may be Held.
func (r *Record) member(slot, at int) Value {
	value := r.kept(slot)
	if value.IsAbsent() {
		if value = r.document.light(at); !r.document.tape[at].isFree() {
			r.keep(slot, value)
		}
	}
	return value
}

// Load returns one of the record's own members, or an absent value.
func (r *Record) Load(key string) Value {
	c := r.document.codec
	if r.large != nil {
		return c.Of(r.large.Get(key))
	}
	slot, at := r.find(key)
	if slot < 0 {
		return Value{}
	}
	if value := r.kept(slot); !value.IsAbsent() {
		return c.Lighten(value)
	}
	if r.document.tape[at].isFree() {
		return r.document.light(at)
	}
	return r.member(slot, at)
}

// Inner gives record[outer][inner] without making the object between, if that has not been made yet and the value
// is a plain scalar. Otherwise it returns an absent value.
func (r *Record) Inner(outer, inner string) Value {
	if !r.isView() {
		return Value{}
	}
	d := r.document
	slot, at := d.find(int(r.at), outer)
	if slot < 0 || !r.kept(slot).IsAbsent() || !d.isRecord(at) {
		return Value{}
	}
	if slot, at = d.find(at, inner); slot < 0 || !d.tape[at].isFree() {
		return Value{}
	}
	return d.light(at)
}

// AppendMembers adds the record's members to a list. Their values may be Held.
func (r *Record) AppendMembers(members []Member) []Member {
	if r.large != nil {
		return AppendMembers(members, r.large)
	}
	r.each(func(key string, slot, at int) { members = append(members, Member{key, r.member(slot, at)}) })
	return members
}

// AppendMembers adds an object's own enumerable properties whose keys are strings to a list. Their values are Held.
func AppendMembers(members []Member, object *goja.Object) []Member {
	for _, key := range object.Keys() {
		members = append(members, Member{key, Held(orUndefined(object.Get(key)))})
	}
	return members
}

// Store sets a member.
func (r *Record) Store(key string, value Value) {
	c := r.document.codec
	if r.large == nil {
		if slot, _ := r.find(key); slot >= 0 {
			r.keep(slot, value)
			return
		}
		if r.leaveText(); fitsRecord(key, len(r.values)+1) {
			r.shape, r.values = r.shape.toggle(key), append(r.values, value)
			return
		}
		large := c.realm.CreateObject(nil)
		for slot, key := range r.shape.keys {
			define(large, key, c.Box(r.values[slot]))
		}
		r.large, r.shape, r.values = large, nil, nil
	}
	define(r.large, key, c.Box(value))
}

// Remove deletes a member.
func (r *Record) Remove(key string) {
	if r.large != nil {
		realm.Must(r.large.Delete(key))
	} else if slot, _ := r.find(key); slot >= 0 {
		r.leaveText()
		r.shape, r.values = r.shape.toggle(key), slices.Delete(r.values, slot, slot+1)
	}
}

// leaveText gives a view a shape.
func (r *Record) leaveText() {
	if c := r.document.codec; r.isView() {
		c.members = r.AppendMembers(c.members[:0])
		r.document, r.first = &c.blank, nil
		c.views.fill(r, c.members)
	}
}

// Keys lists the record's keys in order.
func (r *Record) Keys() []string {
	switch {
	case r.large != nil:
		return r.large.Keys()
	case r.shape != nil:
		return slices.Clone(r.shape.keys)
	}
	keys := make([]string, r.document.tape[r.at].members)
	r.each(func(key string, slot, _ int) { keys[slot] = key })
	return keys
}
