// Package output makes what a model reads from what a program gave: it takes
// out images, and cuts the rest to size by its structure.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// minShare is the least room in which a cut value still says something.
	minShare = 120
	// markerRoom is the most that one "omitted" marker takes.
	markerRoom = 48
	// fewItems is the longest array that is a tuple, whose every item matters, rather than rows.
	fewItems = 8
	// fewParts is the most parts that are cut one by one.
	fewParts = 16
	// maxLevels bounds how often the same bytes are scanned.
	maxLevels = 10
)

// Fit joins JSON values into lines that take at most budget bytes. A string
// stands as it is. It reports whether it had to leave something out.
func Fit(parts [][]byte, budget int) (text string, cut bool) {
	lines := make([]string, len(parts))
	sizes := make([]int, len(parts))
	for i, part := range parts {
		if part[0] != '"' || json.Unmarshal(part, &lines[i]) != nil {
			lines[i] = string(part)
		}
		sizes[i] = len(lines[i]) + 1
	}
	if sum(sizes) <= budget+1 {
		return strings.Join(lines, "\n"), false
	}
	if len(parts) > min(fewParts, budget/minShare) {
		return Cut(strings.Join(lines, "\n"), budget), true
	}
	for i, share := range shares(sizes, budget) {
		if parts[i][0] == '"' {
			lines[i] = Cut(lines[i], share-1)
		} else {
			lines[i] = string(cutValue(nil, parts[i], share-1, 0))
		}
	}
	return strings.Join(lines, "\n"), true
}

// Cut keeps the start and the end of a text in budget bytes, whole characters at a time.
func Cut(text string, budget int) string {
	if len(text) <= budget {
		return text
	}
	room := max(budget-markerRoom, 0)
	head, tail := room-room/4, len(text)-room/4
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s…[%d characters omitted]…%s", text[:head], utf8.RuneCountInString(text[head:tail]), text[tail:])
}

// shares divides a budget so that small parts stay whole and the large ones get equal room.
func shares(sizes []int, budget int) []int {
	level := budget
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if level = budget / (len(sizes) - i); size > level {
			break
		}
		budget -= size
	}
	out := make([]int, len(sizes))
	for i, size := range sizes {
		out[i] = min(size, level)
	}
	return out
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}

// cutValue appends compact JSON, cut to budget bytes and still valid.
func cutValue(out, value []byte, budget, level int) []byte {
	if len(value) <= budget {
		return append(out, value...)
	}
	if level < maxLevels && budget >= minShare && (value[0] == '[' || value[0] == '{') {
		if cut := cutContainer(out, value, budget, level); len(cut)-len(out) <= budget {
			return cut
		}
	}
	text := string(value)
	if value[0] == '"' {
		_ = json.Unmarshal(value, &text) // The value is valid JSON.
	}
	// Escapes take room too, and how much depends on which part is kept.
	for room := budget - len(`""`); ; room -= max(room/8, 1) {
		quoted, _ := jsontext.AppendQuote(out, Cut(text, room)) // It mends what is not UTF-8.
		if len(quoted)-len(out) <= budget || room <= 0 {
			return quoted
		}
	}
}

// member is an array's item, or an object's value with its `"key":`.
type member struct{ key, value []byte }

func (m member) size() int { return len(m.key) + len(m.value) + len(",") }

func cutContainer(out, value []byte, budget, level int) []byte {
	members, count := membersOf(value, budget)
	room := budget - len("[")
	whole := count
	if value[0] == '[' && count > fewItems || count > budget/minShare {
		// Too many to give each a share: keep the first ones, and the last, where a conclusion tends to be.
		room -= markerRoom
		last := members[len(members)-1]
		used := min(last.size(), room/3)
		for whole = 0; whole < len(members)-1 && used+members[whole].size() <= room; whole++ {
			used += members[whole].size()
		}
		whole = max(whole, 1)
		members = append(members[:whole], last)
		if count == 1 {
			members = members[:1]
		}
	}
	sizes := make([]int, len(members))
	for i, m := range members {
		sizes[i] = m.size()
	}
	out = append(out, value[0])
	for i, share := range shares(sizes, room) {
		if omitted := count - len(members); i == whole && omitted > 0 && value[0] == '[' {
			out = fmt.Appendf(out, `"…[%d items omitted]…",`, omitted)
		} else if i == whole && omitted > 0 {
			out = fmt.Appendf(out, `"…":"[%d keys omitted]",`, omitted)
		}
		m := members[i]
		out = append(cutValue(append(out, m.key...), m.value, share-len(m.key)-len(","), level+1), ',')
	}
	out[len(out)-1] = value[len(value)-1]
	return out
}

// membersOf counts a container's members. It returns those that start in its
// first limit bytes or could get a share of them, and the last.
func membersOf(container []byte, limit int) (members []member, count int) {
	decoder := newDecoder(container)
	_, _ = decoder.ReadToken()
	next := func() []byte {
		value, _ := decoder.ReadValue() // The container is valid JSON.
		end := int(decoder.InputOffset())
		return container[end-len(value) : end : end]
	}
	for kind := decoder.PeekKind(); kind != ']' && kind != '}' && kind != 0; kind = decoder.PeekKind() {
		full := int(decoder.InputOffset()) > limit && len(members) > limit/minShare+1
		var m member
		if container[0] == '{' {
			m.key = append(next(), ':')
		}
		m.value = next()
		if count++; full {
			members = members[:len(members)-1]
		}
		members = append(members, m)
	}
	return members, count
}

// JavaScript strings may hold half a surrogate pair, and checking names for twins takes memory.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

func newDecoder(value []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(value), lenient...)
}

// Compact returns JSON in the form that Fit takes, or false if it is not JSON. It may change value.
func Compact(value []byte) ([]byte, bool) {
	compact := jsontext.Value(value)
	err := compact.Compact(lenient...)
	return compact, err == nil
}
