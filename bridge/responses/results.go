package responses

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// reply gives a program the output of a caller's function, or else the message of the error that it throws.
func reply(output model.JSON, tool runtime.Tool) (reply runtime.Reply, failure string) {
	if parts := output.List(""); slices.ContainsFunc(parts, func(part model.JSON) bool { return !model.IsText(part) }) {
		return runtime.Reply{Value: json.RawMessage(model.Encode(blocks(parts)))}, ""
	}
	text := model.Text(output)
	value, err := model.Parse([]byte(strings.TrimPrefix(text, "\uFEFF")))
	if tool.OutputSchema == nil {
		if err == nil && (value.IsObject() || value.IsList()) {
			return runtime.Reply{Value: json.RawMessage(value)}, ""
		}
		return runtime.Reply{Text: text}, ""
	}
	// A client has no way to flag an error. What does not fit the schema is one, and must not pass for a result.
	if err == nil {
		if err = runtime.Validate(tool.OutputSchema, json.RawMessage(value)); err == nil {
			return runtime.Reply{Value: json.RawMessage(value)}, ""
		}
		failure = fmt.Sprintf("the output does not fit its output_schema (%v): %.500s", err, text)
	} else {
		failure = fmt.Sprintf("the output is not JSON: %.2000s", text)
	}
	if runtime.Validate(tool.OutputSchema, json.RawMessage(model.Encode(text))) == nil { // a string that was not encoded
		return runtime.Reply{Text: text}, ""
	}
	return runtime.Reply{}, failure
}

// blocks spells parts as MCP does where it can, which is what image() takes.
func blocks(parts []model.JSON) []model.JSON {
	for i, part := range parts {
		if mediaType, data, inline := model.SplitDataURL(part.Str("image_url")); inline {
			parts[i] = model.Encode(model.Fields{"type": "image", "mimeType": mediaType, "data": data})
		} else if model.IsText(part) {
			parts[i] = model.Encode(model.Fields{"type": "text", "text": part.Str("text")})
		}
	}
	return parts
}

func imageParts(images []runtime.Image) (parts []model.JSON) {
	for _, image := range images {
		address := "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, model.Encode(model.Fields{"type": "input_image", "image_url": address, "detail": "auto"}))
	}
	return parts
}

// functionOutput is the output field of a function_call_output.
func functionOutput(text string, images []model.JSON) model.JSON {
	if len(images) == 0 {
		return model.Encode(text)
	}
	return model.Encode(slices.Insert(images, 0, model.Encode(model.Fields{"type": "input_text", "text": text})))
}
