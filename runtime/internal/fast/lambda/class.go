package lambda

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/source"
)

// maxPrototypes bounds the prototypes that are remembered, since a program can make classes in a loop.
const maxPrototypes = 32

// kinds is the program's own kinds of object. It is filled on first use.
type kinds struct {
	// methods holds the names of the methods of classes and object literals, and classes the texts of the classes.
	methods, classes map[string]bool
	// instances says of some prototypes whether they are of such a class.
	instances map[*goja.Object]bool
}

// survey finds the program's methods and classes.
func (p *program) survey() {
	if p.methods != nil {
		return
	}
	p.methods, p.classes, p.instances = map[string]bool{}, map[string]bool{}, map[*goja.Object]bool{}
	note := func(key, value ast.Expression) {
		if name, ok := key.(*ast.StringLiteral); ok && source.IsFunction(value) {
			p.methods[name.Value.String()] = true
		}
	}
	source.Inspect(p.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ClassLiteral:
			p.classes[n.Source] = true
		case *ast.MethodDefinition:
			note(n.Key, n.Body)
		case *ast.FieldDefinition:
			note(n.Key, n.Initializer)
		case *ast.PropertyKeyed:
			note(n.Key, n.Value)
		}
		return true
	})
}

func (p *program) hasMethod(name string) bool {
	p.survey()
	return p.methods[name]
}

// isInstance reports whether an object inherits from the program's own classes and from no other.
func (p *program) isInstance(f *frame, object *goja.Object) bool {
	p.survey()
	prototype := object.Prototype()
	is, known := p.instances[prototype]
	if !known && prototype != nil {
		class, _ := prototype.Get("constructor").(*goja.Object)
		is = class != nil && p.classes[p.textOf(f, class)] && prototype.SameAs(class.Get("prototype")) && (f.isPlain(prototype) || p.isInstance(f, prototype))
		if len(p.instances) < maxPrototypes {
			p.instances[prototype] = is
		}
	}
	return is
}
