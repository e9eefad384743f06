package mcpclient

import (
	"bytes"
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

	"github.com/codemode/codemode/runtime"
)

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
