package datetime

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// styles are the values of dateStyle and timeStyle.
var styles = [...]string{"full", "long", "medium", "short"}

// matcher finds a locale's pattern for a set of fields. It follows "Matching Skeletons" in UTS 35,
// and breaks ties as ICU does, because that decides what Node prints.
type matcher struct {
	table      cldr.Table
	candidates []candidate
	decimal    string // stands between seconds and their fraction
	hour       byte   // the letter of the hour cycle in force
}

type candidate struct {
	skeleton skeleton
	pattern  pattern
	listed   bool // the data gives the skeleton; otherwise it is the pattern's own
}

var candidatesByLocale sync.Map

func candidatesOf(locale cldr.Locale) []candidate {
	if known, ok := candidatesByLocale.Load(locale.ID); ok {
		return known.([]candidate)
	}
	table := locale.Table("date")
	listed := strings.Split(table["skeletons"], "|")
	all := make([]candidate, 0, len(listed)+int(fieldCount)+2*len(styles))
	addUnlisted := func(source string) {
		p := parsePattern(source)
		s := p.skeleton().completed()
		if !slices.ContainsFunc(all, func(c candidate) bool { return c.skeleton.base() == s.base() }) {
			all = append(all, candidate{s, p, false})
		}
	}
	for _, letters := range fieldLetters {
		addUnlisted(letters[:1])
	}
	for _, style := range styles {
		addUnlisted(table["date."+style])
		addUnlisted(table["time."+style])
	}
	unlisted := len(all)
	for _, entry := range listed {
		key, source, _ := strings.Cut(entry, "=")
		next := candidate{parseSkeleton(key).completed(), parsePattern(source), true}
		if i := slices.IndexFunc(all[:unlisted], func(c candidate) bool { return c.skeleton == next.skeleton }); i >= 0 {
			all[i] = next
		} else {
			all = append(all, next)
		}
	}
	candidatesByLocale.Store(locale.ID, all)
	return all
}

// base drops the differences of length that do not change a field's form.
func (s skeleton) base() skeleton {
	for f, i := range s {
		if i.numeric() || i.length < 4 && field(f) != month {
			s[f].length = min(i.length, 1)
		}
	}
	return s
}

func (s *skeleton) firstLetter() byte { return s[bits.TrailingZeros(uint(s.fields()))].letter }

// form places a field on a line where like forms lie close together. An absent field is 0.
func (i *item) form() int {
	const numeric, text, step = 0x100, -0x100, 0x10
	var steps int
	switch i.letter {
	case 0:
		return 0
	case 'L', 'e', 'b', 'K', 'Y', 'O', 'Z':
		steps = 1
	case 'c', 'v', 'u':
		steps = 2
	case 'B':
		steps = 3
	case 'H':
		steps = 10
	case 'k':
		steps = 11
	}
	if i.numeric() {
		return numeric + steps*step + i.length
	}
	widths := [...]int{3, 3, 3, 3, 4, 1, 2} // by length; narrow is 1, and wide is 4
	return text - steps*step - widths[i.length]
}

// nearest returns the candidate that is most like want, and the fields that it lacks or has too many.
func (m *matcher) nearest(want skeleton) (best *candidate, missing, extra fieldSet) {
	const missingCost, extraCost = 0x1000, 0x10000
	least := 0
	for i := range m.candidates {
		c := &m.candidates[i]
		var distance int
		var lacks, adds fieldSet
		for f := range fieldCount {
			switch wanted, has := want[f].form(), c.skeleton[f].form(); {
			case wanted == has:
			case wanted == 0:
				distance, adds = distance+extraCost, adds|1<<f
			case has == 0:
				distance, lacks = distance+missingCost, lacks|1<<f
			default:
				distance += max(wanted-has, has-wanted)
			}
		}
		// Of two that are as near, the one that lacks the smaller fields wins.
		if best == nil || cmp.Or(distance-least, int(missing)-int(lacks), int(c.skeleton.firstLetter())-int(best.skeleton.firstLetter())) < 0 {
			best, least, missing, extra = c, distance, lacks, adds
		}
	}
	return best, missing, extra
}

// best returns the pattern for a skeleton. If padHour is false, the locale decides between "9" and "09".
func (m *matcher) best(want skeleton, padHour bool) pattern {
	want = want.completed()
	if c, missing, extra := m.nearest(want); missing|extra == 0 {
		return m.adjust(c, want, padHour)
	}
	date, time := m.appending(want, dateFields, padHour), m.appending(want, timeFields, padHour)
	if date == nil || time == nil {
		return append(date, time...)
	}
	style := "short"
	switch {
	case want[month].length == 4 && want.has(weekday):
		style = "full"
	case want[month].length == 4:
		style = "long"
	case want[month].length == 3:
		style = "medium"
	}
	return combine(m.table["glue."+style], time, date)
}

// appending takes the nearest pattern for some of the fields, and appends those that it lacks.
func (m *matcher) appending(want skeleton, fields fieldSet, padHour bool) pattern {
	if want.fields()&fields == 0 {
		return nil
	}
	c, missing, _ := m.nearest(want.only(fields))
	p := m.adjust(c, want, padHour)
	if missing&(1<<second|1<<fraction) == 1<<fraction && want.has(second) {
		at := slices.IndexFunc(p, func(i item) bool { return i.letter == 's' })
		p = slices.Insert(p, at+1, item{text: m.decimal}, want[fraction])
		missing &^= 1 << fraction
	}
	if missing == 0 {
		return p
	}
	// ICU appends once, and drops what is missing after that.
	c, stillMissing, _ := m.nearest(want.only(missing))
	smallest := bits.Len(uint(missing&^stillMissing)) - 1
	return combine(m.table["append."+fieldLetters[smallest][:1]], p, m.adjust(c, want, padHour))
}

// adjust gives a candidate's fields the lengths and letters that were asked for.
func (m *matcher) adjust(c *candidate, want skeleton, padHour bool) pattern {
	p := slices.Clone(c.pattern)
	for at, have := range p {
		f := have.field()
		if f == noField || !want.has(f) {
			continue
		}
		asked, listed := want[f], c.skeleton[f]
		if asked.letter == 'E' {
			asked.length = max(asked.length, 3)
		}
		switch {
		case f == minute, f == second, f == hour && !padHour:
		case c.listed && asked.letter != 'c' && (listed.length == asked.length || have.numeric() != listed.numeric()):
		default:
			p[at].length = asked.length
		}
		switch f {
		case year, month, weekday:
		case hour:
			if asked.twelveHour() == (item{letter: m.hour}).twelveHour() {
				p[at].letter = m.hour
			}
		default:
			p[at].letter = asked.letter
		}
	}
	return p
}

// styled returns the pattern for dateStyle and timeStyle, either of which may be empty.
func (m *matcher) styled(dateStyle, timeStyle string, hourInTag bool) pattern {
	date, time := parsePattern(m.table["date."+dateStyle]), parsePattern(m.table["time."+timeStyle])
	if hourInTag && time != nil {
		// The styles' own patterns are what is being replaced, so they are no candidates.
		m := *m
		m.candidates = slices.DeleteFunc(slices.Clone(m.candidates), func(c candidate) bool { return !c.listed })
		fields := map[string]string{"full": "mmsszzzz", "long": "mmssz", "medium": "mmss", "short": "mm"}
		time = m.best(parseSkeleton(string(m.hour)+fields[timeStyle]), false)
	}
	if date == nil || time == nil {
		return append(date, time...)
	}
	return combine(m.table["glue."+dateStyle], time, date)
}

// hourCycles holds the cycles in the order of their letters in hourLetters.
var hourCycles = [...]string{"h11", "h12", "h23", "h24"}

const hourLetters = "KhHk"

func letterOfCycle(cycle string) byte { return hourLetters[slices.Index(hourCycles[:], cycle)] }

// IsHourCycle reports whether name is an hour cycle, such as "h23".
func IsHourCycle(name string) bool { return slices.Contains(hourCycles[:], name) }

// HourCycle returns a locale's usual hour cycle.
func HourCycle(locale cldr.Locale) string {
	return hourCycles[strings.Index(hourLetters, locale.Table("date")["hour"])]
}
