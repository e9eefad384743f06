package redisstore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codemode/codemode/bridge/redisstore"
	"github.com/codemode/codemode/runtime"
)

func Example() {
	store, err := redisstore.Open("redis://127.0.0.1:6379/0", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	engine, err := runtime.New(&runtime.Options{Store: store})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	// Only a run that pauses, fails after a write or keeps a value connects to the server.
	result, err := engine.Run(context.Background(), "return 6 * 7")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: 42
}
