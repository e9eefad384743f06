// Package mcpserver offers an engine to MCP clients as two tools: execute, which runs a program, and search,
// which finds declarations.
//
// [New] makes a server of its own, and [Add] puts the two tools on a server that already has others:
//
//	gateway := mcpserver.Add(server, engine, nil)
//	defer gateway.Close()
//	err := server.Run(ctx, &mcp.StdioTransport{})
//
// A run belongs to the gateway and not to the request that began it. So it can outlast a client's time limit
// and a question to the user, and the model hears of its writes even when its result reaches nobody.
// Gateways whose engines share a store can serve each other's runs.
package mcpserver

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/runtime"
)

// DefaultHandOff comes before the 60 seconds after which several clients give up on a call.
const DefaultHandOff = 50 * time.Second

const (
	// defaultHeartbeat is often enough for a person who watches, and for clients that time out on silence.
	defaultHeartbeat = 5 * time.Second
	// defaultStartupWait covers most servers' start, and is well inside the time that clients allow for ours.
	defaultStartupWait = 3 * time.Second
)

// Options configure a [Gateway]. A nil *Options gives the defaults.
type Options struct {
	// Direct is the client whose direct tools are offered beside execute and search. Nil offers none.
	Direct *mcpclient.Client
	// HandOff is how long execute waits for a run before it answers with an id. Zero means DefaultHandOff.
	HandOff time.Duration
	// Heartbeat is the time between a run's progress notifications. Zero means 5 seconds.
	Heartbeat time.Duration
	// StartupWait is how long after the gateway is made a list or search may wait for servers that are still
	// connecting, since many clients list tools only once. Zero means 3 seconds.
	StartupWait time.Duration
	// Logger gets a line for each direct call and hand-off; the engine logs runs and their calls. Nil discards them.
	Logger *slog.Logger
	// LogData adds the arguments and results of direct calls to the log.
	LogData bool
}

// A Gateway serves one engine. Callers are told apart by the UserID of the request's [auth.TokenInfo]; requests
// without one are all the caller "". Its methods are safe for concurrent use.
type Gateway struct {
	server   *mcp.Server
	engine   *runtime.Engine
	options  Options
	jobs     jobTable
	ownNotes runtime.Store // the notes that other gateways must not or cannot have

	settleBy time.Time       // the end of StartupWait
	stopped  context.Context // ends when no job is left
	stop     context.CancelFunc
	requests sync.Map // the context of each open request in an HTTP session, by id

	listMu sync.Mutex
	listed map[string]listing
	names  directNames
}

// New returns a gateway on an MCP server of its own, which reports the given version.
func New(engine *runtime.Engine, version string, options *Options) *Gateway {
	server := mcp.NewServer(&mcp.Implementation{Name: "codemode", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	server.AddReceivingMiddleware(toolsOnly)
	return Add(server, engine, options)
}

// toolsOnly refuses the lists that the SDK would answer although we do not declare them, as the sessionless
// protocol requires. Older clients often ask regardless, and keep their empty lists.
func toolsOnly(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if strings.HasPrefix(method, "prompts/") || strings.HasPrefix(method, "resources/") {
			if req, ok := req.(interface{ ProtocolVersion() string }); ok && req.ProtocolVersion() >= sessionlessProtocol {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server offers tools only"}
			}
		}
		return next(ctx, method, req)
	}
}

// Add puts execute, search and the direct tools on server, and keeps them in step with the engine's catalog
// until the gateway is closed. They replace tools of the same names.
func Add(server *mcp.Server, engine *runtime.Engine, options *Options) *Gateway {
	g := &Gateway{server: server, engine: engine, names: directNames{}, ownNotes: runtime.NewMemoryStore(ownNotebookBytes)}
	if options != nil {
		g.options = *options
	}
	g.options.HandOff = cmp.Or(g.options.HandOff, DefaultHandOff)
	g.options.Heartbeat = cmp.Or(g.options.Heartbeat, defaultHeartbeat)
	g.options.Logger = cmp.Or(g.options.Logger, slog.New(slog.DiscardHandler))
	g.settleBy = time.Now().Add(cmp.Or(g.options.StartupWait, defaultStartupWait))
	g.stopped, g.stop = context.WithCancel(context.Background())

	server.AddReceivingMiddleware(g.settleFirst)
	go g.followChanges(g.refresh())
	return g
}

// Server returns the MCP server that the gateway's tools are on.
func (g *Gateway) Server() *mcp.Server { return g.server }

// Shutdown refuses new runs and waits for those under way. Once ctx ends it cancels them, and their clients get
// results that list the writes made so far. Over HTTP, a run that waits for approval is left for another gateway.
// It leaves the engine open, and the tools on the server.
func (g *Gateway) Shutdown(ctx context.Context) {
	g.jobs.drain(ctx)
	g.stop()
}

// Close is Shutdown with no time to finish.
func (g *Gateway) Close() error {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	g.Shutdown(ctx)
	return nil
}

// log writes a line in the form of the engine's.
func (g *Gateway) log(j *job, message string, attrs ...any) {
	if j.caller != "" {
		attrs = append([]any{"caller", j.caller}, attrs...)
	}
	g.options.Logger.Info(message, attrs...)
}

func callerOf(req *mcp.CallToolRequest) string {
	if req.Extra == nil || req.Extra.TokenInfo == nil {
		return ""
	}
	return req.Extra.TokenInfo.UserID
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// failure says so in the text too, since some clients do not show the model the isError flag.
func failure(text string) *mcp.CallToolResult {
	result := textResult("Failed: " + text)
	result.IsError = true
	return result
}
