package responses

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/codemode/codemode/bridge/responses/model"
	"github.com/codemode/codemode/runtime"
)

// maxCatalogBytes bounds the definitions of callers' functions that are kept compiled.
const maxCatalogBytes = 4 << 20

// catalogs joins the engine's tools with callers' functions. A client sends the same
// functions with every request, so their declarations and validators are made once.
type catalogs struct {
	mu sync.Mutex
	// version is the engine's catalog's Changed channel, as of servers and joined.
	version <-chan struct{}
	servers []runtime.Server
	joined  map[[sha256.Size]byte]*runtime.Catalog
	bytes   int
}

func (c *catalogs) with(base *runtime.Catalog, functions []runtime.Tool) (*runtime.Catalog, error) {
	if len(functions) == 0 {
		return base, nil
	}
	var definitions []byte
	for _, f := range functions {
		definitions = fmt.Appendf(definitions, "%q%q%q%s,%s;", f.Server, f.Name, f.Description, f.InputSchema, f.OutputSchema)
	}
	digest := sha256.Sum256(definitions)

	c.mu.Lock()
	defer c.mu.Unlock()
	if version := base.Changed(); version != c.version {
		c.version, c.servers, c.joined = version, shareBounds(base.Servers()), nil
	}
	if catalog := c.joined[digest]; catalog != nil {
		return catalog, nil
	}
	catalog, err := join(c.servers, functions)
	if err != nil {
		return nil, model.Invalid("tools", "%v: this server has tools of its own, so rename yours", err)
	}
	const overhead = 4096
	if c.bytes += len(definitions) + overhead; c.joined == nil || c.bytes > maxCatalogBytes {
		c.joined, c.bytes = map[[sha256.Size]byte]*runtime.Catalog{}, len(definitions)+overhead
	}
	c.joined[digest] = catalog
	return catalog, nil
}

func join(servers []runtime.Server, functions []runtime.Tool) (*runtime.Catalog, error) {
	catalog, err := runtime.NewCatalog(functions...)
	if err != nil {
		return nil, err
	}
	namespaces := catalog.Servers()
	for _, server := range servers {
		if i := slices.IndexFunc(namespaces, func(own runtime.Server) bool { return own.Name == server.Name }); i >= 0 {
			server.Tools = slices.Concat(namespaces[i].Tools, server.Tools)
		}
		if err := catalog.SetServer(server); err != nil {
			return nil, err
		}
	}
	return catalog, nil
}

// shareBounds makes a server's bound on calls hold over all the catalogs that it is copied to.
func shareBounds(servers []runtime.Server) []runtime.Server {
	for i, server := range servers {
		if server.Concurrency == 0 {
			continue
		}
		slots := make(chan struct{}, server.Concurrency)
		servers[i].Tools = slices.Clone(server.Tools)
		for j, tool := range server.Tools {
			if tool.Call == nil {
				continue
			}
			servers[i].Tools[j].Call = func(ctx context.Context, args json.RawMessage) (runtime.Reply, error) {
				select {
				case slots <- struct{}{}:
					defer func() { <-slots }()
					return tool.Call(ctx, args)
				case <-ctx.Done():
					return runtime.Reply{}, ctx.Err()
				}
			}
		}
	}
	return servers
}
