package intl_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/intl"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// BenchmarkCall times one call of a method, with its arguments already made.
func BenchmarkCall(b *testing.B) {
	for _, c := range []struct{ name, receiver, method, arguments, want string }{
		{"localeCompare", `"Customer Alice"`, "localeCompare", `"Customer bob"`, "-1"},
		{"localeCompare numeric", `"file9"`, "localeCompare", `"file10", undefined, {numeric: true}`, "-1"},
		{"number", "1234567.891", "toLocaleString", "", "1,234,567.891"},
		{"currency", "1234.5", "toLocaleString", `"en-US", {style: "currency", currency: "USD"}`, "$1,234.50"},
		{"date", "new Date(0)", "toLocaleDateString", `"en-US", {month: "short", day: "numeric", timeZone: "UTC"}`, "Jan 1"},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := newRealm()
			call := goja.FunctionCall{This: must(r.RunString(c.receiver))}
			r.ForOf(must(r.RunString("["+c.arguments+"]")), func(argument goja.Value) bool {
				call.Arguments = append(call.Arguments, argument)
				return true
			})
			method := call.This.ToObject(r.Runtime).Get(c.method).Export().(realm.Native)
			b.ReportAllocs()
			var got goja.Value
			for b.Loop() {
				got = method(call)
			}
			if got.String() != c.want {
				b.Fatalf("got %s, want %s", got, c.want)
			}
		})
	}
}

// BenchmarkRealm shows what the stubs add to every run, and what naming Intl costs.
func BenchmarkRealm(b *testing.B) {
	for _, c := range []struct {
		name      string
		libraries []*realm.Library
		global    string
	}{
		{"without", nil, "NaN"},
		{"stubs", []*realm.Library{intl.Library}, "NaN"},
		{"Intl", []*realm.Library{intl.Library}, "Intl"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if realm.New(goja.New(), stoppedClock{}, c.libraries...).Get(c.global) == nil {
					b.Fatalf("no %s", c.global)
				}
			}
		})
	}
}
