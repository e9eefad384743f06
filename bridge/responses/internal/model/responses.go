package model

import (
	"cmp"
	"iter"
)

// responsesAPI is the adapter that has nothing to translate.
type responsesAPI struct{}

func (responsesAPI) encode(request *Request) (Fields, error) {
	body := Fields{}
	for name, value := range request.Fields {
		body[name] = value
	}
	body["input"], body["instructions"], body["store"] = request.Input, optional(request.Instructions), false
	if len(request.Tools) > 0 {
		body["tools"], body["tool_choice"] = request.Tools, request.ToolChoice
	}
	return body, nil
}

func (responsesAPI) decode(_ *Request, events iter.Seq[JSON], emit func(JSON)) (*Reply, error) {
	reply := &Reply{}
	for event := range events {
		switch kind := event.Type(); kind {
		case "error":
			return nil, failedStream(cmp.Or(event.Get("error"), event))
		case "response.failed":
			return nil, failedStream(event.Get("response.error"))
		case "response.completed", "response.incomplete":
			response := event.Get("response")
			reply.Envelope, reply.Usage = response, parseUsage(response.Get("usage"), "input_tokens", "output_tokens")
			if output := response.List("output"); len(output) >= len(reply.Output) {
				reply.Output = output
			}
			if kind == "response.incomplete" || response.Str("status") == "incomplete" {
				reply.Incomplete = cmp.Or(response.Str("incomplete_details.reason"), "max_output_tokens")
			}
			return reply, nil
		case "response.output_item.done":
			reply.Output = append(reply.Output, event.Get("item"))
		}
		if event.Get("output_index") != "" {
			emit(event)
		}
	}
	return nil, errCutShort
}
