// Package runtime runs a model's JavaScript program against a set of tools.
//
//	tool, err := bridge.Func("add", "Add two numbers.", add)
//	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{tool}})
//	defer engine.Close()
//
//	prompt := engine.Instructions(20_000) // what the model is told
//	result, err := engine.Run(ctx, `return (await tools.add({a: 1, b: 2})).sum`)
//	fmt.Println(result.Text) // what the model reads, also after a failure
//
// Each program gets a fresh VM in a worker process that has no files, sockets
// or environment. The worker is the running binary, started again: importing
// this package is all the set-up that it needs. Every effect of a program is a
// message to the [Engine], which carries it out within [Limits].
//
// Most users need no more than that. The rest serves four purposes:
//
//   - Tools that change, or differ between callers: [Catalog], [WithCatalog], [WithCaller].
//   - Files, hosts and npm packages: [Options], [Host], [Package].
//   - Runs that wait for a person or for the caller, and repairs: [Approver], [Pause],
//     [Engine.Resume], [WithRetry]. A [Store] holds them meanwhile.
//   - The record of a run: [WithJournal], [Journal] and its parts, and [WithReplay].
//     Packages bridge/codemodetest and bridge/trace are the usual ways to use one.
package runtime
