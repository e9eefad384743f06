package number

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
	"github.com/codemode/codemode/runtime/internal/intl/output"
)

// AppendRange formats a range. Ends that look the same give one approximate number.
func (f *Format) AppendRange(out *output.Text, from, to Decimal) {
	categories := [2]string{f.nameCategory(from), f.nameCategory(to)}
	ends := [2]rounded{f.round(from), f.round(to)}
	frames := [2]frame{f.frameFor(ends[0], ""), f.frameFor(ends[1], "")}
	sameFrame := slices.Equal(frames[0].prefix, frames[1].prefix) && slices.Equal(frames[0].suffix, frames[1].suffix)
	out.Origin = output.Shared
	if sameFrame && ends[0].equal(ends[1]) {
		f.appendMarked(out, ends[0], categories[0], "~")
		return
	}
	// A frame of one character is repeated, as in "$3 – $5".
	shareFrame := sameFrame && frames[0].length() > 1
	spaced := f.hasExponent() || !shareFrame && frames[0].length() > 0
	body := func() {
		if shareFrame {
			f.appendPrefix(out, frames[0], ends[0])
		}
		cldr.Expand(f.System.Symbol("pattern.range"), func(text string) {
			if spaced && text != "" && strings.TrimSpace(text) == text {
				text = " " + text + " "
			}
			out.Literal(text)
		}, func(i int) {
			out.Origin = [...]string{output.StartRange, output.EndRange}[i]
			if shareFrame {
				f.appendNumber(out, ends[i])
			} else {
				f.appendFramed(out, frames[i], ends[i])
			}
			out.Origin = output.Shared
		})
		if shareFrame {
			f.appendSuffix(out, frames[0], ends[1])
		}
	}
	if f.named {
		f.appendNamed(out, f.plurals.Range(categories[0], categories[1]), body)
	} else {
		body()
	}
}

func (n rounded) equal(m rounded) bool {
	return string(n.digits) == string(m.digits) && n.point == m.point && n.exponent == m.exponent &&
		n.negative == m.negative && n.infinite == m.infinite
}

func (a frame) length() int {
	length := 0
	for _, part := range slices.Concat(a.prefix, a.suffix) {
		length += utf8.RuneCountInString(part.Value)
	}
	return length
}
