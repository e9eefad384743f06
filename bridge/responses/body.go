package responses

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/codemode/codemode/bridge/responses/internal/model"
)

// maxBody holds where the handler stands behind no stricter limit.
const maxBody = 64 << 20

// A body is a request to create a response, and makes the response object.
type body struct {
	raw     model.JSON
	fields  map[string]model.JSON // without those that are null
	id      string
	created time.Time
}

func readBody(w http.ResponseWriter, r *http.Request) (*body, error) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		refusal := model.Invalid("", "the request body is over %d bytes", tooLarge.Limit)
		refusal.Status = http.StatusRequestEntityTooLarge
		return nil, refusal
	}
	b := &body{id: model.NewID("resp"), created: time.Now()}
	if err == nil {
		b.raw, err = model.Parse(data)
	}
	if err != nil {
		return nil, model.Invalid("", "the request body is not JSON: %v", err)
	} else if !b.raw.IsObject() {
		return nil, model.Invalid("", "the request body must be a JSON object")
	}
	b.fields = b.raw.Members()
	maps.DeleteFunc(b.fields, func(_ string, value model.JSON) bool { return value == model.Null })
	for _, name := range slices.Sorted(maps.Keys(b.fields)) {
		if err := checkField(name, b.fields[name]); err != nil {
			return nil, err
		}
	}
	if b.fields["model"] == "" && b.fields["prompt"] == "" {
		return nil, model.Invalid("model", "model is missing")
	}
	return b, nil
}

// checkField checks the fields that the endpoint reads itself. The model's server judges the rest.
func checkField(name string, value model.JSON) error {
	mustBe := func(what string, is bool) error {
		if is {
			return nil
		}
		return model.Invalid(name, "%s must be %s", name, what)
	}
	switch name {
	case "model", "instructions", "previous_response_id":
		return mustBe("a string", value.IsString())
	case "stream", "store", "parallel_tool_calls":
		return mustBe("true or false", value == "true" || value == "false")
	case "input":
		return mustBe("a string or a list of items", value.IsString() || value.IsList())
	case "tools", "include":
		return mustBe("a list", value.IsList())
	case "metadata", "text", "reasoning":
		return mustBe("an object", value.IsObject())
	case "max_output_tokens":
		return mustBe("a positive integer", value.Int("") > 0 && model.Encode(value.Int("")) == value)
	case "conversation":
		return model.Unsupported(name, "use previous_response_id, or send the items again")
	case "max_tool_calls":
		return model.Unsupported(name, "the server's own limits bound programs and turns")
	case "background", "background_options":
		if value != "false" {
			return model.Unsupported(name, "a response is made while its request waits")
		}
	}
	return nil
}

func (b *body) streams() bool { return b.fields["stream"] == "true" }

func (b *body) stores() bool { return b.fields["store"] != "false" }

// input returns the items that this request adds.
func (b *body) input() []model.JSON {
	if input := b.fields["input"]; input.IsString() {
		return []model.JSON{model.User(input.Str(""))}
	}
	return b.fields["input"].List("")
}

// ownFields are those that do not simply go on to the model.
var ownFields = []string{
	"model", "instructions", "input", "tools", "tool_choice", "previous_response_id", "store", "stream", "stream_options", "metadata", "background",
}

func (b *body) request(input []model.JSON) model.Request {
	forModel := maps.Clone(b.fields)
	for _, name := range ownFields {
		delete(forModel, name)
	}
	return model.Request{
		Model: b.fields["model"].Str(""), Instructions: b.fields["instructions"].Str(""), Input: input,
		Tools: b.fields["tools"].List(""), ToolChoice: b.fields["tool_choice"], Fields: forModel,
	}
}

// object returns the response as it stands. What the model's own response object has beyond ours is passed on.
func (b *body) object(status string, response *progress, envelope model.JSON) model.JSON {
	object := envelope.Without("output_text")
	for name, absent := range map[string]model.JSON{
		"instructions": model.Null, "previous_response_id": model.Null, "max_output_tokens": model.Null,
		"tools": "[]", "tool_choice": `"auto"`, "metadata": "{}", "store": "true",
	} {
		object[name] = cmp.Or(b.fields[name], absent)
	}
	for name, absent := range map[string]model.JSON{
		"model": `""`, "temperature": model.Null, "top_p": model.Null, "reasoning": model.Null, "access_programs": model.Null,
		"parallel_tool_calls": "true", "text": `{"format":{"type":"text"}}`, "truncation": `"disabled"`,
	} {
		if object[name] == nil {
			object[name] = cmp.Or(b.fields[name], absent)
		}
	}
	maps.Copy(object, model.Fields{
		"id": b.id, "object": "response", "created_at": b.created.Unix(), "status": status, "background": false, "output": response.Output,
		"usage": response.Usage.JSON(), "error": model.Null, "incomplete_details": model.Null, "completed_at": model.Null,
	})
	switch status {
	case "in_progress":
		object["usage"] = model.Null
	case "completed":
		object["completed_at"] = time.Now().Unix()
	case "incomplete":
		object["incomplete_details"] = model.Fields{"reason": response.incomplete}
	}
	return model.Encode(object)
}
