package datetime

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// AppendRange formats a range, and says only once what its ends share.
func (f *Format) AppendRange(out *output.Text, from, to time.Time) {
	from, to = from.In(f.TimeZone.location), to.In(f.TimeZone.location)
	p := f.rangePattern(largestDifference(from, to))
	origins := p.origins()
	if !slices.Contains(origins, output.EndRange) {
		out.Origin = output.Shared
		f.Append(out, from)
		return
	}
	for at, i := range p {
		out.Origin = origins[at]
		t := from
		if i.atEnd {
			t, i.atEnd = to, false
		}
		f.appendItem(out, i, t)
	}
}

func largestDifference(from, to time.Time) field {
	for f := range zone {
		if f != weekday && value(f, from) != value(f, to) {
			return f
		}
	}
	return noField
}

// origins says for each item which end it belongs to. An end runs from the first to the last of the fields that come twice.
func (p pattern) origins() []string {
	origins := slices.Repeat([]string{output.Shared}, len(p))
	first, last := [2]int{len(p), len(p)}, [2]int{-1, -1}
	for at, i := range p {
		earlier := slices.IndexFunc(p[:at], func(other item) bool { return i.letter != 0 && other.letter == i.letter })
		if earlier >= 0 {
			first = [2]int{min(first[0], earlier), min(first[1], at)}
			last = [2]int{max(last[0], earlier), at}
		}
	}
	for end, origin := range [...]string{output.StartRange, output.EndRange} {
		for at := first[end]; at <= last[end]; at++ {
			origins[at] = origin
		}
	}
	return origins
}

func (f *Format) rangePattern(differing field) pattern {
	p, ok := f.ranges[differing]
	if !ok && differing != noField {
		r := ranger{f.matcher, f.pattern.skeleton()}
		r.hour = letterOfCycle(f.HourCycle)
		p = r.pattern(differing)
		f.ranges[differing] = p
	}
	return p
}

// ranger finds the pattern for a range, by "Interval Formats" in UTS 35 as ICU reads it.
type ranger struct {
	matcher
	shown skeleton
}

// pattern returns nil if the ends look the same.
func (r *ranger) pattern(differing field) pattern {
	date, clock := r.shown.only(dateFields), r.clock()
	hasDate, hasClock := date.fields() != 0, clock.fields() != 0
	whole := r.best(r.shown, false)
	switch {
	case !hasClock:
		if p := r.dateInterval(differing); p != nil {
			return p
		}
	case differing <= day:
		// The days differ, so each end gets a date that tells them apart.
		wider := r.shown
		if !hasDate {
			wider = clock
		} else if _, fit := r.nearestInterval(clock.plain()); fit == unlike || date[differing].letter == fieldLetters[differing][0] {
			break
		}
		for _, f := range []field{day, month, year, era} {
			if !wider.has(f) && (f >= differing || !hasDate && f != era) {
				wider[f] = item{letter: fieldLetters[f][0], length: 1}
			}
		}
		return r.twice(r.best(wider, false))
	default:
		p := r.clockInterval(clock.plain(), differing)
		switch {
		case p != nil && hasDate:
			return combine(r.table["rangeGlue"], p, r.best(date, false))
		case p != nil:
			return p
		case hasDate && whole.skeleton().shows(differing):
			return combine(r.table["rangeGlue"], r.twice(r.best(clock.plain(), false)), r.best(date.plain(), false))
		}
	}
	if !whole.skeleton().shows(differing) {
		return nil
	}
	return r.twice(whole)
}

// clock returns the time fields, with the hour as the locale would write it.
func (r *ranger) clock() skeleton {
	clock := r.shown.only(timeFields)
	if clock[zone].letter == 'O' {
		clock[zone] = item{} // ICU's ranges do not know this field
	}
	if !clock.has(hour) {
		return clock
	}
	clock[hour].length = 1
	usual := r.best(clock.only(1<<hour), false).skeleton()
	clock[hour].letter = usual[hour].letter
	if !clock.has(dayPeriod) {
		clock[dayPeriod].letter = usual[dayPeriod].letter
	}
	if clock[dayPeriod].length < 5 {
		clock[dayPeriod].length = 1
	}
	if !clock[hour].twelveHour() {
		clock[dayPeriod] = item{}
	}
	return clock
}

// plain drops the lengths that interval patterns do not tell apart.
func (s skeleton) plain() skeleton {
	for f, i := range s {
		if strings.IndexByte("dmzv", i.letter) >= 0 || i.letter == 'M' && i.length < 3 || i.letter == 'E' && i.length < 4 {
			s[f].length = 1
		}
	}
	return s
}

// shows reports whether s has the field or a smaller one.
func (s skeleton) shows(f field) bool {
	if s[dayPeriod].letter != 'a' {
		s[dayPeriod] = item{}
	}
	if s.has(weekday) {
		s[day] = s[weekday]
	}
	return s.fields()&^(1<<zone)>>f != 0
}

// twice shows both ends in full.
func (r *ranger) twice(p pattern) pattern {
	end := slices.Clone(p)
	for at := range end {
		end[at].atEnd = true
	}
	quoted := strings.NewReplacer("{", "'{", "}", "}'").Replace("'" + r.table["rangeFallback"] + "'")
	return combine(strings.ReplaceAll(quoted, "''", ""), p, end)
}

// fit says how well an interval pattern's skeleton serves.
type fit int

const (
	exact  fit = iota
	alike      // the same fields, in other lengths or letters
	unlike     // other fields
)

func (r *ranger) nearestInterval(want skeleton) (key string, how fit) {
	if want[dayPeriod].letter != 'B' {
		want[dayPeriod] = item{}
	}
	for f, i := range want {
		if at := strings.IndexByte("zkK", i.letter); at >= 0 {
			want[f].letter, how = "vHh"[at], alike
		}
	}
	least := -1
	for _, entry := range slices.Sorted(maps.Keys(r.table.Under("range."))) {
		name, _, _ := strings.Cut(entry, ".")
		if distance, sameFields := intervalDistance(want, parseSkeleton(name)); sameFields && (least < 0 || distance < least) {
			key, least = name, distance
		}
	}
	switch {
	case least < 0:
		return "", unlike
	case least > 0:
		return key, alike
	}
	return key, how
}

func intervalDistance(a, b skeleton) (distance int, sameFields bool) {
	const textForNumber = 0x100
	for f := range fieldCount {
		switch {
		case a[f].letter != b[f].letter:
			return 0, false
		case a[f].numeric() != b[f].numeric():
			distance += textForNumber
		default:
			distance += max(a[f].length-b[f].length, b[f].length-a[f].length)
		}
	}
	return distance, true
}

// interval returns the locale's pattern for a skeleton's key and the field that differs.
func (r *ranger) interval(key string, differing field) string {
	// Where a locale has patterns for both kinds of day period, ICU takes the one for "B".
	for _, letter := range slices.Backward([]byte(fieldLetters[differing])) {
		if source := r.table["range."+key+"."+string(letter)]; source != "" {
			return source
		}
	}
	return ""
}

func (r *ranger) clockInterval(want skeleton, differing field) pattern {
	key, _ := r.nearestInterval(want)
	source := r.interval(key, differing)
	if source == "" && differing == dayPeriod {
		source = r.interval(key, hour)
	}
	return widen(source, parseSkeleton(key), want)
}

// dateInterval adds the field that differs if the skeleton lacks it, as "Mar 1, 2025 – Mar 1, 2026" does the year.
func (r *ranger) dateInterval(differing field) pattern {
	want := r.shown.only(dateFields).plain()
	key, how := r.nearestInterval(want)
	if how == unlike {
		return nil
	}
	extended := false
	for _, f := range []field{day, month, year, era} {
		source, have := r.interval(key, f), parseSkeleton(key)
		if source == "" && have.shows(f) {
			widerKey := fieldLetters[f][:1] + key
			source = r.interval(widerKey, f)
			if source == "" && how == exact && !have.has(f) {
				nearest, _ := r.nearestInterval(parseSkeleton(widerKey))
				source, have = r.interval(nearest, f), parseSkeleton(nearest)
			}
			// Once the month is added, it stays for the larger fields.
			if extended = extended || f == month && source != ""; extended {
				key, want[f] = widerKey, item{letter: widerKey[0], length: want[f].length + 1}
			}
		}
		if f == differing {
			return widen(source, have, want)
		}
	}
	return nil
}

// widen reads an interval pattern that was written for one skeleton, and fits it to another.
func widen(source string, have, want skeleton) pattern {
	p := parsePattern(source)
	seen, atEnd := "", false
	for at, i := range p {
		f := i.field()
		if f == noField {
			continue
		}
		atEnd = atEnd || strings.IndexByte(seen, i.letter) >= 0
		seen += string(i.letter)
		p[at].atEnd = atEnd
		if i.length == have[f].length && i.letter != 'c' {
			p[at].length = max(i.length, want[f].length)
		}
		if i.letter == have[f].letter && (f == hour || f == zone) {
			p[at].letter = want[f].letter
		}
	}
	return p
}
