package lambda

import (
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/source"
)

// classesWith returns the classes of object in which a method has no effects. No method of a string or a number has any.
func classesWith(method string) []string {
	switch method {
	case "includes", "indexOf", "at", "slice", "join", "concat", "flat", "lastIndexOf", "toReversed":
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
	switch callee := n.Callee.(type) {
	case *ast.DotExpression:
		return c.methodCall(n, callee)
	case *ast.BracketExpression: // handlers[kind](row)
		receiver, slot := c.expression(callee.Left), c.temporary()
		key := c.expression(callee.Member)
		return c.withReceiver(receiver, slot, c.valueCall(local(slot), func(f *frame) value { return f.element(f.locals[slot], key(f)) }, n.ArgumentList))
	case *ast.Identifier:
		if c.isValue(callee) {
			return c.valueCall(constant(value{}), c.expression(callee), n.ArgumentList)
		}
		c.effects++
		helper, arguments := c.helper(callee), c.arguments(n.ArgumentList)
		return func(f *frame) value {
			values := arguments.evaluate(f)
			result := helper.call(f, values...)
			f.release(values)
			return result
		}
	}
	return c.refuse()
}

// withReceiver puts a call's receiver into a slot. An optional chain may have ended before it.
func (c *compiler) withReceiver(receiver expression, slot int, call expression) expression {
	return func(f *frame) value {
		if f.locals[slot] = receiver(f); f.locals[slot].IsAbsent() {
			return value{}
		}
		return call(f)
	}
}

func (c *compiler) methodCall(n *ast.CallExpression, dot *ast.DotExpression) expression {
	name := dot.Identifier.Name.String()
	switch left := dot.Left.(type) {
	case *ast.Identifier:
		if c.isGlobal(left.Name) && left.Name == "Array" && name == "from" {
			return c.arrayFrom(left, n.ArgumentList)
		} else if c.isGlobal(left.Name) && left.Name == "Object" && name == "assign" {
			return c.objectAssign(left, n.ArgumentList)
		}
	case *ast.NewExpression:
		if MakesDate(left) && len(n.ArgumentList) == 0 && dateReader(name) != nil {
			return c.readDate(left, name)
		}
	}
	if class, length := sizedArray(dot.Left); class != nil && name == "fill" && len(n.ArgumentList) == 1 {
		return c.filledArray(class, length, n.ArgumentList[0])
	}
	receiver := c.expression(dot.Left)
	if !c.site.program.hasMethod(name) {
		return c.standardMethod(n, name, receiver)
	}
	// The program's own method may share a name with a standard one, as add and get often do.
	slot := c.temporary()
	own := c.valueCall(local(slot), func(f *frame) value { return f.member(f.locals[slot], name) }, n.ArgumentList)
	var standard expression
	if !c.cold(func() { standard = c.standardMethod(n, name, local(slot)) }) {
		standard = own
	}
	return c.withReceiver(receiver, slot, func(f *frame) value {
		if this := f.locals[slot]; this.Record() != nil || this.Object() != nil && (f.isPlain(this.Object()) || f.loop.program.isInstance(f, this.Object())) {
			return own(f)
		}
		return standard(f)
	})
}

func (c *compiler) standardMethod(n *ast.CallExpression, name string, receiver expression) expression {
	switch method, isLoop := methodNamed(name); {
	case name == "push":
		c.effects++
		return c.push(n, receiver)
	case name == "set" || name == "add":
		c.effects++
		return c.insertion(n, receiver, name)
	case name == "delete":
		c.effects++
		return c.removal(n, receiver)
	case listChangeNamed(name) != nil:
		c.effects++
		return c.listChange(name, receiver, n.ArgumentList)
	case isLoop:
		return c.innerMethod(method, name, receiver, n.ArgumentList)
	case (name == "replace" || name == "replaceAll") && len(n.ArgumentList) == 2 && source.IsFunction(n.ArgumentList[1]):
		return c.replacement(name, receiver, n.ArgumentList[0], n.ArgumentList[1])
	case name == "matchAll" || classesWith(name) == nil && !slices.Contains(primitiveMethods(), name):
		return c.refuse()
	}
	return c.pureMethod(name, receiver, n.ArgumentList)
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
