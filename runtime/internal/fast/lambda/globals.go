package lambda

import (
	"cmp"
	"math"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma/exact"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// quickFunction is a global function for its usual arguments, of which there is at least one. For any others it
// returns an absent value, and goja's is called.
type quickFunction func(f *frame, arguments []value) value

// pureFunction reports whether a global function has no effects, given primitives. quick may be nil all the same.
func (c *compiler) pureFunction(name string) (quick quickFunction, ok bool) {
	switch name {
	case "Boolean":
		return func(_ *frame, arguments []value) value { return jsonvm.Boolean(arguments[0].Truthy()) }, true
	case "Number":
		return ofNumber(func(n float64) float64 { return n }), true
	case "String":
		return func(f *frame, arguments []value) value { return f.toText(arguments[0]) }, true
	case "parseInt", "parseFloat", "Number.parseInt", "Number.parseFloat":
		return parseDigits, true
	case "Math.abs":
		return ofNumber(math.Abs), true
	case "Math.floor":
		return ofNumber(math.Floor), true
	case "Math.ceil":
		return ofNumber(math.Ceil), true
	case "Math.round":
		return ofNumber(round), true
	case "Math.max":
		return extreme(func(a, b float64) float64 { return max(a, b) }), true
	case "Math.min":
		return extreme(func(a, b float64) float64 { return min(a, b) }), true
	case "JSON.parse":
		return parseJSON, true
	case "JSON.stringify":
		return stringify, !c.site.program.hasToJSON
	case "Array.isArray":
		return arrayIsArray, true
	case "Object.keys":
		return listMembers(func(f *frame, each jsonvm.Member) value { return f.Text(each.Key) }), true
	case "Object.values":
		return listMembers(func(_ *frame, each jsonvm.Member) value { return each.Value }), true
	case "Object.entries":
		return listMembers(func(f *frame, each jsonvm.Member) value { return jsonvm.CopyList(f.Text(each.Key), each.Value) }), true
	case "Object.hasOwn":
		return hasOwn, true
	case "Object.fromEntries":
		return fromEntries(), true
	case "isNaN", "isFinite", "encodeURIComponent", "decodeURIComponent", exact.PowerGlobal, "Date.parse", "Number.isFinite", "Number.isInteger", "Number.isNaN":
		return nil, true
	}
	return nil, strings.HasPrefix(name, "Math.") && name != "Math.random"
}

func (c *compiler) globalFunction(callee ast.Expression) (root *ast.Identifier, member string, ok bool) {
	if dot, isMember := callee.(*ast.DotExpression); isMember {
		callee, member = dot.Left, dot.Identifier.Name.String()
	}
	if root, ok = callee.(*ast.Identifier); !ok || !c.isGlobal(root.Name) {
		return nil, "", false
	}
	_, ok = c.pureFunction(fullName(root, member))
	return root, member, ok
}

func fullName(root *ast.Identifier, member string) string {
	return strings.TrimSuffix(root.Name.String()+"."+member, ".")
}

func (c *compiler) functionCall(root *ast.Identifier, member string, arguments arguments) expression {
	quick, _ := c.pureFunction(fullName(root, member))
	global := c.builtIn(root, member)
	return func(f *frame) (result value) {
		site := global.find(f)
		values := arguments.evaluate(f)
		if quick != nil && len(values) > 0 {
			result = quick(f, values)
		}
		if result.IsAbsent() {
			for _, each := range values {
				if isObject(each) {
					giveUp()
				}
			}
			result = f.of(site.function(goja.FunctionCall{This: goja.Undefined(), Arguments: site.box(f, values)}))
		}
		f.release(values)
		return result
	}
}

// builtIn is a global function or class, or a function of a global.
type builtIn struct {
	methodSite
	holder expression
	member string
}

func (c *compiler) builtIn(root *ast.Identifier, member string) *builtIn {
	if !c.isGlobal(root.Name) {
		c.refuse()
	}
	return &builtIn{methodSite{name: cmp.Or(member, root.Name.String())}, c.variable(root.Name), member}
}

// find gives up if the program has put something else in the built-in's place.
func (b *builtIn) find(f *frame) *methodSite {
	if b.attempt == f.attempts {
		return &b.methodSite
	}
	found := b.holder(f).Object()
	if found != nil && b.member != "" {
		found, _ = found.Get(b.member).(*goja.Object)
	}
	if found == nil || found != b.object {
		if found == nil || b.name != exact.PowerGlobal && !isNative(found, b.name) {
			giveUp()
		}
		b.object, b.function = found, callable(found)
	}
	b.attempt = f.attempts
	return &b.methodSite
}

func isNative(function *goja.Object, name string) bool {
	return realm.IsFunction(function) && function.String() == "function "+name+"() { [native code] }"
}

func ofNumber(compute func(float64) float64) quickFunction {
	return func(f *frame, arguments []value) value {
		if goja.IsBigInt(arguments[0].Other()) {
			return value{}
		}
		return jsonvm.Number(compute(f.timeOrNumber(arguments[0])))
	}
}

// round takes a half upwards, and keeps the sign of a zero.
func round(n float64) float64 {
	rounded := math.Floor(n)
	if n-rounded >= 0.5 {
		rounded++
	}
	return math.Copysign(rounded, n)
}

func extreme(choose func(a, b float64) float64) quickFunction {
	return func(f *frame, arguments []value) value {
		chosen := f.timeOrNumber(arguments[0])
		for _, each := range arguments[1:] {
			chosen = choose(chosen, f.timeOrNumber(each))
		}
		return jsonvm.Number(chosen)
	}
}

func parseDigits(_ *frame, arguments []value) value {
	s, _ := arguments[0].Text()
	if n, ok := jsonvm.Digits(s); ok && (len(arguments) == 1 || arguments[1] == jsonvm.Number(10)) {
		return jsonvm.Number(n)
	}
	return value{}
}

func parseJSON(f *frame, arguments []value) value {
	s, ok := arguments[0].UTF8()
	if !ok || len(arguments) > 1 && isObject(arguments[1]) {
		return value{}
	}
	parsed, err := f.Parse(s)
	if err != nil {
		giveUp()
	}
	return parsed
}

func stringify(f *frame, arguments []value) value {
	if len(arguments) > 1 {
		giveUp()
	}
	f.flush()
	return f.Stringify(arguments[0])
}

func arrayIsArray(f *frame, arguments []value) value {
	object := arguments[0].Object()
	if object != nil && !f.isArray(object) && !f.isPlain(object) {
		giveUp()
	}
	return jsonvm.Boolean(arguments[0].List() != nil || f.isArray(object))
}

func hasOwn(f *frame, arguments []value) value {
	if len(arguments) < 2 {
		return value{}
	}
	return jsonvm.Boolean(!f.own(arguments[0], f.keyOf(arguments[1])).IsAbsent())
}

func listMembers(item func(*frame, jsonvm.Member) value) quickFunction {
	return func(f *frame, arguments []value) value {
		floor := len(f.members)
		f.pushMembers(arguments[0])
		items := make([]value, len(f.members)-floor)
		for i, each := range f.members[floor:] {
			items[i] = item(f, each)
		}
		f.members = f.members[:floor]
		return jsonvm.NewList(items)
	}
}

func fromEntries() quickFunction {
	var builder jsonvm.Builder
	return func(f *frame, arguments []value) value {
		var view, pairView jsonvm.List
		entries, floor := f.list(arguments[0], &view), len(f.members)
		for i := range entries.Len() {
			pair := f.list(f.item(entries, i), &pairView)
			f.members = append(f.members, jsonvm.Member{Key: f.keyOf(f.item(pair, 0)), Value: f.item(pair, 1)})
		}
		return f.popObject(&builder, floor)
	}
}
