package lambda

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/source"
)

// compiler turns a loop's tree into closures.
type compiler struct {
	// site is where the loop stands.
	site     *Scope
	captures []unistring.String
	assigned []int // the captures that the code assigns
	helpers  map[*declaration]*function
	// final holds the effects that never need undoing.
	final map[ast.Expression]bool
	// isHeavy says that one item may be much work: the code has a loop, or calls a helper.
	isHeavy bool
	// effects counts the expressions that may have one.
	effects int
	// callsValues says that the code calls a function which is known only when it runs, and usesThis that it reads this.
	callsValues, usesThis bool
	// unsupported says that the tree holds something that is left to goja.
	unsupported bool
	activation
}

// activation is the code that shares one set of locals: the loop or a helper, with the callbacks inside it.
type activation struct {
	around    *Scope
	variables map[unistring.String]variable
	slots     int
	// functions counts the functions around the code.
	functions int
}

type variable struct {
	slot               int
	constant, captured bool
}

// This is the name under which this is a variable.
const This = "this"

// unset is the slot of a variable above its declaration.
const unset = -1

func newCompiler(site *Scope) *compiler {
	return &compiler{site: site, helpers: map[*declaration]*function{}, final: map[ast.Expression]bool{}, activation: activation{around: site}}
}

func (c *compiler) refuse() expression {
	c.unsupported = true
	return nil
}

// proceeds counts a node, and reports whether compiling is still worth it.
func (c *compiler) proceeds() bool {
	if c.site.program.budget--; c.site.program.budget < 0 {
		c.refuse()
	}
	return !c.unsupported
}

// cold compiles a part that may never run. It returns false, with no trace left, if that part has to give up instead:
// a rare console.log or new Error should not cost the loop its speed.
func (c *compiler) cold(compile func()) (compiled bool) {
	before := *c
	before.helpers = maps.Clone(c.helpers)
	if compile(); c.unsupported {
		*c = before
		return false
	}
	return true
}

// branch compiles an expression that may never be evaluated.
func (c *compiler) branch(node ast.Expression) (compiled expression) {
	if c.cold(func() { compiled = c.expression(node) }) {
		return compiled
	}
	return func(*frame) value {
		giveUp()
		return value{}
	}
}

// temporary returns a slot that no variable has.
func (c *compiler) temporary() (slot int) {
	c.slots++
	return c.slots - 1
}

func local(slot int) expression { return func(f *frame) value { return f.locals[slot] } }

// enter opens the scope of a node, and returns what closes it.
func (c *compiler) enter(node ast.Node) (leave func()) {
	outer, copied := c.variables, false
	hide := func(name unistring.String) {
		if !copied {
			c.variables, copied = make(map[unistring.String]variable, len(outer)+4), true
			c.site.program.budget -= len(outer)
			maps.Copy(c.variables, outer)
		}
		c.variables[name] = variable{slot: unset}
	}
	source.Bindings(node, func(b source.Binding) { hide(b.Name.Name) })
	if _, ok := node.(*ast.FunctionLiteral); ok {
		hide(This)
	}
	return func() { c.variables = outer }
}

// declare gives a slot to a variable of the innermost scope.
func (c *compiler) declare(name unistring.String, constant bool) (slot int) {
	if _, entered := c.variables[name]; !entered {
		c.refuse()
		return 0
	}
	slot = c.temporary()
	c.variables[name] = variable{slot: slot, constant: constant}
	return slot
}

func (c *compiler) lookUp(name unistring.String) variable {
	if found, local := c.variables[name]; local {
		if found.slot == unset {
			c.refuse()
		}
		return found
	}
	// Captures are read where the loop stands, so a helper's must mean the same there.
	if name == "arguments" || name == This && c.around != c.site || c.around.find(name) != c.site.find(name) {
		c.refuse()
	}
	at := slices.Index(c.captures, name)
	if at < 0 {
		at, c.captures = len(c.captures), append(c.captures, name)
	}
	return variable{slot: at, captured: true}
}

// slotOf returns the slot of a local variable, which the hottest expressions read without a call.
func (c *compiler) slotOf(name *ast.Identifier) (slot int, ok bool) {
	found, ok := c.variables[name.Name]
	return found.slot, ok && found.slot != unset
}

func (c *compiler) variable(name unistring.String) expression {
	// The program's own name, which is in angle brackets, is declared only after this.
	if c.isGlobal(name) && name != "arguments" && name != This && name[0] != '<' && !c.site.program.isUncertain(name) {
		return global(name.String())
	}
	found := c.lookUp(name)
	if found.captured {
		return func(f *frame) value { return f.captured[found.slot] }
	}
	c.usesThis = c.usesThis || name == This
	return local(found.slot)
}

// global reads a global that the program never assigns. It needs no capture, and a loop with none is cheaper to start.
func global(name string) expression {
	var known value
	return func(f *frame) value {
		if known.IsAbsent() {
			if known = f.Of(f.realm.GlobalObject().Get(name)); known.IsAbsent() {
				giveUp()
			}
		}
		return known
	}
}

// isGlobal reports whether a name is none of the program's variables.
func (c *compiler) isGlobal(name unistring.String) bool {
	_, local := c.variables[name]
	return !local && c.around.IsGlobal(name)
}

func constant(v value) expression { return func(*frame) value { return v } }

func (c *compiler) optional(node ast.Expression) expression {
	if node == nil {
		return constant(jsonvm.Undefined())
	}
	return c.expression(node)
}

// arguments is a compiled list of expressions, of which some may be spread.
type arguments struct {
	each    []expression
	spreads []bool // nil if none is
}

func (c *compiler) arguments(nodes []ast.Expression) (list arguments) {
	for i, node := range nodes {
		if spread, ok := node.(*ast.SpreadElement); ok {
			if node = spread.Expression; list.spreads == nil {
				list.spreads = make([]bool, len(nodes))
			}
			list.spreads[i] = true
			list.each = append(list.each, c.collected(node))
		} else {
			list.each = append(list.each, c.expression(node))
		}
	}
	return list
}

// evaluate returns the values, in room that the caller has to release.
func (list *arguments) evaluate(f *frame) []value {
	if list.spreads == nil {
		values := f.reserve(len(list.each))
		for i, each := range list.each {
			values[i] = each(f)
		}
		return values
	}
	values := make([]value, 0, 16)
	for i, each := range list.each {
		if v := each(f); list.spreads[i] {
			values = f.appendItems(values, v)
		} else {
			values = append(values, v)
		}
	}
	room := f.reserve(len(values))
	copy(room, values)
	return room
}
