package lambda

import (
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma/dates"
	"github.com/codemode/codemode/runtime/internal/ecma/exact"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// pureFunctions are the global functions that have no effects, given primitives. So are Math's, but for random.
var pureFunctions = []string{
	"Number", "String", "Boolean", "parseInt", "parseFloat", "isNaN", "encodeURIComponent", exact.PowerGlobal,
	"JSON.parse", "Date.parse", "Number.isFinite", "Number.isInteger", "Number.isNaN", "Number.parseInt", "Number.parseFloat",
}

// pureMethods are the methods of objects that have no effects, by class. So are all those of strings and numbers.
var pureMethods = map[string][]string{
	"includes": {"Array"}, "indexOf": {"Array"}, "at": {"Array"}, "slice": {"Array"}, "join": {"Array"},
	"has": {"Set", "Map"}, "get": {"Map"},
	"test": {"RegExp"}, "exec": {"RegExp"},
	"getTime": {"Date"}, "toISOString": {"Date"}, "getFullYear": {"Date"}, "getMonth": {"Date"}, "getDate": {"Date"}, "getDay": {"Date"}, "getHours": {"Date"},
	"getUTCFullYear": {"Date"}, "getUTCMonth": {"Date"}, "getUTCDate": {"Date"}, "getUTCDay": {"Date"}, "getUTCHours": {"Date"},
}

func (c *compiler) call(n *ast.CallExpression) expression {
	if root, member, ok := c.pureFunction(n.Callee); ok {
		return c.functionCall(root, member, c.expressions(n.ArgumentList))
	}
	dot, ok := n.Callee.(*ast.DotExpression)
	if !ok {
		return c.refuse()
	}
	receiver, name := c.expression(dot.Left), dot.Identifier.Name.String()
	if additions[name] != "" {
		return c.addition(n, receiver, name)
	}
	if loop := loops[name]; loop != nil {
		run := c.loop(loop, n.ArgumentList)
		return func(f *frame) value {
			list := receiver(f)
			if list.isSkipped() {
				return skipped
			}
			return run(f, list)
		}
	}
	if pureMethods[name] == nil && !slices.Contains(primitiveMethods(), name) {
		return c.refuse()
	}
	site := &callSite{name: name, arguments: c.expressions(n.ArgumentList), boxed: make([]goja.Value, len(n.ArgumentList))}
	return func(f *frame) value { return site.callOn(f, receiver(f)) }
}

// primitiveMethods lists the methods of strings and numbers.
var primitiveMethods = sync.OnceValue(func() []string {
	vm := goja.New()
	return slices.Concat(vm.ToValue("").ToObject(vm).Prototype().GetOwnPropertyNames(), vm.ToValue(0).ToObject(vm).Prototype().GetOwnPropertyNames())
})

func (c *compiler) pureFunction(callee ast.Expression) (root *ast.Identifier, member string, ok bool) {
	if dot, isMember := callee.(*ast.DotExpression); isMember {
		callee, member = dot.Left, dot.Identifier.Name.String()
	}
	if root, ok = callee.(*ast.Identifier); !ok {
		return nil, "", false
	}
	name := strings.TrimSuffix(root.Name.String()+"."+member, ".")
	return root, member, slices.Contains(pureFunctions, name) || root.Name == "Math" && member != "random"
}

// MakesDate reports whether an expression is new Date(value).
func MakesDate(n *ast.NewExpression) bool {
	class, ok := n.Callee.(*ast.Identifier)
	if !ok || class.Name != "Date" || len(n.ArgumentList) != 1 {
		return false
	}
	_, spread := n.ArgumentList[0].(*ast.SpreadElement)
	return !spread
}

func (c *compiler) newDate(n *ast.NewExpression) expression {
	class, argument := c.expression(n.Callee), c.expression(n.ArgumentList[0])
	return func(f *frame) value {
		made := dates.New(class(f).boxed, f.box(argument(f)))
		if made == nil {
			giveUp()
		}
		return value{boxed: made}
	}
}

// callSite keeps what one call found out the last time.
type callSite struct {
	name      string
	arguments []expression
	boxed     []goja.Value

	// ofStrings and ofNumbers are the primitives' methods; function is the one of object.
	ofStrings, ofNumbers, function realm.Native
	object, method                 *goja.Object
	// regexp is an argument that has been found to be one without state.
	regexp *goja.Object
}

func (c *compiler) functionCall(root *ast.Identifier, member string, arguments []expression) expression {
	holder := c.variable(root.Name)
	site := &callSite{arguments: arguments, boxed: make([]goja.Value, len(arguments))}
	return func(f *frame) value {
		if object := holder(f).object(); object != site.object {
			function := goja.Value(f.global(root, object))
			if member != "" {
				function = object.Get(member)
			}
			site.object, site.function = object, callable(function)
		}
		return site.call(f, site.function, goja.Undefined(), true)
	}
}

func callable(function goja.Value) realm.Native {
	native := realm.Callable(function)
	if native == nil {
		giveUp()
	}
	return native
}

func (s *callSite) callOn(f *frame, receiver value) value {
	switch object, isObject := receiver.boxed.(*goja.Object); {
	case isObject:
		if object != s.object || s.name == "join" {
			s.learn(f, object)
		}
		// Only has and get take any key without looking into it.
		return s.call(f, s.function, object, s.name != "has" && s.name != "get")
	case receiver.isSkipped():
		return skipped
	case receiver.isNumber:
		if s.ofNumbers == nil {
			s.ofNumbers = callable(f.Prototype("Number").Get(s.name))
		}
		return s.call(f, s.ofNumbers, f.box(receiver), true)
	case !goja.IsString(receiver.boxed):
		giveUp()
	}
	if s.ofStrings == nil {
		s.ofStrings = callable(f.Prototype("String").Get(s.name))
	}
	return s.call(f, s.ofStrings, receiver.boxed, true)
}

// learn finds the method of an object, and gives up unless that is a standard one.
func (s *callSite) learn(f *frame, object *goja.Object) {
	method, _ := object.Get(s.name).(*goja.Object)
	if method == nil || method != s.method &&
		!slices.ContainsFunc(pureMethods[s.name], func(class string) bool { return method.SameAs(f.Prototype(class).Get(s.name)) }) {
		giveUp()
	}
	switch s.name {
	case "test", "exec":
		stateless(object, "global", "sticky")
	case "join": // which converts the items
		array, length := f.array(value{boxed: object})
		for i := range length {
			item(array, i).primitive()
		}
	}
	if method != s.method {
		s.method, s.function = method, callable(method)
	}
	s.object = object
}

// stateless gives up at anything but a regular expression without those flags, which make it remember its place.
func stateless(object *goja.Object, flags ...string) {
	if object.ClassName() != "RegExp" || slices.ContainsFunc(flags, func(flag string) bool { return object.Get(flag).ToBoolean() }) {
		giveUp()
	}
}

// call calls a built-in. One that converts its arguments gets primitives and regular expressions only.
func (s *callSite) call(f *frame, function realm.Native, this goja.Value, converts bool) value {
	for i, argument := range s.arguments {
		v := argument(f)
		if object, isObject := v.boxed.(*goja.Object); converts && isObject && object != s.regexp {
			stateless(object, "sticky") // A string's methods start a global one afresh.
			s.regexp = object
		}
		s.boxed[i] = f.box(v)
	}
	return of(function(goja.FunctionCall{This: this, Arguments: s.boxed}))
}
