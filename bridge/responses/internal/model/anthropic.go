package model

import (
	"cmp"
	"iter"
	"strings"
)

// anthropicAPI is the adapter for Anthropic's Messages.
type anthropicAPI struct{}

// anthropicMaxTokens stands in where a request sets no limit, which this API demands.
const anthropicMaxTokens = 16_384

func (anthropicAPI) encode(request *Request) (Fields, error) {
	// This API caches only on request. The mark on the body moves along with the conversation.
	cache := Fields{"type": "ephemeral"}
	body, output, choice := Fields{"max_tokens": anthropicMaxTokens, "cache_control": cache}, Fields{}, Fields{"type": "auto"}
	err := Anthropic.translateFields(request, body, func(name string, value JSON) (bool, error) {
		switch name {
		case "max_output_tokens":
			body["max_tokens"] = value
		case "reasoning.effort":
			switch effort := value.Str(""); effort {
			case "none":
				body["thinking"] = Fields{"type": "disabled"}
			default:
				body["thinking"], output["effort"] = Fields{"type": "adaptive"}, strings.Replace(effort, "minimal", "low", 1)
			}
		case "text.format":
			if value.Type() != "json_schema" {
				return false, nil
			}
			output["format"] = Fields{"type": "json_schema", "schema": value.Get("schema")}
		case "parallel_tool_calls":
			if value == "false" && request.ToolChoice != `"none"` {
				choice["disable_parallel_tool_use"] = true
			}
		case "safety_identifier", "user":
			body["metadata"] = Fields{"user_id": cmp.Or(request.Fields["safety_identifier"].Get(""), value)}
		case "prompt_cache_key": // a hint for routing, which this API does by itself
		case "prompt_cache_retention", "prompt_cache_options", "moderation":
			return false, Anthropic.lacks(name)
		default:
			return false, nil
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	tools, err := Anthropic.functions(request, "input_schema")
	if err != nil {
		return nil, err
	}
	switch wanted := request.ToolChoice; {
	case wanted.IsObject():
		choice["type"], choice["name"] = "tool", wanted.Get("name")
	case wanted == `"required"`:
		choice["type"] = "any"
	case wanted == `"none"`:
		choice["type"] = "none"
	}
	if len(tools) > 0 {
		tools[len(tools)-1]["cache_control"] = cache // Conversations that differ still share their tools.
		body["tools"], body["tool_choice"] = tools, choice
	}
	return body, addAnthropicMessages(body, request)
}

func addAnthropicMessages(body Fields, request *Request) error {
	var messages []Fields
	system := textBlock(request.Instructions)
	say := func(role string, blocks ...JSON) {
		if len(blocks) == 0 {
			return
		}
		if len(messages) == 0 || messages[len(messages)-1]["role"] != role {
			messages = append(messages, Fields{"role": role})
		}
		last := messages[len(messages)-1]
		content, _ := last["content"].([]JSON)
		last["content"] = append(content, blocks...)
	}
	for _, item := range request.Input {
		switch kind := item.Type(); kind {
		case "reasoning":
			if block := Anthropic.carried(item); block != "" {
				say("assistant", block)
			}
		case "function_call":
			say("assistant", Encode(unknownOfCall(item)).With(Fields{
				"type": "tool_use", "id": item.Get("call_id"), "name": item.Get("name"), "input": JSON(objectArguments(item)),
			}))
		case "function_call_output":
			blocks, err := anthropicBlocks(item.Get("output"))
			if err != nil {
				return err
			}
			say("user", Encode(Fields{"type": "tool_result", "tool_use_id": item.Get("call_id"), "content": blocks}))
		case "message":
			blocks, err := anthropicBlocks(item.Get("content"))
			switch role := item.Str("role"); {
			case err != nil:
				return err
			case role == "user" || role == "assistant":
				say(role, blocks...)
			case len(messages) == 0:
				system = append(system, blocks...)
			default: // Adding it to the system prompt would change the prefix, and lose its place.
				say("user", blocks...)
			}
		default:
			return Anthropic.lacksItem(kind)
		}
	}
	if body["messages"] = messages; len(system) > 0 {
		body["system"] = system
	}
	return nil
}

// textBlock gives none for blank text, which the API refuses.
func textBlock(text string) []JSON {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []JSON{Encode(Fields{"type": "text", "text": text})}
}

func anthropicBlocks(content JSON) (blocks []JSON, err error) {
	for _, part := range parts(content) {
		kind, address := "image", part.Str("image_url")
		if part.Type() == "input_file" {
			kind, address = "document", cmp.Or(part.Str("file_data"), part.Str("file_url"))
		}
		switch mediaType, data, inline := SplitDataURL(address); {
		case IsText(part):
			blocks = append(blocks, textBlock(part.Str("text")+part.Str("refusal"))...)
		case inline:
			blocks = append(blocks, Encode(Fields{"type": kind, "source": Fields{"type": "base64", "media_type": mediaType, "data": data}}))
		case strings.Contains(address, "://"):
			blocks = append(blocks, Encode(Fields{"type": kind, "source": Fields{"type": "url", "url": address}}))
		default:
			return nil, Anthropic.lacksItem(part.Type())
		}
	}
	return blocks, nil
}

// An anthropicStream is a message as far as it has come.
type anthropicStream struct {
	builder
	block            JSON // as it started
	input, signature strings.Builder
	// call is a tool_use block that has stopped. Only what comes next tells whether it was cut off.
	call JSON
}

func (anthropicAPI) decode(_ *Request, events iter.Seq[JSON], emit func(JSON)) (*Reply, error) {
	s := &anthropicStream{builder: builder{emit: emit}}
	s.carry = s.carryBlock
	var usage JSON
	for event := range events {
		switch event.Type() {
		case "error":
			return nil, failedStream(event.Get("error"))
		case "message_start":
			usage = event.Get("message.usage")
		case "content_block_start":
			s.flushCall()
			s.block = event.Get("content_block")
			s.input.Reset()
			s.signature.Reset()
			s.take(s.block)
		case "content_block_delta":
			s.take(event.Get("delta"))
		case "content_block_stop":
			s.stopBlock()
		case "message_delta":
			for name, count := range event.Get("usage").Members() {
				if count != Null {
					usage = usage.With(Fields{name: count})
				}
			}
			switch event.Str("delta.stop_reason") {
			case "max_tokens", "model_context_window_exceeded":
				s.Incomplete = "max_output_tokens"
			case "refusal":
				s.Incomplete = "content_filter"
			}
		case "message_stop":
			s.flushCall()
			s.finish()
			s.Usage = Usage{
				Cached: usage.Int("cache_read_input_tokens"), CacheWrite: usage.Int("cache_creation_input_tokens"),
				Output: usage.Int("output_tokens"), Reasoning: usage.Int("output_tokens_details.thinking_tokens"),
			}
			s.Usage.Input = usage.Int("input_tokens") + s.Usage.Cached + s.Usage.CacheWrite
			return &s.Reply, nil
		}
	}
	return nil, errCutShort
}

func (s *anthropicStream) take(piece JSON) {
	s.write(outputText, piece.Str("text"))
	s.write(reasoningText, piece.Str("thinking"))
	s.input.WriteString(piece.Str("partial_json"))
	s.signature.WriteString(piece.Str("signature"))
}

func (s *anthropicStream) stopBlock() {
	switch kind := s.block.Type(); {
	case kind == "text": // It stays open: text with citations comes as many blocks.
	case kind == "tool_use":
		s.call = s.block
	case s.kind == reasoningText:
		s.finish()
	default: // thinking that is hidden, or a block that this package does not know
		s.add(reasoningItem(s.carryBlock("")))
	}
}

func (s *anthropicStream) carryBlock(thinking string) string {
	block := s.block
	if block.Type() == "thinking" {
		block = block.With(Fields{"thinking": thinking, "signature": s.signature.String()})
	} else if input, err := Parse([]byte(s.input.String())); err == nil {
		block = block.With(Fields{"input": input})
	}
	return Anthropic.carry(block)
}

func (s *anthropicStream) flushCall() {
	if call := s.call; call != "" {
		s.addCall(call.Str("id"), call.Str("name"), cmp.Or(s.input.String(), string(call.Get("input"))), call.Without("type", "id", "name", "input", "caller"))
	}
	s.call = ""
}
