package modeltest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The ids of calls that came after reasoning hold this, so that the server need remember nothing.
const afterReasoning = "think"

// signature stands for whatever a vendor needs back unchanged.
const signature = "c2lnbmVk"

// A reader makes a Conversation of a request, and keeps its first fault.
type reader struct {
	Conversation
	fault string
	// waiting holds the calls without an output. reasoned says that this turn's reasoning has been sent back.
	waiting  []string
	reasoned bool
}

func (r *reader) require(holds bool, format string, args ...any) {
	if !holds && r.fault == "" {
		r.fault = fmt.Sprintf(format, args...)
	}
}

// fields checks an object's names. Those that end in "!" are required.
func (r *reader) fields(value gjson.Result, names string) {
	allowed := strings.Fields(names)
	for key := range value.Keys() {
		r.require(slices.Contains(allowed, key.Str) || slices.Contains(allowed, key.Str+"!") || strings.HasPrefix(key.Str, "x_"), "Unknown parameter: %s", key.Str)
	}
	for _, name := range allowed {
		if name, required := strings.CutSuffix(name, "!"); required {
			r.require(value.Get(name).Type != gjson.Null, "Missing required parameter: %s", name)
		}
	}
}

func (r *reader) function(name string) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	r.require(name != "" && len(name) <= 64 && strings.Trim(name, letters) == "" && !slices.Contains(r.Tools, name), "Invalid function name: %q", name)
	r.Tools = append(r.Tools, name)
}

func (r *reader) call(id string) {
	r.require(r.reasoned || !strings.Contains(id, afterReasoning), "The call %s was sent without its reasoning", id)
	r.waiting = append(r.waiting, id)
}

func (r *reader) result(id, text string) {
	r.require(slices.Contains(r.waiting, id), "No call found for the output %s", id)
	r.waiting = slices.DeleteFunc(r.waiting, func(other string) bool { return other == id })
	r.Results, r.reasoned = append(r.Results, text), false
}

func (r *reader) allAnswered() {
	r.require(len(r.waiting) == 0, "No output found for the calls %s", r.waiting)
}

func (r *reader) user(text string) {
	r.allAnswered()
	r.Prompt = cmp.Or(r.Prompt, text)
}

func (r *reader) finish() {
	r.allAnswered()
	r.require(gjson.Valid(r.Body) && gjson.Get(r.Body, "stream").Bool(), "This server takes JSON, and only streams")
	r.require(r.Tools != nil || !gjson.Get(r.Body, "tool_choice").Exists(), "tool_choice needs tools")
}

// content gives the text of a string or a list of parts, of which the first type is an image's.
func (r *reader) content(content gjson.Result, types ...string) string {
	if !content.IsArray() {
		return content.Str
	}
	text := ""
	for _, part := range content.Array() {
		r.require(slices.Contains(types, part.Get("type").Str), "Invalid part: %s", part.Get("type"))
		if text += part.Get("text").Str; part.Get("type").Str == types[0] {
			r.Images++
		}
	}
	return text
}

func (r *reader) responses(request gjson.Result) {
	r.fields(request, "model! input! instructions include max_output_tokens metadata parallel_tool_calls prompt_cache_key reasoning "+
		"safety_identifier service_tier store stream temperature text tool_choice tools top_p truncation user")
	for _, tool := range request.Get("tools").Array() {
		r.require(tool.Get("type").Str == "function", "Invalid tool type: %s", tool.Get("type"))
		r.fields(tool, "type! name! description parameters strict")
		r.function(tool.Get("name").Str)
	}
	for _, item := range request.Get("input").Array() {
		switch kind := cmp.Or(item.Get("type").Str, "message"); kind {
		case "message":
			r.fields(item, "type id role! content! status phase")
			if text := r.content(item.Get("content"), "input_image", "input_text", "output_text"); item.Get("role").Str == "user" {
				r.user(text)
			}
		case "reasoning":
			r.fields(item, "type id! summary! content encrypted_content! status")
			r.reasoned = item.Get("encrypted_content").Str == signature
		case "function_call":
			r.fields(item, "type id call_id! name! arguments! status")
			r.call(item.Get("call_id").Str)
		case "function_call_output":
			r.fields(item, "type id call_id! output! status")
			r.result(item.Get("call_id").Str, r.content(item.Get("output"), "input_image", "input_text"))
		default:
			r.require(false, "Invalid item type: %s", kind)
		}
	}
}

func (r *reader) chat(request gjson.Result) {
	r.fields(request, "model! messages! max_completion_tokens max_tokens parallel_tool_calls prompt_cache_key reasoning_effort response_format "+
		"safety_identifier seed service_tier stream stream_options temperature tool_choice tools top_p user verbosity")
	for _, tool := range request.Get("tools").Array() {
		r.fields(tool, "type! function!")
		r.fields(tool.Get("function"), "name! description parameters strict")
		r.function(tool.Get("function.name").Str)
	}
	for _, message := range request.Get("messages").Array() {
		switch role := message.Get("role").Str; role {
		case "system":
			r.allAnswered()
		case "user":
			r.user(r.content(message.Get("content"), "image_url", "text"))
		case "assistant":
			r.allAnswered()
			r.fields(message, "role content refusal tool_calls reasoning_content")
			for _, call := range message.Get("tool_calls").Array() {
				r.fields(call, "id! type! function! extra_content")
				r.require(gjson.Valid(call.Get("function.arguments").Str), "The arguments of %s are not JSON", call.Get("id"))
				r.reasoned = message.Get("reasoning_content").Str != "" && call.Get("extra_content.signature").Str == signature
				r.call(call.Get("id").Str)
			}
		case "tool":
			r.fields(message, "role tool_call_id! content!")
			r.require(!strings.Contains(message.Get("content").Raw, `"image_url"`), "A tool message holds only text")
			r.result(message.Get("tool_call_id").Str, message.Get("content").Str)
		default:
			r.require(false, "Invalid role: %s", role)
		}
	}
}

func (r *reader) anthropic(request gjson.Result) {
	r.require(r.Header.Get("Anthropic-Version") != "", "anthropic-version: header is required")
	r.fields(request, "model! messages! max_tokens! cache_control metadata output_config service_tier stop_sequences stream system thinking tool_choice tools")
	for _, tool := range request.Get("tools").Array() {
		r.fields(tool, "name! description input_schema! strict cache_control")
		r.function(tool.Get("name").Str)
	}
	for i, message := range request.Get("messages").Array() {
		role := message.Get("role").Str
		r.require(role == []string{"user", "assistant"}[i%2], "messages.%d: roles must alternate", i)
		if role == "assistant" {
			r.allAnswered()
		}
		for _, block := range message.Get("content").Array() {
			switch kind := block.Get("type").Str; role + " " + kind {
			case "user text", "assistant text":
				r.require(strings.TrimSpace(block.Get("text").Str) != "", "text content blocks must be non-empty")
				if role == "user" {
					r.user(block.Get("text").Str)
				}
			case "user image":
				r.Images++
			case "assistant thinking":
				r.reasoned = block.Get("thinking").Str != "" && block.Get("signature").Str == signature
			case "assistant tool_use":
				r.fields(block, "type id! name! input!")
				r.require(block.Get("input").IsObject(), "tool_use.input must be an object")
				r.call(block.Get("id").Str)
			case "user tool_result":
				r.fields(block, "type tool_use_id! content is_error")
				r.result(block.Get("tool_use_id").Str, r.content(block.Get("content"), "image", "text"))
			default:
				r.require(false, "messages.%d: invalid block %s", i, kind)
			}
		}
	}
}
