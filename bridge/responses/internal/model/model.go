// Package model sends one request to a language model and streams its reply.
//
// Requests, replies and events are spelled as in OpenAI's Responses API, whichever [API] the model speaks.
package model

import (
	"crypto/rand"
	"strings"
)

// API is a protocol that models speak.
type API string

// The APIs.
const (
	Responses API = "responses"
	Chat      API = "chat"      // Chat Completions
	Anthropic API = "anthropic" // Messages
)

// Request is a whole conversation: the model's server is asked to keep nothing.
type Request struct {
	Model        string
	Instructions string
	Input        []JSON
	Tools        []JSON
	ToolChoice   JSON
	// Fields holds the request's other fields, such as "temperature". One that the API has no
	// counterpart for is refused by name. One that this package does not know is passed on.
	Fields map[string]JSON
}

// Reply is what the model wrote.
type Reply struct {
	Output []JSON
	// Incomplete is why the output was cut off, such as "max_output_tokens", or "".
	Incomplete string
	Usage      Usage
	// Envelope is the response object of a model that speaks the Responses API.
	Envelope JSON
}

// Usage counts tokens. Input includes Cached and CacheWrite, and Output includes Reasoning.
type Usage struct{ Input, Cached, CacheWrite, Output, Reasoning int }

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.Cached += other.Cached
	u.CacheWrite += other.CacheWrite
	u.Output += other.Output
	u.Reasoning += other.Reasoning
}

// JSON returns a response's usage object.
func (u Usage) JSON() JSON {
	return Encode(Fields{
		"input_tokens":          u.Input,
		"input_tokens_details":  Fields{"cached_tokens": u.Cached, "cache_write_tokens": u.CacheWrite},
		"output_tokens":         u.Output,
		"output_tokens_details": Fields{"reasoning_tokens": u.Reasoning},
		"total_tokens":          u.Input + u.Output,
	})
}

func parseUsage(usage JSON, input, output string) Usage {
	return Usage{
		Input:      usage.Int(input),
		Cached:     usage.Int(input + "_details.cached_tokens"),
		CacheWrite: usage.Int(input + "_details.cache_write_tokens"),
		Output:     usage.Int(output),
		Reasoning:  usage.Int(output + "_details.reasoning_tokens"),
	}
}

// User returns a user's message.
func User(text string) JSON {
	return Encode(Fields{"type": "message", "role": "user", "content": text})
}

// NewID returns an id that no other item has.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }

// Text joins the text of a message's content or of a call's output, which is a string or a list of parts.
func Text(content JSON) string {
	var texts []string
	for _, part := range parts(content) {
		if text := part.Str("text") + part.Str("refusal"); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func parts(content JSON) []JSON {
	if content.IsString() {
		return []JSON{Encode(Fields{"type": "input_text", "text": content})}
	}
	return content.List("")
}

// IsText reports whether a part of a message's content or of a call's output is text.
func IsText(part JSON) bool {
	kind := part.Type()
	return kind == "input_text" || kind == "output_text" || kind == "refusal"
}

// SplitDataURL takes a "data:TYPE;base64,DATA" address apart.
func SplitDataURL(address string) (mediaType, base64 string, ok bool) {
	rest, isData := strings.CutPrefix(address, "data:")
	mediaType, base64, ok = strings.Cut(rest, ";base64,")
	return mediaType, base64, ok && isData
}
