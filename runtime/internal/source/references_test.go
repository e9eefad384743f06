package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describeCalls writes the called references, with ? for guarded and ! for a condition.
func describeCalls(program *Program) string {
	var calls []string
	for _, r := range program.References {
		if r.Called {
			calls = append(calls, strings.Join(r.Path, ".")+map[bool]string{true: "?"}[r.Guarded]+map[bool]string{true: "!"}[r.Condition])
		}
	}
	return strings.Join(calls, " ")
}

func TestReferences(t *testing.T) {
	for text, want := range map[string]string{
		"tools.shop.add(); shop['a-b'](); add().then(f)":         "tools.shop.add shop.a-b add",
		"tools.shop[name](); globalThis.tools.a.raw()":           "tools.a.raw",
		"const s = tools.shop, { add: plus } = s; s.a(); plus()": "tools.shop.a tools.shop.add",
		"let s = tools.shop; s = other; s.a()":                   "",

		"(tools => tools.a())(); tools.b()":                      "tools.b",
		"{ a(); let a } a()":                                     "a",
		"a(); if (x) { var a }":                                  "",
		"try {} catch ({ a, ...b }) { a(); b() } b()":            "b",
		"for (const [a = c()] of b) a(); a()":                    "c a",
		"(function a() { a() }); (class b { m() { b() } }); b()": "b",
		"switch (x) { case 1: a(); default: let a }":             "",
		"a = () => 1; a(); globalThis.b = a; b()":                "a? b?",
		"eval('var a'); a()":                                     "eval? a?",
		"import { a } from 'a'; a()":                             "",

		"try { a() } catch { b() } finally { c() }":                    "a? b c",
		"try { a() } finally {}":                                       "a",
		"tools.a?.(); tools.b?.c(); tools.d()?.e":                      "tools.a? tools.b.c? tools.d",
		"if (typeof tools.a === 'function') tools.a(); tools.b()":      "tools.a? tools.b",
		"tools.shop && tools.shop.a(); tools.mail.a()":                 "tools.shop.a? tools.mail.a",
		"if ('a' in tools.shop) tools.shop.a()":                        "tools.shop.a?",
		"const names = Object.keys(tools.shop); tools.shop.a()":        "Object.keys tools.shop.a?",
		"a().then(f).catch(g); b().then(f, g); c().then(f)":            "a? b? c",
		"Promise.allSettled(ids.map(id => a(id))); Promise.all([b()])": "Promise.allSettled ids.map? a? Promise.all b",

		"if (a()) await b(); while (!c()); d() ? e() : f()": "a! b c! d! e f",
		"if (await a() && b()); c() || d(); e() ?? f()":     "a b! c! d e f",
		"const ok = a(); if (ok) await b()":                 "a! b",
		"await [].filter(x => a(x)); [].map(x => b(x))":     "a! b",
		"if (a()) b()": "a b",
	} {
		for _, text := range []string{text, text + typeScript} {
			if got := describeCalls(mustCompile(t, text)); got != want {
				t.Errorf("%q:\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestLiteralArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":        "{} [] []",
		"x":       "unknown",
		"...list": "unknown",
		"'a'":     `"a" [] []`,
		"{ a: -1.5, 'b c': [true, null, `d`], id: 9007199254740993 }": `{"a":-1.5,"b c":[true,null,"d"],"id":9007199254740993} [] []`,
		"{ a, 'b/~': x, c: [1, , f()], d: undefined }":                `{"a":null,"b/~":null,"c":[1,null,null],"d":null} ["/a" "/b~1~0" "/c/1" "/c/2" "/d"] []`,
		"{ a: 1, ...rest, b: [...c, 2] }":                             `{"a":null,"b":[2]} ["/a"] ["/b" ""]`,
		"{ a: 1, [key]: 2 }":                                          `{"a":null} ["/a"] [""]`,
		"{ a: 1, toJSON() {} }":                                       "unknown",
	} {
		got := "unknown"
		if literal := mustCompile(t, "tool("+args+")").References[0].Args; literal != nil {
			got = fmt.Sprintf("%s %q %q", literal.Value, literal.Unknown, literal.Open)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestImports(t *testing.T) {
	for text, want := range map[string][]Import{
		"import a, { b } from 'a';\n  import 'node:c'":                 {{"a", 1, 1}, {"node:c", 2, 3}},
		"const a = require('a'); await import(`b`); require(name)":     {{"a", 1, 11}, {"b", 1, 31}},
		"try { require('a') } catch {} import('b').catch(f)":           nil,
		"(require => require('a'))(f); x.require('b')":                 nil,
		"import { Row } from './types'; import b from 'b'; b as Row[]": {{"b", 1, 32}},
	} {
		if got := mustCompile(t, text).Imports; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

// Each level makes a run do more before it starts, so ordinary programs must stay at the lowest.
func TestHiddenNames(t *testing.T) {
	for text, want := range map[string]Hidden{
		"rows[i].trim(); totals[key]++; f(rows[i]); steps[0](); a['b']()": HiddenNothing,
		"Object.prototype.hasOwnProperty.call(row, 'id')":                 HiddenNothing,
		"rows[name]()":                       HiddenMethods,
		"rows?.[name]?.()":                   HiddenMethods,
		"const f = rows[name]; f.call(rows)": HiddenMethods,
		"globalThis[name]":                   HiddenCode,
		"new Function(text)":                 HiddenCode,
	} {
		if got := mustCompile(t, text).Hidden; got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
