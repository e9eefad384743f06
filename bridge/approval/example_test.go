package approval_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/runtime"
)

func ExamplePrompt() {
	tools, err := demo.Tools()
	if err != nil {
		log.Fatal(err)
	}
	keyboard := strings.NewReader("yes\n") // approval.Terminal() asks at the real one.
	engine, err := runtime.New(&runtime.Options{Tools: tools, ApproveWrites: true, Approver: approval.Prompt(keyboard, os.Stdout)})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	result, _ := engine.Run(context.Background(), `return await tools.demo.approve({id: 3})`)
	fmt.Println(result.Text)
	// Output:
	// The program wants to call:
	// demo.approve {"id":3}
	// Allow demo.approve? [y]es, [N]o, [a]lways in this run: {"approved":3}
}
