package modeltest

import (
	"fmt"
	"io"
	"maps"
)

// A writer streams one turn.
type writer struct {
	to       io.Writer
	model    *Model
	sequence int
}

func (w *writer) id(prefix string) string { return fmt.Sprintf("%s_%d", prefix, w.model.ids.Add(1)) }

func (w *writer) callID(prefix string, turn Turn) string {
	if turn.Reasoning != "" {
		prefix += "_" + afterReasoning
	}
	return w.id(prefix)
}

func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

func (w *writer) event(name string, fields object) {
	fmt.Fprintf(w.to, "event: %s\ndata: %s\n\n", name, encode(with(fields, object{"type": name})))
}

func (w *writer) responses(turn Turn) {
	output := []object{}
	send := func(name string, fields object) {
		w.event("response."+name, with(fields, object{"sequence_number": w.sequence}))
		w.sequence++
	}
	// item sends an item that starts out with the fields in empty.
	item := func(whole, empty object, between func(at object)) {
		send("output_item.added", object{"output_index": len(output), "item": with(whole, empty)})
		between(object{"output_index": len(output), "item_id": whole["id"]})
		send("output_item.done", object{"output_index": len(output), "item": whole})
		output = append(output, whole)
	}
	response := object{"id": w.id("resp"), "object": "response", "model": "scripted", "status": "in_progress", "output": output, "x_region": "here"}
	send("created", object{"response": response})
	if turn.Reasoning != "" {
		item(object{"type": "reasoning", "id": w.id("rs"), "summary": []object{{"type": "summary_text", "text": turn.Reasoning}}, "encrypted_content": signature},
			object{"summary": []object{}, "encrypted_content": nil}, func(object) {})
	}
	if turn.Text != "" {
		part := object{"type": "output_text", "text": turn.Text, "annotations": []object{}}
		item(object{"type": "message", "id": w.id("msg"), "role": "assistant", "status": "completed", "phase": "final_answer", "content": []object{part}},
			object{"status": "in_progress", "content": []object{}}, func(at object) {
				at["content_index"] = 0
				send("content_part.added", with(at, object{"part": with(part, object{"text": ""})}))
				for _, piece := range pieces(turn.Text) {
					send("output_text.delta", with(at, object{"delta": piece, "logprobs": []object{}}))
				}
				send("output_text.done", with(at, object{"text": turn.Text, "logprobs": []object{}}))
				send("content_part.done", with(at, object{"part": part}))
			})
	}
	for _, call := range turn.Calls {
		item(object{"type": "function_call", "id": w.id("fc"), "call_id": w.callID("call", turn), "name": call.Name, "arguments": call.Arguments, "status": "completed"},
			object{"status": "in_progress", "arguments": ""}, func(at object) {
				for _, piece := range pieces(call.Arguments) {
					send("function_call_arguments.delta", with(at, object{"delta": piece}))
				}
				send("function_call_arguments.done", with(at, object{"arguments": call.Arguments}))
			})
	}
	response["output"], response["usage"] = output, object{
		"input_tokens": inputTokens, "input_tokens_details": object{"cached_tokens": cachedTokens}, "output_tokens": outputTokens,
	}
	switch {
	case turn.Drop:
	case turn.CutOff:
		send("incomplete", object{"response": with(response, object{"status": "incomplete", "incomplete_details": object{"reason": "max_output_tokens"}})})
	default:
		send("completed", object{"response": with(response, object{"status": "completed"})})
	}
}

func (w *writer) chat(turn Turn) {
	chunk := object{"id": w.id("chatcmpl"), "object": "chat.completion.chunk", "model": "scripted"}
	send := func(delta object, finish any) {
		fmt.Fprintf(w.to, "data: %s\n\n", encode(with(chunk, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})))
	}
	send(object{"role": "assistant", "content": nil}, nil)
	for _, piece := range pieces(turn.Reasoning) {
		send(object{"reasoning_content": piece}, nil)
	}
	for _, piece := range pieces(turn.Text) {
		send(object{"content": piece}, nil)
	}
	finish := "stop"
	for i, call := range turn.Calls {
		finish = "tool_calls"
		send(object{"tool_calls": []object{{
			"index": i, "id": w.callID("call", turn), "type": "function", "function": object{"name": call.Name}, "extra_content": object{"signature": signature},
		}}}, nil)
		for _, piece := range pieces(call.Arguments) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	if turn.Drop {
		return
	}
	if turn.CutOff {
		finish = "length"
	}
	send(object{}, finish)
	usage := object{"prompt_tokens": inputTokens, "prompt_tokens_details": object{"cached_tokens": cachedTokens}, "completion_tokens": outputTokens}
	fmt.Fprintf(w.to, "data: %s\n\ndata: [DONE]\n\n", encode(with(chunk, object{"choices": []object{}, "usage": usage})))
}

func (w *writer) anthropic(turn Turn) {
	w.event("message_start", object{"message": object{
		"id": w.id("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": []object{},
		"usage": object{"input_tokens": inputTokens - cachedTokens, "cache_read_input_tokens": cachedTokens, "output_tokens": 1},
	}})
	w.event("ping", object{})
	index := 0
	block := func(start object, deltaType, field, text string) {
		w.event("content_block_start", object{"index": index, "content_block": start})
		for _, piece := range pieces(text) {
			w.event("content_block_delta", object{"index": index, "delta": object{"type": deltaType, field: piece}})
		}
		if field == "thinking" {
			w.event("content_block_delta", object{"index": index, "delta": object{"type": "signature_delta", "signature": signature}})
		}
		w.event("content_block_stop", object{"index": index})
		index++
	}
	if turn.Reasoning != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", turn.Reasoning)
	}
	if turn.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", turn.Text)
	}
	reason := "end_turn"
	for _, call := range turn.Calls {
		reason = "tool_use"
		block(object{"type": "tool_use", "id": w.callID("toolu", turn), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	if turn.Drop {
		return
	}
	if turn.CutOff {
		reason = "max_tokens"
	}
	w.event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"input_tokens": nil, "output_tokens": outputTokens}})
	w.event("message_stop", object{})
}
