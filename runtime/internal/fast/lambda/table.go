package lambda

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
)

const (
	maxTables = 6
	// cellsOnTrust is how many keys a table takes before any has come up twice.
	cellsOnTrust = 1024
)

// table stands in front of one of goja's objects, Maps or Sets that a loop writes to. Counting and summing
// write the same keys again and again, which costs several times more there than here. The first write to a key goes
// through, so the keys keep their order and a frozen object refuses. Later ones wait for flush.
type table struct {
	object *goja.Object
	store  func(key, to value)
	// isCollection says that the keys are those of a Map or a Set, and not of its properties.
	isCollection bool

	texts   map[string]*cell
	numbers map[float64]*cell
	cells   []*cell
	last    *cell
	hits    int
}

type cell struct {
	table      *table
	key, value value
	dirty      bool
}

func (f *frame) tableOf(object *goja.Object) *table {
	for _, t := range f.tables {
		if t.object == object {
			return t
		}
	}
	return nil
}

// cell returns nil for a key whose value only the object has.
func (f *frame) cell(object *goja.Object, key value) *cell {
	t := f.tableOf(object)
	if t == nil {
		return nil
	}
	if t.last != nil && t.last.key == key {
		return t.last
	}
	var found *cell
	if s, ok := key.Text(); ok {
		found = t.texts[s]
	} else if n, ok := key.Number(); ok {
		found = t.numbers[n]
	} else if key.IsString() {
		return t.texts[key.Other().String()]
	}
	if found != nil {
		found.key, t.last = key, found // The write that follows a read has this very key.
		t.hits++
	}
	return found
}

// change is a write to a key that has a cell.
func (f *frame) change(c *cell, to value, final bool) {
	if !final {
		f.remember(undo{cell: c, before: c.value})
	}
	c.value, c.dirty = to, true
}

// noteWrite gives a cell to a key that has just been written to, if there is room. newTable gives the way to write.
func (f *frame) noteWrite(object *goja.Object, key, to value, newTable func() *table) {
	t := f.tableOf(object)
	if t == nil && len(f.tables) < maxTables {
		t = newTable()
		t.object, t.texts, t.numbers = object, map[string]*cell{}, map[float64]*cell{}
		f.tables = append(f.tables, t)
	}
	if t == nil || len(t.cells) >= cellsOnTrust+t.hits {
		return
	}
	if s, ok := exactText(key); ok && key.Other() == nil {
		t.texts[s] = t.add(key, to)
	} else if n, ok := key.Number(); ok && key == jsonvm.Number(float64(int32(n))) {
		t.numbers[n] = t.add(key, to)
	}
}

func (t *table) add(key, to value) *cell {
	t.cells = append(t.cells, &cell{table: t, key: key, value: to})
	return t.cells[len(t.cells)-1]
}

// flush comes before anything else reads the objects that have tables.
func (f *frame) flush() {
	for _, t := range f.tables {
		for _, c := range t.cells {
			if c.dirty {
				t.store(c.key, c.value)
			}
		}
	}
	f.tables = f.tables[:0]
}

// flushTableOf comes before anything else reads one object.
func (f *frame) flushTableOf(object *goja.Object) {
	if f.tableOf(object) != nil {
		f.flush()
	}
}
