package runtime

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime/internal/wire"
)

// maxAssumed bounds the tools that a replay makes up, since each rebuilds its catalog.
const maxAssumed = 1000

// catalog has the tools and servers that the recorded run met.
func (s *Surroundings) catalog() (*Catalog, error) {
	tools := make([]Tool, len(s.Tools))
	for i, declared := range s.Tools {
		tools[i] = declared.Tool()
	}
	catalog, err := NewCatalog(tools...)
	for _, name := range slices.Sorted(maps.Keys(s.Servers)) {
		server := Server{Name: name}
		if s.Servers[name] != "" {
			server.Err = errors.New(s.Servers[name])
		}
		if err == nil && catalog.snapshot().server(name) == nil {
			err = catalog.SetServer(server)
		}
	}
	return catalog, err
}

// assumeTools declares what a replayed program names, and the recorded one did not. The real catalog may well have
// it. Were it missing here, its call would only throw, and a catch would hide that from the test. The caller holds mu.
func (r *run) assumeTools(req *request) {
	var check wire.Check
	if req.Op == wire.OpLookup {
		check.Uses = make([]wire.Use, 1)
		_ = wire.Unmarshal(req.Args, &check.Uses[0].Path) // The request itself refuses wrong arguments.
	} else {
		_ = wire.Unmarshal(req.Args, &check)
	}
	for _, use := range check.Uses {
		current := r.catalog.snapshot()
		serverName, name, assumed := r.playback.assume(current, use)
		if !assumed {
			continue
		}
		server := Server{Name: serverName}
		if i := slices.IndexFunc(current.servers, func(s *serverEntry) bool { return s.Name == serverName }); i >= 0 {
			server = current.servers[i].Server
		}
		if name != "" {
			server.Tools = append(slices.Clip(server.Tools), Tool{Name: name})
		}
		r.playback.assumed++
		_ = r.catalog.SetServer(server) // The name is new.
	}
}

// assume gives the tool, or with no name the server, that a use would have to be.
func (p *playback) assume(current *snapshot, use wire.Use) (server, name string, assumed bool) {
	names := use.Path
	inTools := len(names) > 0 && names[0] == "tools"
	if inTools {
		names = names[1:]
	}
	for length := range use.Path {
		if slices.Contains(p.Absent, strings.Join(use.Path[:length+1], ".")) {
			return "", "", false
		}
	}
	if len(names) == 0 || p.assumed >= maxAssumed || slices.ContainsFunc(names[:min(2, len(names))], neverATool) {
		return "", "", false
	}
	switch found := current.topLevel(names[0]); {
	case found.tool != nil:
	case found.server != nil && len(names) > 1:
		return found.server.Name, names[1], found.server.Err == nil && current.tool(found.server.Name, names[1]) == nil
	case found.server != nil, !inTools && !use.Called:
	case len(names) > 1 && names[1] != "raw":
		return names[0], names[1], true
	case use.Called || len(current.view().names.Members("")) > 0:
		return "", names[0], true
	default:
		return names[0], "", true
	}
	return "", "", false
}

// neverATool reports whether the language itself looks for a member of that name.
func neverATool(name string) bool {
	return name == "" || name == "then" || name == "toJSON" || inherited(name)
}
