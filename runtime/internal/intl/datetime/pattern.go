// Package datetime formats dates and times, as Intl.DateTimeFormat does.
package datetime

import (
	"slices"
	"strings"
)

// item is a field of a CLDR date pattern, such as MMM, or literal text.
type item struct {
	letter byte // 0 for a literal
	length int
	text   string
	atEnd  bool // in a range, it shows the end
}

// pattern is a parsed date pattern.
type pattern []item

func parsePattern(source string) pattern {
	var p pattern
	quoted := false
	for i := 0; i < len(source); i++ {
		c, last := source[i], len(p)-1
		switch {
		case c == '\'' && !strings.HasPrefix(source[i:], "''"):
			quoted = !quoted
		case !quoted && 'a' <= c|0x20 && c|0x20 <= 'z':
			if i > 0 && source[i-1] == c {
				p[last].length++
			} else {
				p = append(p, item{letter: c, length: 1})
			}
		default:
			if last < 0 || p[last].letter != 0 {
				p = append(p, item{})
			}
			p[len(p)-1].text += source[i : i+1]
			if c == '\'' {
				i++
			}
		}
	}
	return p
}

// combine puts patterns in the places {0} and {1} of a glue pattern.
func combine(glue string, patterns ...pattern) pattern {
	var combined pattern
	for {
		before, after, found := strings.Cut(glue, "{")
		combined = append(combined, parsePattern(before)...)
		if !found {
			return combined
		}
		combined = append(combined, patterns[after[0]-'0']...)
		glue = after[2:]
	}
}

// withHour returns the pattern with another letter for its hours.
func (p pattern) withHour(letter byte) pattern {
	p = slices.Clone(p)
	for i := range p {
		if p[i].field() == hour {
			p[i].letter = letter
		}
	}
	return p
}

// field is a calendar field. Larger ones come first.
type field int

const (
	era field = iota
	year
	month
	weekday
	day
	dayPeriod
	hour
	minute
	second
	fraction
	zone
	fieldCount
	noField = fieldCount
)

// fieldLetters holds the pattern letters of each field, with the usual one first.
var fieldLetters = [fieldCount]string{"G", "yYu", "ML", "Ece", "d", "abB", "HhKk", "m", "s", "S", "vzOZ"}

// partTypes holds what formatToParts calls each field.
var partTypes = [fieldCount]string{"era", "year", "month", "weekday", "day", "dayPeriod", "hour", "minute", "second", "fractionalSecond", "timeZoneName"}

func (i item) field() field {
	for f, letters := range &fieldLetters {
		if strings.IndexByte(letters, i.letter) >= 0 {
			return field(f)
		}
	}
	return noField
}

func (i item) numeric() bool {
	switch i.letter {
	case 'M', 'L', 'c', 'e':
		return i.length < 3
	}
	return strings.IndexByte("yYudHhKkmsS", i.letter) >= 0
}

func (i item) twelveHour() bool { return i.letter == 'h' || i.letter == 'K' }

// skeleton is the fields of a pattern, without their order or the text between them.
type skeleton [fieldCount]item

func (p pattern) skeleton() skeleton {
	var s skeleton
	for _, i := range p {
		if f := i.field(); f != noField {
			s[f] = i
		}
	}
	return s
}

func parseSkeleton(source string) skeleton { return parsePattern(source).skeleton() }

// fieldSet has a bit for each field.
type fieldSet uint

const (
	dateFields fieldSet = 1<<dayPeriod - 1
	allFields  fieldSet = 1<<fieldCount - 1
	timeFields          = allFields &^ dateFields
)

func (s *skeleton) has(f field) bool { return s[f].letter != 0 }

func (s *skeleton) fields() fieldSet {
	var set fieldSet
	for f := range fieldCount {
		if s.has(f) {
			set |= 1 << f
		}
	}
	return set
}

func (s skeleton) only(set fieldSet) skeleton {
	for f := range fieldCount {
		if set&(1<<f) == 0 {
			s[f] = item{}
		}
	}
	return s
}

// completed adds the fields that others imply, and drops a day period that has no use.
func (s skeleton) completed() skeleton {
	if s.has(minute) && s.has(fraction) && !s.has(second) {
		s[second] = item{letter: 's', length: 1}
	}
	switch {
	case s[hour].twelveHour() && !s.has(dayPeriod):
		s[dayPeriod] = item{letter: 'a', length: 1}
	case s.has(hour) && !s[hour].twelveHour():
		s[dayPeriod] = item{}
	}
	return s
}
