package runtime

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/codemode/codemode/runtime/internal/schema"
	"github.com/codemode/codemode/runtime/internal/shim"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// Surroundings is the part of an engine's set-up that a run met, which a replay needs again.
type Surroundings struct {
	// Tools are those that the program named or called.
	Tools []Declaration `json:"tools,omitempty"`
	// Servers holds the other servers that it named, each with the reason if it was unavailable.
	Servers map[string]string `json:"servers,omitempty"`
	// Absent holds the names that it tried and that led nowhere, such as "tools.shop.legacy".
	Absent []string `json:"absent,omitempty"`
	// Mounts are the paths at which it saw folders, the working folder first.
	Mounts []string `json:"mounts,omitempty"`
	// Packages are the npm packages that it imported.
	Packages []string `json:"packages,omitempty"`
}

// Declaration is a [Tool] as data.
type Declaration struct {
	Server       string          `json:"server,omitempty"`
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	ReadOnly     bool            `json:"readOnly,omitempty"`
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
}

// Tool returns the tool, which cannot be called.
func (d Declaration) Tool() Tool {
	return Tool{Server: d.Server, Name: d.Name, Description: d.Description, ReadOnly: d.ReadOnly, InputSchema: d.InputSchema, OutputSchema: d.OutputSchema}
}

// Validate holds a value to a JSON Schema, as a run does a call's arguments.
func Validate(jsonSchema, value json.RawMessage) error {
	return schema.Compile(jsonSchema).Validate(value)
}

// surroundings finds the tools in the answers that told the program of them.
func (j *job) surroundings(steps []Step) Surroundings {
	met := Surroundings{Servers: map[string]string{}, Mounts: j.files.Paths()}
	current := j.catalog.snapshot()
	seen := map[*toolEntry]bool{}
	for _, target := range targetsIn(steps) {
		if target.Tool == nil && target.Server == "" && !slices.ContainsFunc(target.Path, neverATool) {
			met.Absent = append(met.Absent, strings.Join(target.Path, "."))
		}
		handle := toolHandle{target.Server}
		_ = wire.Unmarshal(target.Tool, &handle) // A server has none.
		if tool := current.tool(handle[0], handle[1]); tool != nil && !seen[tool] {
			seen[tool] = true
			met.Tools = append(met.Tools, Declaration{tool.Server, tool.Name, tool.Description, tool.ReadOnly, tool.InputSchema, tool.OutputSchema})
		}
		if server := current.server(handle[0]); server != nil {
			if met.Servers[server.Name] = ""; server.Err != nil {
				met.Servers[server.Name] = server.Err.Error()
			}
		}
	}
	for _, tool := range met.Tools {
		delete(met.Servers, tool.Server)
	}
	met.Packages = slices.DeleteFunc(j.packages.names(), func(name string) bool {
		return !slices.ContainsFunc(steps, func(step Step) bool {
			var path string
			return step.Op == shim.OpPackage && wire.Unmarshal(step.Args, &path) == nil && shim.InPackage(path, name)
		})
	})
	met.Absent = slices.Compact(slices.Sorted(slices.Values(met.Absent)))
	slices.SortFunc(met.Tools, func(a, b Declaration) int {
		return cmp.Or(cmp.Compare(a.Server, b.Server), cmp.Compare(a.Name, b.Name))
	})
	return met
}

func targetsIn(steps []Step) (targets []wire.Target) {
	for i := range steps {
		var checked wire.Checked
		var target wire.Target
		switch step := &steps[i]; {
		case step.Answer == nil:
		case step.Op == wire.OpCheck && wire.Unmarshal(step.Answer.Value, &checked) == nil:
			targets = append(targets, checked.Targets...)
		case step.Op == wire.OpLookup && wire.Unmarshal(step.Answer.Value, &target) == nil:
			targets = append(targets, target)
		}
	}
	return targets
}
