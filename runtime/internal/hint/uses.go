package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/codemode/codemode/runtime/internal/source"
)

// useFailed explains iterating, destructuring, assigning to or passing on a value that cannot take it.
func (e *explainer) useFailed() (message, advice string) {
	var inner ast.Node
	for at := range e.outwards() {
		switch n := at.node().(type) {
		case *ast.CallExpression:
			if e.InBuiltin && len(n.ArgumentList) > 0 {
				return e.badArgument(at.child(n.ArgumentList[0]))
			}
		case *ast.NewExpression:
			if inner == nil && len(n.ArgumentList) > 0 && e.Message == "object is not iterable" && isCollection(n.Callee) {
				return e.notIterable(at.child(n.ArgumentList[0]))
			}
		case *ast.ForOfStatement:
			return e.loopFailed(n, at.child(n.Source))
		case *ast.ParameterList:
			return e.badParameter()
		case *ast.SpreadElement:
			return e.notIterable(at.child(n.Expression))
		case *ast.Binding:
			if _, pattern := n.Target.(ast.Pattern); pattern && n.Initializer != nil {
				return e.notDestructured(n.Target, at.child(n.Initializer))
			}
		case *ast.AssignExpression:
			if _, _, noted := source.Note(n); noted {
				break
			}
			if _, pattern := n.Left.(ast.Pattern); pattern {
				return e.notDestructured(n.Left, at.child(n.Right))
			}
			if left, key := e.splitMember(n.Left); left != nil {
				object := at.child(left)
				found := e.diagnose(object)
				return fmt.Sprintf("Cannot set properties of %s (setting '%s')", found.value, key), e.absent(object, found)
			}
		}
		inner = at.node()
	}
	if len(e.path) > 0 && source.IsFunction(e.path[len(e.path)-1]) {
		return e.badParameter()
	}
	return "", ""
}

// loopFailed tells a list that is none from an element that does not fit the loop's pattern, which goja reports alike.
func (e *explainer) loopFailed(loop *ast.ForOfStatement, list place) (message, advice string) {
	text := e.print(list.node())
	if e.Message == "Value is not object coercible" {
		return fmt.Sprintf("Cannot destructure an element of %s as it is undefined or null.", text), ""
	}
	message, advice = e.notIterable(list)
	head, _ := loop.Into.(*ast.ForDeclaration)
	if head == nil {
		return message, advice
	}
	if _, pattern := head.Target.(ast.Pattern); !pattern {
		return message, advice
	}
	switch values := e.values(list); {
	case len(values) == 0 && e.diagnose(list).reason == "":
		return text + " or one of its elements is not iterable", ""
	case len(values) > 0 && !slices.ContainsFunc(values, func(value goja.Value) bool { return !e.isIterable(value) }):
		return "An element of " + text + " is not iterable", fmt.Sprintf("%s is %s.", text, e.describe(values[0]))
	}
	return message, advice
}

func (e *explainer) badParameter() (message, advice string) {
	if e.Message == "object is not iterable" {
		return "This function's argument is not iterable", "Its parameter has [ ], which takes a list."
	}
	return "Cannot destructure this function's argument as it is undefined or null.", ""
}

func isCollection(constructor ast.Expression) bool {
	name, ok := constructor.(*ast.Identifier)
	return ok && (name.Name == "Set" || name.Name == "Map")
}

func (e *explainer) badArgument(argument place) (message, advice string) {
	if e.Message == "object is not iterable" {
		return e.notIterable(argument)
	}
	if found := e.diagnose(argument); found.reason != "" {
		return "", e.absent(argument, found)
	}
	return "", ""
}

func (e *explainer) notIterable(subject place) (message, advice string) {
	text := e.print(subject.node())
	message = text + " is not iterable"
	if e.Message != "object is not iterable" {
		return message, e.absent(subject, e.diagnose(subject))
	}
	for _, value := range e.values(subject) {
		if !isNullish(value) && !e.isIterable(value) {
			return message, fmt.Sprintf("%s is %s.%s", text, e.describe(value), e.suggestList(text, value))
		}
	}
	return message, ""
}

func (e *explainer) notDestructured(pattern ast.Node, subject place) (message, advice string) {
	if _, list := pattern.(*ast.ArrayPattern); list && e.Message != "Value is not object coercible" {
		return e.notIterable(subject)
	}
	text := e.print(subject.node())
	if values := e.values(subject); len(values) == 1 && !isNullish(values[0]) {
		return "Cannot destructure a part of " + text, e.missingPart(pattern, text, values)
	}
	found := e.diagnose(subject)
	if key, named := firstKey(pattern); named {
		return fmt.Sprintf("Cannot destructure property '%s' of '%s' as it is %s.", key, text, found.value), found.reason
	}
	return fmt.Sprintf("Cannot destructure '%s' as it is %s.", text, found.value), found.reason
}

func firstKey(pattern ast.Node) (key string, named bool) {
	if object, ok := pattern.(*ast.ObjectPattern); ok && len(object.Properties) > 0 {
		switch property := object.Properties[0].(type) {
		case *ast.PropertyShort:
			return property.Name.Name.String(), true
		case *ast.PropertyKeyed:
			if name, ok := property.Key.(*ast.StringLiteral); ok {
				return name.Value.String(), true
			}
		}
	}
	return "", false
}

// missingPart finds the key that has no value where a pattern goes on into it.
func (e *explainer) missingPart(pattern ast.Node, text string, values []goja.Value) string {
	object, ok := pattern.(*ast.ObjectPattern)
	if !ok {
		return ""
	}
	for _, property := range object.Properties {
		keyed, ok := property.(*ast.PropertyKeyed)
		if !ok {
			continue
		}
		name, named := keyed.Key.(*ast.StringLiteral)
		if _, nested := keyed.Value.(ast.Pattern); !named || !nested {
			continue
		}
		key := name.Value.String()
		members := e.follow(values, key)
		if len(members) == 1 && isNullish(members[0]) {
			found := e.lacks(text, values, key)
			return strings.TrimSpace(fmt.Sprintf("%s is %s. %s", access(text, key), found.value, found.reason))
		}
		if deeper := e.missingPart(keyed.Value, access(text, key), members); deeper != "" {
			return deeper
		}
	}
	return ""
}
