package codegen_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/codemode/codemode/codegen"
)

func observedType(o *codegen.Observed) string {
	signature := codegen.Signature(codegen.Tool{Name: "t", OutputSchema: o.Schema()})
	_, result, _ := strings.Cut(signature, "Promise</* observed */ ")
	return strings.TrimSuffix(result, ">")
}

func TestObserved(t *testing.T) {
	for _, c := range []struct{ name, results, want string }{
		{"nothing", ``, ``},
		{"text", `"secret"`, `string`},
		{"fields keep their order", `{"z":1,"a":"x","m":[true]}`, `{z: number; a: string; m: boolean[]}`},
		{"calls merge", "{\"a\":1,\"b\":null}\n{\"b\":\"x\",\"c\":[]}", `{a?: number; b: string | null; c?: any[]}`},
		{"items merge", `[{"a":1},{"a":2.5,"b":{}},3]`, `(number | {a: number; b?: object})[]`},
		{"64 bits", `{"id":9007199254740993,"float":1e300}`, `{id: number | bigint; float: number}`},
		{"addresses", `{"ada@example.com":{"age":1},"bo@example.com":{"age":2}}`, `{[key: string]: {age: number}}`},
		{"ids", `{"E100":1,"E101":2}`, `{[key: string]: number}`},
		{"short ids", `{"u1":1,"u2":2}`, `{[key: string]: number}`},
		{"random ids", `{"recAbXdKfGhIjQlMn":true}`, `{[key: string]: boolean}`},
		{"a UUID", `{"f47ac10b-58cc-4372-a567-0e02b2c3d479":1}`, `{[key: string]: number}`},
		{"dates", `{"2026-01-02":[1]}`, `{[key: string]: number[]}`},
		{"people", `{"Ada Okafor":1,"Bo":2,"Zoë Tan":3}`, `{[key: string]: number}`},
		{"currencies", `{"rates":{"USD":1,"EUR":0.9}}`, `{rates: {[key: string]: number}}`},
		{"logins", `{"ada":{"n":1},"bo":{"n":2},"cy":{"n":3}}`, `{[key: string]: {n: number}}`},
		{"keys that change", "{\"cat\":1}\n{\"dog\":2}\n{\"eel\":3}", `{[key: string]: number}`},
		{"an error among results", "{\"id\":\"a\",\"name\":\"b\"}\n{\"error\":\"c\"}", `{id?: string; name?: string; error?: string}`},
		{"data beside fields", `{"total":1,"a@b.c":"x"}`, `{total: number; [key: string]: string | number}`},
		{"odd fields", `{"sha256":"","content-type":"","_id":1,"名前":"","createdAtUtcMs":1}`,
			`{sha256: string; "content-type": string; _id: number; "名前": string; createdAtUtcMs: number}`},
		{"a field after a long list", `{"rows":[` + list(50_000, `{"n":%[1]d}`) + `],"next":null}`, `{rows: {n: number}[]; next: null}`},
		{"deep", strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "any" + strings.Repeat("[]", 9)},
	} {
		var o codegen.Observed
		for result := range strings.Lines(c.results) {
			o.Add([]byte(result))
		}
		if got := observedType(&o); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestObservedStaysSmall(t *testing.T) {
	var o codegen.Observed
	var adders sync.WaitGroup
	for range 4 {
		adders.Go(func() {
			for i := range 2000 {
				a, b, c := 'a'+i%26, 'a'+i/26%26, 'a'+i/676
				o.Add(fmt.Appendf(nil, `{"n":1,"%c":{"n":1,"%c":{"n":1,"%c":[]}}}`, a, b, c))
			}
		})
	}
	adders.Wait()
	if size := len(o.Schema()); size == 0 || size > 100_000 {
		t.Errorf("a schema of %d bytes", size)
	}
}

func BenchmarkObserve(b *testing.B) {
	var o codegen.Observed
	result := []byte(`{"id":7,"name":"Ada","tags":["new"]}`)
	b.ReportAllocs()
	for b.Loop() {
		o.Add(result)
	}
	if got := observedType(&o); got != "{id: number; name: string; tags: string[]}" {
		b.Fatal(got)
	}
}
