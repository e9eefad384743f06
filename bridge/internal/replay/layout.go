package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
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

// newDecoder takes all that encoding/json does.
func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// layOut appends compact JSON with each small value on a line of its own, so that a changed record is a changed line.
func layOut(out []byte, value jsontext.Value, depth int) ([]byte, error) {
	isComposite := (value.Kind() == '{' || value.Kind() == '[') && len(value) > len("[]")
	// The recording itself and its list of calls always open.
	opens := depth == 0 || depth == 1 && bytes.HasPrefix(value, []byte("[{")) || len(value) > lineWidth && depth < maxIndent
	if !isComposite || !opens {
		return jsontext.AppendFormat(out, value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true),
			jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	}
	margin := "\n" + strings.Repeat("  ", depth)
	parts := newDecoder(value)
	_, err := parts.ReadToken()
	out = append(out, value[0])
	for i := 0; err == nil && parts.PeekKind() != '}' && parts.PeekKind() != ']'; i++ {
		switch {
		case i == 0:
			out = append(out, margin+"  "...)
		case i%2 == 1 && value.Kind() == '{':
			out = append(out, ": "...)
		default:
			out = append(out, ","+margin+"  "...)
		}
		var part jsontext.Value
		if part, err = parts.ReadValue(); err == nil {
			out, err = layOut(out, part, depth+1)
		}
	}
	return append(append(out, margin...), value[len(value)-1]), err
}
