// Package schema checks a call's arguments against a tool's JSON Schema, and words the faults for a model.
//
// One walk serves both the check of real arguments and the check of a literal with unknown parts. It has three
// answers, and only "fails" refuses a call: where a part of the value is unknown, or servers read a keyword in
// different ways, the answer is "unsure" and the server decides.
package schema

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/codegen/jsonschema"
)

// A Schema checks arguments. It is safe for concurrent use.
type Schema struct {
	root     func() *jsonschema.Node
	size     int
	patterns sync.Map // source → *pattern
}

// Compile returns the checker for a schema. What is broken in the schema allows every value.
// The schema is read at its first use, so a large catalog pays only for the tools that are called.
func Compile(raw json.RawMessage) *Schema {
	return &Schema{size: len(raw), root: sync.OnceValue(func() *jsonschema.Node { return jsonschema.Parse(raw).Schema })}
}

// Validate returns an error that lists what is wrong with args, which is valid JSON. Empty args stand for {}.
func (s *Schema) Validate(args json.RawMessage) error {
	if faults := s.faults(args, nil); len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

// Refuses returns the faults that the arguments have whatever their unknown parts turn out to be.
func (s *Schema) Refuses(literal Literal) []string {
	return s.faults(literal.Value, literal.mask())
}

func (s *Schema) faults(args json.RawMessage, hidden *mask) []string {
	text := string(args)
	if text == "" {
		text = "{}"
	}
	v := value{gjson.Parse(text), hidden}
	// Choices within choices can take time that grows as a power of the nesting.
	budget := 1<<20 + 64*(len(text)+s.size)
	c := checker{schema: s, budget: budget}
	if c.check(s.root(), v) != fails {
		return nil
	}
	// Wording costs more than checking, so it gets a walk of its own.
	c = checker{schema: s, budget: 4 * budget, report: &report{}}
	c.check(s.root(), v)
	return c.report.lines()
}
