package mcpclient_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

type Item struct {
	SKU   string `json:"sku"`
	Count int    `json:"count,omitempty"`
}

func warehouse(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "warehouse"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "stock"}, func(_ context.Context, _ *mcp.CallToolRequest, in Item) (*mcp.CallToolResult, Item, error) {
		return nil, Item{SKU: in.SKU, Count: 21}, nil
	})
	return server
}

func ExampleConnect() {
	ctx := context.Background()
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(warehouse, nil))
	defer server.Close()

	// mcpconfig.Load reads the same from an MCP client's file.
	config := &mcpconfig.Config{Servers: []mcpconfig.Server{{Name: "shop", URL: server.URL}}}
	catalog, err := runtime.NewCatalog()
	if err != nil {
		log.Fatal(err)
	}
	client, err := mcpclient.Connect(ctx, catalog, config, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	engine, err := runtime.New(&runtime.Options{Catalog: catalog})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	result, err := engine.Run(ctx, `return (await tools.shop.stock({sku: "lamp"})).count * 2`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: 42
}

func ExampleClient_AddTransport() {
	ctx := context.Background()
	ours, theirs := mcp.NewInMemoryTransports()
	if _, err := warehouse(nil).Connect(ctx, theirs, nil); err != nil {
		log.Fatal(err)
	}

	catalog, err := runtime.NewCatalog()
	if err != nil {
		log.Fatal(err)
	}
	client, err := mcpclient.Connect(ctx, catalog, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	if err := client.AddTransport("shop", ours); err != nil {
		log.Fatal(err)
	}

	if err := catalog.Wait(ctx); err != nil {
		log.Fatal(err)
	}
	for _, status := range client.Status() {
		fmt.Printf("%s is %s with %d tool\n", status.Name, status.State, status.Tools)
	}
	// Output: shop is ready with 1 tool
}
