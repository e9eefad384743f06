package node

import (
	"math/big"
	"reflect"

	"github.com/dop251/goja"
)

// kindOf names the internal slots of an object, which neither its prototype nor
// its Symbol.toStringTag can be trusted to tell. It is empty for a primitive,
// and "Object" both for an ordinary object and for one that goja does not tell apart.
func kindOf(value goja.Value) string {
	object, ok := value.(*goja.Object)
	if !ok {
		return ""
	}
	exported := object.ExportType()
	if exported == reflect.TypeFor[goja.Proxy]() {
		return "Proxy"
	}
	if class := object.ClassName(); class != "Object" {
		return class
	}
	switch exported {
	case reflect.TypeFor[[][2]any]():
		return "Map"
	case reflect.TypeFor[[]any]():
		return "Set"
	case reflect.TypeFor[*goja.Promise]():
		return "Promise"
	case reflect.TypeFor[goja.ArrayBuffer]():
		return "ArrayBuffer"
	case reflect.TypeFor[*big.Int]():
		return "BigInt"
	case reflect.TypeFor[string]():
		return "Symbol"
	}
	if exported != nil && exported.Kind() == reflect.Slice {
		return "TypedArray"
	}
	return "Object"
}
