package jsonvm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// The ways in which a codec can decode: records that share their text, records with their own, and ordinary objects.
var flavours = map[string]func(*Codec){
	"shared":   func(*Codec) {},
	"unshared": func(c *Codec) { c.shared = maxShared },
	"ordinary": func(c *Codec) { c.realm.Expect("Object.freeze") },
}

func newCodec(flavour string) *Codec {
	c := New(realm.New(goja.New(), nil))
	flavours[flavour](c)
	return c
}

// outcome runs code with `text` set, and gives its value or the name of what it threw.
func outcome(vm *goja.Runtime, code, text string) string {
	realm.Must(vm.Set("text", text))
	value, err := vm.RunString("try { " + code + " } catch (e) { 'threw ' + e.name }")
	realm.Must(err)
	return value.String()
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomJSON(random *rand.Rand, depth int) string {
	space := func() string { return oneOf(random, "", "", "", " ", "\n\t") }
	list := func(item func() string) string {
		items := make([]string, []int{0, 1, 2, 3, 5, 60}[random.IntN(6-min(depth, 1))])
		for i := range items {
			items[i] = space() + item() + space()
		}
		return strings.Join(items, ",")
	}
	switch kind := random.IntN(8); {
	case depth < 4 && kind < 3:
		return "{" + list(func() string {
			key := oneOf(random, "a", "b", "id", "name", "é", "", "7", "10", "__proto__", "toString", `\u0061`, fmt.Sprint("k", random.IntN(100)))
			return `"` + key + `"` + space() + ":" + randomJSON(random, depth+1)
		}) + "}"
	case depth < 4 && kind < 5:
		return "[" + list(func() string { return randomJSON(random, depth+1) }) + "]"
	case kind%2 == 0:
		return oneOf(random, "true", "false", "null", "0", "-0", "12", "-9007199254740991", "1.5", "1e21", "1E-7", "0.000001", "123456789.125e3", "1e400")
	}
	var text strings.Builder
	for range random.IntN(5) {
		text.WriteString(oneOf(random, "plain text here", "x", "é", "我", "🚀", `\n`, `\"`, `\\`, `\/`, `\u0001`, `\u00e9`, `\ud83d\ude80`, "\u2028", "\x7f"))
	}
	return `"` + text.String() + `"`
}

// uses are things that a program does with parsed JSON.
var uses = []string{
	`JSON.stringify(JSON.parse(text))`,
	`JSON.stringify(JSON.parse(text), null, 2)`,
	`JSON.stringify(JSON.parse(text), ["a", 7, "a", "id"], "--")`,
	`JSON.stringify(JSON.parse(text), (k, v) => k === "a" ? undefined : typeof v === "number" ? [k] : v)`,
	`JSON.stringify(JSON.parse(text, function (k, v) { return k === "b" ? undefined : typeof v === "string" ? k + v.length : v }))`,
	`JSON.stringify([JSON.parse(text)].map(v => { for (const k in v) v[k]; return v }), null, 1)`,
	`const all = JSON.parse("[" + text + "]"); Array.prototype.toJSON = function () { return {length: this.length, first: this[0]} }; try { JSON.stringify(all) } finally { delete Array.prototype.toJSON }`,
	`const grow = v => { if (typeof v !== "object" || !v || Array.isArray(v)) return; Object.values(v).forEach(grow); for (let i = 0; i < 50; i++) { v["n" + i] = i; if (i % 9 == 0) delete v["n" + (i - 1)] } };
		const root = JSON.parse(text); grow(root); JSON.stringify(root)`,
	`const walk = v => typeof v !== "object" || !v ? [typeof v, Object.is(v, -0), String(v)] : Object.entries({...v}).map(([k, x]) => [k, k in v, walk(x)]);
		String(walk(JSON.parse(text)))`,
	`const edit = v => { if (typeof v !== "object" || !v) return; for (const k in v) k === "a" ? delete v[k] : k === "id" ? v[k] = 1 : edit(v[k]); if ("b" in v) v[3] = v.z = 2; };
		const root = JSON.parse(text); edit(root); JSON.stringify(root)`,
}

func TestAgreesWithGojaAndTheStandardLibrary(t *testing.T) {
	stock := goja.New()
	for flavour := range flavours {
		random, c := rand.New(rand.NewPCG(1, 2)), newCodec(flavour)
		for range 150 {
			text := randomJSON(random, 0) + strings.Repeat(" ", random.IntN(2)*smallText)
			for _, use := range uses {
				if got, want := outcome(c.realm.Runtime, use, text), outcome(stock, use, text); got != want {
					t.Fatalf("%s: %s\non %s\n got %s\nwant %s", flavour, use, strings.TrimSpace(text), got, want)
				}
			}
			holdAgainstStandardLibrary(t, c, text)
		}
	}
}

func holdAgainstStandardLibrary(t *testing.T, c *Codec, text string) {
	value, err := c.Decode(text)
	text = strings.TrimPrefix(text, "\uFEFF")
	if (err == nil) != json.Valid([]byte(text)) {
		t.Fatalf("%q: %v", text, err)
	}
	if err != nil {
		if err.Error() == "" {
			t.Fatalf("%q: the error has no message", text)
		}
		return
	}
	var encoded []byte
	if c.realm.Try(func() { encoded = c.Encode(value) }) != nil {
		if strings.Count(text, "[")+strings.Count(text, "{") <= maxDataDepth {
			t.Fatalf("%q cannot be encoded", text)
		}
		return
	}
	var got, want any
	if !json.Valid(encoded) || !utf8.Valid(encoded) {
		t.Fatalf("%q became %q", text, encoded)
	}
	if json.Unmarshal([]byte(text), &want) == nil && (json.Unmarshal(encoded, &got) != nil || !reflect.DeepEqual(got, want)) {
		t.Fatalf("%q became %q", text, encoded)
	}
}

func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		f.Add(randomJSON(random, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for flavour := range flavours {
			holdAgainstStandardLibrary(t, newCodec(flavour), text)
			holdAgainstStandardLibrary(t, newCodec(flavour), text+strings.Repeat(" ", smallText))
		}
	})
}

// The values are Node's, but for long integers and for parsing what is already parsed.
func TestBuiltins(t *testing.T) {
	for code, want := range map[string]string{
		`JSON.stringify(JSON.parse('[9007199254740993,-9007199254740992,9007199254740993.0]').map(n => [typeof n, n]))`:                                          `[["bigint",9007199254740993],["bigint",-9007199254740992],["number",9007199254740992]]`,
		`JSON.stringify(JSON.parse('"a\\ud800b\\udc00\\ud83d\\ude80"'))`:                                                                                         `"a\ud800b\udc00🚀"`,
		`JSON.stringify([new Number(1), new String("s"), new Boolean(false), () => {}, Symbol(), , new Date(0), NaN])`:                                           `[1,"s",false,null,null,null,"1970-01-01T00:00:00.000Z",null]`,
		`JSON.stringify({a: undefined, b: new Proxy([1], {}), c: {toJSON: key => key}, d: new Map([[1, 2]])})`:                                                   `{"b":[1],"c":"c","d":{}}`,
		`JSON.stringify({n: JSON.rawJSON("1e1000")})`:                                                                                                            `{"n":1e1000}`,
		`const o = JSON.parse('\uFEFF{"a":{}}'); String([JSON.parse(o) === o, o.a === o.a, o instanceof Object])`:                                                `true,true,true`,
		`JSON.stringify(JSON.parse('{"a":1.50,"\\u0062":[1e2,"\\n",7],"a":2.0}', function (k, v, {source}) { if (k === "0") this[2] = 8; return source ?? v }))`: `{"a":"2.0","b":["1e2","\"\\n\"",8]}`,
		`JSON.parse("[".repeat(10001))`: `threw RangeError`,
		`["", "{a}", "[1 2]", "nope", '{"a":1}\n x', undefined].map(t => { try { JSON.parse(t) } catch (e) { return e.message } }).join("|")`: `Unexpected end of JSON input|` +
			`Expected property name or '}' in JSON at position 1 (line 1 column 2)|Expected ',' or ']' after array element in JSON at position 3 (line 1 column 4)|` +
			`Unexpected token 'o', "nope" is not valid JSON|Unexpected non-whitespace character after JSON at position 9 (line 2 column 2)|"undefined" is not valid JSON`,
	} {
		if got := outcome(newCodec("shared").realm.Runtime, code, ""); got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}

func TestDataKeepsWhatStringifyLoses(t *testing.T) {
	c := newCodec("shared")
	value, err := c.realm.RunString(`[new Map([["a", 1]]), new Map([[1, 2]]), new Set([3]), [4].values(), /x/g, Object.assign(new RangeError("no"), {code: 5}), Promise.resolve(6)]`)
	realm.Must(err)
	for range 2 { // An iterator must not be empty the second time.
		if got, _ := c.EncodeAwaited(value); string(got) != `[{"a":1},[[1,2]],[3],[4],"/x/g",{"name":"RangeError","message":"no","code":5},6]` {
			t.Errorf("got %s", got)
		}
	}
}

func BenchmarkDecodeAndEncode(b *testing.B) {
	const row = `{"id":1234,"status":"approved","note":"Shipped in two parcels and signed for","tags":["web","new"],"customer":{"id":7,"city":"Lyon"}}`
	text := "[" + strings.Repeat(row+",", 999) + row + "]"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		c := newCodec("shared")
		if value, err := c.Decode(text); err != nil || !bytes.Equal(c.Encode(value), []byte(text)) {
			b.Fatal("the text changed", err)
		}
	}
}
