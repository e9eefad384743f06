package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxCompared bounds the recorded calls among which a mismatch looks for the nearest.
const maxCompared = 200

// A Mismatch is a call that the recording cannot answer.
type Mismatch struct{ Message string }

func (m *Mismatch) Error() string { return m.Message }

// A matcher finds recorded calls, and holds the program to their order.
type matcher struct {
	comparer
	calls []Call
	used  []bool
	// exact holds places in calls by name and arguments, and wild, by name, those whose arguments have a wildcard.
	exact map[string]*places
	wild  map[string][]int
	// writes holds the places of the writes, by where their overlap ends. Those that have been made drop off its front.
	writes    []int
	lastWrite int
}

// places are the calls that have the same name and arguments. None before next is unused.
type places struct {
	all  []int
	next int
}

func newMatcher(r *Recording) *matcher {
	m := &matcher{comparer: newComparer(r.Wildcards), calls: r.Calls, used: make([]bool, len(r.Calls))}
	m.exact, m.wild = map[string]*places{}, map[string][]int{}
	for i := range m.calls {
		call := &m.calls[i]
		request := call.request()
		key := call.label() + string(request)
		if m.exact[key] == nil {
			m.exact[key] = &places{}
		}
		m.exact[key].all = append(m.exact[key].all, i)
		if m.hasWildcard(request) {
			m.wild[call.label()] = append(m.wild[call.label()], i)
		}
		if call.Write != "" {
			m.writes = append(m.writes, i)
		}
	}
	slices.SortStableFunc(m.writes, func(a, b int) int { return cmp.Compare(m.end(a), m.end(b)) })
	return m
}

func (c *Call) label() string {
	if c.Raw {
		return c.Name() + ".raw"
	}
	return c.Name()
}

// request is all that a call sent, as canonical JSON.
func (c *Call) request() []byte {
	args := c.Args
	if args == nil {
		args = json.RawMessage("{}")
	}
	if len(c.Body) > 0 {
		var body any = string(c.Body)
		if c.Name() == Builtin+opStore && json.Valid(c.Body) {
			body = json.RawMessage(c.Body)
		} else if !utf8.Valid(c.Body) {
			body = c.Body
		}
		args, _ = encode(map[string]any{"args": args, "body": body}) // Both are valid.
	}
	return canonical(args)
}

func (c *Call) String() string {
	args, _ := encode(c.Args)
	if c.Args == nil {
		args = nil
	}
	return c.label() + "(" + strings.TrimSuffix(excerpt(string(args)), "nothing") + ")"
}

// end is the place of the last call that began before this one had its answer.
func (m *matcher) end(place int) int { return place + min(m.calls[place].Overlaps, len(m.calls)) }

// blocker returns the write that keeps a recorded call from being made now, or -1.
func (m *matcher) blocker(place int) int {
	for len(m.writes) > 0 && m.used[m.writes[0]] {
		m.writes = m.writes[1:]
	}
	switch {
	case m.calls[place].Name() == Builtin+opTimer:
	case len(m.writes) > 0 && m.end(m.writes[0]) < place:
		return m.writes[0]
	case m.end(place) < m.lastWrite:
		return m.lastWrite
	}
	return -1
}

// take uses up the recorded call that answers a request, or returns nil. With repeat, a read may be used again.
func (m *matcher) take(asked *Call, repeat bool) *Call {
	request := asked.request()
	same := cmp.Or(m.exact[asked.label()+string(request)], &places{})
	for same.next < len(same.all) && m.used[same.all[same.next]] {
		same.next++
	}
	for _, place := range same.all[same.next:] {
		if !m.used[place] && m.blocker(place) < 0 {
			return m.use(place)
		}
	}
	for _, place := range m.wild[asked.label()] {
		if !m.used[place] && m.blocker(place) < 0 && m.differences("", m.calls[place].request(), request) == nil {
			return m.use(place)
		}
	}
	if repeat {
		for _, place := range slices.Backward(m.recorded(asked)) {
			if m.calls[place].Write == "" && m.blocker(place) < 0 {
				return &m.calls[place]
			}
		}
	}
	return nil
}

// standIn uses up the next recorded write of a tool whatever its arguments, so that the calls after it can be made.
func (m *matcher) standIn(asked *Call) {
	for _, place := range m.writes {
		if !m.used[place] && m.calls[place].Write == asked.Name() && m.blocker(place) < 0 {
			m.use(place)
			return
		}
	}
}

func (m *matcher) use(place int) *Call {
	if m.used[place] = true; m.calls[place].Write != "" {
		m.lastWrite = max(m.lastWrite, place)
	}
	return &m.calls[place]
}

// recorded returns the places of all calls that match a request, in any order and used or not.
func (m *matcher) recorded(asked *Call) []int {
	request := asked.request()
	if same := m.exact[asked.label()+string(request)]; same != nil {
		return same.all
	}
	return slices.DeleteFunc(slices.Clone(m.wild[asked.label()]), func(place int) bool {
		return m.differences("", m.calls[place].request(), request) != nil
	})
}

// explain says why take found nothing.
func (m *matcher) explain(asked *Call) *Mismatch {
	same := m.recorded(asked)
	for _, place := range same {
		if blocker := m.blocker(place); !m.used[place] && blocker < place {
			return &Mismatch{fmt.Sprintf("%v comes too early: the recording has it after the write %v, which has not been made", asked, &m.calls[blocker])}
		} else if !m.used[place] {
			return &Mismatch{fmt.Sprintf("%v comes too late: the recording has it before the write %v", asked, &m.calls[blocker])}
		}
	}
	if len(same) > 0 {
		return &Mismatch{fmt.Sprintf("%v is called more often than the recording has it (%d)", asked, len(same))}
	}

	var nearest []string
	compared := 0
	for i := range m.calls {
		if call := &m.calls[i]; call.label() == asked.label() && !m.used[i] && compared < maxCompared {
			if lines := m.differences("args", call.request(), asked.request()); compared == 0 || len(lines) < len(nearest) {
				nearest = lines
			}
			compared++
		}
	}
	message := fmt.Sprintf("%v is not in the recording", asked)
	if nearest != nil {
		message += ". Against the nearest recorded call:\n  " + strings.Join(nearest, "\n  ")
	} else if names := m.names(); !slices.Contains(names, asked.label()) && len(names) > 0 {
		message += ", which has calls of " + excerpt(strings.Join(names, ", "))
	}
	return &Mismatch{message}
}

func (m *matcher) names() []string {
	names := make([]string, len(m.calls))
	for i := range m.calls {
		names[i] = m.calls[i].label()
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unmade lists the recorded writes that the program has not made.
func (m *matcher) unmade() (writes []Call) {
	for i, call := range m.calls {
		if call.Write != "" && !m.used[i] {
			writes = append(writes, call)
		}
	}
	return writes
}
