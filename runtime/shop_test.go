package runtime_test

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/runtime"
)

// shopServer is an MCP server for the tools that Node computes the cases' values
// with. It runs in a bare goja, so that the tests need no Node.
const shopServer = `
import { BIG, logText, tools } from "./shop.mjs";

globalThis.Buffer = { from: text => ({ toString: () => base64(text) }) };
globalThis.logText = logText;
const methods = {
	initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "shop", version: "1" } }),
	"tools/list": () => ({ tools: Object.entries(tools).map(([name, { call, ...tool }]) => ({ name, ...tool })) }),
	"tools/call": ({ name, arguments: args }, line) => tools[name].call(args ?? {}, line),
};
globalThis.receive = async line => {
	const { id, method, params } = JSON.parse(line);
	if (id === undefined) return;
	const reply = methods[method] ? { result: await methods[method](params, line) } : { error: { code: -32601, message: "no such method" } };
	send(JSON.stringify({ jsonrpc: "2.0", id, ...reply }).replaceAll('\\"' + BIG + '\\"', "9007199254740993").replaceAll('"' + BIG + '"', "9007199254740993"));
};`

var shopProgram = sync.OnceValue(func() *goja.Program {
	bundle := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: shopServer, ResolveDir: "../testdata/interop"}, Bundle: true, Format: api.FormatIIFE,
	})
	if len(bundle.Errors) > 0 {
		panic(bundle.Errors[0].Text)
	}
	return goja.MustCompile("shop.js", string(bundle.OutputFiles[0].Contents), true)
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newShopVM() *goja.Runtime {
	vm := goja.New()
	must(vm.RunProgram(shopProgram()))
	return vm
}

// openShop returns a catalog that holds a new shop.
func openShop(t *testing.T) *runtime.Catalog {
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	go serveShop(requests, replies)
	catalog := must(runtime.NewCatalog())
	client := must(mcpclient.Connect(t.Context(), catalog, nil, nil))
	t.Cleanup(func() { client.Close() })
	if err := client.AddTransport("shop", &mcp.IOTransport{Reader: fromServer, Writer: toServer}); err != nil {
		t.Fatal(err)
	}
	return catalog
}

func serveShop(requests io.Reader, replies io.WriteCloser) {
	defer replies.Close()
	var mu sync.Mutex
	vm := newShopVM()
	call := func(function goja.Value, argument any) {
		mu.Lock()
		defer mu.Unlock()
		callable, _ := goja.AssertFunction(function)
		must(callable(nil, vm.ToValue(argument)))
	}
	for name, function := range map[string]any{
		"send":   func(line string) { fmt.Fprintln(replies, line) },
		"base64": func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"setTimeout": func(callback goja.Value, ms int, argument goja.Value) {
			time.AfterFunc(time.Duration(ms)*time.Millisecond, func() { call(callback, argument) })
		},
	} {
		must(0, vm.Set(name, function))
	}
	receive := vm.Get("receive")
	lines := bufio.NewScanner(requests)
	for lines.Buffer(nil, 1<<26); lines.Scan(); {
		call(receive, lines.Text())
	}
}
