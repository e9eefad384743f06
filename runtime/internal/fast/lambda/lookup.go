package lambda

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/codemode/codemode/runtime/internal/jsonvm"
	"github.com/codemode/codemode/runtime/internal/source"
)

const (
	// An array is indexed from this length, once it has been searched this many times in a row.
	shortestIndexed = 16
	searchesOnFoot  = 4
)

// lookup is the index of an array that a loop searches again and again, as in users.find(u => u.id === order.user) or
// ids.includes(id). That is how programs join two lists, and without an index it takes the product of their lengths.
type lookup struct {
	// path leads from an item to its key.
	path []string
	// wantsAll says that the first item with a key may not end the search.
	wantsAll bool

	list     value
	attempt  int
	searches int
	// The first indexed items have their places in one of the two maps.
	indexed int
	texts   map[string][]int
	numbers map[float64][]int
}

// places returns where the items with a key are, or false if the caller has to look at each.
func (x *lookup) places(f *frame, this value, list *jsonvm.List, wanted func() value) (places []int, ok bool) {
	length := list.Len()
	if length < shortestIndexed {
		return nil, false
	}
	if x.attempt != f.attempts || !f.StrictlyEqual(this, x.list) {
		*x = lookup{path: x.path, wantsAll: x.wantsAll, list: this, attempt: f.attempts}
	}
	if x.searches++; x.searches <= searchesOnFoot {
		return nil, false
	}
	if x.texts == nil {
		x.texts, x.numbers = map[string][]int{}, map[float64][]int{}
		if !slices.Contains(f.lookups, x) {
			f.lookups = append(f.lookups, x)
		}
	}
	sought := wanted()
	if places, ok = x.known(sought); !ok {
		return nil, false
	}
	// The index reaches no further than a search on foot would have, and the array may have been pushed to since.
	for found := len(places) > 0; x.indexed < length && (x.wantsAll || !found); x.indexed++ {
		key := f.item(list, x.indexed)
		for _, name := range x.path {
			key = f.member(key, name)
		}
		if n, ok := key.Number(); ok {
			x.numbers[n] = append(x.numbers[n], x.indexed)
		} else if s, ok := exactText(key); ok {
			x.texts[s] = append(x.texts[s], x.indexed)
		}
		found = found || f.StrictlyEqual(key, sought)
	}
	return x.known(sought)
}

// known returns the indexed items that have a key, or false if no index holds such keys.
func (x *lookup) known(key value) (places []int, ok bool) {
	if n, ok := key.Number(); ok && !math.IsNaN(n) {
		return x.numbers[n], true
	}
	s, ok := exactText(key)
	return x.texts[s], ok
}

// forgetKey and forgetList drop the indexes that a write may outdate.
func (f *frame) forgetKey(name string) {
	for _, x := range f.lookups {
		if slices.Contains(x.path, name) {
			x.attempt = 0
		}
	}
}

func (f *frame) forgetList(list value) {
	for _, x := range f.lookups {
		if f.StrictlyEqual(list, x.list) {
			x.attempt = 0
		}
	}
}

// keyTest takes apart a callback that starts with `item.key === wanted`, where wanted is the same for each item.
func (c *compiler) keyTest(callback ast.Expression, wantsAll bool) (x *lookup, wanted expression) {
	arrow, ok := callback.(*ast.ArrowFunctionLiteral)
	if !ok || len(arrow.ParameterList.List) != 1 {
		return nil, nil
	}
	item, isName := arrow.ParameterList.List[0].Target.(*ast.Identifier)
	body, isExpression := arrow.Body.(*ast.ExpressionBody)
	if !isName || !isExpression || arrow.ParameterList.List[0].Initializer != nil {
		return nil, nil
	}
	test, ok := body.Expression.(*ast.BinaryExpression)
	for ok && test.Operator == token.LOGICAL_AND {
		test, ok = test.Left.(*ast.BinaryExpression)
		wantsAll = true
	}
	if !ok || test.Operator != token.STRICT_EQUAL {
		return nil, nil
	}
	for _, sides := range [][2]ast.Expression{{test.Left, test.Right}, {test.Right, test.Left}} {
		root, path := memberPath(sides[0])
		if other, _ := memberPath(sides[1]); root != nil && other != nil && root.Name == item.Name && other.Name != item.Name && !slices.ContainsFunc(path, changesUnseen) {
			return &lookup{path: path, wantsAll: wantsAll}, c.expression(sides[1])
		}
	}
	return nil, nil
}

// memberPath takes apart `root.a.b`, or returns nil.
func memberPath(node ast.Expression) (root *ast.Identifier, path []string) {
	if holder, name, ok := source.Member(node); ok {
		root, path = memberPath(holder)
		return root, append(path, name)
	}
	root, _ = node.(*ast.Identifier)
	return root, nil
}

// changesUnseen reports whether a member may change with no write to that name, as an array's and a Map's do.
func changesUnseen(name string) bool {
	return name == "length" || name == "size" || strings.Trim(name, "0123456789") == ""
}
