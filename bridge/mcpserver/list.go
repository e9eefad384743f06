package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/runtime"
)

const (
	executeName = "execute"
	searchName  = "search"

	// maxDescription is where some clients cut a description, in characters. We count bytes, which is stricter.
	maxDescription = 2048
	// maxList bounds the answer to tools/list in bytes, direct tools aside.
	maxList = 3200
	// listEnvelope is room for the JSON-RPC frame, the cache fields and the server's name and version.
	listEnvelope = 320
)

// Tools returns the definitions of execute and search for the engine's catalog as it is now.
func Tools(engine *runtime.Engine) []*mcp.Tool {
	execute := &mcp.Tool{
		Name: executeName,
		InputSchema: json.RawMessage(`{"type":"object","properties":{` +
			`"code":{"type":"string","description":"The JavaScript program."},` +
			`"retry":{"type":"string","description":"With corrected code: the id that a failure gave."},` +
			`"wait":{"type":"string","description":"Instead of code: the id of a run that is still going."}}}`),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: engine.ReadOnly()},
	}
	search := &mcp.Tool{
		Name:        searchName,
		Description: "Find tools for execute by task or name. Gives TypeScript declarations, ready to call.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"},` +
			`"limit":{"type":"integer","minimum":1,"maximum":` + fmt.Sprint(maxSearchLimit) + `}},"required":["query"]}`),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	tools := []*mcp.Tool{execute, search}

	// Escapes make a description longer on the wire, by an amount that depends on its text.
	for budget := maxDescription; budget > 0; {
		execute.Description = engine.Instructions(budget)
		excess := len(encode(tools)) + listEnvelope - maxList
		if excess <= 0 {
			break
		}
		const longestEscape = len(`\u003c`)
		budget = min(budget, len(execute.Description)) - 1 - excess/longestEscape
	}
	return tools
}

// encode is for values that came from JSON or from this package, and so cannot fail.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// A listing is a tool as clients know it.
type listing struct {
	definition string       // as JSON, to tell whether it has changed
	direct     runtime.Tool // what a call goes to; zero for execute and search
}

// changes holds channels that are closed when the list may be out of date.
type changes struct{ catalog, direct <-chan struct{} }

// refresh brings the server's tools up to date. It leaves unchanged ones alone, since a list_changed
// notification can cost a client its prompt cache.
func (g *Gateway) refresh() changes {
	g.listMu.Lock()
	defer g.listMu.Unlock()
	next := changes{catalog: g.engine.Catalog().Changed()}
	listed := map[string]listing{}
	offer := func(tool *mcp.Tool, direct runtime.Tool, handler mcp.ToolHandler) {
		entry := listing{encode(tool), direct}
		if entry.definition != g.listed[tool.Name].definition {
			if err := addTool(g.server, tool, handler); err != nil {
				g.options.Logger.Warn("tool not offered", "tool", tool.Name, "error", err)
				g.server.RemoveTools(tool.Name)
			}
		}
		listed[tool.Name] = entry
	}

	own := Tools(g.engine)
	offer(own[0], runtime.Tool{}, g.withNotes(g.execute))
	offer(own[1], runtime.Tool{}, g.withNotes(g.search))
	if g.options.Direct != nil {
		next.direct = g.options.Direct.Changed()
		tools := g.options.Direct.Direct()
		for i, name := range g.names.assign(tools) {
			offer(directDefinition(name, tools[i]), tools[i].Tool, g.withNotes(g.callDirect))
		}
	}
	for name := range g.listed {
		if _, kept := listed[name]; !kept {
			g.server.RemoveTools(name)
		}
	}
	g.listed = listed
	return next
}

// addTool turns the SDK's panic at a definition that it dislikes into an error: definitions come from other servers.
func addTool(server *mcp.Server, tool *mcp.Tool, handler mcp.ToolHandler) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	server.AddTool(tool, handler)
	return nil
}

func (g *Gateway) lookUp(name string) (listing, bool) {
	g.listMu.Lock()
	defer g.listMu.Unlock()
	entry, ok := g.listed[name]
	return entry, ok
}

func (g *Gateway) followChanges(next changes) {
	for {
		select {
		case <-next.catalog:
		case <-next.direct:
		case <-g.stopped.Done():
			return
		}
		next = g.refresh()
	}
}

// settleFirst holds back, during StartupWait, the requests whose answers depend on every server's tools.
// A run needs no such help: it waits for the servers that its program names.
func (g *Gateway) settleFirst(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if time.Now().Before(g.settleBy) && g.needsEveryServer(req) {
			waiting, cancel := context.WithDeadline(ctx, g.settleBy)
			_ = g.engine.Catalog().Wait(waiting) // The description names the servers that are still connecting.
			cancel()
			g.refresh()
		}
		return next(ctx, method, req)
	}
}

func (g *Gateway) needsEveryServer(req mcp.Request) bool {
	switch req := req.(type) {
	case *mcp.ListToolsRequest:
		return true
	case *mcp.CallToolRequest:
		_, known := g.lookUp(req.Params.Name)
		return req.Params.Name == searchName || !known && g.options.Direct != nil
	}
	return false
}
