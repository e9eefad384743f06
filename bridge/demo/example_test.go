package demo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/runtime"
)

func ExampleTools() {
	tools, err := demo.Tools()
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: tools})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	result, _ := engine.Run(context.Background(), `return (await tools.demo.team())[0]`)
	fmt.Println(result.Text)
	// Output: {"id":"engineering-1","department":"engineering","budgetCents":1500000}
}
