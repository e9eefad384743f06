package ecma_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// BenchmarkRegExp runs each program on a log of 10,000 lines, here and in plain goja, whose answer it must give.
func BenchmarkRegExp(b *testing.B) {
	var lines []string
	for i := range 10_000 {
		result := []string{"success", "failed", "success", "warning", "success"}[(i*7+i/8)%5]
		lines = append(lines, fmt.Sprintf(`{"result":"%s","text":"我是第%d行"}`, result, i+1))
	}
	log := strings.Join(lines, "\n")
	for _, c := range []struct{ name, source string }{
		{"grep", `lines.filter(l => /fail|error/i.test(l)).map(l => l.match(/(\d+)/)[1]).slice(-3)`},
		{"test", `lines.filter(l => /第\d*7行/.test(l)).length`},
		{"exec", `{ const re = /\d+/g; let n = 0, m; while (m = re.exec(log)) n += m.index; n }`},
		{"match", `lines.map(l => l.match(/"(?<key>\w+)":"(?<value>[^"]*)"/).groups.value).at(-2)`},
		{"matchAll", `[...log.matchAll(/"text":"(.*?)"/g)].map(m => m[1]).at(-1)`},
		{"replace", `lines.map(l => l.replace(/\d+/g, "<$&>")).at(-1)`},
		{"replaceFunction", `log.replace(/\b[a-z]/g, c => c.toUpperCase()).slice(-40)`},
		{"split", `log.split(/\r?\n/).length`},
		{"search", `lines.filter(l => l.search(/\p{Script=Han}/u) > 27).length`},
	} {
		run := func(b *testing.B, vm *goja.Runtime, program *goja.Program) string {
			values := make([]any, len(lines))
			for i, line := range lines {
				values[i] = line
			}
			realm.Must(vm.Set("log", log))
			realm.Must(vm.Set("lines", vm.NewArray(values...)))
			return evaluate(b, vm, program)
		}
		plain := goja.MustCompile("", c.source, false)
		b.Run(c.name, func(b *testing.B) {
			want, program := run(b, goja.New(), plain), compile(b, c.source)
			b.ReportAllocs()
			for b.Loop() {
				if got := run(b, newRealm().Runtime, program); got != want {
					b.Fatalf("got %s, want %s", got, want)
				}
			}
		})
		b.Run(c.name+"/goja", func(b *testing.B) {
			for b.Loop() {
				run(b, goja.New(), plain)
			}
		})
	}
}

// BenchmarkPatch is what every run pays, beside what a VM with no library costs.
func BenchmarkPatch(b *testing.B) {
	for name, libraries := range map[string][]*realm.Library{"without": nil, "with": {ecma.Library}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				realm.New(goja.New(), nil, libraries...)
			}
		})
	}
}
