package source

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// Whole programs, with tools and modules, are in the repository's testdata/cases. These tests cover
// what those cannot see: columns, flags, references and bytes that a case file cannot hold.

// run returns a program's value as JSON, or its exception.
func run(t testing.TB, program *Program) (string, *goja.Exception) {
	t.Helper()
	vm := realm.New(goja.New(), nil, ecma.Library)
	settle, err := vm.RunString(`var require = name => ({ name }), process = { argv: ["node", "program.js"], cwd: () => "/data" }, outcome;
		async program => {
			try { outcome = JSON.stringify(await program(), (_, v) => typeof v === "bigint" ? v + "n" : v) } catch (e) { outcome = () => { throw e } }
		}`)
	if err != nil {
		t.Fatal(err)
	}
	function, err := vm.RunProgram(program.Code)
	if err != nil {
		t.Fatal(err)
	}
	call, _ := goja.AssertFunction(settle)
	if _, err := call(nil, function); err != nil {
		t.Fatal(err)
	}
	if rethrow, failed := goja.AssertFunction(vm.Get("outcome")); failed {
		_, err := rethrow(nil)
		exception, _ := errors.AsType[*goja.Exception](err)
		return "", exception
	}
	return vm.Get("outcome").String(), nil
}

func mustCompile(t testing.TB, text string) *Program {
	t.Helper()
	program, err := Compile(text)
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return program
}

func TestShapes(t *testing.T) {
	const explicit, implicit = false, true
	for _, test := range []struct {
		text, want string
		implicit   bool
	}{
		{"return 1", "1", explicit},
		{"1 + 1 // sum", "2", implicit},
		{"\uFEFF#!/usr/bin/env node\r\nconst a = `x\r\ny`;\r\nreturn a;\r\n", `"x\ny"`, explicit},
		{"Here's the code:\r\n```js\r\nreturn 1\r\n```\r\nIt's `done`.", "1", explicit},
		{"Here:\n```js\nreturn 1\n```", "1", explicit},
		{"```\nreturn 1", "1", explicit},
		{"return 1\n```", "1", explicit},
		{"```js\nreturn 1```", "1", explicit},
		{"```js return 1```", "1", explicit},
		{"~~~ts\nreturn 1 as number\n~~~", "1", explicit},
		{"```sh\nls\n```\n```js\nreturn 1\n```\n```json\n2\n```", "1", explicit},
		{"````js\n/*\n```\n*/ return 1\n````", "1", explicit},
		{"/*\n```js\nreturn 2\n```\n*/\nreturn 1", "1", explicit},
		{"return `\n~~~\n`", `"\n~~~\n"`, explicit},
		{"async () => 1", "1", explicit},
		{"async function () { return 1 }", "1", explicit},
		{"async function () { return 1 }()", "1", explicit},
		{"(function () { return 1 })", "1", explicit},
		{"return async () => 1", "1", explicit},
		{"async (Math, { JSON }) => JSON.stringify(Math.abs(-1))", `"1"`, explicit},
		{"export default 1", "1", explicit},
		{"export default async (): Promise<number> => 1", "1", explicit},
		{"export default function* () {}", "{}", explicit},
		{"let n = 0; export default function go() { return ++n }", "1", explicit},
		{"let n = 0; export default function go() { return ++n }\ngo()", "1", explicit},
		{"let n = 0; const go = () => ++n; export default go", "1", explicit},
		{"let n = 0; const go = () => ++n; go(); export default go", "1", explicit},
		{"const a = { b: 1 }; export default a", `{"b":1}`, explicit},
		{"const a = 1; export { a as default }", "1", explicit},
		{"export const a = 1; export function main() { return a }; export { a as b }; export * from 'x'", "1", explicit},
		{"export async function run() { return helper(1) }\nfunction helper(a) { return a }", "1", explicit},
		{"const r = String(1); function cleanUp() { throw 1 }", "undefined", implicit},
		{"module.exports = async function () { return 1 }", "1", explicit},
		{"let n = 0; module.exports = () => ++n; return module.exports()", "1", explicit},
		{"return [process.argv[1], import.meta.url, import.meta.dirname]", `["/data/program.js","file:///data/program.js","/data"]`, explicit},
		{"exports.handler = async () => 1", "1", explicit},
		{"function main() { return 1 }\nmodule.exports = { main }", "1", explicit},
		{"let n = 0; function main() { return ++n }\nif (require.main === module) { main() }\nmodule.exports = { main }", "1", explicit},
		{"let n = 0; function main() { return ++n }\nif (import.meta.main) main()", "1", explicit},
		{"let n = 0; async function main() { return ++n }\nmain().catch(String)", "1", explicit},
		{"let n = 0; async function main() { return ++n }\nvoid main()", "1", explicit},
		{"let n = 0; try { await main() } catch {}\nasync function main() { return ++n }", "1", explicit},
		{"let n = 0; const main = () => ++n; const r = main(); [r, n]", "[1,1]", implicit},
		{"function main(n = 3) { return n && main(n - 1) + 1 }", "3", explicit},
		{"const f = main => main; function main() { return f(1) }", "1", explicit},
		{"function run() { return 1 }\nrun", "1", explicit},
		{"const main = 1; main", "1", implicit},
		{"if (0) return 2; const a = 1; a", "1", explicit},
		{"if (0) return 2; String(1)", "undefined", explicit},
		{"const a = 1, b = 2;\n{ a, b }", `{"a":1,"b":2}`, implicit},
		{"const a: number = 1\n{ a: a, b: 2 };", `{"a":1,"b":2}`, implicit},
		{"{ const a = 1; a }", "1", implicit},
		{"const a: number = 1; 42", "42", implicit},
		{"const f = <T,>(x: T) => x; return f<number>(1)", "1", explicit},
		{"function f(x) { return x } return f<string>(1)", "1", explicit},
		{"declare const tools: { a(): void }; declare function f(): void; abstract class A {}; return 1", "1", explicit},
		{"declare namespace a.b { function f(): void }\nexport declare module 'x' {}\ndeclare global {} return 1", "1", explicit},
		{"return [a.name, b.default.name, c, d.name]; import a, * as b from 'x'\nimport { name as c, default as d } from 'y' with { type: 'js' }", `["x","x","y","y"]`, explicit},
		{"import type A from 'a'; import { type B } from 'b'; import c = require('c'); return c.name", `"c"`, explicit},
		{"import { name } from 'x'; const require = 1; return [name, (await import('y')).name]", `["x","y"]`, explicit},
		{"const a = { import(b) { return b }, export: 2 }; return a.import(a.export) + ' import x'", `"2 import x"`, explicit},
		{"'use strict'; import 'x'; return (function () { return this })()", "undefined", explicit},
		{"if (1) /import'/.test(''); return 4 / 2 / 1", "2", explicit},
		{"let log = ''; async function main() { return log }\nusing a = { [Symbol.dispose]() { log += 'x' } }", `""`, explicit},
		{"const twice = f => () => 2 * f(); class A { @twice one() { return 1 } } return new A().one()", "2", explicit},
		{`return "\u{10FFFF}".length`, "2", explicit},
		{"return 1\n//# sourceMappingURL=file:///no/such/file.map", "1", explicit},
	} {
		program := mustCompile(t, test.text)
		if got, exception := run(t, program); got != test.want || program.Implicit != test.implicit {
			t.Errorf("%q: got %s (implicit: %t, exception: %v), want %s (implicit: %t)", test.text, got, program.Implicit, exception, test.want, test.implicit)
		}
	}
}

// typeScript sends a program through esbuild and moves nothing in it.
const typeScript = "\ninterface Unused {}"

func TestLongIntegers(t *testing.T) {
	for text, want := range map[string]string{
		"return [9007199254740993, -9_007_199_254_740_993, 0xFFFFFFFFFFFFFFFF, 9007199254740991]":  `["9007199254740993n","-9007199254740993n","18446744073709551615n",9007199254740991]`,
		"const id = 9007199254740993; return { id }":                                               `{"id":"9007199254740993n"}`,
		"return [1e21, 9007199254740993.0, 1000000000000000000000000]":                             `[1e+21,9007199254740992,"1000000000000000000000000n"]`,
		"return [9007199254740993 + 1, Math.abs(-9007199254740993), typeof 9007199254740993]":      `[9007199254740992,9007199254740992,"number"]`,
		"let least = 99999999999999999; least = Math.min(least, 1); return least":                  "1",
		"const ns = 1767225600000000000; return ns / 1e9":                                          "1767225600",
		"return [9007199254740993n, 9007199254740992n].map(id => id === 9007199254740993)":         "[true,false]",
		"return [2 ** 53 === 9007199254740992, -9007199254740993 !== BigInt('-9007199254740993')]": "[true,false]",
		"return [9007199254740992n < 9007199254740993, 'id ' + 9007199254740993]":                  `[true,"id 9007199254740993"]`,
	} {
		for _, text := range []string{text, text + typeScript} {
			if got, exception := run(t, mustCompile(t, text)); got != want {
				t.Errorf("%q: got %s %v, want %s", text, got, exception, want)
			}
		}
	}
}

func TestAsync(t *testing.T) {
	for text, want := range map[string]bool{
		"return f()":      false,
		"async () => f()": false,
		"// await\nreturn 'Promise.then' + /await/": false,
		"return { then: 1, await: 2 }":              false,
		"import fs from 'fs/promises'; fs":          false,
		"const p: Promise<number> = f()":            false,
		"return `${await f()}`":                     true,
		"return Promise.all([])":                    true,
		"f().finally(g)":                            true,
		"f()?.then(g)":                              true,
		"async () => { for await (a of b); }":       true,
		"async function* g() { yield await f() }":   true,
	} {
		if got := mustCompile(t, text).Async; got != want {
			t.Errorf("%q: Async is %t", text, got)
		}
	}
}

// The want of each case is Node's line and column for the same text.
func TestPositions(t *testing.T) {
	for text, want := range map[string]string{
		"null.a":                                                      "1:6",
		"const a = {};\r\n  a.b.c":                                    "2:7",
		"const a = {}; a.b ['c' + a]":                                 "1:19",
		"const é = '我🚀'; é.nope(1)":                                   "1:20",
		"Text\n```js\n  missing()\n```":                               "3:3",
		"import a from 'a'; a.b.c":                                    "1:24",
		"import {\n a\n} from 'a'; a.b":                               "3:15",
		"export default () => { null.a }":                             "1:29",
		"1;\u2028throw new Error('x')":                                "2:7",
		"const f = () => null.a;\nf()":                                "1:22",
		"async function* g() { null.a }\nfor await (const x of g());": "1:28",
	} {
		variants := []string{text, text + typeScript}
		if strings.HasSuffix(text, "```") {
			variants[1] = strings.TrimSuffix(text, "\n```") + typeScript
		}
		for _, text := range variants {
			program := mustCompile(t, text)
			_, exception := run(t, program)
			if exception == nil {
				t.Fatalf("%q did not throw", text)
			}
			at := exception.Stack()[0].Position()
			if line, column := program.Position(at.Line, at.Column); fmt.Sprintf("%d:%d", line, column) != want {
				t.Errorf("%q: got %d:%d, want %s", text, line, column, want)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "the program is empty",
		" // nothing\n;":                     "the program is empty",
		"```js\n```":                         "the program is empty",
		"interface A {}":                     "the program is empty",
		"\xff\xfer\x00":                      "the program is not UTF-8 text",
		"f();\nreturn [1, 2;":                `line 2:13: Expected "]" but found ";" (the "[" on line 2 is still open)`,
		"'é🚀'; const = 1":                    `line 1:14: Expected identifier but found "="`,
		"if (a) {\n  f();\n":                 `line 1:8: Unexpected end of the program: this "{" is never closed`,
		"f(1,\n2":                            `line 1:2: Unexpected end of the program: this "(" is never closed`,
		"return 1 +":                         "line 1:10: Unexpected end of the program",
		"f(); /* a":                          "line 1:6: Unexpected end of the program: this comment is never closed",
		"f();\nreturn `a":                    "line 2:8: Unexpected end of the program: this template is never closed",
		"f();\n}\ng()":                       `line 2:1: Unexpected "}": there is no open bracket`,
		"}); f(); (function () {":            `line 1:1: Unexpected "}"`,
		"}, function () {":                   `line 1:1: Unexpected "}"`,
		"let a;\nlet a":                      `line 2:5: The symbol "a" has already been declared`,
		"[1].map(x => await f(x))":           `line 1:14: "await" can only be used inside an "async" function. Mark`,
		"return 'a\nb'":                      "line 1:10: Unterminated string literal. A string in quotes",
		"return “a”":                         "line 1:8: Unexpected \"“\". Use straight quotes",
		`f();\nreturn 1`:                     "line 1:6: Syntax error \"n\". The program holds",
		"f({ a: 1\n b: 2 })":                 `line 2:2: Expected "}" but found "b" (a comma is missing`,
		"export { const as default }":        `line 1:1: Unexpected "export"`,
		"namespace A {}":                     `line 1:11: Expected ";" but found "A". A TypeScript namespace`,
		"import { a from 'a'":                "line 1:",
		"f(); /(/":                           "line 1:",
		"import json\nprint(json.dumps(1))":  "line 1:8: this looks like Python",
		"rows = f()\nfor r in rows:\n  g(r)": "line 2:5: this looks like Python",
		"return [x for x in y]":              "line 1:11: this looks like Python",
		"```python\nprint(1)\n```":           "line 2:1: this looks like Python",
		"#!/bin/bash\nls -la":                "line 1:1: this looks like a shell script",
		"grep -r 'a b' . | wc -l":            "line 1:9: this looks like a shell script",
		"```js\n1\n```\nor\n```js\n2\n```":   "line 6:1: the text holds 2 blocks of code",
	} {
		_, err := Compile(text)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestDepth(t *testing.T) {
	for _, link := range []string{"[", "(", "{", "`${", "!", "a=>", "a+", "a.", "a?b:", "if(a)", "if(a);else ", "a<", "new ", "a=", "f(a)(", "class A extends ", "do "} {
		for _, prefix := range []string{"", "let x: number;"} {
			_, err := Compile(prefix + strings.Repeat(link, 20*MaxDepth) + "a")
			if err == nil || !strings.Contains(err.Error(), "levels deep") {
				t.Errorf("%s%s…: got %v", prefix, link, err)
			}
		}
	}
	deep := "return " + strings.Repeat("[", MaxDepth-10) + strings.Repeat("]", MaxDepth-10)
	mustCompile(t, deep)
	mustCompile(t, deep+typeScript)
	mustCompile(t, strings.Repeat("if (a < b) a = a + 1\nf(a)\n", 5*MaxDepth)+typeScript)
}

const fiveLines = `const team = await Promise.resolve([{ name: "Ada", level: 4 }, { name: "Bo", level: 2 }]);
const senior = team.filter(m => m.level > 3);
const names = senior.map(m => m.name.toUpperCase());
names.sort();
return { count: names.length, names };`

func BenchmarkCompile(b *testing.B) {
	megabyte := strings.Repeat("{ const a = [1, 'é']; a.map(x => x + Math.abs(-1)); }", 1<<20/55)
	for name, text := range map[string]string{
		"plain":            fiveLines,
		"import":           "import fs from 'fs';\n" + fiveLines,
		"TypeScript":       fiveLines + typeScript,
		"1 MiB plain":      megabyte + fiveLines,
		"1 MiB TypeScript": megabyte + fiveLines + typeScript,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var program *Program
			for b.Loop() {
				program = mustCompile(b, text)
			}
			if got, _ := run(b, program); got != `{"count":1,"names":["ADA"]}` {
				b.Fatal(got)
			}
		})
	}
}
