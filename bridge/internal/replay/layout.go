package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

const (
	// lineWidth is the compact size up to which a value stays on one line.
	lineWidth = 120
	// maxIndent keeps a deeply nested result from growing by the square.
	maxIndent = 20
)

// Text is bytes, written so that a diff can show them: a string, a list of lines, or {"base64": …} if they are not UTF-8.
type Text []byte

type binary struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if !utf8.Valid(t) {
		return encode(binary{t})
	}
	if lines := slices.Collect(strings.Lines(string(t))); len(lines) > 1 {
		return encode(lines)
	}
	return encode(string(t))
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	var (
		whole  string
		lines  []string
		binary binary
	)
	switch {
	case json.Unmarshal(data, &whole) == nil:
		*t = append(Text{}, whole...)
	case json.Unmarshal(data, &lines) == nil:
		*t = append(Text{}, strings.Join(lines, "")...)
	case json.Unmarshal(data, &binary) == nil && binary.Base64 != nil:
		*t = binary.Base64
	default:
		return errors.New(`"text" and "body" take a string, a list of lines or {"base64": …}; JSON goes in "result"`)
	}
	return nil
}

// encode is json.Marshal without the escapes for HTML, which would make markup unreadable.
func encode(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.ToValidUTF8(bytes.TrimSpace(encoded.Bytes()), []byte("\uFFFD")), err
}

// layOut gives each small value a line of its own, so that a changed record is a changed line. Literals keep their bytes.
func layOut(compact []byte) ([]byte, error) {
	root, err := hujson.Parse(compact)
	if err != nil {
		return nil, err
	}
	space(&root, 0)
	return append(root.Pack(), '\n'), nil
}

func space(value *hujson.Value, depth int) {
	var starts []*hujson.Value
	var end *hujson.Extra
	switch composite := value.Value.(type) {
	case *hujson.Object:
		for i := range composite.Members {
			member := &composite.Members[i]
			starts, member.Value.BeforeExtra = append(starts, &member.Name), hujson.Extra(" ")
			space(&member.Value, depth+1)
		}
		end = &composite.AfterExtra
	case *hujson.Array:
		for i := range composite.Elements {
			starts = append(starts, &composite.Elements[i])
			space(starts[i], depth+1)
		}
		end = &composite.AfterExtra
	}
	if len(starts) == 0 {
		return
	}
	// The recording itself and its list of calls always open.
	opens := depth == 0 || depth == 1 && starts[0].Value.Kind() == '{' || value.EndOffset-value.StartOffset > lineWidth && depth < maxIndent
	between := hujson.Extra(" ")
	if opens {
		*end = hujson.Extra("\n" + strings.Repeat("  ", depth))
		between = slices.Concat(*end, hujson.Extra("  "))
		starts[0].BeforeExtra = between
	}
	for _, start := range starts[1:] {
		start.BeforeExtra = between
	}
}
