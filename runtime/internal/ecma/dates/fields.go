package dates

import (
	"math"
	"time"
)

type field int

const (
	year  field = iota
	month       // from 0
	day
	hour
	minute
	second
	millisecond
)

// fields is a reading of a clock and a calendar. A field may be past its range, or NaN.
type fields [millisecond + 1]float64

const (
	msPerDay = 86_400_000
	// maxTime is how far a Date can be from 1970, in milliseconds.
	maxTime = 1e8 * msPerDay
)

func fieldsOf(t time.Time) fields {
	y, m, d := t.Date()
	h, mins, s := t.Clock()
	return fields{float64(y), float64(m - 1), float64(d), float64(h), float64(mins), float64(s), float64(t.Nanosecond() / 1e6)}
}

// milliseconds returns the time at which a clock in UTC shows the fields.
func (f fields) milliseconds() float64 {
	for i := range f {
		f[i] = math.Trunc(f[i])
	}
	if !(math.Abs(f[year]) <= 1e6 && math.Abs(f[month]) <= 1e7) {
		return math.NaN()
	}
	firstOfMonth := time.Date(int(f[year]), time.Month(f[month]+1), 1, 0, 0, 0, 0, time.UTC)
	days := float64(firstOfMonth.Unix()/86_400) + f[day] - 1
	return days*msPerDay + (f[hour]*3_600_000 + f[minute]*60_000 + f[second]*1000 + f[millisecond])
}

// fromLocal returns the time at which a zone's clock shows a reading. Where the
// clock skips it or shows it twice, the offset from before the change counts.
// time.Date leaves that choice open, and west of Greenwich makes the other one.
func fromLocal(reading float64, zone *time.Location) float64 {
	if !(math.Abs(reading) <= maxTime+msPerDay) {
		return math.NaN()
	}
	offsetAt := func(ms float64) float64 {
		_, seconds := time.UnixMilli(int64(ms)).In(zone).Zone()
		return float64(seconds) * 1000
	}
	before := offsetAt(reading - msPerDay)
	if after := offsetAt(reading - before); after != before && offsetAt(reading-after) == after {
		return clip(reading - after)
	}
	return clip(reading - before)
}

func clip(ms float64) float64 {
	if math.Abs(ms) > maxTime {
		return math.NaN()
	}
	return ms
}
