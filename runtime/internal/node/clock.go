package node

import (
	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

func clockNatives(r *realm.Realm) natives {
	origin := r.Host.Now()
	return natives{
		"origin":  func(goja.FunctionCall) goja.Value { return r.ToValue(float64(origin.UnixMicro()) / 1e3) },
		"elapsed": func(goja.FunctionCall) goja.Value { return r.ToValue(float64(r.Host.Now().Sub(origin)) / 1e6) },
	}
}
