package bridge

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/invopop/jsonschema"
)

func inputSchema(t reflect.Type) (json.RawMessage, error) {
	if kind := pointee(t).Kind(); kind != reflect.Struct && kind != reflect.Map {
		return nil, fmt.Errorf("%s is not a struct or a map, and a program passes an object", t)
	}
	return schemaOf(pointee(t), true)
}

// outputSchema returns nil for a type that says nothing, so that the engine learns the results' shape.
func outputSchema(t reflect.Type) (json.RawMessage, error) {
	if t.Kind() == reflect.Interface || t == reflect.TypeFor[json.RawMessage]() {
		return nil, nil
	}
	return schemaOf(t, false)
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func schemaOf(t reflect.Type, input bool) (encoded json.RawMessage, err error) {
	defer func() { // The reflector panics at a channel or a function.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	reflector := jsonschema.Reflector{Anonymous: true, Namer: uniqueNames(), Mapper: selfEncoding}
	root := reflector.ReflectFromType(t)
	m := mender{definitions: root.Definitions, input: input, done: map[*jsonschema.Schema]bool{}}
	root.Version, root.Definitions = "", nil
	m.mend(root, t)

	// MCP wants an object at the root, not a reference to one. The definition stays if the type refers to itself.
	if name, isRef := strings.CutPrefix(root.Ref, definitionPrefix); isRef {
		*root = *m.definitions[name]
		if all, _ := json.Marshal(m.definitions); !strings.Contains(string(all), `"`+definitionPrefix+name+`"`) {
			delete(m.definitions, name)
		}
	}
	root.Definitions = m.definitions
	return json.Marshal(root)
}

const definitionPrefix = "#/$defs/"

// uniqueNames keeps apart the types of one name from different packages or functions.
func uniqueNames() func(reflect.Type) string {
	namesakes := map[string][]reflect.Type{}
	return func(t reflect.Type) string {
		name, _, _ := strings.Cut(t.Name(), "[") // A generic type's name holds import paths.
		if name == "" {
			return ""
		}
		if !slices.Contains(namesakes[name], t) {
			namesakes[name] = append(namesakes[name], t)
		}
		if index := slices.Index(namesakes[name], t); index > 0 {
			return fmt.Sprintf("%s_%d", name, index+1)
		}
		return name
	}
}

// selfEncoding gives the schema of a type whose JSON is not its fields.
func selfEncoding(t reflect.Type) *jsonschema.Schema {
	switch reflect.New(t).Interface().(type) {
	case *time.Time, interface{ JSONSchema() *jsonschema.Schema }, interface{ JSONSchemaAlias() any }:
		return nil
	case *json.Number:
		return &jsonschema.Schema{Type: "number"}
	case json.Marshaler:
		return &jsonschema.Schema{}
	case encoding.TextMarshaler:
		return &jsonschema.Schema{Type: "string"}
	}
	return nil
}

// mender walks a schema beside its type, to say what the reflector leaves out:
// a pointer may be null, and a 64-bit integer may pass JavaScript's safe range.
type mender struct {
	definitions jsonschema.Definitions
	input       bool
	done        map[*jsonschema.Schema]bool
}

func (m *mender) mend(schema *jsonschema.Schema, t reflect.Type) {
	if schema == nil || m.done[schema] {
		return
	}
	m.done[schema] = true
	if t.Kind() == reflect.Pointer && (schema.Type != "" || schema.Ref != "") {
		inner := *schema
		inner.Description = ""
		m.mend(&inner, pointee(t))
		*schema = jsonschema.Schema{Description: schema.Description, AnyOf: []*jsonschema.Schema{&inner, {Type: "null"}}}
		return
	}
	if name, isRef := strings.CutPrefix(schema.Ref, definitionPrefix); isRef {
		m.mend(m.definitions[name], t)
		return
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		m.mend(schema.Items, t.Elem())
	case reflect.Map:
		m.mend(schema.AdditionalProperties, t.Elem())
		for _, values := range schema.PatternProperties {
			m.mend(values, t.Elem())
		}
	case reflect.Struct:
		m.mendFields(schema, t)
	case reflect.Int64, reflect.Uint64:
		if schema.Type == "integer" {
			schema.Format = cmp.Or(schema.Format, t.Kind().String())
		}
	}
}

func (m *mender) mendFields(schema *jsonschema.Schema, t reflect.Type) {
	if schema.Properties == nil {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		name = cmp.Or(name, field.Name)
		property, found := schema.Properties.Get(name)
		if !found || !field.IsExported() {
			continue
		}
		m.mend(property, field.Type)
		if m.input && field.Type.Kind() == reflect.Pointer {
			schema.Required = slices.DeleteFunc(schema.Required, func(required string) bool { return required == name })
		}
	}
}
