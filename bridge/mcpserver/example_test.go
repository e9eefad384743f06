package mcpserver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/mcpserver"
	"github.com/codemode/codemode/runtime"
)

func ExampleAdd() {
	type pair struct {
		A int `json:"a"`
		B int `json:"b"`
	}
	add, err := bridge.Func("add", "Add two numbers.", func(_ context.Context, in pair) (int, error) { return in.A + in.B, nil })
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{add}})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	server := mcp.NewServer(&mcp.Implementation{Name: "calculator"}, nil)
	gateway := mcpserver.Add(server, engine, nil)
	defer gateway.Close()

	// A client of that server can now send programs.
	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{
		Name:      "execute",
		Arguments: map[string]string{"code": "return [1, 2, 3].map(a => tools.add({a, b: 10}))"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	// Output: [11,12,13]
}

func ExampleGateway_Mount() {
	engine, err := runtime.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	front, err := httpfront.Listen("127.0.0.1:0", &httpfront.Options{NoAuth: true})
	if err != nil {
		log.Fatal(err)
	}
	mcpserver.New(engine, "v1.0.0", nil).Mount(front)
	ctx, stop := context.WithCancel(context.Background())
	go func() { _ = front.Serve(ctx) }()

	transport := &mcp.StreamableClientTransport{Endpoint: "http://" + front.Address() + "/mcp"}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	defer stop()
	defer session.Close()
	for tool, err := range session.Tools(ctx, nil) {
		if err == nil {
			fmt.Println(tool.Name)
		}
	}
	// Output:
	// execute
	// search
}
