package schema

import (
	"github.com/codemode/codemode/codegen/jsonschema"
)

// A verdict is ordered so that "and" is min and "or" is max.
type verdict int8

const (
	fails verdict = iota - 1
	unsure
	passes
)

func verdictOf(ok bool) verdict {
	if ok {
		return passes
	}
	return fails
}

// maxDepth bounds the walk through a recursive schema. What lies deeper is left to the server.
const maxDepth = 256

type checker struct {
	schema *Schema
	budget int // in bytes looked at; past it every answer is unsure
	depth  int
	report *report // nil when only the verdict is wanted
}

// spend reports whether the budget allows for work on that many bytes.
func (c *checker) spend(bytes int) bool {
	c.budget -= 16 + bytes
	return c.budget >= 0
}

// done reports whether the rest of a walk can change nothing.
func (c *checker) done(result verdict) bool {
	return result == fails && (c.report == nil || c.report.isFull())
}

func (c *checker) check(n *jsonschema.Node, v value) verdict {
	if n == nil || n.Empty {
		return passes
	}
	if v.isUnknown() || c.depth >= maxDepth || !c.spend(0) {
		return unsure
	}
	types := jsonschema.TypeOf(v.Value)
	c.depth++
	var result verdict
	switch {
	case n.Nullable && types == jsonschema.Null:
		// A server that knows OpenAPI takes null, and another may not.
		result = unsure
	case n.RefOnly:
		// By its draft the other keywords do not count, but some validators apply them.
		if result = unsure; n.Ref != nil && c.check(n.Ref.Schema, v) == fails {
			result = fails
		}
	case n.Types&types == 0:
		result = c.mismatch(n, v)
	default:
		result = c.checkKeywords(n, v, types)
	}
	c.depth--
	return result
}

func (c *checker) checkKeywords(n *jsonschema.Node, v value, types jsonschema.Types) verdict {
	result := passes
	if n.Enum != nil {
		if result = c.checkEnum(n, v); result == fails {
			return c.mismatch(n, v)
		}
	}
	if n.Partial {
		result = unsure
	}
	switch types {
	case jsonschema.String:
		result = min(result, c.checkString(n, v.Str))
	case jsonschema.Integer, jsonschema.Fraction:
		result = min(result, c.checkNumber(n, v.Value))
	case jsonschema.Array:
		result = min(result, c.checkArray(n, v))
	case jsonschema.Object:
		result = min(result, c.checkObject(n, v))
	}
	if n.Ref != nil && !c.done(result) {
		result = min(result, c.check(n.Ref.Schema, v))
	}
	for _, part := range n.AllOf {
		if !c.done(result) {
			result = min(result, c.check(part, v))
		}
	}
	if n.AnyOf != nil && !c.done(result) {
		result = min(result, c.checkChoices(n.AnyOf, v, false))
	}
	if n.OneOf != nil && !c.done(result) {
		result = min(result, c.checkChoices(n.OneOf, v, true))
	}
	if n.Not != nil && !c.done(result) {
		result = min(result, c.checkNot(n.Not, v))
	}
	if n.If != nil && !c.done(result) {
		result = min(result, c.checkCondition(n, v))
	}
	return result
}

// try checks without reporting.
func (c *checker) try(n *jsonschema.Node, v value) verdict {
	report := c.report
	c.report = nil
	result := c.check(n, v)
	c.report = report
	return result
}

func (c *checker) checkEnum(n *jsonschema.Node, v value) verdict {
	if !c.spend(len(n.Enum)) {
		return unsure
	}
	result := fails
	for i := range n.Enum {
		if result = max(result, c.equal(v, n.Enum[i])); result == passes {
			break
		}
	}
	return result
}

func (c *checker) checkChoices(choices []*jsonschema.Node, v value, onlyOne bool) verdict {
	var passed, unsettled int
	for _, choice := range choices {
		switch c.try(choice, v) {
		case passes:
			if passed++; !onlyOne {
				return passes
			}
		case unsure:
			unsettled++
		}
	}
	switch {
	case passed > 1:
		return c.fault("%s fits %d of the schema's forms, and must fit exactly one", shown{v}, passed)
	case unsettled > 0:
		return unsure
	case passed == 0:
		return c.noChoice(choices, v)
	}
	return passes
}

func (c *checker) checkNot(not *jsonschema.Node, v value) verdict {
	result := -c.try(not, v)
	switch {
	case result != fails:
		return result
	case not.Empty:
		return c.fault("no value is allowed here")
	case len(not.Required) > 0 && len(not.Properties) == 0:
		return c.fault("must not have %s", keyList{not.Required, " together with "})
	}
	return c.fault("%s is not allowed here", shown{v})
}

func (c *checker) checkCondition(n *jsonschema.Node, v value) verdict {
	switch c.try(n.If, v) {
	case passes:
		return c.check(n.Then, v)
	case fails:
		return c.check(n.Else, v)
	}
	if c.try(n.Then, v) == fails && c.try(n.Else, v) == fails {
		return c.noChoice([]*jsonschema.Node{n.Then, n.Else}, v)
	}
	return unsure
}
