package collation

import (
	"math/rand/v2"
	"testing"

	"github.com/codemode/codemode/runtime/internal/intl/cldr"
)

func newCollator(t testing.TB, tag string, options Options) *Collator {
	t.Helper()
	options.Locale, _ = cldr.Find(tag)
	c, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestShortcutAgreesWithAlgorithm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	everyASCII := make([]rune, 128)
	for i := range everyASCII {
		everyASCII[i] = rune(i)
	}
	alphabets := [][]rune{everyASCII, []rune("aAbB"), []rune("0019a. -"), []rune("aAcChHlLsz"), []rune("aAl1å·\u030a\u0301٢\u0001")}
	text := func(alphabet []rune) string {
		letters := make([]rune, random.IntN(5))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(letters)
	}
	decided := 0
	for range 300 {
		c := newCollator(t, pick(append(cldr.Languages(), "en-US", "fr-CA")...), Options{
			Sensitivity: pick("variant", "variant", "base", "accent", "case"), CaseFirst: pick("", "upper", "lower"),
			Numeric: random.IntN(2) == 0, IgnorePunctuation: pick("", "", "true"),
		})
		for range 1000 {
			alphabet := alphabets[random.IntN(len(alphabets))]
			shared := text(alphabet)
			a, b := shared+text(alphabet), shared+text(alphabet)
			if got, ok := c.compareASCII(a, b); ok {
				decided++
				if want := c.compareAny(a, b); got != want {
					t.Fatalf("%+v: %q against %q gave %d, want %d", c.Options, a, b, got, want)
				}
			}
		}
	}
	if decided < 100_000 {
		t.Errorf("the shortcut decided only %d pairs", decided)
	}
}

func BenchmarkCompare(b *testing.B) {
	for name, pair := range map[string][2]string{"ascii": {"Customer Alice", "Customer bob"}, "accents": {"Émile Roux", "Zoë Tan"}} {
		b.Run(name, func(b *testing.B) {
			c := newCollator(b, "en-US", Options{Sensitivity: "variant"})
			b.ReportAllocs()
			for b.Loop() {
				if c.Compare(pair[0], pair[1]) != -1 {
					b.Fatal("wrong order")
				}
			}
		})
	}
}
