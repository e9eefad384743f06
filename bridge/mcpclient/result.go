package mcpclient

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/codemode/codemode/runtime"
)

// reply picks what a program gets from a result: its structured content; else its blocks, if any is not text; else
// its text, which is parsed when it is a JSON object or array.
func (d *definition) reply(r *result) (runtime.Reply, error) {
	reply := runtime.Reply{Raw: r.raw}
	switch {
	case r.raw[0] != '{' && !isNull(r.raw), !isNull(r.content) && r.content[0] != '[':
		return reply, errors.New("the server's answer is not a tool result; tool.raw(args) gives it as it is")
	case r.isError:
		return reply, errors.New(cmp.Or(strings.TrimSpace(unquote(r.text())), string(r.structured), "the tool failed without saying why"))
	case !isNull(r.structured):
		reply.Value = r.structured
		if d.wrapped {
			reply.Value = unwrap(r.structured)
		}
	case r.notText:
		reply.Value = r.content
	default:
		literal := r.text()
		text, err := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal)
		if data := bytes.Trim(bytes.TrimPrefix(text, []byte("\uFEFF")), " \t\r\n"); !d.givesString && isContainer(data) {
			reply.Value = data
		} else if err != nil {
			reply.Value = literal // half of a surrogate pair, which a JavaScript string holds and UTF-8 cannot
		} else {
			reply.Text = string(text)
		}
	}
	return reply, nil
}

// text joins the text blocks, as one JSON string.
func (r *result) text() []byte {
	if len(r.texts) == 1 {
		return r.texts[0]
	}
	joined := append(make([]byte, 0, len(r.content)), '"')
	for i, literal := range r.texts {
		if i > 0 {
			joined = append(joined, `\n`...)
		}
		joined = append(joined, literal[1:len(literal)-1]...)
	}
	return append(joined, '"')
}

func isContainer(text []byte) bool {
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && jsontext.Value(text).IsValid(lenient()...)
}

// unwrap takes off FastMCP's {"result": …}.
func unwrap(structured []byte) []byte {
	inner, s := structured, newScanner(structured)
	s.object(func(key string) {
		if value := s.value(); key == "result" {
			inner = value
		}
	})
	return inner
}
