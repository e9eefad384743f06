// Package jsonvm turns JSON text into VM values and back.
//
// Decoding checks the text in one pass, which leaves a tape of where each value
// is. An object is then a record: a view of the tape that decodes a member when
// the program first reads it. Integers beyond the safe range are BigInts in
// both directions.
package jsonvm

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

const (
	// smallText is the size up to which a text is scanned onto the codec's own tape.
	smallText = 4 << 10
	// maxShared bounds the text that a run's values may keep alive between them.
	// Past it, a program that keeps one row of each page keeps only that row.
	maxShared = 24 << 20
	// slightWaste is how much of its row a string may keep alive, to spare a copy.
	slightWaste = 256
	// bytesPerNode is what tool results typically have.
	bytesPerNode = 16
)

// Codec converts the values of one realm.
type Codec struct {
	realm *realm.Realm
	// ordinary turns records off.
	ordinary bool

	shared  int
	tape    []node
	items   []any // a stack of the arrays being built
	spare   *encoder
	interns [256]interned
	walks   walks

	// blank and empty are the document of records that have no text, and the shape with no keys.
	blank document
	empty shape
	// views gives shapes to the records that leave their text, with members as its room.
	views   Builder
	members []Member
	// asking has the next record that is read put itself in told.
	asking bool
	told   *Record

	yes, no         goja.Value
	arrays, objects *goja.Object // the prototypes
	// drained holds what iterators gave, since a run's value may be encoded twice.
	drained   map[*goja.Object][]goja.Value
	missedIn  *Record
	missedKey string
}

// New returns the codec of a realm whose program has not started, and makes it the realm's JSON.
func New(r *realm.Realm) *Codec {
	c := &Codec{realm: r, yes: r.ToValue(true), no: r.ToValue(false), arrays: r.NewArray().Prototype()}
	c.blank.codec, c.objects = c, c.arrays.Prototype()
	for _, word := range beyondRecords {
		r.WhenSpelled(word, func() { c.ordinary = true })
	}
	json := r.Get("JSON").(*goja.Object)
	r.Method(json, "parse", 2, c.parse)
	r.Method(json, "stringify", 3, c.stringify)
	return c
}

// beyondRecords holds a word of each thing that goja cannot do to a record:
// lock it, or give it an accessor, a hidden property or a symbol for a key.
// Code that holds one gets ordinary objects.
var beyondRecords = []string{
	"freeze", "seal", "preventExtensions", "definePropert", "__define", "Symbol", "inspect.custom", "promisify.custom", "captureStackTrace",
}

// HasRecords reports whether the program can be given records.
func (c *Codec) HasRecords() bool { return !c.ordinary }

// document is a text with its tape.
type document struct {
	codec *Codec
	text  string
	// base is where text starts, in the positions that the tape uses.
	base uint32
	// unshared says that values must not keep this text alive.
	unshared bool
	// isRow says that it is one row's own copy, which a short value must not keep alive.
	isRow bool
	tape  []node
}

func (d *document) slice(start, end uint32) string { return d.text[start-d.base : end-d.base] }

// Decode returns the value of JSON text, which it may keep. The error is a *SyntaxError.
func (c *Codec) Decode(text string) (goja.Value, error) {
	value, err := c.Parse(text)
	return c.Box(value), err
}

// Parse is Decode without the boxing.
func (c *Codec) Parse(text string) (Value, error) {
	_, value, err := c.parseDocument(text)
	return value, err
}

func (c *Codec) parseDocument(text string) (*document, Value, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	small := len(text) <= smallText
	s := scanner{text: text, tape: c.tape[:0]}
	if !small && text[0] != '"' {
		s.tape = make([]node, 0, len(text)/bytesPerNode)
	}
	if s.document(); s.err != nil {
		return nil, Value{}, s.err
	}
	if small {
		c.tape = s.tape
	}

	// The root record, its document and a short tape share one allocation: a log has one of each a line.
	root := &struct {
		document
		record Record
		tape   [3]node
	}{}
	root.codec, root.text, root.document.tape = c, text, s.tape
	if small || len(s.tape) < cap(s.tape)/2 {
		root.document.tape = append(root.tape[:0], s.tape...)
	}
	if c.shared += len(text); c.ordinary || c.shared > maxShared {
		if small {
			root.text, root.isRow = strings.Clone(text), c.shared > maxShared
		} else {
			root.unshared = true
		}
	}
	if !root.isRecord(0) {
		return &root.document, root.light(0), nil
	}
	root.record.document = &root.document
	return &root.document, Value{ref: &root.record}, nil
}

// light decodes the node at an index.
func (d *document) light(at int) Value {
	n := &d.tape[at]
	switch d.text[n.start-d.base] {
	case '"':
		raw := d.slice(n.start+1, n.extent-1)
		return d.codec.string(raw, n.flags&escaped != 0, d.unshared || d.isRow && len(d.text) > 4*len(raw)+slightWaste)
	case '{':
		if !d.isRecord(at) {
			return Value{ref: d.object(at)}
		}
		return Value{ref: &Record{document: d, at: uint32(at)}}
	case '[':
		return d.array(at)
	case 't':
		return Boolean(true)
	case 'f':
		return Boolean(false)
	case 'n':
		return Null()
	}
	return d.codec.number(d.slice(n.start, n.extent))
}

func (d *document) isRecord(at int) bool {
	n := &d.tape[at]
	return !d.codec.ordinary && n.flags&irregular == 0 && d.text[n.start-d.base] == '{'
}

// part decodes a member of a collection, which a program may well keep without the rest.
func (d *document) part(at int) Value {
	if !d.unshared || !d.isRecord(at) {
		return d.light(at)
	}
	tape := slices.Clone(d.tape[at : at+d.tape[at].span()])
	last := tape[len(tape)-1]
	end := last.extent
	if last.flags&container != 0 {
		end = last.start + 1
	}
	own := &document{codec: d.codec, text: strings.Clone(d.slice(tape[0].start, end)), base: tape[0].start, isRow: true, tape: tape}
	return own.light(0)
}

func (d *document) array(at int) Value {
	end := at + d.tape[at].span()
	length := 0
	for item := at + 1; item < end; item += d.tape[item].span() {
		length++
	}
	list := roomFor(length)
	var rows []Record
	for item := at + 1; item < end; item += d.tape[item].span() {
		if d.unshared || !d.isRecord(item) {
			list.items = append(list.items, d.part(item))
			continue
		}
		if rows == nil { // One allocation serves all.
			rows = make([]Record, length-len(list.items))
		}
		rows[0].document, rows[0].at = d, uint32(item)
		list.items, rows = append(list.items, Value{ref: &rows[0]}), rows[1:]
	}
	return Value{ref: list}
}

// object decodes an object whole, into an ordinary one.
func (d *document) object(at int) *goja.Object {
	c := d.codec
	object := c.realm.CreateObject(nil)
	for member, end := at+1, at+d.tape[at].span(); member < end; member += d.tape[member].span() {
		define(object, d.anyKey(member), c.Box(d.part(member)))
	}
	realm.Must(object.SetPrototype(c.objects))
	return object
}

// anyKey is key for a member of any object, whose keys may have escapes.
func (d *document) anyKey(member int) string {
	rest := scanner{text: d.text[d.tape[member].key-d.base:]}
	length, flags := rest.string(0)
	key := d.codec.string(rest.text[:length-1], flags != 0, d.unshared)
	if text, ok := key.Text(); ok {
		return text
	}
	return key.Other().String()
}

// define adds a property to an object that has no prototype yet, so that none is in the way, not even __proto__.
// DefineDataProperty would leave garbage for each.
func define(object *goja.Object, key string, value goja.Value) { realm.Must(object.Set(key, value)) }
