package datetime

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/number"
)

// Zone is a time zone.
type Zone struct {
	ID       string // CLDR's name for it, or an offset such as "+05:30"
	location *time.Location
}

var zones sync.Map // by ID

// LoadZone finds a zone by its IANA name, in any case, or by an offset.
func LoadZone(name string) (Zone, bool) {
	if name == "UTC" {
		return Zone{name, time.UTC}, true
	}
	if offset, ok := parseOffset(name); ok {
		id := time.Unix(0, 0).In(time.FixedZone("", offset)).Format("-07:00")
		return Zone{id, time.FixedZone(id, offset)}, true
	}
	id := cldr.Shared("zone-ids")[strings.ToLower(name)]
	if zone, ok := zones.Load(id); ok {
		return zone.(Zone), true
	}
	location, err := time.LoadLocation(id)
	if id == "" || err != nil {
		return Zone{}, false
	}
	zones.Store(id, Zone{id, location})
	return Zone{id, location}, true
}

// machineZone names time.Local. A machine with no zone keeps UTC.
var machineZone = sync.OnceValue(func() string {
	name, _ := tzlocal.RuntimeTZ()
	return cmp.Or(name, "UTC")
})

// ZoneOf returns the zone of a location.
func ZoneOf(location *time.Location) Zone {
	id := location.String()
	if id == "Local" { // in the host's process; a worker is told its zone's name
		id = machineZone()
	}
	if zone, ok := LoadZone(id); ok {
		id = zone.ID
	}
	return Zone{id, location}
}

func parseOffset(text string) (seconds int, ok bool) {
	if !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "-") {
		return 0, false
	}
	for _, layout := range []string{"15", "1504", "15:04"} {
		if t, err := time.Parse(layout, text[1:]); err == nil && len(text) == len(layout)+1 {
			return cldr.Int(text[:1]+"60") * (t.Hour()*60 + t.Minute()), true
		}
	}
	return 0, false
}

// key is the zone's name in the data.
func (z Zone) key() string {
	if z.ID == "UTC" {
		return "Etc/UTC"
	}
	return z.ID
}

// period returns the metazone, such as America_Pacific, whose names the zone goes by at a time,
// and whether that is daylight time.
func (z Zone) period(t time.Time) (metazone string, daylight bool) {
	if z.ID == "UTC" {
		return "", false
	}
	for entry := range strings.SplitSeq(cldr.Shared("metazones")[z.ID], "|") {
		fields := strings.Fields(entry)
		if len(fields) == 0 || t.Unix() < int64(cldr.Int(fields[1])) || t.Unix() >= int64(cldr.Int(fields[2])) {
			continue
		}
		// The tz database calls winter the daylight time in a few zones. CLDR then says which offset it means.
		if len(fields) > 3 {
			offset, _ := parseOffset(fields[3])
			return fields[0], offsetOf(t) == offset
		}
		return fields[0], t.IsDST()
	}
	return "", t.IsDST()
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

// zoneNames names zones in one locale, by the steps of UTS 35.
type zoneNames struct {
	locale cldr.Locale
	system *number.System
}

// name returns the zone's name for a pattern field: z, v or O.
func (n zoneNames) name(zone Zone, t time.Time, field item) string {
	width := "short"
	if field.length >= 4 {
		width = "long"
	}
	var name string
	switch field.letter {
	case 'z':
		metazone, daylight := zone.period(t)
		name = n.specific(zone, metazone, width, daylight)
	case 'v':
		name = cmp.Or(n.generic(zone, t, width), n.location(zone))
	}
	if name == "" {
		return n.offset(offsetOf(t), width)
	}
	return name
}

func (n zoneNames) specific(zone Zone, metazone, width string, daylight bool) string {
	table, kind := n.locale.Table("zone"), "."+width+".standard"
	if daylight {
		kind = "." + width + ".daylight"
	}
	return cmp.Or(table[zone.key()+kind], table[metazone+kind])
}

func (n zoneNames) generic(zone Zone, t time.Time, width string) string {
	table, places := n.locale.Table("zone"), cldr.Shared("zone-places")
	metazone, _ := zone.period(t)
	if name := table[zone.key()+"."+width+".generic"]; name != "" || metazone == "" {
		return name
	}
	name := table[metazone+"."+width+".generic"]
	if standard := n.specific(zone, metazone, width, false); standard != "" && !strings.EqualFold(standard, name) && !nearDaylightTime(t) {
		return standard
	}
	reference := func(region string) string { return cmp.Or(places[metazone+"."+region], places[metazone+".001"]) }
	usual, ok := LoadZone(reference(n.locale.Region))
	if name == "" || !ok || offsetOf(t.In(usual.location)) == offsetOf(t) {
		return name
	}
	// The zone keeps another time than the one that the name brings to mind, so say where it is.
	place := n.city(zone)
	if region := places[zone.ID]; reference(region) == zone.ID {
		place = n.region(region)
	}
	return cldr.Fill(table["fallbackFormat"], place, name)
}

func nearDaylightTime(t time.Time) bool {
	const near = 184 * 24 * time.Hour
	start, end := t.ZoneBounds()
	return t.IsDST() ||
		!start.IsZero() && t.Sub(start) < near && start.Add(-time.Second).IsDST() ||
		!end.IsZero() && end.Sub(t) < near && end.IsDST()
}

func (n zoneNames) location(zone Zone) string {
	places := cldr.Shared("zone-places")
	region := places[zone.ID]
	if region == "" {
		return ""
	}
	place := n.city(zone)
	if places[region] == zone.ID {
		place = n.region(region)
	}
	return cldr.Fill(n.locale.Table("zone")["regionFormat"], place)
}

func (n zoneNames) city(zone Zone) string {
	last := zone.ID[strings.LastIndexByte(zone.ID, '/')+1:]
	return cmp.Or(n.locale.Table("zone")[zone.ID+".city"], strings.ReplaceAll(last, "_", " "))
}

func (n zoneNames) region(code string) string {
	return cmp.Or(n.locale.Table("names")["region."+code], code)
}

// offset writes an offset such as "GMT+5:30".
func (n zoneNames) offset(offset int, width string) string {
	table := n.locale.Table("zone")
	pattern, negative, _ := strings.Cut(table["hourFormat"], ";")
	if offset < 0 {
		pattern, offset = negative, -offset
	}
	sign := pattern[:strings.IndexByte(pattern, 'H')]
	separator, end, _ := strings.Cut(pattern[strings.LastIndexByte(pattern, 'H')+1:], "mm")
	text := strconv.Itoa(offset / 3600)
	if width == "long" {
		text = fmt.Sprintf("%02d", offset/3600)
	}
	if width == "long" || offset%3600 != 0 {
		text += fmt.Sprintf("%s%02d", separator, offset/60%60)
		if offset%60 != 0 {
			text += fmt.Sprintf("%s%02d", separator, offset%60)
		}
		text += end
	}
	for digit, local := range n.system.Digits {
		text = strings.ReplaceAll(text, strconv.Itoa(digit), local)
	}
	return cldr.Fill(table["gmtFormat"], sign+text)
}

// EnglishName returns the long English name of t's zone. Like V8, it takes the name
// that the zone has today, whatever the date.
func EnglishName(t time.Time) string {
	locale := cldr.Default()
	system, _ := number.NewSystem(locale, "")
	names, zone := zoneNames{locale, &system}, ZoneOf(t.Location())
	_, daylight := zone.period(t)
	metazone, _ := zone.period(time.Date(9000, time.January, 1, 0, 0, 0, 0, t.Location()))
	if name := names.specific(zone, metazone, "long", daylight); name != "" {
		return name
	}
	return names.offset(offsetOf(t), "long")
}
