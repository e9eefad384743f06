package collation

import (
	"encoding/binary"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// element is a collation element: what a character weighs at each level. A weight of 0 does not count.
type element struct {
	primary             uint32
	secondary, tertiary uint16
}

const (
	commonWeight = 0x0500 // no accent, or the plain form
	caseBits     = 0xc000 // of a tertiary weight: lower, mixed or upper
	formBits     = 0x3f3f // the rest of it
)

// mapping gives the elements of a character, or of a contraction that starts with it.
type mapping struct {
	rest     string
	elements []element
}

// unassigned is where the primaries of characters without a mapping start. They sort last in every locale.
const unassigned = 0xfe000000

const blockSize = 1024

// block holds the mappings of a range of characters, each character's shortest first.
type block struct {
	mappings []mapping
	spans    [blockSize]struct{ start, end uint16 }
}

var blocks sync.Map // by file name

// loadBlock reads what generate/collation.mjs wrote.
func loadBlock(tailoring string, index int) *block {
	name := "collation/" + tailoring + "/" + strconv.Itoa(index)
	if known, ok := blocks.Load(name); ok {
		return known.(*block)
	}
	data := []byte(cldr.File(name))
	next := func() int {
		value, size := binary.Uvarint(data)
		data = data[size:]
		return int(value)
	}
	b, code, primary := &block{}, 0, int64(0)
	for len(data) > 0 {
		code += next()
		size := next()
		m := mapping{rest: string(data[:size])}
		data = data[size:]
		m.elements = make([]element, next())
		for i := range m.elements {
			step, size := binary.Varint(data)
			data, primary = data[size:], primary+step
			m.elements[i] = element{uint32(primary), uint16(next()), uint16(next())}
		}
		if m.rest == "" {
			b.spans[code].start = uint16(len(b.mappings))
		}
		b.mappings = append(b.mappings, m)
		b.spans[code].end = uint16(len(b.mappings))
	}
	blocks.Store(name, b)
	return b
}

// table is one locale's mappings, with the root's behind them.
type table struct {
	tailoring string
	blocks    [(unicode.MaxRune + 1) / blockSize]*[2]*block
	moves     []move
}

// move shifts the primaries from start on, up to the next move. It puts a locale's own script first.
type move struct{ start, shift uint32 }

func newTable(tailoring, reordering string) *table {
	t := &table{tailoring: tailoring}
	for run := range strings.FieldsSeq(reordering) {
		start, shift, _ := strings.Cut(run, ":")
		first, _ := strconv.ParseUint(start, 10, 32)
		t.moves = append(t.moves, move{uint32(first), uint32(cldr.Int(shift)) << 24})
	}
	return t
}

// mappings returns nil for a character that Unicode has not assigned.
func (t *table) mappings(r rune) []mapping {
	index := int(r / blockSize)
	if t.blocks[index] == nil {
		t.blocks[index] = &[2]*block{loadBlock(t.tailoring, index), loadBlock("root", index)}
	}
	for _, b := range t.blocks[index] {
		if span := b.spans[r%blockSize]; span.end > 0 {
			return b.mappings[span.start:span.end]
		}
	}
	return nil
}

func (t *table) reorder(primary uint32) uint32 {
	if primary >= unassigned {
		return primary
	}
	var shift uint32
	for _, m := range t.moves {
		if primary < m.start {
			break
		}
		shift = m.shift
	}
	return primary + shift
}
