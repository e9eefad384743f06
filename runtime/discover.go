package runtime

import (
	"context"
	"strings"
	"time"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

const (
	maxSearchResults = 1000
	// searchPatience is how long a search waits for servers that are connecting.
	searchPatience = 5 * time.Second
)

func (r *run) search(ctx context.Context, search wire.Search, _ []byte) realm.Answer {
	type hit struct {
		Server    string `json:"server"`
		Name      string `json:"name"`
		Signature string `json:"signature"`
	}
	ctx, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	current, _ := r.catalog.await(ctx, (*snapshot).complete) // Those that have answered are better than none.
	hits := []hit{}
	for _, tool := range current.search(search.Query, min(max(search.Limit, 0), maxSearchResults)) {
		hits = append(hits, hit{tool.Server, tool.Name, r.signature(tool)})
	}
	return answerWith(hits)
}

// describe gives the declaration of a tool, or of all of a server's, under any name that a program could call it by.
func (r *run) describe(ctx context.Context, name string, _ []byte) realm.Answer {
	name = strings.TrimPrefix(name, "tools.")
	server, member, dotted := strings.Cut(strings.NewReplacer(`["`, ".", `"]`, "").Replace(name), ".")
	path := []string{"tools", name}
	if dotted && r.catalog.snapshot().server(server) != nil {
		path = []string{"tools", server, member}
	}
	target, found := r.target(ctx, path, true)
	var declared []codegen.Tool
	switch {
	case found.tool != nil:
		declared = append(declared, r.catalog.learned.declare(r.caller, found.tool))
	case target.Server != "":
		current, _ := r.resolve(ctx, []string{target.Server, ""}, true)
		entry := current.server(target.Server)
		if entry.Err != nil {
			return refusal(KindTool, "%s", missingMember(current, entry.Name, ""))
		}
		for i := range entry.tools {
			declared = append(declared, r.catalog.learned.declare(r.caller, &entry.tools[i]))
		}
	default:
		return refusal(KindException, "%s", target.Missing)
	}
	return answerWith(codegen.Declarations(declared))
}
