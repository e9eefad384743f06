package vm

import (
	"time"

	"github.com/codemode/codemode/runtime/internal/wire"
)

// clock makes the time repeatable. It moves in milliseconds, and tells the host
// which of the program's readings fell in each, so that a replay can give the same.
type clock struct {
	// tape holds the readings still to be replayed.
	tape []wire.Reading
	// frozen keeps the real clock out even after the tape.
	frozen bool

	current wire.Reading
	// repeats counts the readings of this millisecond, which are a microsecond apart.
	repeats  int64
	untold   bool
	earliest int64 // that a frozen clock may show
}

// Now implements realm.Host.
func (m *Machine) Now() time.Time {
	c := &m.clock
	count := c.current.Count + 1
	for len(c.tape) > 0 && c.tape[0].Count < count {
		c.tape = c.tape[1:]
	}
	var now int64
	switch {
	case len(c.tape) > 0:
		now = c.tape[0].UnixMilli
	case c.frozen: // It still creeps, or a loop that watches it would never end.
		now = max(c.current.UnixMilli+c.repeats/999, c.earliest)
	default:
		now = time.Now().UnixMilli()
	}
	if now == c.current.UnixMilli {
		c.repeats = min(c.repeats+1, 999)
	} else {
		m.tellClock()
		c.repeats = 0
	}
	c.current, c.untold = wire.Reading{Count: count, UnixMilli: now}, len(c.tape) == 0
	return time.UnixMilli(now).Add(time.Duration(c.repeats) * time.Microsecond)
}

// tellClock must come before anything that the readings so far may have led to.
func (m *Machine) tellClock() {
	if m.clock.untold {
		m.clock.untold = false
		m.link.Send(wire.Frame{Kind: wire.Clock, Args: wire.Marshal(m.clock.current)})
	}
}

// after returns what moves a frozen clock on to a delay from now.
func (c *clock) after(delay time.Duration) (elapse func()) {
	due := max(c.current.UnixMilli, c.earliest) + delay.Milliseconds()
	return func() { c.earliest = max(c.earliest, due) }
}
