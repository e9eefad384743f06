package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/runtime"
)

// maxName is the longest tool name that the common model APIs take.
const maxName = 64

// A toolID tells a direct tool from those of the same name on other servers.
type toolID struct{ server, name string }

// directNames remembers which tool each name was given to. A name never moves to another tool, or a client with
// an old list would send a write to the wrong server.
type directNames map[string]toolID

// assign gives each tool its own name where that is free and unambiguous, and else SERVER_NAME.
func (owners directNames) assign(tools []mcpclient.DirectTool) []string {
	if len(tools) == 0 {
		return nil
	}
	unfit := regexp.MustCompile(`[^A-Za-z0-9_-]`)
	fit := func(name, suffix string) string {
		name = unfit.ReplaceAllString(name, "_")
		return name[:min(len(name), maxName-len(suffix))] + suffix
	}
	uses := map[string]int{}
	for _, tool := range tools {
		uses[tool.Tool.Name]++
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		id := toolID{tool.Tool.Server, tool.Tool.Name}
		free := func(name string) bool {
			owner, taken := owners[name]
			return (!taken || owner == id) && name != executeName && name != searchName
		}
		name := fit(id.name, "")
		if uses[id.name] > 1 || !free(name) {
			name = fit(id.server+"_"+id.name, "")
		}
		for n := 2; !free(name); n++ {
			name = fit(id.server+"_"+id.name, "_"+strconv.Itoa(n))
		}
		owners[name], names[i] = id, name
	}
	return names
}

// directDefinition passes on a server's definition, mended where it would make a client refuse the whole list.
func directDefinition(name string, tool mcpclient.DirectTool) *mcp.Tool {
	definition := &mcp.Tool{}
	_ = json.Unmarshal(tool.Definition, definition) // A field of the wrong type costs only that field.
	definition.Name = name

	// Schemas stay as they were written: decoding would sort their keys and round their numbers.
	definition.InputSchema, definition.OutputSchema = tool.Tool.InputSchema, nil
	if !describesObject(tool.Tool.InputSchema) {
		schema := map[string]json.RawMessage{}
		_ = json.Unmarshal(tool.Tool.InputSchema, &schema) // What is no object says nothing about arguments.
		schema["type"] = json.RawMessage(`"object"`)
		definition.InputSchema = schema
	}
	if describesObject(tool.Tool.OutputSchema) {
		definition.OutputSchema = tool.Tool.OutputSchema
	}
	// The policy may have corrected the server's claim.
	if claim := cmp.Or(definition.Annotations, &mcp.ToolAnnotations{}); claim.ReadOnlyHint != tool.Tool.ReadOnly {
		claim.ReadOnlyHint = tool.Tool.ReadOnly
		definition.Annotations = claim
	}
	return definition
}

func describesObject(schema json.RawMessage) bool {
	var root struct {
		Type string `json:"type"`
	}
	return json.Unmarshal(schema, &root) == nil && root.Type == "object"
}

func (g *Gateway) callDirect(ctx context.Context, req *mcp.CallToolRequest, _ *glance) *mcp.CallToolResult {
	entry, listed := g.lookUp(req.Params.Name)
	if !listed {
		return failure(fmt.Sprintf("the tool %s is no longer offered.", req.Params.Name))
	}
	tool, j := entry.direct, newJob(req)
	return g.begin(ctx, req, j, func(ctx context.Context) *mcp.CallToolResult {
		if err := g.engine.Permit(ctx, tool, req.Params.Arguments, g.approver(req, j)); err != nil {
			g.log(j, "call", "tool", tool.Label(), "direct", true, "write", !tool.ReadOnly, "outcome", "denied")
			return failure(err.Error())
		}
		reply, err := tool.Call(ctx, req.Params.Arguments)
		outcome, result := "ok", string(reply.Raw)
		if err != nil {
			outcome, result = "error", err.Error()
		}
		line := []any{"tool", tool.Server + "." + tool.Name, "direct", true, "write", !tool.ReadOnly,
			"outcome", outcome, "bytes", len(reply.Raw), "duration", time.Since(j.began)}
		if g.options.LogData {
			line = append(line, "args", string(req.Params.Arguments), "result", result)
		}
		g.log(j, "call", line...)
		return directResult(reply, err, req.ProtocolVersion())
	})
}

// directResult passes on a server's result, for a client that speaks the given protocol version.
func directResult(reply runtime.Reply, err error, protocol string) *mcp.CallToolResult {
	var decoded mcp.CallToolResult
	if json.Unmarshal(reply.Raw, &decoded) != nil {
		if err != nil {
			return failure(err.Error())
		}
		// The SDK knows no such block, so the model gets what a program would.
		return textResult(cmp.Or(string(reply.Value), reply.Text))
	}
	delete(decoded.Meta, mcp.MetaKeyServerInfo)
	result := &mcp.CallToolResult{Meta: decoded.Meta, Content: decoded.Content, IsError: decoded.IsError}
	if decoded.StructuredContent == nil {
		return result
	}

	var exact struct {
		StructuredContent json.RawMessage `json:"structuredContent"`
	}
	_ = json.Unmarshal(reply.Raw, &exact) // It has been decoded once already.
	switch {
	case protocol >= sessionlessProtocol || bytes.HasPrefix(exact.StructuredContent, []byte("{")):
		result.StructuredContent = exact.StructuredContent
	case len(result.Content) == 0: // Older versions allow only an object there.
		result.Content = textResult(string(exact.StructuredContent)).Content
	}
	return result
}
