package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxMessageBytes has room for a result of 64 MiB that comes twice: as structured content, and as escaped text.
const maxMessageBytes = 200 << 20

// A message is a JSON-RPC message whose parts point into the bytes that arrived.
type message struct {
	id     jsonrpc.ID
	method string // empty in a response, which has one of the last three fields
	params []byte

	result     *result
	refusal    *jsonrpc.Error
	unreadable error
}

// A result has the parts of a tool's result, where it is one.
type result struct {
	raw        []byte
	content    []byte
	texts      [][]byte // of the text blocks, as JSON strings
	notText    bool     // some block is not text
	structured []byte
	isError    bool
	needsInput bool
}

// A scanner walks over JSON once, checking it and copying nothing. It keeps its first error.
type scanner struct {
	data    []byte
	decoder *jsontext.Decoder
	err     error
}

// lenient accepts all that JSON.parse does.
func lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

func newScanner(data []byte) *scanner {
	return &scanner{data: data, decoder: jsontext.NewDecoder(bytes.NewBuffer(data), lenient()...)}
}

// value reads the next value whole.
func (s *scanner) value() []byte {
	value, err := s.decoder.ReadValue()
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return nil
	}
	end := int(s.decoder.InputOffset())
	return s.data[end-len(value) : end : end]
}

// container reads the next value and gives its bytes. If it opens with that bracket, each reads its items.
func (s *scanner) container(open, closing jsontext.Kind, each func()) []byte {
	if s.decoder.PeekKind() != open {
		return s.value()
	}
	_, _ = s.decoder.ReadToken() // PeekKind has checked it
	start := s.decoder.InputOffset() - 1
	for s.err == nil && s.decoder.PeekKind() != closing {
		each()
	}
	_, err := s.decoder.ReadToken()
	s.err = cmp.Or(s.err, err)
	end := s.decoder.InputOffset()
	return s.data[start:end:end]
}

// object calls member for each key, which must read the value.
func (s *scanner) object(member func(key string)) []byte {
	return s.container('{', '}', func() { member(unquote(s.value())) })
}

// unquote gives the text of a JSON string, and "" for anything else.
func unquote(literal []byte) string {
	text, _ := jsontext.AppendUnquote(nil, literal)
	return string(text)
}

func isNull(value []byte) bool { return len(value) == 0 || value[0] == 'n' }

func scanResult(raw []byte) (*result, error) {
	s := newScanner(raw)
	r := s.result()
	return r, s.err
}

func (s *scanner) result() *result {
	r := new(result)
	r.raw = s.object(func(key string) {
		if key == "content" {
			r.texts, r.notText = nil, false
			r.content = s.container('[', ']', func() { s.block(r) })
			return
		}
		switch value := s.value(); key {
		case "structuredContent":
			r.structured = value
		case "isError":
			r.isError = string(value) == "true"
		case "resultType":
			r.needsInput = r.needsInput || unquote(value) == "input_required"
		case "inputRequests":
			r.needsInput = r.needsInput || !isNull(value)
		}
	})
	return r
}

func (s *scanner) block(r *result) {
	var kind, text []byte
	s.object(func(key string) {
		switch value := s.value(); key {
		case "type":
			kind = value
		case "text":
			text = value
		}
	})
	if unquote(kind) == "text" && len(text) > 0 && text[0] == '"' {
		r.texts = append(r.texts, text)
	} else {
		r.notText = true
	}
}

var errNotMessage = errors.New("not a JSON-RPC message")

func scanMessage(data []byte) (message, error) {
	var m message
	var version, id, refusal []byte
	s := newScanner(data)
	s.object(func(key string) {
		if key == "result" {
			m.result = s.result()
			return
		}
		switch value := s.value(); key {
		case "jsonrpc":
			version = value
		case "id":
			id = value
		case "method":
			m.method = unquote(value)
		case "params":
			m.params = value
		case "error":
			refusal = value
		}
	})
	if s.err != nil {
		return message{}, s.err
	}
	if !isNull(refusal) {
		m.refusal = new(jsonrpc.Error)
		if json.Unmarshal(refusal, m.refusal) != nil || m.refusal.Message == "" {
			m.refusal.Message = string(refusal)
		}
	}
	m.id = parseID(id)
	answers := m.id.IsValid() && (m.result != nil || m.refusal != nil)
	if unquote(version) != "2.0" || m.method == "" && !answers {
		return message{refusal: m.refusal}, errNotMessage
	}
	return m, nil
}

// parseID gives the zero ID for what is not one.
func parseID(literal []byte) jsonrpc.ID {
	var id jsonrpc.ID
	if len(literal) > 0 && literal[0] == '"' {
		id, _ = jsonrpc.MakeID(unquote(literal))
	} else if !isNull(literal) {
		id, _ = jsonrpc.MakeID(json.Number(literal))
	}
	return id
}

func fromSDK(decoded jsonrpc.Message) message {
	if request, ok := decoded.(*jsonrpc.Request); ok {
		return message{id: request.ID, method: request.Method, params: request.Params}
	}
	response := decoded.(*jsonrpc.Response)
	m := message{id: response.ID}
	if response.Error == nil {
		m.result, m.unreadable = scanResult(response.Result)
	} else if m.refusal, _ = errors.AsType[*jsonrpc.Error](response.Error); m.refusal == nil {
		m.unreadable = response.Error
	}
	return m
}
