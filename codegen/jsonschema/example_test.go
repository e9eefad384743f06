package jsonschema_test

import (
	"fmt"

	"github.com/codemode/codemode/codegen/jsonschema"
)

func ExampleParse() {
	root := jsonschema.Parse([]byte(`{"properties": {"limit": {"type": ["integer", "null"], "maximum": 100}}}`))
	limit := root.Schema.Property("limit")
	fmt.Println(limit.Types.Names(), limit.Maximum.Raw)
	// Output: [integer null] 100
}
