package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveShop is the command "shop": an MCP server on stdio.
func serveShop() {
	if err := newShop().Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// serveGuardedShop is the command "guarded-shop": the same over HTTP, behind an authorization server that
// lets everyone in. It prints its address.
func serveGuardedShop() {
	fmt.Println(newGuardedShop().URL + "/mcp")
	select {}
}

func newGuardedShop() *httptest.Server {
	mux, shop := http.NewServeMux(), newShop()
	server := httptest.NewServer(mux)
	for path, body := range map[string]string{
		"/.well-known/oauth-protected-resource/mcp": `{"resource": "BASE/mcp", "authorization_servers": ["BASE"]}`,
		"/.well-known/oauth-authorization-server": `{"issuer": "BASE", "authorization_endpoint": "BASE/authorize", "token_endpoint": "BASE/token",
			"registration_endpoint": "BASE/register", "response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}`,
		"/register": `{"client_id": "client"}`,
		"/token":    `{"access_token": "granted", "token_type": "Bearer"}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, strings.ReplaceAll(body, "BASE", server.URL))
		})
	}
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=code&state="+r.FormValue("state"), http.StatusFound)
	})
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shop }, nil)
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer granted" {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		serve.ServeHTTP(w, r)
	})
	return server
}

// browse is the command "browse URL": a user's browser.
func browse() {
	response, err := http.Get(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	_ = response.Body.Close()
}

func newShop() *mcp.Server {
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
	return server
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
