package runtime

import (
	"slices"
	"sync"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/schema"
)

// snapshot is a catalog at one moment. What is derived from it is made on first
// use and shared by all runs, so a run costs the same at any catalog size.
type snapshot struct {
	servers  []*serverEntry
	replaced chan struct{}

	view         func() *catalogView
	index        func() *codegen.Index
	declarations func() string
}

// catalogView is every tool in one list, in the form that codegen takes.
type catalogView struct {
	tools    []*toolEntry
	declared []codegen.Tool
	names    *codegen.Names
	// These say that some tool can pause a run.
	needsApproval, defers bool
}

type serverEntry struct {
	Server
	tools []toolEntry
	slots chan struct{} // nil if calls are not bounded
}

type toolEntry struct {
	*Tool
	server *serverEntry

	compile sync.Once
	input   *schema.Schema
}

func newSnapshot(servers []*serverEntry) *snapshot {
	s := &snapshot{servers: servers, replaced: make(chan struct{})}
	s.view = sync.OnceValue(func() *catalogView {
		view := &catalogView{}
		for _, server := range servers {
			for i := range server.tools {
				view.tools = append(view.tools, &server.tools[i])
				view.declared = append(view.declared, server.tools[i].declared())
				view.needsApproval = view.needsApproval || server.tools[i].NeedsApproval
				view.defers = view.defers || server.tools[i].Deferred
			}
		}
		view.names = codegen.NewNames(view.declared)
		return view
	})
	s.index = sync.OnceValue(func() *codegen.Index { return codegen.NewIndex(s.view().declared) })
	s.declarations = sync.OnceValue(func() string { return codegen.Declarations(s.view().declared) })
	return s
}

// complete reports whether every server has listed its tools or given up.
func (s *snapshot) complete() bool {
	return !slices.ContainsFunc(s.servers, func(server *serverEntry) bool { return server.Connecting })
}

// server finds a server by its exact name, or else by an alias that only it has.
func (s *snapshot) server(name string) *serverEntry {
	var aliased []*serverEntry
	for _, server := range s.servers {
		switch {
		case server.Name == "":
		case server.Name == name:
			return server
		case codegen.Identifier(server.Name) == name:
			aliased = append(aliased, server)
		}
	}
	if len(aliased) != 1 {
		return nil
	}
	return aliased[0]
}

// tool finds a tool of the server with that exact name.
func (s *snapshot) tool(server, name string) *toolEntry {
	view := s.view()
	return view.at(view.names.Tool(server, name))
}

// bare finds the only tool that has a name, on whichever server.
func (s *snapshot) bare(name string) *toolEntry {
	view := s.view()
	return view.at(view.names.Bare(name))
}

func (v *catalogView) at(index int, found bool) *toolEntry {
	if !found {
		return nil
	}
	return v.tools[index]
}

func (s *snapshot) search(query string, limit int) []*toolEntry {
	var found []*toolEntry
	for _, index := range s.index().Search(query, limit) {
		found = append(found, s.view().tools[index])
	}
	return found
}

func (t *toolEntry) declared() codegen.Tool {
	return codegen.Tool{
		Server: t.Server, Name: t.Name, Description: t.Description,
		InputSchema: t.InputSchema, OutputSchema: t.OutputSchema, ReadOnly: t.ReadOnly,
	}
}

func (t *toolEntry) schema() *schema.Schema {
	t.compile.Do(func() { t.input = schema.Compile(t.InputSchema) })
	return t.input
}
