package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveShop is the command "shop": an MCP server on stdio.
func serveShop() {
	type pair struct {
		A int `json:"a"`
		B int `json:"b"`
	}
	type sum struct {
		Sum int `json:"sum"`
	}
	type order struct {
		Item   string `json:"item"`
		Millis int    `json:"ms,omitempty"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "add", Description: "Add two numbers.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, _ *mcp.CallToolRequest, in pair) (*mcp.CallToolResult, sum, error) {
			return nil, sum{in.A + in.B}, nil
		})
	mcp.AddTool(server, &mcp.Tool{Name: "order", Description: "Order an item."},
		func(ctx context.Context, _ *mcp.CallToolRequest, in order) (*mcp.CallToolResult, any, error) {
			select {
			case <-time.After(time.Duration(in.Millis) * time.Millisecond):
			case <-ctx.Done():
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "ordered " + in.Item}}}, nil, nil
		})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// callTool is the command "mcp-call URL TOKEN TOOL ARGUMENTS". It prints the result's text.
func callTool() {
	session, err := dial(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	text, err := call(session, os.Args[3], json.RawMessage(os.Args[4]))
	fmt.Println(text)
	if err != nil {
		log.Fatal(err)
	}
}

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(request)
}

func dial(url, token string) (*mcp.ClientSession, error) {
	client := &http.Client{Transport: bearer{token, &http.Transport{}}}
	return connect(&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client})
}

func connect(transport mcp.Transport) (*mcp.ClientSession, error) {
	return mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), transport, nil)
}

func call(session *mcp.ClientSession, tool string, args any) (text string, err error) {
	result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "", err
	}
	for _, block := range result.Content {
		text += block.(*mcp.TextContent).Text
	}
	if result.IsError {
		err = fmt.Errorf("%s failed: %s", tool, text)
	}
	return text, err
}
