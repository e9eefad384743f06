package webfetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/codemode/codemode/bridge/webfetch"
	"github.com/codemode/codemode/runtime"
)

func ExampleTool() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><h1>Opening hours</h1></html>")
	}))

	tool, err := webfetch.Tool([]runtime.Host{{Pattern: site.URL}})
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{tool}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	defer site.Close()

	result, _ := engine.Run(context.Background(), fmt.Sprintf("return await WebFetch({url: %q})", site.URL))
	fmt.Println(result.Text)
	// Output: # Opening hours
}
