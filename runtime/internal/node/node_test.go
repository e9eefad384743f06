package node

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// What programs see is tested by testdata/cases/node*.txt. These tests are of the Go API.

type seededHost struct {
	realm.Host
	random *rand.ChaCha8
}

func (seededHost) Now() time.Time    { return time.Unix(1_800_000_000, 0) }
func (h seededHost) Random(p []byte) { _, _ = h.random.Read(p) }

func newRealm() *realm.Realm {
	return realm.New(goja.New(), seededHost{random: rand.NewChaCha8([32]byte{})}, Library)
}

func evaluate(tb testing.TB, r *realm.Realm, source string) goja.Value {
	tb.Helper()
	value, err := r.RunString(source)
	if err != nil {
		tb.Fatal(err)
	}
	return value
}

func TestEveryBuiltInLoadsFirst(t *testing.T) {
	loads := func(name string, loader realm.Loader) {
		r := newRealm()
		evaluate(t, r, "var setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate")
		if _, ok := loader(r).(*goja.Object); !ok {
			t.Errorf("%s is not an object", name)
		}
	}
	for name, loader := range Library.Globals {
		loads(name, loader)
	}
	for name, loader := range Library.Modules {
		loads(name, loader)
	}
}

func TestFormat(t *testing.T) {
	for args, want := range map[string]string{
		`[]`:                                "",
		`["a", 1.5, true, null, undefined]`: "a 1.5 true null undefined",
		`["100%"]`:                          "100%",
		`[0, -0]`:                           "0 -0",
		`[1n, Symbol("s")]`:                 "1n Symbol(s)",
		`["%s=%d", "a", "2", {b: ["c"]}]`:   "a=2 { b: [ 'c' ] }",
		`[new TypeError("bad")]`:            "TypeError: bad",
	} {
		r := newRealm()
		var values []goja.Value
		r.ForOf(evaluate(t, r, args), func(value goja.Value) bool {
			values = append(values, value)
			return true
		})
		if got := Format(r, values); got != want {
			t.Errorf("Format(%s) = %q, want %q", args, got, want)
		}
	}
}

func TestTable(t *testing.T) {
	const want = `┌─────────┬────────┬──────────┬────────┐
│ (index) │ name   │ more     │ Values │
├─────────┼────────┼──────────┼────────┤
│ 0       │ '王芳' │          │        │
│ 1       │        │ [Object] │        │
│ 2       │        │          │ 5      │
└─────────┴────────┴──────────┴────────┘`
	r := newRealm()
	rows := evaluate(t, r, `[{name: "王芳"}, {more: {a: 1, b: 2, c: 3}}, 5]`)
	if got := Table(r, []goja.Value{rows}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBytesSurviveText(t *testing.T) {
	r, random := newRealm(), rand.NewChaCha8([32]byte{1})
	for size := 0; size < 100; size += 2 {
		data := make([]byte, size)
		_, _ = random.Read(data)
		for _, encoding := range []string{"base64", "base64url", "hex", "latin1", "utf16le"} {
			if got := Bytes(r, Text(r, data, encoding), encoding); !bytes.Equal(got, data) {
				t.Fatalf("%x came back from %s as %x", data, encoding, got)
			}
		}
		if got := Bytes(r, NewBuffer(r, data), ""); !bytes.Equal(got, data) {
			t.Fatalf("%x came back from a Buffer as %x", data, got)
		}
	}
}

func TestBytesTakesOnlyTextAndBinaryData(t *testing.T) {
	r := newRealm()
	if got := Bytes(r, evaluate(t, r, "new DataView(Uint8Array.of(1, 2, 3).buffer, 1)"), ""); !bytes.Equal(got, []byte{2, 3}) {
		t.Errorf("a DataView gave %v", got)
	}
	for _, source := range []string{"[1]", "({})", "5", "null"} {
		thrown := r.Try(func() { Bytes(r, evaluate(t, r, source), "") })
		if thrown == nil || thrown.Value().ToObject(r.Runtime).Get("code").String() != "ERR_INVALID_ARG_TYPE" {
			t.Errorf("%s gave %v", source, thrown)
		}
	}
}

func TestRandomnessAndTimeComeFromTheHost(t *testing.T) {
	const source = `[crypto.randomUUID(), crypto.randomBytes(8).toString("hex"), crypto.randomInt(1e9), performance.timeOrigin, performance.now()].join()`
	if first, second := evaluate(t, newRealm(), source).String(), evaluate(t, newRealm(), source).String(); first != second {
		t.Errorf("two runs with one seed gave %s and %s", first, second)
	}
}

// BenchmarkFirstUse includes making the VM, and not compiling, which a worker does once.
func BenchmarkFirstUse(b *testing.B) {
	for _, c := range []struct{ name, source, want string }{
		{"nothing", `"a"`, "a"},
		{"Buffer", `Buffer.from("aGk=", "base64").toString()`, "hi"},
		{"URL", `new URL("b", "https://example.com/a/").href`, "https://example.com/a/b"},
		{"hash", `crypto.hash("md5", "")`, "d41d8cd98f00b204e9800998ecf8427e"},
		{"structuredClone", `structuredClone({a: [1]}).a[0]`, "1"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if got := evaluate(b, newRealm(), c.source).String(); got != c.want {
					b.Fatalf("got %s, want %s", got, c.want)
				}
			}
		})
	}
}
