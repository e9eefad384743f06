package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

func (c *checker) checkArray(n *jsonschema.Node, v value) verdict {
	if n.Items == nil && n.Prefix == nil && n.Contains == nil && !n.UniqueItems && n.ItemCount == (jsonschema.Range{}) {
		return passes
	}
	if !c.spend(len(v.Raw)) {
		return unsure
	}
	result := passes
	var count, surelyContained, maybeContained int
	var seen map[string]int
	if n.UniqueItems {
		seen = map[string]int{}
	}
	v.ForEach(func(_, element jsonschema.Value) bool {
		item := value{element, v.itemMask(count)}
		c.report.enter(count)
		switch {
		case len(n.Prefix) > 0 && v.isOpen(): // a spread may have moved it
		case count < len(n.Prefix):
			result = min(result, c.check(n.Prefix[count], item))
		default:
			result = min(result, c.check(n.Items, item))
		}
		if n.UniqueItems {
			result = min(result, c.checkUnique(item, count, seen))
		}
		c.report.leave()
		if n.Contains != nil {
			contained := c.try(n.Contains, item)
			surelyContained += int(max(contained, 0))
			maybeContained += int(min(contained, 0) + 1)
		}
		count++
		return !c.done(result)
	})
	if c.done(result) {
		return fails
	}
	most := count
	if v.isOpen() {
		result, most, maybeContained = min(result, unsure), math.MaxInt, math.MaxInt
	}
	result = min(result, c.checkCount(n.ItemCount, count, most, "item"))
	if n.Contains != nil {
		result = min(result, c.checkCount(n.ContainCount, surelyContained, maybeContained, "matching item"))
	}
	return result
}

func (c *checker) checkUnique(item value, index int, seen map[string]int) verdict {
	if item.mask != nil {
		return unsure
	}
	key := c.canonical(item.Value, 0)
	if c.budget < 0 {
		return unsure
	}
	if first, repeated := seen[key]; repeated {
		return c.fault("repeats item %d, and items must be unique", first)
	}
	seen[key] = index
	return passes
}

// canonical returns the same text for equal values. The text means nothing once the budget is spent.
func (c *checker) canonical(v jsonschema.Value, depth int) string {
	if depth > maxDepth {
		c.budget = -1
	}
	switch {
	case !c.spend(len(v.Raw)):
		return ""
	case v.Type == gjson.String:
		return strconv.Quote(v.Str)
	case v.Type == gjson.Number && math.Abs(v.Num) < 1<<53:
		return strconv.FormatFloat(v.Num+0, 'g', -1, 64) // -0 + 0 is 0
	case v.Type == gjson.Number && exact(v) != nil:
		return exact(v).String()
	case v.Type != gjson.JSON:
		return v.Raw
	}
	var members []string
	v.ForEach(func(key, member jsonschema.Value) bool {
		members = append(members, strconv.Quote(key.Str)+c.canonical(member, depth+1))
		return c.budget >= 0
	})
	if v.IsArray() {
		return "[" + strings.Join(members, ",") + "]"
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

// A key is one that an object has, or may have if its value is unknown.
type key struct {
	name    string
	present verdict
}

// presence says whether the object has a property.
func presence(keys []key, name string, open bool) verdict {
	for _, k := range keys {
		if k.name == name {
			return k.present
		}
	}
	if open {
		return unsure
	}
	return fails
}

func (c *checker) checkObject(n *jsonschema.Node, v value) verdict {
	if !describesMembers(n) {
		return passes
	}
	if !c.spend(len(v.Raw)) {
		return unsure
	}
	result := passes
	keys := make([]key, 0, 16)
	certain := 0
	v.ForEach(func(name, element jsonschema.Value) bool {
		member := value{element, v.memberMask(name.Str)}
		if member.isUnknown() {
			keys = append(keys, key{name.Str, unsure})
			result = min(result, unsure)
			return true
		}
		keys = append(keys, key{name.Str, passes})
		certain++
		result = min(result, c.checkMember(n, name, member))
		return !c.done(result)
	})
	if c.done(result) {
		return fails
	}
	if !c.spend(len(keys) * (len(n.Required) + len(n.Dependents))) {
		return min(result, unsure)
	}
	most := len(keys)
	if v.isOpen() {
		result, most = min(result, unsure), math.MaxInt
	}
	for _, name := range n.Required {
		if presence(keys, name, v.isOpen()) == fails {
			result = c.missing(n, name, v)
		}
	}
	for _, dependent := range n.Dependents {
		if presence(keys, dependent.Name, false) == passes {
			result = min(result, c.check(dependent.Schema, v))
		}
	}
	return min(result, c.checkCount(n.PropertyCount, certain, most, "key"))
}

func describesMembers(n *jsonschema.Node) bool {
	return len(n.Properties)+len(n.Required)+len(n.PatternProperties)+len(n.Dependents) > 0 ||
		n.Additional != nil || n.Unevaluated != nil || n.PropertyNames != nil || n.PropertyCount != (jsonschema.Range{})
}

func (c *checker) checkMember(n *jsonschema.Node, name jsonschema.Value, member value) verdict {
	result := passes
	if n.PropertyNames != nil {
		if result = c.try(n.PropertyNames, value{Value: name}); result == fails {
			return c.badKey(n.PropertyNames, name)
		}
	}
	c.report.enterKey(name.Str)
	defer c.report.leave()
	listed := fails
	if property := n.Property(name.Str); property != nil {
		listed, result = passes, min(result, c.checkProperty(n, property, name.Str, member))
	}
	for _, p := range n.PatternProperties {
		matched := c.match(p.Name, name.Str)
		if listed = max(listed, matched); matched == passes {
			result = min(result, c.check(p.Schema, member))
		} else if matched == unsure {
			result = min(result, unsure)
		}
	}
	other := n.Additional
	if other == nil && n.Unevaluated != nil && listed == fails {
		if other = n.Unevaluated; c.mayEvaluate(n, name.Str, true) {
			return min(result, unsure)
		}
	}
	switch {
	case listed != fails || other == nil:
		return result
	case other.Types == 0 && !other.Nullable:
		return c.unknownKey(n, name.Str)
	}
	return min(result, c.check(other, member))
}

// inPlace returns the subschemas that apply to the same value as n does, and can name its properties.
func inPlace(n *jsonschema.Node) []*jsonschema.Node {
	schemas := slices.Concat(n.AllOf, n.AnyOf, n.OneOf, []*jsonschema.Node{n.If, n.Then, n.Else})
	if n.Ref != nil {
		schemas = append(schemas, n.Ref.Schema)
	}
	for _, dependent := range n.Dependents {
		schemas = append(schemas, dependent.Schema)
	}
	return slices.DeleteFunc(schemas, func(n *jsonschema.Node) bool { return n == nil })
}

// mayEvaluate reports whether a subschema of n could speak for a property, which unevaluatedProperties then skips.
func (c *checker) mayEvaluate(n *jsonschema.Node, name string, top bool) bool {
	if n.Partial || !c.spend(0) {
		return true
	}
	if !top && (n.Additional != nil || n.Unevaluated != nil || n.PatternProperties != nil || n.Property(name) != nil) {
		return true
	}
	return slices.ContainsFunc(inPlace(n), func(part *jsonschema.Node) bool { return c.mayEvaluate(part, name, false) })
}
