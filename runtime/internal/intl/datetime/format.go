package datetime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// Component is an option that asks for a field, such as month.
type Component struct {
	Name   string
	Values []string
	fields []string // what each value asks for
}

// ComponentCount is the length of Components.
const ComponentCount = 11

// Components lists the options in the order of resolvedOptions.
func Components() *[ComponentCount]Component { return &components }

var components = [ComponentCount]Component{
	{"weekday", []string{"narrow", "short", "long"}, []string{"EEEEE", "E", "EEEE"}},
	{"era", []string{"narrow", "short", "long"}, []string{"GGGGG", "GGG", "GGGG"}},
	{"year", []string{"2-digit", "numeric"}, []string{"yy", "y"}},
	{"month", []string{"2-digit", "numeric", "narrow", "short", "long"}, []string{"MM", "M", "MMMMM", "MMM", "MMMM"}},
	{"day", []string{"2-digit", "numeric"}, []string{"dd", "d"}},
	{"dayPeriod", []string{"narrow", "short", "long"}, []string{"BBBBB", "B", "BBBB"}},
	{"hour", []string{"2-digit", "numeric"}, []string{"HH", "H"}},
	{"minute", []string{"2-digit", "numeric"}, []string{"mm", "m"}},
	{"second", []string{"2-digit", "numeric"}, []string{"ss", "s"}},
	{"fractionalSecondDigits", []string{"1", "2", "3"}, []string{"S", "SS", "SSS"}},
	{"timeZoneName", []string{"short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"}, []string{"z", "zzzz", "O", "OOOO", "v", "vvvv"}},
}

// Indexes into Components.
const (
	Weekday = iota
	Era
	Year
	Month
	Day
	DayPeriod
	Hour
	Minute
	Second
	FractionalSecondDigits
	TimeZoneName
)

// Options are Intl.DateTimeFormat's, checked and with their defaults filled in. They can be compared.
type Options struct {
	Locale               cldr.Locale
	Calendar, Numbering  string
	Zone                 string // "" for the local one
	HourCycle            string // "" for the locale's
	HourCycleInTag       bool
	Hour12Given          bool
	DefaultTime          bool // the time was not asked for. V8 then keeps the locale's way to count from 0 or 1.
	DateStyle, TimeStyle string
	Components           [ComponentCount]string
}

// Format formats times. It is not safe for concurrent use.
type Format struct {
	Options
	System   number.System
	TimeZone Zone

	matcher matcher
	pattern pattern
	names   map[item][]string
	ranges  map[field]pattern // by the largest field that differs
}

// New makes a formatter.
func New(options Options) (*Format, error) {
	f := &Format{Options: options, names: map[item][]string{}, ranges: map[field]pattern{}}
	table := f.Locale.Table("date")
	if calendar := cmp.Or(f.Calendar, Calendars(f.Locale)[0]); calendar != "gregory" && calendar != "gregorian" {
		return nil, fmt.Errorf(`the calendar %q is not supported (locale %q); pass { calendar: "gregory" }`, calendar, f.Locale.Tag)
	}
	var err error
	if f.System, err = number.NewSystem(f.Locale, f.Numbering); err != nil {
		return nil, err
	}
	var known bool
	if f.Zone == "" {
		f.TimeZone = ZoneOf(time.Local)
	} else if f.TimeZone, known = LoadZone(f.Zone); !known {
		return nil, InvalidZoneError(f.Zone)
	}
	f.HourCycle = cmp.Or(f.HourCycle, HourCycle(f.Locale))
	f.matcher = matcher{table, candidatesOf(f.Locale), f.System.Symbol("decimal"), table["hour"][0]}
	if f.HourCycleInTag {
		f.matcher.hour = letterOfCycle(f.HourCycle)
	}
	f.pattern = f.choosePattern()
	if shown := f.pattern.skeleton(); f.Locale.Tag == "zh-MY" && shown.has(hour) && shown.has(zone) {
		return nil, errors.New(`a time with its zone is not supported in locale "zh-MY"; use "zh-Hans-MY"`)
	}
	return f, nil
}

// InvalidZoneError is the name of a time zone that does not exist.
type InvalidZoneError string

func (e InvalidZoneError) Error() string {
	return "Invalid time zone specified: " + string(e) + `. Use an IANA name such as "America/New_York", "UTC" or an offset such as "+05:30"`
}

// Calendars lists the calendars that a locale uses, the usual one first.
func Calendars(locale cldr.Locale) []string { return strings.Fields(locale.Table("date")["calendars"]) }

func (f *Format) choosePattern() pattern {
	letter := letterOfCycle(f.HourCycle)
	var want skeleton
	if f.DateStyle != "" || f.TimeStyle != "" {
		styled := f.matcher.styled(f.DateStyle, f.TimeStyle, f.HourCycleInTag)
		if want = styled.skeleton(); !want.has(hour) || want[hour].letter == letter {
			return styled
		}
		want[dayPeriod] = item{}
	}
	for i, value := range f.Components {
		if value != "" {
			asked := parsePattern(components[i].fields[slices.Index(components[i].Values, value)])[0]
			want[asked.field()] = asked
		}
	}
	if want.has(hour) {
		want[hour].letter = letter
	}
	if f.DefaultTime {
		return f.matcher.best(want, true)
	}
	return f.matcher.best(want, true).withHour(letter)
}

// Shown returns the components as the chosen pattern shows them, and whether it has hours.
func (f *Format) Shown() (shown [ComponentCount]string, hasHour bool) {
	have := f.pattern.skeleton()
	for i, component := range &components {
		for at, source := range component.fields {
			asked := parsePattern(source)[0]
			got := have[asked.field()]
			if got.letter != 0 && !got.numeric() && !asked.numeric() && max(got.length, asked.length) < 4 {
				got.length = asked.length // up to three letters all mean the short form
			}
			if letterCounts := i == DayPeriod || i == TimeZoneName; got.length == asked.length && (!letterCounts || got.letter == asked.letter) {
				shown[i] = component.Values[at]
			}
		}
	}
	return shown, have.has(hour)
}

// Append formats a time.
func (f *Format) Append(out *output.Text, t time.Time) {
	t = t.In(f.TimeZone.location)
	for _, i := range f.pattern {
		f.appendItem(out, i, t)
	}
}

// value returns a field's number: for names, their index.
func value(of field, t time.Time) int {
	switch of {
	case era:
		return max(0, min(t.Year(), 1))
	case year:
		return max(t.Year(), 1-t.Year())
	case month:
		return int(t.Month()) - 1
	case weekday:
		return int(t.Weekday())
	case day:
		return t.Day()
	case dayPeriod:
		return t.Hour() / 12
	case hour:
		return t.Hour()
	case minute:
		return t.Minute()
	case second:
		return t.Second()
	}
	return t.Nanosecond() / 1e6
}

func (f *Format) appendItem(out *output.Text, i item, t time.Time) {
	if i.letter == 0 {
		out.Literal(i.text)
		return
	}
	of := i.field()
	out.Begin(partTypes[of])
	switch {
	case of == zone:
		out.Write(zoneNames{f.Locale, &f.System}.name(f.TimeZone, t, i))
	case of == dayPeriod:
		out.Write(f.dayPeriod(i, t))
	case i.numeric():
		f.appendDigits(out, i.number(value(of, t)), i.length)
	default:
		out.Write(f.namesOf(i)[value(of, t)])
	}
}

// number turns a field's value into the number that the item shows.
func (i item) number(n int) int {
	switch i.letter {
	case 'y', 'Y':
		if i.length == 2 {
			return n % 100
		}
	case 'M', 'L':
		return n + 1
	case 'h':
		return (n+11)%12 + 1
	case 'K':
		return n % 12
	case 'k':
		return (n+23)%24 + 1
	case 'S':
		return n / [...]int{1: 100, 2: 10, 3: 1}[i.length]
	}
	return n
}

func (f *Format) appendDigits(out *output.Text, n, width int) {
	var scratch [8]byte
	digits := strconv.AppendInt(scratch[:0], int64(n), 10)
	for range width - len(digits) {
		out.Write(f.System.Digits[0])
	}
	for _, digit := range digits {
		out.Write(f.System.Digits[digit-'0'])
	}
}

func (i item) width() string {
	return [...]string{"abbreviated", "wide", "narrow", "short"}[max(i.length-3, 0)]
}

func (f *Format) namesOf(i item) []string {
	names, ok := f.names[i]
	if !ok {
		kind, context := map[field]string{era: "eras.", month: "months.", weekday: "days."}[i.field()], "format."
		if i.letter == 'L' || i.letter == 'c' {
			context = "stand-alone."
		}
		names = strings.Split(f.matcher.table[kind+context+i.width()], "|")
		f.names[i] = names
	}
	return names
}

func (f *Format) dayPeriod(i item, t time.Time) string {
	table, prefix := f.matcher.table, "period."+i.width()+"."
	plain := table[prefix+[...]string{"am", "pm"}[t.Hour()/12]]
	if i.letter == 'a' {
		return plain
	}
	// It is noon for as long as the smallest field that is shown says so.
	shown := f.pattern.skeleton()
	noon := t.Hour() == 12 && (t.Minute() == 0 || !shown.has(minute)) && (t.Second() == 0 || !shown.has(second))
	if noon && table["hasNoon"] != "" && table[prefix+"noon"] != "" {
		return table[prefix+"noon"]
	}
	return cmp.Or(table[prefix+table["periodAt."+strconv.Itoa(t.Hour())]], plain)
}
