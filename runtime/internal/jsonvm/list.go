package jsonvm

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// List is an array that is a Go slice until it is boxed, and goja's array from then on.
// goja's arrays each cost a map, which is most of the work for a short one.
type List struct {
	items []Value // absent for a hole
	array *goja.Object
	// groups holds the named groups, if the list is a match that has some.
	groups *Record
}

// NewList returns a list that keeps the slice.
func NewList(items []Value) Value { return Value{ref: &List{items: items}} }

// ListOf returns a view of one of goja's arrays.
func ListOf(array *goja.Object) List { return List{array: array} }

// CopyList returns a list of a copy of the items.
func CopyList(items ...Value) Value {
	list := roomFor(len(items))
	list.items = append(list.items, items...)
	return Value{ref: list}
}

// roomFor returns an empty list, which is one allocation if it is to be short.
func roomFor(length int) *List {
	type pair struct {
		List
		room [2]Value
	}
	if length > len(pair{}.room) {
		return &List{items: make([]Value, 0, length)}
	}
	made := new(pair)
	made.items = made.room[:0]
	return &made.List
}

// Name gives a new list a match's named groups.
func (b *Builder) Name(c *Codec, match *List, groups []Member) {
	match.groups = &Record{document: &c.blank, isBare: true}
	b.fill(match.groups, groups)
}

// Groups returns what Name gave a list, or an absent value.
func (l *List) Groups() Value {
	if l.groups == nil {
		return Value{}
	}
	return Value{ref: l.groups}
}

// Array returns the list's array, or nil if it has not been boxed.
func (l *List) Array() *goja.Object { return l.array }

// Len is the list's length.
func (l *List) Len() int {
	if l.array != nil {
		return int(l.array.Get("length").ToInteger())
	}
	return len(l.items)
}

// IsSparse reports whether a list looks to be mostly holes, for which goja takes no room.
func (l *List) IsSparse() bool {
	const long = 1 << 10
	length := l.Len()
	return length > long && l.Stored(length/2).IsAbsent()
}

// Stored returns an item, which may be Held. It is absent at a hole and past the end.
func (l *List) Stored(index int) Value {
	switch {
	case l.array != nil:
		return Held(l.array.GetIdx(int64(index)))
	case uint(index) < uint(len(l.items)):
		return l.items[index]
	}
	return Value{}
}

// Set changes an item or adds one at the end, and reports whether it could.
func (l *List) Set(c *Codec, index int, item Value) bool {
	if inner := item.List(); inner != nil { // Boxing could not follow a circle of lists.
		inner.box(c)
	}
	switch {
	case l.array != nil:
		return l.array.Set(strconv.Itoa(index), c.Box(item)) == nil
	case index == len(l.items):
		l.items = append(l.items, item)
	default:
		l.items[index] = item
	}
	return true
}

// Replace gives the list other items, and reports whether it could. A list that is new among them must be boxed.
func (l *List) Replace(c *Codec, items []Value) bool {
	if l.array == nil {
		l.items = items
		return true
	}
	l.Truncate(0)
	for i, item := range items {
		if !l.Set(c, i, item) {
			return false
		}
	}
	return l.Len() == len(items)
}

// Truncate drops the items from an index on.
func (l *List) Truncate(length int) {
	if l.array != nil {
		_ = l.array.Set("length", length) // If it is frozen, it has not grown.
	} else {
		l.items = l.items[:length]
	}
}

// box starts with the innermost lists, since a loop can nest them deeper than Go's stack goes.
func (l *List) box(c *Codec) *goja.Object {
	for waiting := append(make([]*List, 0, 8), l); l.array == nil; {
		count, last := len(waiting), waiting[len(waiting)-1]
		for _, item := range last.items {
			if inner := item.List(); inner != nil && inner.array == nil {
				waiting = append(waiting, inner)
			}
		}
		if len(waiting) == count {
			last.becomeArray(c)
			waiting = waiting[:count-1]
		}
	}
	return l.array
}

func (l *List) becomeArray(c *Codec) {
	if l.array != nil {
		return
	}
	floor := len(c.items)
	c.items = slices.Grow(c.items, len(l.items))
	for _, item := range l.items {
		boxed := c.Box(item)
		c.items = append(c.items, boxed)
	}
	l.array = c.realm.NewArray(c.items[floor:]...)
	clear(c.items[floor:])
	c.items = c.items[:floor]
	for i, item := range l.items {
		if item.IsAbsent() {
			realm.Must(l.array.Delete(strconv.Itoa(i)))
		}
	}
	if l.groups != nil {
		realm.Must(l.array.Set("groups", l.groups.box()))
	}
	l.items, l.groups = nil, nil
}

// ArrayPrototype returns the realm's Array.prototype.
func (c *Codec) ArrayPrototype() *goja.Object { return c.arrays }
