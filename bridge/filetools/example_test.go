package filetools_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/codemode/codemode/bridge/filetools"
	"github.com/codemode/codemode/fsshim"
	"github.com/codemode/codemode/runtime"
)

func ExampleTools() {
	tools, err := filetools.Tools()
	if err != nil {
		log.Fatal(err)
	}
	notes := fstest.MapFS{"plan.md": {Data: []byte("# Plan\nTODO: order paper\n")}}
	engine, err := runtime.New(&runtime.Options{Tools: tools, Mounts: []fsshim.Mount{{FS: notes, Guest: "/notes"}}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	result, _ := engine.Run(context.Background(), `return await Grep({pattern: "TODO"})`)
	fmt.Println(result.Text)
	// Output: [{"path":"plan.md","line":2,"text":"TODO: order paper"}]
}
