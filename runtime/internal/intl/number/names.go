package number

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

// Units lists the simple units.
func Units() []string { return units() }

var units = sync.OnceValue(func() []string { return strings.Fields(cldr.Shared("values")["unit"]) })

// IsUnit reports whether name is a simple unit, or two of them joined by "-per-".
func IsUnit(name string) bool {
	above, below, compound := strings.Cut(name, "-per-")
	return slices.Contains(units(), above) && (!compound || slices.Contains(units(), below))
}

// CurrencyDigits is how many fraction digits a currency has.
func CurrencyDigits(code string) int {
	digits := cldr.Shared("currency-digits")
	return cldr.Int(cmp.Or(digits[code], digits["DEFAULT"]))
}

// currencySymbol returns what stands for a currency, for a currencyDisplay other than "name".
func currencySymbol(locale cldr.Locale, code, display string) string {
	table := locale.Table("number")
	switch display {
	case "symbol":
		return cmp.Or(table[code+".symbol"], code)
	case "narrowSymbol":
		return cmp.Or(table[code+".narrow"], table[code+".symbol"], code)
	}
	return code
}

// namePattern returns the pattern that puts the name of the unit or currency around a number, {0}.
func (f *Format) namePattern(category string) string {
	if f.Style == "currency" {
		names := f.Locale.Table("currency")
		name := cmp.Or(names[f.Currency+"."+category], names[f.Currency+"."+other], names[f.Currency], f.Currency)
		pattern := cmp.Or(f.System.Symbol("currencyName."+category), f.System.Symbol("currencyName."+other), "{0} {1}")
		return cldr.Fill(pattern, "{0}", name)
	}
	units, width := f.Locale.Table("unit"), cmp.Or(f.UnitDisplay, "short")+"."
	patternOf := func(unit, category string) string {
		return cmp.Or(units[width+unit+"."+category], units[width+unit+"."+other])
	}
	if pattern := patternOf(cmp.Or(f.Unit, "percent"), category); pattern != "" {
		return pattern
	}
	above, below, _ := strings.Cut(f.Unit, "-per-")
	if per := units[width+below+".per"]; per != "" {
		return cldr.Fill(per, patternOf(above, category))
	}
	divisor := strings.TrimFunc(cldr.Fill(patternOf(below, "one"), ""), unicode.IsSpace)
	return cldr.Fill(units[width+"per"], patternOf(above, category), divisor)
}
