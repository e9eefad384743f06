package jsonvm

import (
	"slices"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// shape is the keys of records that are not views of a text. Records share it, so it never changes.
type shape struct {
	keys []string
	// next is the shape that adding or deleting changed last led to: a loop changes each row alike.
	next    *shape
	changed string
	// steps counts the shapes that led here, which may all be keeping it alive.
	steps int
}

// toggle returns the shape that has a key if this one lacks it, and lacks it if this one has it.
func (s *shape) toggle(key string) *shape {
	if s.next != nil && s.changed == key {
		return s.next
	}
	keys := slices.DeleteFunc(append(make([]string, 0, len(s.keys)+1), s.keys...), func(other string) bool { return other == key })
	next := &shape{keys: keys}
	if len(keys) == len(s.keys) {
		next.keys, next.next, next.changed = append(keys, key), s, key
	}
	// A record that gains and loses keys for ever must not leave a chain behind it.
	if s.steps < 2*maxRecordKeys {
		s.next, s.changed, next.steps = next, key, s.steps+1
	}
	return next
}

// Member is a key with its value.
type Member struct {
	Key   string
	Value Value
}

// Builder makes objects. Those with the same keys as the one before share them. The zero Builder works.
type Builder struct{ last *shape }

// Build returns a plain object. Of members with one key, the first gives the place and the last the value.
func (b *Builder) Build(c *Codec, members []Member) Value {
	if c.ordinary {
		object := c.realm.CreateObject(nil)
		for _, each := range members {
			define(object, each.Key, c.Box(each.Value))
		}
		realm.Must(object.SetPrototype(c.objects))
		return Value{ref: object}
	}
	r := &Record{document: &c.blank}
	b.fill(r, members)
	return Value{ref: r}
}

func (b *Builder) fill(r *Record, members []Member) {
	if b.last == nil || !slices.EqualFunc(b.last.keys, members, func(key string, each Member) bool { return key == each.Key }) {
		r.shape, r.values = &r.document.codec.empty, make([]Value, 0, min(len(members), maxRecordKeys))
		for _, each := range members {
			r.Store(each.Key, each.Value)
		}
		if r.large == nil {
			b.last = r.shape
		}
		return
	}
	r.shape, r.values = b.last, make([]Value, len(members))
	for i := range members {
		r.values[i] = members[i].Value
	}
}
