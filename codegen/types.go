package codegen

import (
	"encoding/binary"
	"slices"
	"strings"
)

type kind uint8

const (
	plain        kind = iota // text is the type: a keyword or a literal
	array                    // of members[0]
	tuple                    // of fields, then any number of rest
	object                   // with fields, and rest under any other key
	union                    // of members
	intersection             // of members
	described                // members[0], with text as its description
	constrained              // members[0], with text as its default, range and the like
	recursive                // body, which may contain this type; text identifies it
)

// A tsType is a TypeScript type. A typeTable holds one of each, so equal types are the same pointer,
// whichever tools they come from. That is how shared shapes are found.
type tsType struct {
	kind    kind
	text    string
	members []*tsType
	fields  []field
	rest    *tsType
	body    *tsType

	id             int // above those of its parts, body aside
	holdsRecursive bool
	height         int
	hint           string   // what to call it, should it get a name
	keys           []string // the first few that it is used under, from which it gets a hint if it has none
	isGroup        bool     // of fields that several objects have
	name           string
}

type field struct {
	name     string
	optional bool
	value    *tsType
}

func (f field) key() string {
	if f.optional {
		return propertyKey(f.name) + "?"
	}
	return propertyKey(f.name)
}

// parts yields the types that t is written with.
func (t *tsType) parts(yield func(*tsType) bool) {
	for _, m := range t.members {
		if !yield(m) {
			return
		}
	}
	for _, f := range t.fields {
		if !yield(f.value) {
			return
		}
	}
	if t.rest != nil {
		yield(t.rest)
	}
}

func (t *tsType) isNote() bool { return t.kind == described || t.kind == constrained }

// bare returns t without its comments.
func (t *tsType) bare() *tsType {
	for t.isNote() {
		t = t.members[0]
	}
	return t
}

func (t *tsType) is(text string) bool { return t.kind == plain && t.text == text }

func (t *tsType) isEmptyObject() bool { return t.kind == object && len(t.fields) == 0 && t.rest == nil }

// The keywords that stand for "any value", "any object" and "a whole number".
const (
	anyValue  = "any"
	anyObject = "object"
	integer   = "int"
)

type typeTable struct {
	all   []*tsType
	byKey map[string]*tsType
	key   []byte
}

func newTypeTable() *typeTable { return &typeTable{byKey: map[string]*tsType{}} }

func (table *typeTable) intern(t tsType) *tsType {
	key := append(table.key[:0], byte(t.kind))
	key = appendText(key, t.text)
	key = binary.AppendUvarint(key, uint64(len(t.fields)))
	for _, f := range t.fields {
		key = appendText(key, f.name)
		if f.optional {
			key = append(key, '?')
		} else {
			key = append(key, '!')
		}
	}
	for part := range t.parts {
		key = binary.AppendUvarint(key, uint64(part.id))
		t.height = max(t.height, part.height+1)
		t.holdsRecursive = t.holdsRecursive || part.holdsRecursive || part.kind == recursive
	}
	table.key = key
	if known := table.byKey[string(key)]; known != nil {
		return known
	}
	added := t
	added.id = len(table.all)
	table.all = append(table.all, &added)
	table.byKey[string(key)] = &added
	return &added
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

func (table *typeTable) plain(text string) *tsType {
	return table.intern(tsType{kind: plain, text: text})
}

// A note is the comment beside a type.
type note struct{ description, constraints string }

func (n note) String() string {
	switch {
	case n.constraints == "":
		return n.description
	case n.description == "":
		return n.constraints
	case strings.HasSuffix(n.description, "."):
		return n.description + " " + n.constraints
	case strings.Contains(n.description, "\n"):
		return n.description + "\n(" + n.constraints + ")"
	}
	return n.description + " (" + n.constraints + ")"
}

// annotate puts the description inside the constraints: tools often share one and differ in the other.
func (table *typeTable) annotate(t *tsType, n note) *tsType {
	if n.description != "" {
		t = table.intern(tsType{kind: described, text: n.description, members: []*tsType{t}})
	}
	if n.constraints != "" {
		t = table.intern(tsType{kind: constrained, text: n.constraints, members: []*tsType{t}})
	}
	return t
}

// split takes the comments off t. Those under a name stay there.
func (t *tsType) split() (*tsType, note) {
	var n note
	for t.isNote() && t.name == "" {
		n.take(t)
		t = t.members[0]
	}
	return t, n
}

func (n *note) take(t *tsType) {
	switch {
	case t.kind == constrained:
		n.constraints = join(n.constraints, ", ", t.text)
	case !strings.Contains(n.description, t.text):
		n.description = join(n.description, "\n", t.text)
	}
}

func join(a, separator, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}

// flatten lists the distinct members of a union or an intersection, less those that change nothing.
func flatten(k kind, members []*tsType, neutral string) []*tsType {
	var flat []*tsType
	seen := map[*tsType]bool{}
	for _, m := range members {
		inner := []*tsType{m}
		// A long list stays whole: copying it into each type that extends it would take quadratic space.
		if m.kind == k && len(m.members) <= 8 {
			inner = m.members
		}
		for _, t := range inner {
			if !seen[t] && !t.is(neutral) {
				seen[t] = true
				flat = append(flat, t)
			}
		}
	}
	return flat
}

func (table *typeTable) union(members ...*tsType) *tsType {
	if len(members) == 1 {
		return members[0]
	}
	members = flatten(union, members, "never")
	has := func(text string) bool {
		return slices.ContainsFunc(members, func(t *tsType) bool { return t.is(text) })
	}
	if has(anyValue) {
		// The others stay only for what their comments and shapes tell.
		members = slices.DeleteFunc(members, func(t *tsType) bool { return t.kind == plain && !t.is(anyValue) })
	}
	if has("number") {
		members = slices.DeleteFunc(members, func(t *tsType) bool { return t.is(integer) })
	}
	switch {
	case len(members) == 0:
		return table.plain("never")
	case len(members) == 1:
		return members[0]
	case len(members) == 2 && members[0].isNote() && members[1].is("null"):
		// The comment on a nullable value reads as one on the whole.
		t, n := members[0].split()
		return table.annotate(table.union(t, members[1]), n)
	}
	return table.intern(tsType{kind: union, members: members})
}

func (table *typeTable) intersection(members ...*tsType) *tsType {
	if len(members) == 1 {
		return members[0]
	}
	// In TypeScript any&T is any, so a member that is only a comment gives it to the whole.
	var comment note
	members = slices.DeleteFunc(flatten(intersection, members, anyValue), func(t *tsType) bool {
		if !t.bare().is(anyValue) {
			return false
		}
		for ; t.isNote(); t = t.members[0] {
			comment.take(t)
		}
		return true
	})
	if slices.ContainsFunc(members, func(t *tsType) bool { return t.bare().kind == object }) {
		members = slices.DeleteFunc(members, func(t *tsType) bool { return t.is(anyObject) })
	}
	switch len(members) {
	case 0:
		return table.annotate(table.plain(anyValue), comment)
	case 1:
		return table.annotate(members[0], comment)
	}
	return table.annotate(table.intern(tsType{kind: intersection, members: members}), comment)
}
