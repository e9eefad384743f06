package model

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// chatAPI is the adapter for Chat Completions.
type chatAPI struct{}

func (chatAPI) encode(request *Request) (Fields, error) {
	body := Fields{"stream_options": Fields{"include_usage": true}}
	err := Chat.translateFields(request, body, func(name string, value JSON) (bool, error) {
		switch name {
		case "max_output_tokens":
			body["max_completion_tokens"] = value
		case "reasoning.effort":
			body["reasoning_effort"] = value
		case "text.verbosity":
			body["verbosity"] = value
		case "text.format":
			if body["response_format"] = value; value.Type() == "json_schema" {
				body["response_format"] = Fields{"type": "json_schema", "json_schema": value.Without("type")}
			}
		case "parallel_tool_calls":
			return len(request.Tools) == 0, nil // The API refuses it where there are no tools.
		default:
			return false, nil
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	functions, err := Chat.functions(request, "parameters")
	if err != nil {
		return nil, err
	}
	for i, function := range functions {
		functions[i] = Fields{"type": "function", "function": function}
	}
	if choice := request.ToolChoice; len(functions) > 0 {
		if body["tools"], body["tool_choice"] = functions, choice; choice.IsObject() {
			body["tool_choice"] = Fields{"type": "function", "function": Fields{"name": choice.Get("name")}}
		}
	}
	body["messages"], err = chatMessages(request)
	return body, err
}

func chatMessages(request *Request) (messages []Fields, err error) {
	if request.Instructions != "" {
		messages = append(messages, Fields{"role": "system", "content": request.Instructions})
	}
	var (
		turn  Fields   // the assistant's message that the items so far belong to, if any
		said  pieces   // its text and reasoning
		media []Fields // A tool's message holds only text, so its images follow the last one as the user's.
	)
	assistant := func() pieces {
		if turn == nil {
			turn, said = Fields{"role": "assistant", "content": ""}, pieces{}
			messages = append(messages, turn)
		}
		return said
	}
	endTurn := func() {
		said.joinInto(turn)
		turn, said = nil, nil
	}
	for i, item := range request.Input {
		switch kind, role := item.Type(), item.Str("role"); {
		case kind == "reasoning":
			for name, value := range Chat.carried(item).Members() {
				assistant().add(name, value)
			}
		case kind == "function_call":
			call := unknownOfCall(item)
			call["id"], call["type"] = item.Get("call_id"), "function"
			call["function"] = Fields{"name": item.Get("name"), "arguments": objectArguments(item)}
			assistant().add("tool_calls", Encode([]Fields{call}))
		case kind == "message" && role == "assistant":
			assistant().add("content", Encode(Text(item.Get("content"))))
		case kind == "message":
			content, err := chatContent(item.Get("content"))
			if err != nil {
				return nil, err
			}
			if role == "developer" {
				role = "system" // Most chat templates know no other.
			}
			endTurn()
			messages = append(messages, Fields{"role": role, "content": content})
		case kind == "function_call_output":
			output := item.Get("output")
			endTurn()
			messages = append(messages, Fields{"role": "tool", "tool_call_id": item.Get("call_id"), "content": Text(output)})
			for _, part := range slices.DeleteFunc(output.List(""), IsText) {
				translated, err := chatPart(part)
				if err != nil {
					return nil, err
				}
				media = append(media, translated)
			}
			if last := i+1 == len(request.Input) || request.Input[i+1].Type() != kind; last && media != nil {
				messages, media = append(messages, Fields{"role": "user", "content": media}), nil
			}
		default:
			return nil, Chat.lacksItem(kind)
		}
	}
	endTurn()
	return messages, nil
}

// objectArguments gives a call's arguments, or none if the model wrote no JSON object: servers parse those of earlier turns, and fail on them.
func objectArguments(call JSON) string {
	if parsed, err := Parse([]byte(call.Str("arguments"))); err != nil || !parsed.IsObject() {
		return "{}"
	}
	return call.Str("arguments")
}

func chatContent(content JSON) (any, error) {
	list := content.List("")
	if !slices.ContainsFunc(list, func(part JSON) bool { return !IsText(part) }) {
		return Text(content), nil
	}
	translated := make([]Fields, len(list))
	for i, part := range list {
		var err error
		if translated[i], err = chatPart(part); err != nil {
			return nil, err
		}
	}
	return translated, nil
}

func chatPart(part JSON) (Fields, error) {
	switch kind := part.Type(); {
	case IsText(part):
		return Fields{"type": "text", "text": part.Str("text")}, nil
	case kind == "input_image" && part.Get("image_url") != "":
		return Fields{"type": "image_url", "image_url": Fields{"url": part.Get("image_url"), "detail": part.Get("detail")}}, nil
	case kind == "input_file" && part.Get("file_url") == "":
		return Fields{"type": "file", "file": part.Without("type", "detail", "file_url")}, nil
	default:
		return nil, Chat.lacksItem(kind)
	}
}

// pieces holds fields that come bit by bit.
type pieces map[string][]JSON

// add starts a field anew, unless the piece is a string after a string or a list after a list.
func (p pieces) add(name string, piece JSON) {
	earlier := p[name]
	if len(earlier) > 0 && (earlier[0].IsString() && piece.IsString() || earlier[0].IsList() && piece.IsList()) {
		p[name] = append(earlier, piece)
	} else {
		p[name] = []JSON{piece}
	}
}

// joinInto puts each field together.
func (p pieces) joinInto(fields Fields) Fields {
	for name, all := range p {
		var text []byte
		var list []JSON
		for _, piece := range all {
			if piece.IsString() {
				text = append(text, piece[1:len(piece)-1]...) // still escaped: a surrogate pair may span two pieces
			}
			list = append(list, piece.List("")...)
		}
		switch fields[name] = all[0]; {
		case all[0].IsString():
			fields[name] = `"` + JSON(text) + `"`
		case all[0].IsList():
			fields[name] = list
		}
	}
	return fields
}

// A chatCall is a tool call as far as it has come.
type chatCall struct {
	id, name  string
	arguments strings.Builder
	unknown   Fields
}

// A chatStream is a completion as far as it has come.
type chatStream struct {
	builder
	calls   []*chatCall
	byIndex map[int]*chatCall
	// reasoningField is the server's name for the reasoning text.
	reasoningField string
	unknown        pieces
}

func (chatAPI) decode(request *Request, events iter.Seq[JSON], emit func(JSON)) (*Reply, error) {
	s := &chatStream{builder: builder{emit: emit}, byIndex: map[int]*chatCall{}, unknown: pieces{}}
	s.carry = func(text string) string { return Chat.carry(Encode(Fields{s.reasoningField: text})) }
	finish := ""
	for chunk := range events {
		if failure := chunk.Get("error"); failure != "" {
			return nil, failedStream(failure)
		}
		if usage := chunk.Get("usage"); usage != "" {
			s.Usage = parseUsage(usage, "prompt_tokens", "completion_tokens")
		}
		s.take(chunk.Get("choices.0.delta"))
		finish = cmp.Or(chunk.Str("choices.0.finish_reason"), finish)
	}
	switch finish {
	case "stop", "tool_calls", "function_call", "eos", "eos_token", "stop_sequence":
	case "length":
		s.Incomplete = "max_output_tokens"
	case "content_filter":
		s.Incomplete = finish
	default: // none, or one such as vLLM's "abort"
		return nil, errCutShort
	}
	s.finish()
	if len(s.unknown) > 0 {
		s.add(reasoningItem(Chat.carry(Encode(s.unknown.joinInto(Fields{})))))
	}
	used := map[string]bool{"": true}
	for _, item := range request.Input {
		used[item.Str("call_id")] = true
	}
	for _, call := range s.calls {
		if used[call.id] { // Some servers give no id, or count from 0 in every turn.
			call.id = NewID("call")
		}
		used[call.id] = true
		s.addCall(call.id, call.name, call.arguments.String(), call.unknown)
	}
	return &s.Reply, nil
}

func (s *chatStream) take(delta JSON) {
	for _, name := range []string{"reasoning_content", "reasoning"} {
		if text := delta.Str(name); text != "" {
			s.reasoningField = name
			s.write(reasoningText, text)
			break // A server that uses both names gives the same text twice.
		}
	}
	s.write(outputText, delta.Str("content"))
	s.write(refusalText, delta.Str("refusal"))
	for name, value := range delta.Members() {
		known := slices.Contains([]string{"role", "content", "refusal", "tool_calls", "reasoning", "reasoning_content"}, name)
		if !known && value != Null {
			s.unknown.add(name, value)
		}
	}
	for _, piece := range delta.List("tool_calls") {
		index, id := piece.Int("index"), piece.Str("id")
		call := s.byIndex[index]
		if call == nil || id != "" && call.id != "" && id != call.id { // Some servers give every call the index 0.
			call = &chatCall{unknown: Fields{}}
			s.calls, s.byIndex[index] = append(s.calls, call), call
		}
		call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, piece.Str("function.name"))
		call.arguments.WriteString(piece.Str("function.arguments"))
		maps.Copy(call.unknown, piece.Without("index", "id", "type", "function"))
	}
}
