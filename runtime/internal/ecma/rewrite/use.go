package rewrite

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/codemode/codemode/runtime/internal/ecma/pattern"
	"github.com/codemode/codemode/runtime/internal/ecma/regexps"
)

// This file follows a literal's value through the program. Variables go by
// name alone, and any use that is not known here rules a saving out.

// question asks whether all the uses of a variable allow a saving.
type question struct {
	variable unistring.String
	saving   regexps.Use // 0 if the variable holds a match
	flags    pattern.Flags
}

func (f *findings) useOf(literal *site, flags pattern.Flags) regexps.Use {
	if len(f.reads["eval"]) > 0 || f.members["exec"] {
		return 0
	}
	var use regexps.Use
	for _, saving := range []regexps.Use{regexps.Shared, regexps.Indexed} {
		if f.allows(literal, saving, flags) {
			use |= saving
		}
	}
	return use
}

// allows reports whether the use of a regular expression at s allows a saving.
func (f *findings) allows(s *site, saving regexps.Use, flags pattern.Flags) bool {
	if binding, ok := s.parent.node.(*ast.Binding); ok {
		return f.everyRead(binding.Target, question{saving: saving, flags: flags}, func(read *site) bool { return f.allows(read, saving, flags) })
	}
	method, call := methodCall(s)
	if f.members[method] {
		return false // It may be the program's own.
	}
	switch method {
	case "test", "exec":
		if saving == regexps.Shared {
			return flags&(pattern.Global|pattern.Sticky) == 0
		}
		return method == "test" || f.onlyIndexes(call)
	case "match", "matchAll", "replace", "replaceAll", "search", "split":
		// These leave lastIndex at 0, unless the pattern is sticky.
		if saving == regexps.Shared {
			return flags&pattern.Sticky == 0
		}
		return (method != "match" || f.onlyIndexes(call)) && (method != "matchAll" || f.onlyIndexesEach(call))
	}
	return false
}

// methodCall finds s.test(…) or s.exec(…), or the call of another method with s first.
func methodCall(s *site) (method unistring.String, call *site) {
	if method, call := callOn(s); method == "test" || method == "exec" {
		return method, call
	}
	if call, ok := s.parent.node.(*ast.CallExpression); ok && len(call.ArgumentList) > 0 && call.ArgumentList[0] == s.node {
		if callee, ok := call.Callee.(*ast.DotExpression); ok && callee.Identifier.Name != "test" && callee.Identifier.Name != "exec" {
			return callee.Identifier.Name, s.parent
		}
	}
	return "", nil
}

// callOn finds s.method(…).
func callOn(s *site) (method unistring.String, call *site) {
	if dot, ok := s.parent.node.(*ast.DotExpression); ok {
		if call, ok := s.parent.parent.node.(*ast.CallExpression); ok && call.Callee == dot {
			return dot.Identifier.Name, s.parent.parent
		}
	}
	return "", nil
}

// everyRead reports whether target is a variable, and each of its reads passes.
func (f *findings) everyRead(target ast.Expression, q question, passes func(*site) bool) bool {
	variable, ok := target.(*ast.Identifier)
	if !ok {
		return false
	}
	q.variable = variable.Name
	if _, asked := f.verdicts[q]; !asked {
		f.verdicts[q] = false // for variables that are assigned to each other
		f.verdicts[q] = !slices.ContainsFunc(f.reads[variable.Name], func(read *site) bool { return !passes(read) })
	}
	return f.verdicts[q]
}

// onlyIndexes reports whether the match at s is only tested, or read by position or by name.
func (f *findings) onlyIndexes(s *site) bool {
	parent, operand := s.consumer()
	switch node := parent.node.(type) {
	case *ast.BracketExpression:
		_, isNumber := node.Member.(*ast.NumberLiteral)
		return isNumber
	case *ast.DotExpression:
		return node.Identifier.Name == "groups" || node.Identifier.Name == "length" || node.Identifier.Name == "slice"
	case *ast.IfStatement, *ast.WhileStatement:
		return true
	case *ast.ConditionalExpression:
		return node.Test == operand || f.onlyIndexes(parent)
	case *ast.UnaryExpression:
		return node.Operator == token.NOT
	case *ast.BinaryExpression:
		switch node.Operator {
		case token.LOGICAL_AND:
			return node.Left == operand || f.onlyIndexes(parent)
		case token.LOGICAL_OR, token.COALESCE:
			return f.onlyIndexes(parent)
		}
		_, isNull := node.Right.(*ast.NullLiteral)
		return isNull
	case *ast.AssignExpression:
		return node.Operator == token.ASSIGN && (node.Left == operand || f.takesByIndex(node.Left) && f.onlyIndexes(parent))
	case *ast.Binding:
		return f.takesByIndex(node.Target)
	}
	return false
}

func (f *findings) takesByIndex(target ast.Expression) bool {
	_, isArray := target.(*ast.ArrayPattern)
	return isArray || f.everyRead(target, question{}, f.onlyIndexes)
}

// onlyIndexesEach is onlyIndexes for the matches that s yields, in for…of or in [...s].map(m => …).
func (f *findings) onlyIndexesEach(s *site) bool {
	switch node := s.parent.node.(type) {
	case *ast.ForOfStatement:
		declaration, ok := node.Into.(*ast.ForDeclaration)
		return ok && f.takesByIndex(declaration.Target)
	case *ast.SpreadElement:
		if _, ok := s.parent.parent.node.(*ast.ArrayLiteral); !ok {
			return false
		}
		method, call := callOn(s.parent.parent)
		if method != "map" || len(call.node.(*ast.CallExpression).ArgumentList) != 1 {
			return false
		}
		arrow, ok := call.node.(*ast.CallExpression).ArgumentList[0].(*ast.ArrowFunctionLiteral)
		return ok && len(arrow.ParameterList.List) == 1 && arrow.ParameterList.Rest == nil &&
			f.takesByIndex(arrow.ParameterList.List[0].Target)
	}
	return false
}
