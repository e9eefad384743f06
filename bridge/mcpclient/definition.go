package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

// A listPage is a result of tools/list.
type listPage struct {
	Tools      []json.RawMessage `json:"tools"`
	NextCursor string            `json:"nextCursor,omitempty"`
}

// A definition is one entry of a server's list of tools.
type definition struct {
	raw                       json.RawMessage
	name, description         string
	inputSchema, outputSchema json.RawMessage
	hints                     mcpconfig.Hints
	wrapped                   bool // FastMCP puts the value under "result"
	givesString               bool // so its text is never parsed
}

func hasHeaderArguments(definitions []byte) bool {
	return bytes.Contains(definitions, []byte(`"x-mcp-header"`))
}

// members gives an object's values as they are written, and nothing for what is not an object.
func members(object []byte) map[string][]byte {
	if len(object) == 0 {
		return nil
	}
	values, s := map[string][]byte{}, newScanner(object)
	s.object(func(key string) {
		if value := s.value(); !isNull(value) {
			values[key] = value
		}
	})
	return values
}

// readDefinitions leaves out the entries that cannot be called, and says why. A field of the wrong type costs only
// that field.
func readDefinitions(entries []json.RawMessage) (definitions []definition, faults []error) {
	seen := make(map[string]bool, len(entries))
	for i, entry := range entries {
		fields := members(entry)
		annotations, output := members(fields["annotations"]), members(fields["outputSchema"])
		d := definition{
			raw:          entry,
			name:         unquote(fields["name"]),
			description:  cmp.Or(unquote(fields["description"]), unquote(fields["title"]), unquote(annotations["title"])),
			inputSchema:  fields["inputSchema"],
			outputSchema: fields["outputSchema"],
			hints: mcpconfig.Hints{
				ReadOnly:    string(annotations["readOnlyHint"]) == "true",
				Destructive: string(annotations["destructiveHint"]) == "true",
			},
			wrapped: string(output["x-fastmcp-wrap-result"]) == "true",
		}
		if d.wrapped {
			output = members(members(output["properties"])["result"])
		}
		d.givesString = unquote(output["type"]) == "string"
		switch {
		case d.name == "":
			faults = append(faults, fmt.Errorf("tool number %d has no name", i+1))
		case seen[d.name]:
			faults = append(faults, fmt.Errorf("two tools are named %q", d.name))
		default:
			seen[d.name] = true
			definitions = append(definitions, d)
		}
	}
	return definitions, faults
}

// declare gives the tool without a handler.
func (d *definition) declare(server string) runtime.Tool {
	return runtime.Tool{
		Server: server, Name: d.name, Description: d.description,
		InputSchema: d.inputSchema, OutputSchema: d.outputSchema, ReadOnly: d.hints.ReadOnly,
	}
}
