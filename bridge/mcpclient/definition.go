package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// ReadCatalog reads a saved result of tools/list, with or without its JSON-RPC envelope, or a bare list of tools.
// The file's name less its extension is their server's name. They are declared, and cannot be called.
func ReadCatalog(path string) ([]runtime.Tool, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the catalog: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxListBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the catalog: %w", err)
	}
	entries, err := savedEntries(data)
	if err != nil {
		return nil, fmt.Errorf("the catalog %s %w", path, err)
	}
	definitions, faults := readDefinitions(entries)
	if len(faults) > 0 {
		return nil, fmt.Errorf("in the catalog %s, %w", path, faults[0])
	}
	server := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	tools := make([]runtime.Tool, len(definitions))
	for i, d := range definitions {
		tools[i] = d.declare(server)
	}
	return tools, nil
}

func savedEntries(data []byte) ([]json.RawMessage, error) {
	if len(data) > maxListBytes {
		return nil, fmt.Errorf("is larger than %d MiB", maxListBytes>>20)
	}
	s := newScanner(data)
	entries := s.savedList("result", "tools")
	if _, err := s.decoder.ReadToken(); s.err != nil || !errors.Is(err, io.EOF) {
		err = json.Unmarshal(data, new(json.RawMessage)) // for its plainer words
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		}
		return nil, fmt.Errorf("is not valid JSON at line %d: %w", line, err)
	}
	if entries == nil {
		return nil, errors.New(`must hold a result of tools/list: {"tools": […]}`)
	}
	return entries, nil
}

// savedList reads the items of an array, which may lie under some of the keys, in their order. It gives nil if there is none.
func (s *scanner) savedList(keys ...string) (entries []json.RawMessage) {
	if s.decoder.PeekKind() == '[' {
		entries = []json.RawMessage{}
		s.container('[', ']', func() { entries = append(entries, s.value()) })
		return entries
	}
	s.object(func(key string) {
		if at := slices.Index(keys, key); at < 0 {
			s.value()
		} else if inner := s.savedList(keys[at+1:]...); inner != nil {
			entries = inner
		}
	})
	return entries
}
