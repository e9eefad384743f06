package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/codemode/codemode/codegen"
)

// Catalog is a set of tools, grouped by server. It is safe for concurrent use
// and may change at any time: a run looks each name up when it first uses it.
type Catalog struct {
	mu      sync.Mutex
	current *snapshot
	learned *learnedTypes

	// base is set by With: current then joins own to the snapshot of base that it shares its channel with.
	base *Catalog
	own  []*serverEntry
}

// Server is the state of one server's tools.
type Server struct {
	// Name is empty for the tools that have no server.
	Name  string
	Tools []Tool
	// Connecting says that the tools are not known yet. A program that names the server waits for them.
	Connecting bool
	// Err says why the server is unavailable. The model reads it.
	Err error
	// Concurrency bounds the server's calls in flight, over all runs. Zero means no bound.
	Concurrency int
}

// NewCatalog returns a catalog that holds tools.
func NewCatalog(tools ...Tool) (*Catalog, error) {
	var servers []*serverEntry
	var order []string
	grouped := map[string][]Tool{}
	for _, tool := range tools {
		if grouped[tool.Server] == nil {
			order = append(order, tool.Server)
		}
		grouped[tool.Server] = append(grouped[tool.Server], tool)
	}
	for _, name := range order {
		server, err := newServerEntry(Server{Name: name, Tools: grouped[name]})
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return &Catalog{current: newSnapshot(servers), learned: new(learnedTypes)}, nil
}

// With returns a catalog that has more tools, such as one caller's own. It follows
// c's changes, and shares its servers' bounds and what has been learned of its tools.
func (c *Catalog) With(tools ...Tool) (*Catalog, error) {
	own, err := NewCatalog(tools...)
	if err != nil {
		return nil, err
	}
	current := c.snapshot()
	for _, tool := range tools {
		if other := current.tool(tool.Server, tool.Name); other != nil && other.Name == tool.Name {
			return nil, fmt.Errorf("two tools are named %s", tool.Label())
		}
	}
	return &Catalog{base: c, own: own.current.servers, learned: c.learned}, nil
}

// SetServer adds a server, or replaces the one that has its name.
func (c *Catalog) SetServer(server Server) error {
	if c.base != nil {
		return errors.New("a catalog from With changes only when its base does")
	}
	entry, err := newServerEntry(server)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.current
	servers := slices.Clone(old.servers)
	if i := slices.IndexFunc(servers, func(s *serverEntry) bool { return s.Name == server.Name }); i < 0 {
		servers = append(servers, entry)
	} else {
		if servers[i].Concurrency == server.Concurrency {
			entry.slots = servers[i].slots // Calls in flight still count.
		}
		servers[i] = entry
	}
	c.current = newSnapshot(servers)
	close(old.replaced)
	return nil
}

// Servers lists the servers in the order that they were added. Do not change their Tools.
func (c *Catalog) Servers() []Server {
	var servers []Server
	for _, server := range c.snapshot().servers {
		servers = append(servers, server.Server)
	}
	return servers
}

// Tools lists every tool.
func (c *Catalog) Tools() []Tool {
	var tools []Tool
	for _, server := range c.snapshot().servers {
		tools = append(tools, server.Tools...)
	}
	return tools
}

// Changed returns a channel that is closed at the next change.
func (c *Catalog) Changed() <-chan struct{} { return c.snapshot().replaced }

// Wait returns once no server is connecting, or with the context's error.
func (c *Catalog) Wait(ctx context.Context) error {
	_, err := c.await(ctx, (*snapshot).complete)
	return err
}

// Declarations returns every tool's TypeScript declaration.
func (c *Catalog) Declarations() string { return c.snapshot().declarations() }

// Brief returns one line for each tool.
func (c *Catalog) Brief() string { return codegen.Brief(c.snapshot().view().declared) }

// Search returns the declarations of up to limit tools that match a query, best
// first, with the result types learned from that caller's runs. It returns "" if none matches.
func (c *Catalog) Search(caller, query string, limit int) string {
	var found []codegen.Tool
	for _, tool := range c.snapshot().search(query, limit) {
		found = append(found, c.learned.declare(caller, tool))
	}
	if found == nil {
		return ""
	}
	return codegen.Declarations(found)
}

func (c *Catalog) snapshot() *snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.base != nil {
		if base := c.base.snapshot(); c.current == nil || c.current.replaced != base.replaced {
			c.current = newSnapshot(joinServers(c.own, base.servers))
			c.current.replaced = base.replaced
		}
	}
	return c.current
}

// joinServers merges the servers that both lists have. Of two tools with one name, the one in own stays.
func joinServers(own, others []*serverEntry) []*serverEntry {
	joined := slices.Clone(own)
	for _, other := range others {
		i := slices.IndexFunc(own, func(server *serverEntry) bool { return server.Name == other.Name })
		if i < 0 {
			joined = append(joined, other)
			continue
		}
		merged := other.Server
		merged.Tools = slices.Concat(own[i].Tools, slices.DeleteFunc(slices.Clone(other.Tools), func(tool Tool) bool {
			return slices.ContainsFunc(own[i].Tools, func(ours Tool) bool { return ours.Name == tool.Name })
		}))
		joined[i], _ = newServerEntry(merged) // Both lists have passed its checks.
		joined[i].slots = other.slots
	}
	return joined
}

// await returns the first snapshot that is ready, or the latest with the context's error.
func (c *Catalog) await(ctx context.Context, ready func(*snapshot) bool) (*snapshot, error) {
	for {
		current := c.snapshot()
		if ready(current) {
			return current, nil
		}
		select {
		case <-current.replaced:
		case <-ctx.Done():
			return current, ctx.Err()
		}
	}
}

func newServerEntry(server Server) (*serverEntry, error) {
	server.Tools = slices.Clone(server.Tools)
	entry := &serverEntry{Server: server, tools: make([]toolEntry, len(server.Tools))}
	if server.Concurrency > 0 {
		entry.slots = make(chan struct{}, server.Concurrency)
	}
	seen := make(map[string]bool, len(server.Tools))
	for i := range server.Tools {
		tool := &server.Tools[i]
		tool.Server = server.Name
		if tool.Name == "" {
			return nil, errors.New("a tool has no name")
		}
		if seen[tool.Name] {
			return nil, fmt.Errorf("two tools are named %s", tool.Label())
		}
		seen[tool.Name] = true
		entry.tools[i].Tool, entry.tools[i].server = tool, entry
	}
	return entry, nil
}
