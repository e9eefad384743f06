package phrase

import (
	"cmp"
	"math"
	"strconv"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/number"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// Relative words a time from now, as Intl.RelativeTimeFormat does.
type Relative struct {
	Number         *number.Format
	Style, Numeric string
}

// Append words a finite amount of a unit such as "day".
func (r Relative) Append(out *output.Text, amount float64, unit string) {
	table, prefix := r.Number.Locale.Table("phrase"), unit+styleSuffix(r.Style)+"."
	// ICU takes an amount within half a hundredth of a whole one for that one.
	if hundredths := math.Round(amount * 100); r.Numeric == "auto" && math.Abs(amount) < 2.1 && int(hundredths)%100 == 0 {
		if word := table[prefix+strconv.Itoa(int(hundredths)/100)]; word != "" {
			out.Literal(word)
			return
		}
	}
	if math.Signbit(amount) {
		prefix += "past."
	} else {
		prefix += "future."
	}
	size := func() number.Decimal { return number.FromFloat(math.Abs(amount), nil) }
	cldr.Expand(cmp.Or(table[prefix+r.Number.Category(size())], table[prefix+"other"]), out.Literal, func(int) {
		out.Origin = unit
		r.Number.Append(out, size())
		out.Origin = ""
	})
}
