package output

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func randomValue(random *rand.Rand, depth int) any {
	size := []int{0, 1, 3, 12, 400}[random.IntN(5-min(depth, 2))]
	switch kind := random.IntN(5); {
	case kind < 2 && depth < 5:
		items := make([]any, size)
		for i := range items {
			items[i] = randomValue(random, depth+1)
		}
		return items
	case kind < 4 && depth < 5:
		members := map[string]any{}
		for i := range size {
			members[strings.Repeat("k", 1+random.IntN(2)*random.IntN(300))+fmt.Sprint(i)] = randomValue(random, depth+1)
		}
		return members
	}
	return strings.Repeat([]string{"word ", "我🚀", `"\`, "\x01"}[random.IntN(4)], random.IntN(2)*random.IntN(400))
}

func TestWhatIsCutFitsAndStaysValid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		value, _ := json.Marshal([]any{randomValue(random, 0)})
		budget := 100 + random.IntN(3000)
		text, cut := Fit([][]byte{value}, budget)
		if len(text) > budget || !json.Valid([]byte(text)) || !utf8.ValidString(text) || cut != (len(value) > budget) || cut != strings.Contains(text, "omitted") {
			t.Fatalf("%d bytes in a budget of %d became %d: %s", len(value), budget, len(text), text)
		}
	}
}

func TestFit(t *testing.T) {
	long := strings.Repeat("abcdefghij", 100)
	for _, c := range []struct {
		parts []string
		want  string
	}{
		{[]string{`"a\nb"`, `{"c":"d\ne"}`}, "a\nb\n" + `{"c":"d\ne"}`},
		{[]string{`"` + long + `"`, `"end"`}, long[:186] + "…[753 characters omitted]…" + long[939:] + "\nend"},
		{[]string{`{"rows":[` + strings.Repeat(`"0123456789012345678901234567890123456789",`, 99) + `7],"ok":true}`},
			`{"rows":[` + strings.Repeat(`"0123456789012345678901234567890123456789",`, 5) + `"…[94 items omitted]…",7],"ok":true}`},
	} {
		var parts [][]byte
		for _, part := range c.parts {
			parts = append(parts, []byte(part))
		}
		if got, _ := Fit(parts, 300); got != c.want {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
}

func TestOnlyImageBlocksAreReplaced(t *testing.T) {
	const others = `{"type":"audio","mimeType":"audio/wav","data":"AQI="},{"type":"image","mimeType":"image/png","data":"not base64"},{"type":"image","mimeType":"image/png"}`
	got := ReplaceImages([]byte(`[{"data":"AQI=","meta":{"data":"x"},"mimeType":"image/png","type":"image"},`+others+`]`), func(image Image) string { return fmt.Sprint(image) })
	if want := `[{"data":"{image/png [1 2]}","meta":{"data":"x"},"mimeType":"image/png","type":"image"},` + others + `]`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
