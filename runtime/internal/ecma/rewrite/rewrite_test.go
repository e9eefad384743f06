package rewrite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma"
	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/ecma/rewrite"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/source"
)

const (
	shared  = regexps.Shared
	indexed = regexps.Indexed
)

// uses are function bodies, with RE for a literal and s for a string, and the savings that they allow without flags.
var uses = []struct {
	body string
	want regexps.Use
}{
	{`return RE.test(s)`, shared | indexed},
	{`return RE.exec(s)`, shared},
	{`return RE.exec(s)?.[1]`, shared | indexed},
	{`return s?.match(RE)?.groups?.n`, shared | indexed},
	{`return s.match(RE)?.index`, shared},
	{`return s.match(RE)?.["index"]`, shared},
	{`return (s.match(RE) || [])[0]`, shared | indexed},
	{`return s && s.match(RE)`, shared},
	{`return s ? s.match(RE) : 0`, shared},
	{`const [, n] = s.match(RE) ?? []; return n`, shared | indexed},
	{`const { index } = s.match(RE) ?? {}; return index`, shared},
	{`const m = s.match(RE); if (!m) return; return m && m[1]`, shared | indexed},
	{`const m = s.match(RE); return { m }`, shared},
	{`const m = s.match(RE), other = m; return other`, shared},
	{`const m = s.match(RE); return eval("m")`, 0},
	{`const m = s.match(RE) ?? []; return m.map((_, i, all) => all.index)`, shared},
	{`const re = RE; let m; if ((m = re.exec(s)) !== null) return m[0]`, shared | indexed},
	{`const re = RE; re.test(s); return re.lastIndex`, 0},
	{`const re = RE; return (re.count = (re.count ?? 0) + 1)`, 0},
	{`const re = RE; return [re.test(s), s.replace(re, "$1"), s.split(re), s.search(re)]`, shared | indexed},
	{`return (function (m = s.match(RE)) { return m })()`, shared},
	{`for (const m of s.matchAll(RE)) return m[1]`, shared | indexed},
	{`for (const m of s.matchAll(RE)) return m`, shared},
	{`return [...s.matchAll(RE)].map(m => m[0])`, shared | indexed},
	{`return [...s.matchAll(RE)].map((m, i, all) => all[i].index)`, shared},
	{`return { match: re => re.test(s) && re.lastIndex }.match(RE)`, 0},
	{`return [RE].map(re => re.test(s))`, 0},
}

func TestSavingsAreFoundAndCannotBeSeen(t *testing.T) {
	for _, use := range uses {
		for _, flags := range []string{"", "g", "y", "gy"} {
			code := fmt.Sprintf(`JSON.stringify(["a1 b2", "a1 b2", "-", "-c3"].map(s => { try { %s } catch (error) { return error.name } }),
				(_, value) => Array.isArray(value) ? { ...value, index: undefined, input: undefined, at: [value.index, value.input].join() } : value)`,
				strings.ReplaceAll(use.body, "RE", `/[a-z](?<n>\d)/`+flags))
			want, err := goja.New().RunString(code)
			realm.Must(err)
			got, savings := runRewritten(t, code)
			if got != want.String() {
				t.Errorf("%s with flags %q:\n got %s\nwant %s", use.body, flags, got, want)
			}
			if flags == "" && !slices.Equal(savings, []regexps.Use{use.want}) {
				t.Errorf("%s: savings are %v, want %v", use.body, savings, use.want)
			}
		}
	}
}

func runRewritten(t *testing.T, code string) (result string, savings []regexps.Use) {
	t.Helper()
	tree, err := goja.Parse("test.js", code)
	realm.Must(err)
	if err := rewrite.Apply(tree, source.Children); err != nil {
		t.Fatal(err.Message)
	}
	for _, constant := range tree.Body[0].(*ast.BlockStatement).List[0].(*ast.LexicalDeclaration).List {
		use := constant.Initializer.(*ast.CallExpression).ArgumentList[2].(*ast.NumberLiteral)
		savings = append(savings, regexps.Use(use.Value.(int64)))
	}
	program, err := goja.CompileAST(tree, false)
	realm.Must(err)
	value, err := realm.New(goja.New(), nil, ecma.Library).RunProgram(program)
	realm.Must(err)
	return value.String(), savings
}
