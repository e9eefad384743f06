package mcpconfig_test

import (
	"fmt"
	"log"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

func ExampleLoad() {
	config, err := mcpconfig.Load("testdata/mcp.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, server := range config.Servers {
		denied := config.Policy.Decide(&server, "move_file", mcpconfig.Hints{}).Denied
		fmt.Println(server.Name, server.Transport, "denies move_file:", denied)
	}
	// Output:
	// files stdio denies move_file: true
	// tracker http denies move_file: false
}
