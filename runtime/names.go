package runtime

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// named is what a path of names leads to: a tool, a server, or neither.
type named struct {
	server *serverEntry
	tool   *toolEntry
}

// topLevel resolves a name that stands in `tools` or alone.
func (s *snapshot) topLevel(name string) named {
	if tool := s.tool("", name); tool != nil {
		return named{tool: tool}
	}
	if server := s.server(name); server != nil {
		return named{server: server}
	}
	// Until every server has answered, a name that is unique now may not stay so.
	if tool := s.bare(name); tool != nil && s.complete() {
		return named{tool: tool}
	}
	// MCP clients show tools as mcp__server__tool, and models carry that over.
	if serverName, toolName, found := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__"); found {
		if server := s.server(serverName); server != nil {
			return named{tool: s.tool(server.Name, toolName)}
		}
	}
	return named{}
}

// resolve follows [name] or [server, name], waiting for a server that is named.
// If patient, it also waits for all servers before it calls a name unknown.
func (r *run) resolve(ctx context.Context, names []string, patient bool) (*snapshot, named) {
	var found named
	current, _ := r.catalog.await(ctx, func(s *snapshot) bool { // A run that has ended ignores the answer.
		found = s.topLevel(names[0])
		switch {
		case found.server == nil:
			return found.tool != nil || !patient || s.complete()
		case len(names) == 1:
			return true
		}
		found.tool = s.tool(found.server.Name, names[1])
		return !found.server.Connecting
	})
	return current, found
}

// target resolves a path from the global scope, for the worker.
func (r *run) target(ctx context.Context, path []string, patient bool) (wire.Target, named) {
	target := wire.Target{Path: path}
	names := path
	if path[0] == "tools" && len(path) > 1 {
		names, patient = path[1:], true
	}
	current, found := r.resolve(ctx, names, patient)
	switch {
	case found.tool != nil:
		target.Tool = wire.Marshal(toolHandle{found.tool.Server, found.tool.Name})
	case found.server == nil:
		target.Missing = missingTopLevel(current, names[0], len(names) < len(path))
	case len(names) == 1:
		target.Server = found.server.Name
	default:
		target.Missing = missingMember(current, found.server.Name, names[1])
		// The tool may well exist, so a call should throw the reason, where the program can catch it.
		if found.server.Err != nil && names[1] != "then" && names[1] != "toJSON" {
			target.Tool = wire.Marshal(toolHandle{found.server.Name, names[1]})
		}
	}
	return target, found
}

func (r *run) lookup(ctx context.Context, path []string, _ []byte) realm.Answer {
	if len(path) == 0 {
		return refusal(KindException, "nothing to look up")
	}
	target, _ := r.target(ctx, path, false)
	return answerWith(target)
}

// members lists a server's tools, or with no name what stands in `tools`.
func (r *run) members(ctx context.Context, server string, _ []byte) realm.Answer {
	current, _ := r.catalog.await(ctx, func(s *snapshot) bool {
		entry := s.server(server)
		return entry == nil || !entry.Connecting
	})
	if server == "" {
		return answerWith(current.topNames())
	}
	return answerWith(current.view().names.Members(server))
}

func (s *snapshot) topNames() []string {
	names := slices.Clone(s.view().names.Members(""))
	for _, server := range s.servers {
		if server.Name != "" && !slices.Contains(names, server.Name) {
			names = append(names, server.Name)
		}
	}
	return names
}

// missingMember says why a server has no such tool.
func missingMember(s *snapshot, serverName, name string) string {
	if server := s.server(serverName); server != nil && server.Err != nil {
		return fmt.Sprintf("the server %s is unavailable: %v", server.Name, server.Err)
	}
	message := codegen.Path(serverName, name) + " is not a tool."
	members := s.view().names.Members(serverName)
	if other := s.bare(name); other != nil {
		return message + suggest(other)
	}
	if nearest, found := codegen.Nearest(name, members); found {
		return message + suggest(s.tool(serverName, nearest))
	}
	return message + offer(members)
}

// missingTopLevel says why a name is neither a server nor a tool. For a global
// that resembles neither, it says nothing: that is likely another mistake.
func missingTopLevel(s *snapshot, name string, inTools bool) string {
	const mostTwins = 5
	var twins []string
	for _, server := range s.servers {
		if tool := s.tool(server.Name, name); tool != nil && len(twins) < mostTwins {
			twins = append(twins, codegen.Path(tool.Server, tool.Name))
		}
	}
	if len(twins) > 0 {
		return fmt.Sprintf("%s needs its server's name: write %s.", name, strings.Join(twins, " or "))
	}
	message := name + " is not a tool or a server."
	if inTools {
		message = codegen.Path("", name) + " is not a tool or a server."
	}
	top := s.topNames()
	candidates := slices.Clone(top)
	for _, tool := range s.view().tools {
		candidates = append(candidates, tool.Name)
	}
	nearest, found := codegen.Nearest(name, candidates)
	switch index := slices.Index(candidates, nearest); {
	case found && index >= len(top):
		return message + suggest(s.view().tools[index-len(top)])
	case found:
		return fmt.Sprintf("%s Did you mean %s?", message, codegen.Path("", nearest))
	case inTools:
		return message + offer(top)
	}
	return ""
}

func suggest(tool *toolEntry) string {
	return " Did you mean " + codegen.Signature(tool.declared()) + "?"
}

func offer(names []string) string {
	const most = 40
	switch {
	case len(names) == 0:
		return " There are none."
	case len(names) > most:
		return ` Find the right one with search("what it should do").`
	}
	return " There are: " + strings.Join(names, ", ") + "."
}
