package jsonvm

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// Inner gives object[outer][inner] without making the object between, if that has
// not been made yet and the value is a short scalar. Otherwise it returns nil.
func Inner(object *goja.Object, outer, inner string) goja.Value {
	r := unedited(object)
	if r == nil {
		return nil
	}
	slot, at := r.find(outer)
	if slot < 0 || r.decoded(slot) != nil || !r.document.isRecord(at) {
		return nil
	}
	if slot, at = r.document.find(at, inner); slot < 0 || !r.document.tape[at].isCheap() {
		return nil
	}
	return r.document.value(at, nil)
}

// EachMember visits an object's own enumerable properties whose keys are strings.
func EachMember(object *goja.Object, visit func(key string, value goja.Value)) {
	if r := unedited(object); r != nil {
		r.each(func(key string, slot, at int) { visit(key, r.member(slot, at)) })
		return
	}
	for _, key := range object.Keys() {
		visit(key, orUndefined(object.Get(key)))
	}
}

// unedited returns the record behind an object, if its keys are still those of its text.
func unedited(object *goja.Object) *record {
	if object.ExportType() == recordType {
		if r := object.Export().(*record); r.edited == nil {
			return r
		}
	}
	return nil
}

// Builder makes records from members. Those with the same keys as the one before share them.
type Builder struct {
	keys   []string
	values []goja.Value
	layout *document
}

// Reset starts a new record.
func (b *Builder) Reset() { b.keys, b.values = b.keys[:0], b.values[:0] }

// Add sets a member. It returns false for a key that a record cannot have.
func (b *Builder) Add(key string, value goja.Value) bool {
	if at := slices.Index(b.keys, key); at >= 0 {
		b.values[at] = value
		return true
	}
	b.keys, b.values = append(b.keys, key), append(b.values, value)
	return fitsRecord(key, len(b.keys))
}

// Build returns the record, or nil if the program must have ordinary objects.
func (b *Builder) Build(c *Codec) *goja.Object {
	if c.ordinary {
		return nil
	}
	if b.layout == nil || !slices.EqualFunc(b.layout.tape[1:], b.keys, func(n node, key string) bool { return b.layout.key(&n) == key }) {
		// A document with keys only: every value is in the record from the start.
		b.layout = &document{codec: c, text: "{" + strings.Join(b.keys, ""), tape: []node{{members: uint8(len(b.keys))}}}
		at := len("{")
		for _, key := range b.keys {
			b.layout.tape = append(b.layout.tape, node{key: uint32(at), keyLen: uint8(len(key))})
			at += len(key)
		}
	}
	return c.realm.NewDynamicObject(&record{document: b.layout, values: slices.Clone(b.values)})
}
