package model

import "strings"

// Announce gives emit the events by which a stream tells of a whole item, as number index of the output.
func Announce(item JSON, index int, emit func(event JSON)) {
	to := announcer{emit: emit, index: index, id: item.Str("id")}
	switch item.Type() {
	case "message":
		to.item("added", item.With(Fields{"status": "in_progress", "content": []JSON{}}))
		for i, part := range item.List("content") {
			kind := outputText
			if part.Type() == refusalText.name {
				kind = refusalText
			}
			to.part = i
			to.openPart(part.With(Fields{kind.field: ""}))
			to.delta(kind, part.Str(kind.field))
			to.closePart(kind, part)
		}
	case "function_call":
		to.item("added", item.With(Fields{"status": "in_progress", "arguments": ""}))
		to.send("function_call_arguments.delta", Fields{"item_id": to.id, "delta": item.Get("arguments")})
		to.send("function_call_arguments.done", Fields{"item_id": to.id, "name": item.Get("name"), "arguments": item.Get("arguments")})
	default:
		to.item("added", item)
	}
	to.item("done", item)
}

// A textKind is a type of content part whose text comes in pieces.
type textKind struct{ name, field string }

var (
	outputText    = textKind{"output_text", "text"}
	refusalText   = textKind{"refusal", "refusal"}
	reasoningText = textKind{"reasoning_text", "text"}
)

func (k textKind) part(text string) JSON {
	part := Fields{"type": k.name, k.field: text}
	if k == outputText {
		part["annotations"] = []JSON{}
	}
	return Encode(part)
}

// An announcer makes the events of one item.
type announcer struct {
	emit        func(JSON)
	index, part int
	id          string
}

func (a announcer) send(name string, event Fields) {
	event["type"], event["output_index"] = "response."+name, a.index
	a.emit(Encode(event))
}

func (a announcer) item(stage string, item JSON) { a.send("output_item."+stage, Fields{"item": item}) }

func (a announcer) sendOfPart(name string, event Fields) {
	event["item_id"], event["content_index"] = a.id, a.part
	if strings.HasPrefix(name, outputText.name) {
		event["logprobs"] = []JSON{}
	}
	a.send(name, event)
}

func (a announcer) openPart(part JSON) { a.sendOfPart("content_part.added", Fields{"part": part}) }

func (a announcer) delta(kind textKind, text string) {
	a.sendOfPart(kind.name+".delta", Fields{"delta": text})
}

func (a announcer) closePart(kind textKind, part JSON) {
	a.sendOfPart(kind.name+".done", Fields{kind.field: part.Get(kind.field)})
	a.sendOfPart("content_part.done", Fields{"part": part})
}

// A builder makes a reply's items, and their events, from the pieces in which another API gives them.
type builder struct {
	Reply
	emit func(JSON)

	// These describe the item that is taking text, if kind is set.
	kind textKind
	item JSON
	text strings.Builder
	// carry gives what a reasoning item must bring back to the model.
	carry func(text string) string
}

func (b *builder) announcer() announcer {
	return announcer{emit: b.emit, index: len(b.Output), id: b.item.Str("id")}
}

// write adds text to the open item, or to a new one if that is of another kind.
func (b *builder) write(kind textKind, text string) {
	if text == "" {
		return
	}
	if b.kind != kind {
		b.finish()
		b.kind, b.item = kind, Encode(Fields{"type": "message", "id": NewID("msg"), "role": "assistant", "status": "in_progress", "content": []JSON{}})
		if kind == reasoningText {
			b.item = reasoningItem("").With(Fields{"content": []JSON{}})
		}
		b.announcer().item("added", b.item)
		b.announcer().openPart(kind.part(""))
	}
	b.text.WriteString(text)
	b.announcer().delta(kind, text)
}

// finish closes the open item, if there is one.
func (b *builder) finish() {
	if b.kind.name == "" {
		return
	}
	part := b.kind.part(b.text.String())
	changes := Fields{"content": []JSON{part}, "status": b.status()}
	if b.kind == reasoningText {
		changes["status"], changes["encrypted_content"] = nil, b.carry(b.text.String())
	}
	item := b.item.With(changes)
	b.announcer().closePart(b.kind, part)
	b.announcer().item("done", item)
	b.Output, b.kind = append(b.Output, item), textKind{}
	b.text.Reset()
}

func (b *builder) status() string {
	if b.Incomplete != "" {
		return "incomplete"
	}
	return "completed"
}

// add adds an item that is whole.
func (b *builder) add(item JSON) {
	b.finish()
	Announce(item, len(b.Output), b.emit)
	b.Output = append(b.Output, item)
}

// addCall adds a function call. unknown holds the fields that the model gave it beside the usual ones.
func (b *builder) addCall(callID, name, arguments string, unknown Fields) {
	if strings.TrimSpace(arguments) == "" && b.Incomplete == "" {
		arguments = "{}"
	}
	b.add(Encode(unknown).With(Fields{
		"type": "function_call", "id": NewID("fc"), "status": b.status(), "call_id": callID, "name": name, "arguments": arguments,
	}))
}

func reasoningItem(carried string) JSON {
	return Encode(Fields{"type": "reasoning", "id": NewID("rs"), "summary": []JSON{}, "encrypted_content": optional(carried)})
}
