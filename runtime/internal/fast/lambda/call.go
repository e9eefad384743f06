package lambda

import (
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
)

// classesWith returns the classes of object in which a method has no effects. No method of a string or a number has any.
func classesWith(method string) []string {
	switch method {
	case "includes", "indexOf", "at", "slice", "join", "concat":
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
	case (name == "replace" || name == "replaceAll") && len(n.ArgumentList) == 2 && isFunction(n.ArgumentList[1]):
		return c.replacement(name, receiver, n.ArgumentList[0], n.ArgumentList[1])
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
	if name == "test" || name == "exec" { // These may move a lastIndex.
		c.effects++
	}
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
