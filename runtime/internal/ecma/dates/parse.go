package dates

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Parse returns the milliseconds since 1970 that a text names, or NaN.
//
// Beyond ISO 8601 no standard says what is a date, so this follows what Node
// answers, odd as some of that is: "Item 12" is the first of December 2001.
func Parse(text string, zone *time.Location) float64 {
	p := parser{scanner: scanner{rest: text}}
	p.take()
	if !p.readISO() || !p.readLoosely() {
		return math.NaN()
	}
	var reading fields
	if !p.resolveDay(&reading) || !p.resolveClock(&reading) {
		return math.NaN()
	}
	if p.zoneSign == 0 {
		return fromLocal(reading.milliseconds(), zone)
	}
	offset := (float64(p.zoneHours)*60 + float64(p.zoneMinutes)) * 60_000
	if offset > math.MaxInt32*1000 {
		return math.NaN()
	}
	return clip(reading.milliseconds() - float64(p.zoneSign)*offset)
}

// numbers is a short list that needs no allocation. Unset items are 0.
type numbers struct {
	items [4]int
	count int
}

func (n *numbers) add(value, limit int) bool {
	if n.count >= limit {
		return false
	}
	n.items[n.count] = value
	n.count++
	return true
}

const (
	dayParts   = 3
	clockParts = 4
)

// parser gathers what a text says, in the order that it says it.
type parser struct {
	scanner
	day, clock numbers
	monthName  int // from 1
	isISO      bool
	sawNumber  bool
	meridiem   string

	zoneSign               int // 0 for local time
	zoneHours, zoneMinutes int
	awaitsZoneMinutes      bool
}

// readISO reads as much of an ISO date as there is. After a T, nothing else will do.
func (p *parser) readISO() bool {
	if sign := p.sign(); sign != 0 {
		p.take()
		value, ok := p.digits(6, 0, 999_999)
		if !ok || sign < 0 && value == 0 {
			return true
		}
		p.day.add(sign*value, dayParts)
	} else if value, ok := p.digits(4, 0, 9999); ok {
		p.day.add(value, dayParts)
	} else {
		return true
	}
	p.sawNumber = true
	for _, most := range []int{12, 31} {
		if !p.skip("-") {
			break
		}
		value, ok := p.digits(2, 1, most)
		if !ok {
			return true
		}
		p.day.add(value, dayParts)
	}
	switch {
	case p.kind == end:
		p.isISO, p.zoneSign = true, 1
	case p.is("t"):
		p.take()
		p.isISO = true
		return p.readISOClock() && p.readISOZone() && p.kind == end
	}
	return true
}

func (p *parser) readISOClock() bool {
	for i, most := range []int{24, 59, 59} {
		if i > 0 && !p.skip(":") {
			return i == 2
		}
		value, ok := p.digits(2, 0, most)
		if !ok {
			return false
		}
		p.clock.add(value, clockParts)
	}
	if p.skip(".") {
		return p.kind == number && (p.clock.items[0] < 24 || p.value == 0) && p.clock.add(p.take().fraction(), clockParts)
	}
	return true
}

func (p *parser) readISOZone() (ok bool) {
	if p.is("z") {
		p.take()
		p.zoneSign = 1
		return true
	}
	if p.zoneSign = p.sign(); p.zoneSign == 0 {
		return true
	}
	p.take()
	if both, ok := p.digits(4, 0, 2359); ok {
		p.zoneHours, p.zoneMinutes = both/100, both%100
		return p.zoneMinutes < 60
	}
	if p.zoneHours, ok = p.digits(2, 0, 23); !ok || !p.skip(":") {
		return false
	}
	p.zoneMinutes, ok = p.digits(2, 0, 59)
	return ok
}

func (p *parser) readLoosely() bool {
	for ok := true; ok; {
		switch t := p.take(); {
		case t.kind == end:
			return true
		case t.kind == number:
			p.sawNumber = true
			ok = p.readNumber(t.value)
		case t.kind == word:
			ok = p.readWord(strings.ToLower(t.text))
		case t.sign() != 0 && (p.clock.count > 0 || p.zoneSign != 0 && p.zoneHours == 0 && p.zoneMinutes == 0 && !p.awaitsZoneMinutes):
			ok = p.readOffset(t.sign())
		case t.sign() != 0 || t.text == ")":
			ok = !p.sawNumber
		}
	}
	return false
}

func (p *parser) readNumber(value int) bool {
	if p.skip(":") {
		if p.skip(":") {
			return p.clock.count == 0 && p.clock.add(value, clockParts) && p.clock.add(0, clockParts)
		}
		p.skip(".")
		return p.clock.add(value, clockParts)
	}
	fitsClock := p.clock.count > 0 && p.clock.count < 3 && value < 60 || p.clock.count == 3 && value < 1000
	switch {
	case p.skip(".") && fitsClock:
		p.clock.add(value, clockParts)
		if p.kind != number {
			return false
		}
		p.clock.add(p.take().fraction(), clockParts)
		p.clock.count = clockParts
		return true
	case p.awaitsZoneMinutes && value < 60:
		p.zoneMinutes, p.awaitsZoneMinutes = value, false
		return true
	case fitsClock:
		p.clock.add(value, clockParts)
		p.clock.count = clockParts
		return p.kind == end || p.kind == space || p.is("z") || p.sign() != 0
	}
	p.skip("-")
	return p.day.add(value, dayParts)
}

var monthNames = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}

// namedZone knows the few names that V8 does.
func namedZone(name string) (hoursWest int, ok bool) {
	if slices.Contains([]string{"ut", "utc", "z", "gmt"}, name) {
		return 0, true
	}
	i := slices.Index([]string{"edt", "est", "cdt", "cst", "mdt", "mst", "pdt", "pst"}, name)
	return 4 + (i+1)/2, i >= 0
}

func (p *parser) readWord(name string) bool {
	if i := slices.Index(monthNames, name[:min(3, len(name))]); i >= 0 {
		p.monthName = i + 1
		p.skip("-")
	} else if (name == "am" || name == "pm") && p.clock.count > 0 {
		p.meridiem = name
	} else if hoursWest, ok := namedZone(name); ok && p.sawNumber {
		p.zoneSign, p.zoneHours, p.zoneMinutes, p.awaitsZoneMinutes = -1, hoursWest, 0, false
	} else {
		// Other words, such as a weekday's name, may only come first.
		return !p.sawNumber && p.kind != number
	}
	return true
}

// readOffset reads the 5, 0530 or 05:30 after a sign.
func (p *parser) readOffset(sign int) bool {
	var offset token
	if p.kind == number {
		offset = p.take()
	}
	p.sawNumber = true
	p.zoneSign, p.zoneHours, p.zoneMinutes = sign, offset.value, 0
	switch p.awaitsZoneMinutes = p.text == ":"; {
	case p.awaitsZoneMinutes, len(offset.text) == 1, len(offset.text) == 2:
	case len(offset.text) == 3, len(offset.text) == 4:
		p.zoneHours, p.zoneMinutes = offset.value/100, offset.value%100
	default:
		return false
	}
	return true
}

func (p *parser) resolveDay(reading *fields) bool {
	if p.day.count == 0 {
		return false
	}
	for p.day.add(1, dayParts) {
	}
	n := p.day.items
	var y, m, d int
	switch yearFirst := p.isISO || n[0] < 1 || n[0] > 31; {
	case p.monthName == 0 && yearFirst:
		y, m, d = n[0], n[1], n[2]
	case p.monthName == 0:
		m, d, y = n[0], n[1], n[2]
	case yearFirst:
		y, m, d = n[0], p.monthName, n[1]
	default:
		d, m, y = n[0], p.monthName, n[1]
	}
	switch {
	case p.isISO || y < 0:
	case y < 50:
		y += 2000
	case y < 100:
		y += 1900
	}
	reading[year], reading[month], reading[day] = float64(y), float64(m-1), float64(d)
	return 1 <= m && m <= 12 && 1 <= d && d <= 31
}

func (p *parser) resolveClock(reading *fields) bool {
	n := p.clock.items
	if p.meridiem != "" {
		if n[0] > 12 {
			return false
		}
		if n[0] %= 12; p.meridiem == "pm" {
			n[0] += 12
		}
	}
	for i, value := range n {
		reading[hour+field(i)] = float64(value)
	}
	return n[0] < 24 && n[1] < 60 && n[2] < 60 && n[3] < 1000 || n == [4]int{24}
}
