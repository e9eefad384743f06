package source

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		fiveLines,
		"Text\r\n```ts\r\nenum A { b }\nexport default async ({ tools }): Promise<A> => f<A>(-9007199254740993)\n```",
		"#!/usr/bin/env node\nimport a, { b as c, type D } from 'a' with { type: 'json' }; import * as e from 'e'; await import(import.meta.url)",
		"export { a as default }; export * as b from 'b'; export async function main() { for await (const a of g()) using b = a }",
		"async function* g() { yield* `a${/[/]/g}` }\nmodule.exports = { g }; if (require.main === module) void main().catch(f)",
		"const { a, b: [c = 1, ...d] } = tools.shop; try { a?.({ ...c, 'é': [1, , x] }) } finally {}\n{ a, c }",
		"@d class A extends B { static #a = 1; get b() { return super.b === 18446744073709551615 } }\nasync function () {}",
		"import json\ndef main():\n  print(f'{1}') # 🚀\u2028",
	} {
		f.Add(seed)
		// A model that runs out of tokens sends the start of a program.
		for end := range seed {
			f.Add(seed[:end])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		lineCount := len(newLines(strings.ToValidUTF8(text, "")).starts)
		inText := func(line, column int) bool {
			return line >= 1 && line <= lineCount && column >= 1 && column <= len(text)+1
		}
		program, err := Compile(text)
		if err != nil {
			syntax, ok := errors.AsType[*Error](err)
			if !ok || syntax.Message == "" || syntax.Line != 0 && !inText(syntax.Line, syntax.Column) {
				t.Fatalf("bad error: %#v", err)
			}
			if strings.Contains(syntax.Message, "runtime error") && !strings.Contains(text, "runtime error") {
				t.Fatal(err)
			}
			return
		}
		for _, r := range program.References {
			if len(r.Path) == 0 || !inText(r.Line, r.Column) || r.Args != nil && !json.Valid(r.Args.Value) {
				t.Fatalf("bad reference: %+v", r)
			}
		}
		for _, i := range program.Imports {
			if !inText(i.Line, i.Column) {
				t.Fatalf("bad import: %+v", i)
			}
		}
	})
}
