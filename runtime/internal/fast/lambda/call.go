package lambda

import (
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// classesWith returns the classes of object in which a method has no effects. No method of a string or a number has any.
func classesWith(method string) []string {
	switch method {
	case "includes", "indexOf", "at", "slice", "join":
		return []string{"Array"}
	case "has":
		return []string{"Set", "Map"}
	case "get":
		return []string{"Map"}
	case "test", "exec":
		return []string{"RegExp"}
	case "toISOString":
		return []string{"Date"}
	}
	if dateReader(method) != nil {
		return []string{"Date"}
	}
	return nil
}

// primitiveMethods lists the methods of strings and numbers.
var primitiveMethods = sync.OnceValue(func() []string {
	vm := goja.New()
	return slices.Concat(vm.ToValue("").ToObject(vm).Prototype().GetOwnPropertyNames(), vm.ToValue(0).ToObject(vm).Prototype().GetOwnPropertyNames())
})

func (c *compiler) call(n *ast.CallExpression) expression {
	if root, member, ok := c.globalFunction(n.Callee); ok {
		return c.functionCall(root, member, c.arguments(n.ArgumentList))
	}
	if name, ok := n.Callee.(*ast.Identifier); ok {
		c.effects++
		helper, arguments := c.helper(name), c.arguments(n.ArgumentList)
		return func(f *frame) value {
			values := arguments.evaluate(f)
			result := helper.call(f, values...)
			f.release(values)
			return result
		}
	}
	dot, ok := n.Callee.(*ast.DotExpression)
	if !ok {
		return c.refuse()
	}
	name := dot.Identifier.Name.String()
	if date, ok := dot.Left.(*ast.NewExpression); ok && MakesDate(date) && len(n.ArgumentList) == 0 && dateReader(name) != nil {
		return c.readDate(date, name)
	}
	receiver := c.expression(dot.Left)
	switch method, isLoop := methodNamed(name); {
	case name == "push":
		c.effects++
		return c.push(n, receiver)
	case name == "set" || name == "add":
		c.effects++
		return c.insertion(n, receiver, name)
	case isLoop && name != "sort":
		return c.innerMethod(method, name, receiver, n.ArgumentList)
	case name == "matchAll" || classesWith(name) == nil && !slices.Contains(primitiveMethods(), name):
		return c.refuse()
	}
	return c.pureMethod(name, receiver, n.ArgumentList)
}

// iterable compiles what a for-of or a spread goes through, where a list can stand for an iterator.
func (c *compiler) iterable(node ast.Expression) expression {
	if call, ok := node.(*ast.CallExpression); ok {
		if dot, ok := call.Callee.(*ast.DotExpression); ok && dot.Identifier.Name == "matchAll" {
			return c.pureMethod("matchAll", c.expression(dot.Left), call.ArgumentList)
		}
	}
	return c.expression(node)
}

func (c *compiler) pureMethod(name string, receiver expression, nodes []ast.Expression) expression {
	arguments := c.arguments(nodes)
	site := &pureSite{
		methodSite: methodSite{name: name, classes: classesWith(name)},
		ofText:     text.MethodNamed(name), search: text.SearchNamed(name), ofList: listMethodNamed(name),
	}
	return func(f *frame) value {
		this := receiver(f)
		if this.IsAbsent() {
			return this
		}
		values := arguments.evaluate(f)
		result := site.quickly(f, this, values)
		if result.IsAbsent() {
			result = site.inGoja(f, this, values)
		}
		f.release(values)
		return result
	}
}

// methodSite keeps what one call of a method found out the last time.
type methodSite struct {
	name    string
	classes []string

	// attempt is the Loop's when object was looked at. The program's own code may have run since.
	attempt        int
	object, method *goja.Object
	function       realm.Native
	boxed          []goja.Value
}

// of returns an object's method, and gives up unless that is a standard one.
func (s *methodSite) of(f *frame, object *goja.Object) realm.Native {
	if object == nil {
		giveUp()
	}
	if object == s.object && s.attempt == f.loop.attempts {
		return s.function
	}
	method, _ := object.Get(s.name).(*goja.Object)
	if method == nil || method != s.method {
		if method == nil || !slices.ContainsFunc(s.classes, func(class string) bool { return method.SameAs(f.realm.Prototype(class).Get(s.name)) }) {
			giveUp()
		}
		s.method, s.function = method, callable(method)
	}
	s.object, s.attempt = object, f.loop.attempts
	return s.function
}

// box returns values in room that holds until the next call.
func (s *methodSite) box(f *frame, values []value) []goja.Value {
	s.boxed = s.boxed[:0]
	for _, v := range values {
		s.boxed = append(s.boxed, f.Box(v))
	}
	return s.boxed
}

// pureSite is a call of a method that has no effects.
type pureSite struct {
	methodSite
	ofText text.Method
	search text.Search
	ofList listMethod
	// These two are goja's methods of primitives.
	ofStrings, ofNumbers realm.Native

	regexp     *goja.Object
	searcher   *regexps.Searcher
	searchedIn int // the Loop's attempt
}

// quickly returns an absent value to leave the call to goja's method.
func (s *pureSite) quickly(f *frame, this value, arguments []value) value {
	subject, isText := this.UTF8()
	var regexp *goja.Object
	switch {
	case s.search == nil || len(arguments) != 1:
	case s.classes == nil:
		regexp = arguments[0].Object()
	default:
		regexp = this.Object()
		subject, isText = arguments[0].UTF8()
	}
	switch {
	case regexp != nil && isText:
		// Making sure of a long string's characters for each search could take much longer than the search.
		if len(subject) > jsonvm.ShortText && s.name != "split" && s.name != "matchAll" {
			return value{}
		}
		return s.search(f.Codec, s.searcherOf(f, regexp), subject)
	case s.search != nil && s.classes != nil:
	case isText && s.ofText != nil:
		return s.ofText(f.Codec, subject, arguments)
	case s.ofList != nil && (this.List() != nil || f.isArray(this.Object())):
		if this.Object() != nil {
			s.of(f, this.Object())
		}
		return s.ofList(f, this, arguments)
	case (s.name == "get" || s.name == "has") && len(arguments) > 0:
		s.of(f, this.Object())
		if c := f.cell(this.Object(), arguments[0]); c != nil && s.name == "get" {
			return c.value
		} else if c != nil {
			return jsonvm.Boolean(true)
		}
	case s.name == "toFixed":
		return f.toFixed(this, arguments)
	}
	return value{}
}

// searcherOf gives up at anything but a regular expression that does not remember its place.
func (s *pureSite) searcherOf(f *frame, regexp *goja.Object) *regexps.Searcher {
	if regexp == nil {
		giveUp()
	}
	if regexp != s.regexp || s.searchedIn != f.loop.attempts {
		s.regexp, s.searchedIn, s.searcher = regexp, f.loop.attempts, regexps.SearcherOf(regexp)
	}
	if s.searcher == nil {
		giveUp()
	}
	return s.searcher
}

// inGoja calls the built-in. It may convert its arguments, so it gets primitives and regular expressions only.
func (s *pureSite) inGoja(f *frame, this value, arguments []value) value {
	for _, argument := range arguments {
		if isObject(argument) && s.name != "has" && s.name != "get" {
			s.searcherOf(f, argument.Object())
		}
	}
	ofPrototype := func(known *realm.Native, class string) realm.Native {
		if *known == nil {
			*known = callable(f.realm.Prototype(class).Get(s.name))
		}
		return *known
	}
	var function realm.Native
	switch _, isNumber := this.Number(); {
	case s.name == "matchAll" || s.name == "join" || (s.name == "test" || s.name == "exec") && s.searcherOf(f, this.Object()).IsGlobal():
		giveUp()
	case isNumber:
		function = ofPrototype(&s.ofNumbers, "Number")
	case this.IsString():
		function = ofPrototype(&s.ofStrings, "String")
	default:
		object, _ := f.Box(this).(*goja.Object)
		function = s.of(f, object)
	}
	return f.of(function(goja.FunctionCall{This: f.Box(this), Arguments: s.box(f, arguments)}))
}
