package model

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// JSON is the text of one JSON value: an item, a tool, an event or a part of one. These stay text
// so that what this package does not know passes through as it came. The empty JSON is an absent value.
//
// A path is field names joined by dots, and "" is the value itself.
type JSON string

// Fields is an object for [Encode]. A field that is nil or the empty JSON is left out.
type Fields map[string]any

// Null is JSON's null, for a field that must be written.
const Null JSON = "null"

// Parse checks that data is one JSON value without repeated names, and returns it compact.
func Parse(data []byte) (JSON, error) {
	compact, err := jsontext.AppendFormat(make([]byte, 0, len(data)), data, jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
	return JSON(compact), err
}

// Encode writes a value that is made of Fields, JSON, strings, numbers, booleans and slices of those.
// Equal values give equal bytes, which a model's cache depends on.
func Encode(value any) JSON {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendValue((*buffer)[:0], value)
	return JSON(*buffer)
}

// buffers spare a long conversation the copies of a slice that grows.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case JSON:
		return append(text, cmp.Or(value, Null)...)
	case string:
		text, _ = jsontext.AppendQuote(text, value) // Bytes that are not UTF-8 become U+FFFD.
		return text
	case []JSON:
		return appendList(text, value)
	case []Fields:
		return appendList(text, value)
	case Fields:
		text = append(text, '{')
		start := len(text)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if field := value[name]; field != nil && field != any(JSON("")) {
				if len(text) > start {
					text = append(text, ',')
				}
				text = appendValue(append(appendValue(text, name), ':'), field)
			}
		}
		return append(text, '}')
	}
	encoded, _ := json.Marshal(value)
	return appendValue(text, JSON(encoded))
}

func appendList[T any](text []byte, list []T) []byte {
	text = append(text, '[')
	for i, element := range list {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendValue(text, element)
	}
	return append(text, ']')
}

// MarshalJSON implements json.Marshaler.
func (j JSON) MarshalJSON() ([]byte, error) { return appendValue(nil, j), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (j *JSON) UnmarshalJSON(data []byte) error {
	*j = JSON(data)
	return nil
}

func (j JSON) at(path string) gjson.Result {
	if path == "" {
		return gjson.Parse(string(j))
	}
	return gjson.Get(string(j), path)
}

// Get returns the value at a path, or the empty JSON if it is absent or null.
func (j JSON) Get(path string) JSON {
	if value := j.at(path); value.Type != gjson.Null {
		return JSON(value.Raw)
	}
	return ""
}

// Str returns the string at a path, or "".
func (j JSON) Str(path string) string { return j.at(path).Str }

// Int returns the integer at a path, or 0.
func (j JSON) Int(path string) int { return int(j.at(path).Int()) }

// List returns the elements of the array at a path, or nil.
func (j JSON) List(path string) (list []JSON) {
	if array := j.at(path); array.IsArray() {
		for element := range array.Values() {
			list = append(list, JSON(element.Raw))
		}
	}
	return list
}

// Members returns the fields of an object.
func (j JSON) Members() map[string]JSON {
	members := map[string]JSON{}
	if j.IsObject() {
		for name, value := range j.at("").All() {
			members[name.Str] = JSON(value.Raw)
		}
	}
	return members
}

// With returns the object with these fields set, or removed where they are nil.
func (j JSON) With(changes Fields) JSON {
	fields := j.Without()
	maps.Copy(fields, changes)
	return Encode(fields)
}

// Without returns the object's other fields.
func (j JSON) Without(names ...string) Fields {
	fields := Fields{}
	for name, value := range j.Members() {
		if !slices.Contains(names, name) {
			fields[name] = value
		}
	}
	return fields
}

// Type returns the "type" field. An input message may leave that out, and is "message" all the same.
func (j JSON) Type() string {
	kind := j.Str("type")
	if kind == "" && j.Get("role") != "" {
		return "message"
	}
	return kind
}

// IsObject reports whether the value is an object.
func (j JSON) IsObject() bool { return j.opensWith('{') }

// IsList reports whether the value is an array.
func (j JSON) IsList() bool { return j.opensWith('[') }

// IsString reports whether the value is a string.
func (j JSON) IsString() bool { return j.opensWith('"') }

func (j JSON) opensWith(first byte) bool { return len(j) > 0 && j[0] == first }

// optional makes [Encode] leave an empty string out.
func optional(text string) any {
	if text == "" {
		return nil
	}
	return text
}
