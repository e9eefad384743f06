package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/runtime"
)

const (
	// DefaultSearchLimit is the number of tools that search gives unless it is asked for another.
	DefaultSearchLimit = 5
	maxSearchLimit     = 20

	// Together these stay under 40,000 bytes, the smallest cap on a result among the common clients.
	maxSearchText  = 36_000
	maxMissingText = 2_000
	maxReason      = 300
)

func (g *Gateway) search(_ context.Context, req *mcp.CallToolRequest, _ *glance) *mcp.CallToolResult {
	var args struct {
		Query string  `json:"query"`
		Limit float64 `json:"limit"` // JSON Schema counts 5.0 as an integer.
	}
	if err := json.Unmarshal(req.Params.Arguments, &args); err != nil || strings.TrimSpace(args.Query) == "" {
		return failure(`search takes {"query": "a few words about the task"}, and may take "limit", a number.`)
	}
	limit := int(min(max(cmp.Or(args.Limit, DefaultSearchLimit), 1), maxSearchLimit))
	catalog := g.engine.Catalog()
	found := catalog.Search(callerOf(req), args.Query, limit)
	for ; len(found) > maxSearchText && limit > 1; found = catalog.Search(callerOf(req), args.Query, limit) {
		limit /= 2
	}
	if found == "" {
		found = "No tool matches. Try other words, or the name of a server."
	}
	return textResult(clip(strings.TrimSpace(found), maxSearchText) + missingServers(catalog))
}

// missingServers says why the tool that the model wants may not have been found.
func missingServers(catalog *runtime.Catalog) string {
	var lines strings.Builder
	for _, server := range catalog.Servers() {
		switch {
		case server.Err != nil:
			fmt.Fprintf(&lines, "\n// Server %q is unavailable: %q", server.Name, clip(server.Err.Error(), maxReason))
		case server.Connecting:
			fmt.Fprintf(&lines, "\n// Server %q is still connecting: search again shortly for its tools.", server.Name)
		}
	}
	return clip(lines.String(), maxMissingText)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes were cut)", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
}
