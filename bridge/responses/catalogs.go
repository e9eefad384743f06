package responses

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// maxCatalogBytes bounds the definitions of callers' functions that are kept compiled.
const maxCatalogBytes = 4 << 20

// catalogs joins the engine's tools with callers' functions. A client sends the same
// functions with every request, so their declarations and validators are made once.
type catalogs struct {
	mu     sync.Mutex
	joined map[[sha256.Size]byte]*runtime.Catalog
	bytes  int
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
	if catalog := c.joined[digest]; catalog != nil {
		return catalog, nil
	}
	catalog, err := base.With(functions...)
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
