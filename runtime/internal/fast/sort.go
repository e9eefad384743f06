package fast

import (
	"math/big"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/fast/order"
	"github.com/codemode/codemode/runtime/internal/fast/text"
	"github.com/codemode/codemode/runtime/internal/realm"
)

// goja's sort takes a comparator's -0 for "less", refuses a BigInt from it, and
// calls it about half as often again as a merge sort does.
func patchSort(r *realm.Realm) {
	arrays := r.NewArray().Prototype()
	r.Method(arrays, "sort", 1, func(call goja.FunctionCall) goja.Value {
		list, sorted, holes := sortedItems(r, call)
		return writeBack.Call(r, list, r.NewArray(sorted...), r.ToValue(holes))
	})
	r.Method(arrays, "toSorted", 1, func(call goja.FunctionCall) goja.Value {
		_, sorted, holes := sortedItems(r, call)
		for range holes {
			sorted = append(sorted, goja.Undefined())
		}
		return r.NewArray(sorted...)
	})
}

var writeBack = realm.NewScript("sort", `(function (list, sorted, holes) {
	const length = sorted.length;
	for (let i = 0; i < length; i++) list[i] = sorted[i];
	for (let i = 0; i < holes; i++) delete list[length + i];
	return list;
})`)

// sortedItems returns the receiver, its items in order, and how many holes it has.
func sortedItems(r *realm.Realm, call goja.FunctionCall) (list *goja.Object, sorted []any, holes int) {
	compare := realm.Callable(call.Argument(0))
	if compare == nil && !goja.IsUndefined(call.Argument(0)) {
		panic(r.NewTypeError("The comparison function must be either a function or undefined"))
	}
	list = call.This.ToObject(r.Runtime)
	var length int64
	if value := list.Get("length"); value != nil {
		length = value.ToInteger()
	}
	var items []goja.Value
	undefined := 0
	for i := range length {
		switch item := list.GetIdx(i); {
		case item == nil:
			holes++
		case goja.IsUndefined(item):
			undefined++
		default:
			items = append(items, item)
		}
	}

	sorted = make([]any, 0, len(items)+undefined)
	if compare == nil {
		for _, item := range byText(r, items) {
			sorted = append(sorted, item.value)
		}
	} else {
		pair := make([]goja.Value, 2)
		order.Sort(items, func(a, b goja.Value) bool {
			pair[0], pair[1] = a, b
			sign := compare(goja.FunctionCall{This: goja.Undefined(), Arguments: pair})
			if goja.IsBigInt(sign) {
				return sign.Export().(*big.Int).Sign() < 0
			}
			return sign.ToFloat() < 0
		})
		for _, item := range items {
			sorted = append(sorted, item)
		}
	}
	for range undefined {
		sorted = append(sorted, goja.Undefined())
	}
	return list, sorted, holes
}

type textItem struct {
	text  goja.String
	value goja.Value
}

func byText(r *realm.Realm, items []goja.Value) []textItem {
	keyed := make([]textItem, len(items))
	for i, item := range items {
		if keyed[i].value = item; len(items) > 1 {
			keyed[i].text = toText(r, item)
		}
	}
	order.Sort(keyed, func(a, b textItem) bool { return text.Compare(a.text, b.text) < 0 })
	return keyed
}

func toText(r *realm.Realm, value goja.Value) goja.String {
	if converted, ok := value.ToString().(goja.String); ok {
		return converted
	}
	return r.ToValue(value.String()).(goja.String) // ToString leaves other primitives as they are.
}
