package fast

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

type setup int

const (
	plain     setup = iota // goja's own built-ins
	replaced               // with Library
	rewritten              // and with shortcuts
)

// run returns a program's value, or the name of what it threw.
func run(t testing.TB, with setup, code string, globals map[string]any) string {
	t.Helper()
	answer, _ := runShortcuts(t, with, code, globals)
	return answer
}

func runShortcuts(t testing.TB, with setup, code string, globals map[string]any) (string, *Shortcuts) {
	t.Helper()
	libraries := []*realm.Library{Library, ecma.Library}
	if with == plain {
		libraries = libraries[1:]
	}
	r := realm.New(goja.New(), nil, libraries...)
	realm.Must(r.Set(source.CaughtGlobal, func() {}))
	r.SetMaxCallStackSize(1000)
	for name, value := range globals {
		realm.Must(r.Set(name, value))
	}
	json := jsonvm.New(r)
	r.Expect(code)
	shortcuts := NewShortcuts(r, json)
	var optimise source.Optimiser
	if with == rewritten {
		optimise = shortcuts.Rewrite
	}
	program, err := source.CompileOptimised(`const show = (v, depth = 0, isMinusZero = Object.is(v, -0)) => typeof v !== "object" || !v ? [typeof v, String(v), isMinusZero] :
			depth < 5 && [Array.isArray(v), Object.entries(v).map(([k, x]) => [k, show(x, depth + 1)])];
		try { return JSON.stringify(show((() => { `+code+` })())) } catch (e) { return "threw " + e.name }`, optimise)
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	main, err := r.RunProgram(program.Code)
	realm.Must(err)
	call, _ := goja.AssertFunction(main)
	value, err := call(nil)
	if errors.As(err, new(*goja.StackOverflowError)) {
		return "threw RangeError", shortcuts
	}
	realm.Must(err)
	return value.String(), shortcuts
}

func agree(t *testing.T, reference setup, code string, globals map[string]any) (answer string) {
	t.Helper()
	answer = run(t, reference, code, globals)
	if got := run(t, rewritten, code, globals); got != answer {
		t.Fatalf("%s\nwith %q\n got %.600s\nwant %.600s", code, globals, got, answer)
	}
	return answer
}

var (
	programs = flag.Int("programs", 600, "how many programs each random test runs")
	seed     = flag.Uint64("seed", 5, "the seed of the random tests")
)

type generator struct{ *rand.Rand }

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// helpers are functions that generated code calls.
const helpers = `
	const twice = x => x + x, orElse = (x, {k = 4} = {}, y = k) => x ?? y;
	function size(x) { if (typeof x !== "object" || !x) return limit; let n = 0; for (const each of Array.isArray(x) ? x : Object.values(x)) n += size(each); return n }
	function kind(x) { switch (typeof x) { case "string": if (!x) break; case "boolean": return 1; default: return 2; case "number": { const y = x; return y } } }
	function tally(list) { const counts = {}; for (let i = 0; i < list.length; i++) { if (list[i] === 2) continue; counts[list[i]] = (counts[list[i]] ?? 0) + 1 } return counts }
	const plus = k => x => x + k, plusOne = plus(1), plusText = plus("é"), rules = {a: x => !x, b: ({k = 1} = {}) => k, 10: plusOne, own(x) { return x === this.a }, has: twice};
	class Sum { total = 0; seen = []; add(x) { this.total += x; this.seen.push(x); return this } mean() { return this.total / this.seen.length } }
	class Capped extends Sum { push(x) { for (const each of [x, x]) if (this.total < limit) this.add(each); return this.seen.length } }
	const running = new Capped(), apply = (f, x) => f(x), mapWith = (list, f) => list.map(f);
	function points(s) { const all = []; for (const c of s) all.push(c.codePointAt(0), c.charCodeAt(0)); let i = 0; do all.push(s.charAt(i), s.charCodeAt(i)); while (++i < 3); return all }
	function keysOf(o) { const keys = []; for (const key in o) { delete o.f; keys.push(key) } return keys }
`

// Each form has an expression for X and an operator for O, where those stand alone.
var (
	leaves = []string{"r.n", "r.n", "r.f", "r.s", "r.s", "r.u", "r.z", "r.mixed", "r.missing", "r.o.k", "r.list.length", "r.list[0]", "r.s.length", "r.u.length", "r.day",
		"r.s[0]", "r.u[1]", "r[key]", "r.z?.k", "r.o?.deep?.er.est", "i", "limit", "0", "-0", "2.5", `""`, `"b"`, `"10"`, `"é🚀"`, "null", "undefined", "true"}
	forms = []string{"(X O X)", "(X O X)", "(X O X)", "(X O X)", "(X O X)", "(X ? X : X)", "(!X)", "(- X)", "(+ X)", "(typeof X)", "(X, X)", "`<${X}é${X}>`", "[X, X]", "[...r.list, X]",
		"({a: X, i, a: X, b: X})", "({...r, n: X})", "({...(X && r.o), 1: X})", "({[X]: X, b: X})", "(X in r)", "(r.o === r.o && r.list === X)",
		"Math.max(X, X)", "Math.min(...r.list, X)", "Math.round(X)", "Math.floor(X)", "Math.abs(X)", "Number(X)", "String(X)", "Boolean(X)", "parseInt(X, 10)", "parseFloat(X)", "((X) ** 3)", "((X) ** 2)",
		"JSON.stringify(X)", "JSON.stringify([r, X])", "JSON.parse(X)", "Array.isArray(X)", "Object.keys(r)", "Object.values({a: X, 0: X})", "Object.fromEntries(Object.entries(r).filter(([k, v = 1]) => k O X))",
		"r.s.includes(X)", "r.u.trim().split(X)", "r.s.localeCompare(X)", "r.u.slice(X, X)", "r.u.substring(X)", "r.u.indexOf(X)", "r.s.lastIndexOf(X)", "r.s.replaceAll(X, X)", "r.u.toUpperCase()", "r.s.toUpperCase()",
		"r.f.toFixed(1)", "Number(X).toFixed(r.o.k)", "/b|1/.test(X)", "r.s.replace(/[a-c]/g, X)", `r.u.match(/(\S)(z)?/)?.[1]`, `r.u.match(/[^ ]/g)`, `r.u.split(/(\s)|很/)`, `/(.)$/.exec(X)?.[1]`, `[...r.u.matchAll(/\s*(.?)/g)].map(m => m[1])`,
		`r.u.match(/(?<a>\\S)(?<b>z)?|(?<a> )$/)?.groups`, `/(?<first>.)/.exec(r.s).groups.first`, `r.u.replace(/(\\S)|$/g, (all, c, at, s) => at + c + s.length + X)`, `r.s.replace(/a/, () => X)`,
		"r.list.concat(X, [X])", "r.list.join(X)", "r.list.includes(X)", "r.list.indexOf(X)", "r.list.at(X)", "r.list.slice(X)", "seen.has(X)", "names.get(X)",
		"r.list.map(x => x O X)", "r.list.filter((x, i) => X).length", "r.list.reduce((s, x) => s O x, X)", "r.list.some(r => r O limit)", "r.list.flatMap(x => [x, [X]])", "r.list.filter(Boolean).map(twice)",
		"r.list.toSorted(function (a, b) { return b - a })", "(X).k", "(X)?.length", "((X).length O 0)", "(X).trim()",
		"(new Date(X) O new Date(r.n))", "(new Date(r.day) O X)", "new Date(X).getUTCDay()", "new Date(r.day).getMonth()", "new Date(r.day).getTime()",
		"(~ X)", "Object.hasOwn(r, X)", "Object.assign({a: 1}, r.o, X && {k: 2})", "Array(r.o.k).fill(X)", "Array.from({length: r.o.k}, (x, i) => i O X)", "Array.from(r.u, (c, i) => c + i)", "Array.from(names.keys()).at(-1)",
		"[...r.u]", "[...r.list.entries()]", "[...names, ...seen.values()].flat().length", "[...new Set([X, X, r.n])]", "new Map(Object.entries(r)).get(X)", "[...r.list, X].sort()", "[X, 1, X].sort((a, b) => a - b).reverse()",
		"r.u.split(' ').pop()", "[X, X].shift()", "[X, r.list].flat()", "r.u.padStart(X, X)", "r.s.padEnd(r.n + 3)", "r.u.trimStart()", "r.u.trimEnd()", "points(r.u)", "r.u.replace(/\\s|$/g, '-')", "r.s.replace(/a/, X)",
		"r.list.map(parseInt)", "r.list.map(String).map(JSON.parse)", "(X ? Object.is(X, -0) : X)", "(X || new Error(X).message)",
		"plusOne(X)", "plusText(X)", "rules.own(X)", "rules[r.n > 0 ? 'a' : 10](X)", "rules.b(r.o)", "apply(plusText, X)", "mapWith(r.list, plusOne)", "r.list.filter(rules.a)", "running.mean()",
		"twice(X)", "orElse(X)", "orElse(X, r.o)", "size(r)", "kind(X)", "tally([X, X, 2])", "keysOf({...r})"}
	operators = []string{"+", "-", "*", "/", "%", "<", "<=", ">", ">=", "===", "!==", "==", "!=", "&&", "||", "??", "&", "|", "^", "<<", ">>", ">>>"}
	gaps      = regexp.MustCompile(`\b[XO]\b`)
)

// expression writes code that computes with a row r and its index i. Most of it works on every row.
func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.oneOf(leaves...)
	}
	return gaps.ReplaceAllStringFunc(g.oneOf(forms...), func(gap string) string {
		if gap == "O" {
			return g.oneOf(operators...)
		}
		return g.expression(g.IntN(depth))
	})
}

func (g generator) rows() string {
	rows := make([]string, 12)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"n":%d,"f":%s,"s":"%s","u":"%s","z":null,"mixed":%s,"o":{"k":%d},"list":[%s],"day":"%s"}`, g.IntN(9)-3, g.oneOf("0.5", "-2.25", "1e21", "7", "-0.04", "1.005"),
			g.oneOf("a", "b", "10", "9", "a rather long text in ASCII"), g.oneOf(" é ", "\uFFFF", "🚀", "很 b\\n很长", " 我是一个很长的字符串 🚀\u00a0"),
			g.oneOf("1", `"1"`, "null", "false", `""`, "3", "4", "5", "9007199254740993", "[]"), g.IntN(3), g.oneOf("", "1,2", `3,"b",null`), g.oneOf("2026-03-01", "1969-12-31T23:59:59.5Z", "no day"))
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func TestCallbacksGiveWhatGojaGives(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 6))}
	threw := 0
	for range *programs {
		body := g.expression(3)
		call := g.oneOf(
			"map((r, i) => %s)", "map((r, i) => %s)", "filter((r, i) => %s)", "find((r, i) => %s)", "findIndex((r, i) => %s)", "some((r, i) => %s)", "every((r, i) => %s)",
			"reduce((sum, r, i) => sum + %s, 0)", "sort((r, {n: i}) => %s)", "toSorted(({o: {k: i}}, r) => %s)",
			"flatMap((r, i) => %s)", "reduce((r, {n: i}) => ({...r, n: %s}))", "filter(r => r.n).map(function (r, i) { return %s }).filter(Boolean)", "map(named)", "map(((k, limit) => (r, i) => [k, %s])(1, 3))", "toSorted([(r, {n: i}) => %s][0])",
			"map(({s, list: [i], ...r}) => [s, r, i, limit])", "map((row, i) => { const r = row, x = %s; if (!x) return; return x })",
		)
		code := `const rows = JSON.parse(text), limit = 2, key = "n", seen = new Set([1, "a"]), names = new Map([[0, "zero"], ["b", 2]]);
			const named = (r, i) => ` + body + ";" + helpers + `
			return [rows.` + strings.Replace(call, "%s", body, 1) + `, rows.map(function (r) { return r.n })]`
		if strings.HasPrefix(agree(t, replaced, code, map[string]any{"text": g.rows()}), "threw") {
			threw++
		}
	}
	if threw > *programs/3 {
		t.Errorf("%d of %d programs threw, and so show little", threw, *programs)
	}
}

// statement writes code with effects, some of which goja has to finish.
func (g generator) statement(depth int) string {
	forms := []string{"sum += X;", "sum = X;", "count++;", "counts[r.s] = (counts[r.s] ?? 0) + X;", "counts[X] ||= X;", "--r.n;", "r.added = X;", "r.o.k = X;", "r.list[0] = X;",
		"(groups[r.s] ??= []).push(X);", "out.push(X, count);", "seen.add(X);", "names.set(r.n, X);", "if (!names.has(i)) names.set(i, new Set());", "if (X) SKIP;", "try { count++; out.push(r.mixed.length) } catch { sum = 0 }",
		"if (r.n > 4) STOP;", "if (r.n === 3 && rows.length < 15) rows.push({...r, n: 0});", "out.push(r.mixed + 1);", "if (r.n === 5 && r.f === 7) limit++;",
		"counts[r.n]++;", "names.set(X, (names.get(r.s) ?? 0) + 1);", "seen.add(r.s);", "out.push(Object.entries(counts), {...counts});", "out.push(JSON.stringify([counts, r]));", "out.push(heir[r.s], r.s in counts);",
		"delete r.f;", "delete r.o.k;", "r[X] = X;", "if (r.list.length < 8) r.list.push(X, r.list.length);", "if (r.list.length < 8) r.list[r.list.length] = [X];", "r.list.forEach(x => { sum += x });", "sum += r.u;", "out.push(stepper.exec(r.u)?.[1], stepper.lastIndex);", "count += stepper.test(wide);", "out.push(r.u.replace(stepper, 1));", "bump(X);", "out[0] = r.list;",
		"running.add(X).add(1);", "out.push(running.push(X));", "running.total = X;", "out.push(r.list.pop(), queue.shift());", "queue.push(X); out.push(queue.pop());", "r.list.unshift(r.s, [i]);", "out.push(r.list.splice(r.n, 1, r.mixed));",
		"queue.reverse();", "r.list.sort();", "seen.delete(X);", "names.delete(r.s);", "Object.assign(counts, r.o, {[r.s]: X});", "[sum, r.list[0]] = [X, count];", "{ const [first, ...others] = r.list; out.push(first, others) }",
		"if (r.n === 2) out.push(Object.is(count++, 0));", "out.push(readSum(), apply(readSum));", "for (const [k, v] of names) { if (names.size < 9) names.set(r.s, count++); out.push(k, v) }",
		"if (X) S else S", "{ let sum = X; sum++; S }", "for (const x of r.list) { if (x === 2 || ++count > 50) break; S }", "for (let j = 0; j < 2; j++) S", "switch (X) { case 1: S case r.n: count++; break; default: S }"}
	form := g.oneOf(forms[:len(forms)-5*max(1-depth, 0)]...)
	for strings.Contains(form, "X") {
		form = strings.Replace(form, "X", g.expression(g.IntN(2)), 1)
	}
	for strings.Contains(form+" ", " S ") {
		form = strings.Replace(form+" ", " S ", " { "+g.statement(depth-1)+" } ", 1)
	}
	return form
}

func TestLoopsWithEffectsGiveWhatGojaGives(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 12))}
	for range *programs {
		var body string
		for range 1 + g.IntN(4) {
			body += g.statement(2) + "\n"
		}
		loop := [][3]string{
			{"for (const r of rows) { const i = r.o.k; %s }", "continue", "break"},
			{"for (const r of rows) { const i = r.o.k; %s }", "continue", "return"},
			{"for (const [i, r] of rows.entries()) { %s }", "continue", "break"},
			{"for (const [i, r] of new Map(rows.entries())) { %s }", "continue", "return"},
			{"for (const c of wide + wide + wide + 'abcdefgh') { const r = rows[c.charCodeAt(0) %% 12], i = c; %s }", "continue", "break"},
			{"out.push(rows.forEach((r, i) => { %s }))", "return", "throw 1"},
			{"out.push(rows.reduce((counts, r, i) => { %s return counts }, {}))", "return counts", "return {}"},
			{"out.push(rows.filter((r, i) => { %s return r.z }).length)", "return true", "return"},
			{"for (let j = 0; j < 100; j++) { const r = rows[j %% 12], i = j; if (j < 14) continue; %s }", "continue", "if (j > 90) break"},
			{"let j = 0; while (j++ < 100) { const r = rows[j %% 12], i = j; if (j < 14 || j %% 60 > 30) continue; %s }", "continue", "if (j > 80) return"},
		}[g.IntN(10)]
		agree(t, replaced, `const rows = JSON.parse(text), limit = 2, key = "n", seen = new Set([1, "a"]), names = new Map([[0, "zero"]]), counts = {}, groups = {}, out = [];
			let sum = 0, count = 0;
			const stepper = /(\S)|$/g, wide = rows[0].u + rows[1].s, queue = rows.flatMap(function (r) { return [r.n, r.s, r.o] }), readSum = [() => sum][0], heir = Object.create(counts), bump = x => { count++; counts.bumped = x }; `+helpers+`
			try { (() => { `+strings.NewReplacer("SKIP", loop[1], "STOP", loop[2]).Replace(fmt.Sprintf(loop[0], body))+` })() } catch (e) { out.push(e.name) }
			return [sum, count, counts, groups, out, running, queue, [...seen], [...names], rows.map(function (r) { return [r.n, r.added, r.list[0], JSON.stringify(r)] })]`, map[string]any{"text": g.rows()})
	}
}

func TestJoinsGiveWhatGojaGives(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 14))}
	for range *programs / 3 {
		test := g.oneOf("x.s === r.s", "r.n === x.o.k", "x.u === r.u && x.n > 0", "x.mixed === r.mixed", "x.s === wide", "x.list.length === r.n", "x.n === r.n && ++count", "x.f === x.n", "x.n === i")
		search := g.oneOf("others.find(x => %s)?.f", "others.findIndex(x => %s)", "others.filter(x => %s).map(x => x.n)", "others.some(x => %s)", "[keys.indexOf(r.u), keys.includes(r.mixed), keys.indexOf(r.n), '%.0s']")
		change := g.oneOf("", "", "others.push(r); keys.push(r.n)", "others[i % 5] = r; keys[i % 5] = r.u", "others[i % 7].s = wide; others[i % 3].o.k++", "delete others[i % 9].n", "others[2].list.push(1)", "if (i === 20) others.push(null)")
		agree(t, replaced, `const rows = JSON.parse(text).concat(JSON.parse(more), JSON.parse(text)), others = JSON.parse(more).concat(JSON.parse(text)), wide = "é".toUpperCase(), out = [];
			const keys = others.flatMap(function (x) { return [x.u, x.mixed, NaN] }); let count = 0;
			try { rows.forEach((r, i) => { out.push(`+fmt.Sprintf(search, test)+`); if (i % 6 === 5) { `+change+` } }) } catch (e) { out.push(e.name) }
			return [out, count]`, map[string]any{"text": g.rows(), "more": g.rows()})
	}
}

// Each of these has a callback that looks as if it only computes, or a method that looks like a standard one.
func TestLookalikesKeepTheirMeaning(t *testing.T) {
	const rows = `const rows = Array.from({length: 20}, (_, n) => ({n, s: "ab"})); rows[15] = {n: 15n, s: null}; let calls = 0; `
	for _, code := range []string{
		`const o = {get n() { return ++calls }}; return [rows.map(r => o.n + Number(r.n) + (r.s ?? rows).length + (r.n == 15)), calls]`,
		`const o = {has(n) { return ++calls }}; return [rows.map(r => o.has(r.n) + (r.n == 15)), calls]`,
		`class Counting extends Set { has(n) { return ++calls } }; const o = new Counting(); return [rows.map(r => o.has(1) + (r.n == 15)), calls]`,
		`const o = {valueOf() { return ++calls }}; return [rows.map(r => o + Math.abs(o) + [o].join() + (r.n == 15)), calls]`,
		`const re = /a/g; return [rows.map(r => re.test("ab") + (r.n == 15)), re.lastIndex]`,
		`const Number = () => ++calls, Math = {abs: Number}, JSON = {parse: Number}; return [rows.map(r => Number() + Math.abs() + JSON.parse() + (r.n == 15)), calls]`,
		`Math.double = n => 2 * n; return Math.double(2)`,
		`String.prototype.trim = () => "mine"; return " a ".trim()`,
		`return [rows.filter(r => false && later).length, rows.map(r => r.s && 1)]; const later = 1`,
		`return rows.map(r => { const a = b, b = 1; return a })`,
		`delete rows[3]; return [rows.map(r => 1), rows.filter(r => true).length]`,
		`class Rows extends Array {}; return Rows.from(rows).map(r => 1) instanceof Rows`,
		`rows.map = () => "own"; return rows.map(r => 1)`,
		`return [rows.values().map(r => r.s).toArray(), new Uint8Array(9).map(x => x - 1)[0], {split: (...a) => a}.split(1, ...[2])]`,
		`return rows.map(r => ({...r})).map(r => Object.isFrozen(Object.freeze(r)))`,
		`return [...rows, undefined, null].map(r => r?.n ?? r).sort((a, b) => a < b ? 1 : -1)`,
		`return rows[15].s.trim()`,
		`const o = {set n(n) { calls++ }}; for (const r of rows) { o.n = 1; r.n + 1n } return calls`,
		`const frozen = Object.freeze({n: 0}), list = []; for (const r of rows) { list[list.length] = 1; frozen.n++; calls += r.n == 15 } return [frozen, list, calls]`,
		`const o = {}; for (const r of rows) { o.constructor = o.constructor === Object; calls += r.n == 15 } return [o, calls]`,
		`const out = []; for (const r of rows) { rows.length = 10; out.push(r.n) } return out`,
		`let x = [1]; for (const r of rows) for (const x of x) calls++; return calls`,
		`for (const r of rows) { const c = 1; c++ }`,
		`let f = n => 1; const first = rows.map(r => f(r.n)); f = n => 2; return [first, rows.map(r => f(r.n))]`,
		`function f() { return 1 }; [f] = [() => 2]; return rows.map(f)`,
		`const k = 1, f = () => k; { const k = 2; return rows.map(r => [f(), k]) }`,
		`const f = () => 1; return (f => rows.map(r => f()))(() => 2)`,
		`const all = rows.map(r => f()); const f = () => 1; return all`,
		`const f = function g(n) { return n ? g(n - 1) : arguments.length }, g = () => 5; return rows.map(r => f(2))`,
		`const deep = n => n ? deep(n - 1) + 1 : 0; return rows.map((r, i) => deep(i * 20))`,
		`return rows.map(function (r) { return this.n }, {n: 4})`,
		`const isNaN = Number.isNaN; return rows.map(r => isNaN("x"))`,
		`Object.assign(Math, {max: Math.min}); Number = () => 4; return [rows.map(r => Math.max(1, 2)), rows.map(Number)]`,
		`const o = {toJSON() { return ++calls }}; return [rows.map(r => JSON.stringify([o]) + (r.n + 1)).length, calls]`,
		`const o = {[Symbol.iterator]: 1}; return rows.map(r => ({...o})[Symbol.iterator])`,
		`const re = /b/g; re.lastIndex = 2; return [rows.map(r => [..."ab".matchAll(re)].length), rows.map(r => "ab".match(re)), re.lastIndex]`,
		`return [rows.map(r => /(b)/.test("éb")), RegExp.$1, RegExp.leftContext]`,
		`const counts = {}; for (const c of "🚀a🚀é🚀b\ufffd\ufffd".split("")) counts[c] = (counts[c] ?? 0) + 1; return Object.values(counts)`,
		`const m = new Map(); for (const k of [0, -0, "0", NaN, NaN, "é", "\xe9", "e\u0301".normalize(), 1.5, 1.5]) m.set(k, (m.get(k) ?? 0) + 1); return [...m]`,
		`rows.length = 40; return [rows.map(r => 1), rows.findIndex(r => !r), rows.every(r => r), rows.flatMap(r => [r.s, , 1]).length, new Array(9).reduce((a, b) => a)]`,
		`return [rows.map((r, i) => { if (r.n === 15n) rows.length = 18; return i }), rows.filter((r, i) => { rows[i] = 0; return r.s })]`,
		`return rows.map(r => { const a = [], b = [a]; a.push(b); return a[0][0] === a })`,
		`const fs = []; for (let i = 0; i < 40; i++) calls += i; for (let i = 0; i < 40; i++) fs.push(() => i); return [calls, fs[30]()]`,
		`outer: for (let i = 0; i < 3; i++) for (let j = 0; j < 40; j++) { if (j === 30) continue outer; calls++ } return calls`,
		`function sum(a) { const given = arguments; rows.forEach(r => { a++; calls += given[0] }) } sum(1); return calls`,
		`const re = /(\d)/g, text = "é1 ".repeat(300).trim(); for (let m; m = re.exec(text);) { calls += re.lastIndex; if (calls % 97 === 0) calls += [1] == 1 } return calls`,
		`const big = rows.map(r => Object.fromEntries(rows.map(x => [x.s + rows.indexOf(x), 1]).concat([[1, 1]])))[0]; for (const r of rows) { delete big["ab" + r.n]; calls += r.s.length } return big`,
		`const k = 1, read = () => k, fs = [k => read() + k, () => { const k = 5; return read() }]; return rows.map(r => fs[0](2) + fs[1]())`,
		`const fs = [x => x + calls]; { const calls = 4; fs.push(x => x + calls) } return rows.map((r, i) => fs[i % 2](1))`,
		`const fs = [(x = calls++) => x, ({n = calls++}) => n]; return [rows.map(r => fs[0]() + fs[1]({})), calls]`,
		`const fs = [function () { "use strict"; return this }, function () { return typeof this }], [strict, sloppy] = fs; return [rows.map(r => [strict(), sloppy(), fs[1]()]), strict()]`,
		`const o = {n: 1, all() { const mine = () => this.n; return rows.map(function (r) { return mine() + this.n }, {n: 5}).concat(rows.map(r => this.n)) }}; return o.all()`,
		`const fs = [function f(n) { return n ? f(n - 1) + 1 : 0 }], f = () => 9; return rows.map(r => fs[0](2))`,
		`const fs = [() => later]; try { rows.map(r => fs[0]()) } catch { calls++ } const later = 2; return [calls, fs[0]()]`,
		`const bound = (function () { return this.n }).bind({n: 3}), none = undefined; return [rows.map(bound), rows.map(r => r.s).sort(none), rows.map(r => [].map(none))]`,
		`class Day extends Date { n = 0; add() { this.n++ } }; const day = new Day(0); for (const r of rows) day.add(); return day.n`,
		`const fs = []; for (let i = 0; i < 40; i === 15 && fs.push(() => i), i++) calls++; return fs[0]()`,
		`const list = Object.preventExtensions(rows.map(r => 1)); try { for (const r of rows) { list.pop(); calls += r.s.length } } catch {} return list`,
		`const a = rows.map(r => { const a = [1]; a.unshift(a); return a })[0]; return a[0] === a`,
		`const seen = new Set(rows); Set = 1; for (const r of seen) calls++; return calls`,
		`rows.entries = () => [[1, 2]]; for (const [i] of rows.entries()) calls += i; delete rows[2]; for (const r of rows.values()) calls += r ? 1 : 100; return calls`,
		`for (const r of rows) switch (r.n) { case 1: function rows() {} case 2: calls += rows.length } return calls`,
		`function* count() { for (;;) yield ++calls } const all = count(), fs = [([first]) => first, ({a: [b = calls++] = [calls++]}) => b]; return [rows.map(r => fs[0](all)), rows.map(r => fs[1]({a: [1]})), calls]`,
		`class A { static toString() { return "x => " + calls++ } n = 0 } class B extends A { up() { this.n++ } } const b = new B(); for (const r of rows) b.up(); return [b.n, calls]`,
		`const walk = function walk2(n) { return n ? walk2(n - 1) : 7 }, g = function g(n) { return n ? g(n - 1) : 8 }, fs = [walk, g]; return rows.map(r => fs[0](1) + fs[1](1))`,
		`return {k: 3, run() { const get = () => this?.k, o = {m() { return get() }}; return rows.map(r => o.m()) }}.run()`,
		`const fs = [([a, ...[b = rows.push(1)]]) => b, ({a: {b = rows.push(1)}, a: {c}}) => b]; return [rows.map(r => fs[0]([1, 2])), rows.map(r => fs[1]({a: {b: 1}}))]`,
		`const all = []; for (let i = 0; i < 40; i++, i === 15 && all.push(class { n = i })) calls++; return new all[0]().n`,
		`try { rows.map(Math.nothing) } catch (e) { return e instanceof TypeError }`,
		`const w = Array.from({length: 40}, (_, n) => n), out = []; delete w[20]; for (const r of rows) { w.unshift(r.s, 1); out.push(w.reverse().splice(-3, 2, [r.s]), w.splice(41), w.shift()); calls += r.n == 15 } return [w, out, calls]`,
		`for (var i = 0; ; i++) if (i === 70) break; return i`,
		`class Date { constructor(n) { this.n = ++calls } }; return [new Date(1), rows.map(r => new Date(1).n)]`,
		`class Day extends Date { valueOf() { return ++calls } }; const day = new Day(0); { const Date = Day; return [new Date(1) instanceof Day, rows.map(r => day - 1)] }`,
	} {
		agree(t, replaced, rows+code, nil)
	}
}

// The differential tests would pass if every loop gave up.
func TestUsualLoopsStayOutOfGoja(t *testing.T) {
	const rows = `const rows = JSON.parse("[" + Array(40).fill('{"n":3,"s":"a-b 12 é","day":"2026-03-01","o":{"k":1},"list":["x","y"]}') + "]"), counts = {}, names = new Map(), limit = 2; let sum = 0;` + helpers
	for _, code := range []string{
		`rows.map(({o, ...r}) => ({...r, [r.s]: o.k, all: r.list.join("|")})).sort((a, b) => a.s.localeCompare(b.s) || new Date(a.day) - new Date(b.day))`,
		`rows.map(r => [size(r), kind(r.n), tally(r.list), keysOf(r.o), orElse(r.missing), r.list.map(String), (r.n / 8).toFixed(2), Math.round(Math.max(r.n, 2) ** 3)])`,
		`rows.map(r => [Object.fromEntries(Object.entries(r).filter(([k]) => k in r)), JSON.parse(JSON.stringify(r)), Object.keys(r), parseInt(r.s.slice(4, 6)), Number(r.s[4]), new Set()])`,
		`for (const r of rows) for (const word of r.s.toUpperCase().split(/\W+/)) names.set(word, (names.get(word) ?? 0) + 1)`,
		`for (const r of rows) { const m = r.s.match(/(\d+) (é)/); if (m && /a/.test(r.s)) counts[m[2]] = (counts[m[2]] || 0) + +m[1]; r.added = 1; delete r.day }`,
		`for (const m of JSON.stringify(rows).matchAll(/"n":(\d)/g)) sum += Number(m[1])`,
		`const re = /(?<digit>\d) é/g, all = JSON.stringify(rows); let m; while ((m = re.exec(all)) !== null) sum += m.groups.digit.replace(/\d/, d => d * 2).concat(m[0]).length`,
		`for (const [i, r] of rows.entries()) { running.push(i); sum += rules.b(r.o) + plusOne(i) + rules[10](1) + points(r.s).length; if (sum < 0) console.log(r) }`,
		`const by = key => (a, b) => a[key] - b[key]; rows.sort(by("n")); rows.map(r => mapWith(r.list, plusText)); rows.map(r => r.s.slice(4, 6)).map(JSON.parse)`,
		`for (const r of new Set(rows)) { r.list.unshift(r.s.split(" ").pop()); r.list.sort().reverse().splice(1, 1); r.list.shift(); Object.assign(r, {all: [...new Set(r.list), ...names.keys()]}); names.delete(1) }`,
		`rows.map(r => { let a = new Array(3).fill(0), b = Array.from({length: 3}, (_, i) => i); [a, b] = [b, a]; return r.s.replace(/\d/g, "").padStart(20) })`,
		`for (let i = 0; i < rows.length; i++) sum = (sum * 31 + new Date(rows[i].day).getUTCDate()) >>> 0`,
	} {
		answer, shortcuts := runShortcuts(t, rewritten, rows+code, nil)
		done := 0
		for _, loop := range shortcuts.loops {
			items, failures := loop.Tally()
			if done += items; failures > 0 {
				t.Errorf("%s\na loop gave up", code)
			}
		}
		if strings.HasPrefix(answer, "threw") || done < 20 {
			t.Errorf("%s\ngave %s after %d items", code, answer, done)
		}
	}
}

// A join's index must cost no more than the searches that it stands for.
func TestAnIndexStopsAtTheItemSought(t *testing.T) {
	_, shortcuts := runShortcuts(t, rewritten, `const users = Array.from({length: 40}, (_, id) => id < 39 ? {id} : null);
		return Array(20).fill(3).map(id => users.find(user => user.id === id))`, nil)
	for _, loop := range shortcuts.loops {
		if _, failures := loop.Tally(); failures > 0 {
			t.Error("the index went on to the last user")
		}
	}
}

func TestAppendingCopiesLittle(t *testing.T) {
	for _, start := range []string{"all +=", "all = all +"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		// Object.is keeps the loop in goja.
		answer := run(t, rewritten, `let all = JSON.parse(page); for (let i = 1; !Object.is(i, 1000); i++) `+start+` JSON.parse(page); return all.length`,
			map[string]any{"page": `"` + strings.Repeat("word ", 200) + `"`})
		runtime.ReadMemStats(&after)
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 50 || !strings.Contains(answer, "1000000") {
			t.Errorf("%s gave %s, and allocated %d MiB", start, answer, megabytes)
		}
	}
}

func TestStringMethodsGiveWhatGojaGives(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 8))}
	text := func(pieces int) (text string) {
		for range g.IntN(pieces) {
			text += g.oneOf("a", ",", " ", "\n", "\u00a0", "\uFEFF", "\u0085", "é", "🚀", "\uFFFD", "some longer words")
		}
		return text
	}
	for range 500 {
		needle := g.oneOf("needle", "needle", `"\ud83d"`, "/,/", "1", "needle, 2", "undefined")
		agree(t, plain, strings.ReplaceAll(`return [text, text + "\ud83d"].map(function (s) { return [s.split(N), s.trim(), s.startsWith(String([N][0])), s.endsWith(needle, 3), s.includes(needle),
			s.indexOf(N), s.lastIndexOf(N), s.slice(1, -1), s.slice(-3), s.substring(4, 2), s.substring(-1, 2), s.replace(N, needle), s.toLowerCase()] })`, "N", needle),
			map[string]any{"text": text(12), "needle": text(3)})
	}
}

func TestSortGivesWhatGojaGives(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(9, 10))}
	for range 200 {
		items := make([]string, g.IntN(150))
		for i := range items {
			items[i] = g.oneOf("undefined", "", "null", `"é"`, `"🚀"`, `"\uffff"`, "[1]", fmt.Sprint(g.IntN(30)), fmt.Sprintf(`"%d"`, g.IntN(30)))
		}
		order := g.oneOf("", "(a, b) => String(a).length - String(b).length", "function (a, b) { return (+b || 0) - (+a || 0) }")
		agree(t, plain, fmt.Sprintf(`const list = [%s]; return [list.toSorted(%s), list.sort(%[2]s) === list, list]`, strings.Join(items, ","), order), nil)
	}
}

// The values are Node's, where goja's sort gives others.
func TestSortFollowsV8(t *testing.T) {
	for order, want := range map[string]string{
		`(a, b) => a[0] > b[0] ? 1 : -1`: "a3,a2,a1,b2,b1",
		`(a, b) => -(a[0] > b[0]) * 0`:   "b1,a1,a2,b2,a3",
		`(a, b) => a[0] > b[0]`:          "b1,a1,a2,b2,a3",
	} {
		if got := run(t, rewritten, `return String(["b1", "a1", "a2", "b2", "a3"].sort(`+order+`))`, nil); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", order, got, want)
		}
	}
}

func BenchmarkCallbacks(b *testing.B) {
	globals := map[string]any{"text": "[" + strings.Repeat(`{"n":3,"s":"paid","o":{"k":1}},`, 4999) + `{"n":4,"s":"open","o":{"k":2}}]`}
	const code = `return JSON.parse(text).filter(r => r.s === "paid").map(({o, ...r}) => ({...r, k: o.k})).reduce((sum, r) => sum + r.n * r.k, 0)`
	for name, with := range map[string]setup{"goja": replaced, "rewritten": rewritten} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got := run(b, with, code, globals); !strings.Contains(got, "14997") {
					b.Fatal(got)
				}
			}
		})
	}
}
