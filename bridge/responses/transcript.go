package responses

import (
	"cmp"
	"context"
	"crypto/hmac"
	"fmt"
	"strings"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// A transcript is a conversation, from which it makes the one that the model sees.
type transcript struct {
	x     *exchange
	shown []*entry
	// calls holds the model's own function calls, and inner those of its programs, by call_id.
	calls, inner map[string]*entry
	programs     map[string]*program
	order        []*program
	// resumes holds the programs for which the request brings answers.
	resumes []*program
}

// An entry is an item, with the output that answers it if it is a call.
type entry struct {
	item, output model.JSON
	// param says where the item is in the request.
	param  string
	isCall bool
}

// A program's entry holds the function call that the model made.
type program struct {
	entry
	id string
	// sealed says that its fingerprint is ours.
	sealed bool
	inner  []*entry
	// due says that it has yet to be run, or resumed from pause with answers.
	due     bool
	pause   string
	answers []runtime.Answer
}

func isOutput(item model.JSON) bool { return strings.HasSuffix(item.Type(), "_output") }

func (x *exchange) readInput(ctx context.Context) (*transcript, error) {
	t := &transcript{x: x, calls: map[string]*entry{}, inner: map[string]*entry{}, programs: map[string]*program{}}
	for i, item := range x.request.Input {
		if err := t.take(ctx, item, fmt.Sprintf("input[%d]", i)); err != nil {
			return nil, err
		}
	}
	for _, p := range t.order {
		if p.output == "" {
			if err := t.prepareResume(p); err != nil {
				return nil, err
			}
			t.resumes = append(t.resumes, p)
		}
	}
	for _, e := range t.shown {
		if t.calls[e.item.Str("call_id")] == e && e.output == "" {
			return nil, unanswered(e)
		}
	}
	return t, nil
}

func unanswered(call *entry) error {
	return model.Invalid("input", "no function_call_output was given for the call %q", call.item.Str("call_id"))
}

// take adds the next item.
func (t *transcript) take(ctx context.Context, item model.JSON, param string) error {
	id := item.Str("call_id")
	switch kind := item.Type(); kind {
	case "", "item_reference":
		if item.Get("id") == "" {
			return model.Invalid(param, "%s must be an object with a type or a role", param)
		}
		return model.Unsupported(param, "send the item itself instead of an item_reference, or use previous_response_id")
	case "program":
		return t.takeProgram(item, param)
	case "program_output":
		p := t.programs[id]
		if p == nil {
			return model.Invalid(param, "%s is the output of the program %q, which does not come before it", param, id)
		}
		t.endTurn()
		output, err := t.x.withImages(ctx, item)
		p.output, p.due = outputItem(p.item.Str("call_id"), output), false
		return err
	case "function_call":
		call := &entry{item: item, param: param, isCall: true}
		if item.Str("caller.type") != "program" {
			call.item = withoutCaller(item)
			t.shown, t.calls[id] = append(t.shown, call), call
			return nil
		}
		p := t.programs[item.Str("caller.caller_id")]
		if p == nil {
			return model.Invalid(param, "%s is a call of the program %q, which does not come before it", param, item.Str("caller.caller_id"))
		}
		p.inner, t.inner[id], p.due = append(p.inner, call), call, false
	case "function_call_output":
		call := cmp.Or(t.inner[id], t.calls[id])
		switch output := item.Get("output"); {
		case call == nil:
			return model.Invalid(param, "%s is the output of the call %q, which does not come before it", param, id)
		case !output.IsString() && !output.IsList():
			return model.Invalid(param+".output", "%s.output must be a string or a list of parts", param)
		case call.output != "" && call.output.Get("output") != output:
			return model.Invalid(param, "the call %q has two outputs", id)
		}
		t.endTurn()
		call.output = withoutCaller(item)
	default:
		t.shown = append(t.shown, &entry{item: item})
	}
	return nil
}

// withoutCaller drops the field that a model without programs of its own does not know.
func withoutCaller(item model.JSON) model.JSON { return item.With(model.Fields{"caller": nil}) }

func outputItem(callID string, output model.JSON) model.JSON {
	return model.Encode(model.Fields{"type": "function_call_output", "call_id": callID, "output": output})
}

func (t *transcript) takeProgram(item model.JSON, param string) error {
	sealer, err := t.x.sealer()
	if err != nil {
		return err
	}
	p := &program{id: item.Str("call_id"), due: true, entry: entry{param: param, isCall: true}}
	p.item = sealer.open(p.id, item.Str("fingerprint"))
	switch p.sealed = p.item != ""; {
	case t.programs[p.id] != nil:
		return model.Invalid(param, "the program %q comes twice", p.id)
	case !p.sealed: // Once it has ended, a program from elsewhere is only history.
		p.item = model.Encode(model.Fields{
			"type": "function_call", "call_id": p.id, "name": cmp.Or(t.x.offer.execute, "execute"),
			"arguments": string(model.Encode(model.Fields{"code": item.Str("code")})),
		})
	case arguments(p.item).Str("code") != item.Str("code"):
		return model.Invalid(param+".code", "the code of the program %q has been changed", p.id)
	}
	t.shown, t.order, t.programs[p.id] = append(t.shown, &p.entry), append(t.order, p), p
	return nil
}

// arguments gives those of a call, or nothing if they are not JSON.
func arguments(call model.JSON) model.JSON {
	if parsed, err := model.Parse([]byte(cmp.Or(call.Str("arguments"), "{}"))); err == nil {
		return parsed
	}
	return ""
}

// prepareResume finds a program's last pause, and the answers that the request has for it.
func (t *transcript) prepareResume(p *program) error {
	switch {
	case !p.sealed:
		return model.Invalid(p.param+".fingerprint", "the fingerprint of the program %q has been changed, or was not made here for this caller", p.id)
	case t.x.offer.execute == "":
		return model.Invalid("tools", "the program %q is paused: to go on, send the same tools again, with %s", p.id, programsType)
	case len(p.inner) == 0:
		return model.Invalid(p.param, "the program %q has neither a program_output nor calls that wait: send every item of its response", p.id)
	}
	last, _ := parseTicket(p.inner[len(p.inner)-1].item.Str("call_id"))
	var ids []uint32
	for _, call := range p.inner {
		ticket, ok := parseTicket(call.item.Str("call_id"))
		if !ok || ticket.pause != last.pause {
			continue
		}
		tool, offered := t.x.offer.forPrograms[calledLabel(call.item)]
		switch {
		case call.output == "":
			return unanswered(call)
		case !offered:
			return model.Invalid("tools", "the program %q has called %s: to go on, send the same tools again", p.id, calledLabel(call.item))
		}
		answer := runtime.Answer{Call: ticket.call}
		answer.Reply, answer.Error = reply(call.output.Get("output"), tool)
		ids, p.answers = append(ids, ticket.call), append(p.answers, answer)
	}
	sealer, err := t.x.sealer()
	if err != nil {
		return err
	}
	if !hmac.Equal([]byte(last.signature), []byte(sealer.sign(p.id, last.pause, ids))) {
		return model.Invalid(p.param, "the calls of the program %q are not those that it made: send them all, unchanged", p.id)
	}
	p.pause, p.due = last.pause, true
	return nil
}

func (t *transcript) due() (due []*program) {
	for _, p := range t.order {
		if p.due {
			due = append(due, p)
		}
	}
	return due
}

// forModel gives the conversation without what happened inside programs. The outputs of a turn's calls follow
// that turn in the order of the calls, however they arrived: most APIs demand that, and it keeps the prefix stable.
func (t *transcript) forModel() (items []model.JSON) {
	var outputs []model.JSON
	for _, e := range t.shown {
		if e.item == "" || !e.isCall && !fromModel(e.item) {
			items, outputs = append(items, outputs...), nil
		}
		if e.item != "" {
			items = append(items, e.item)
		}
		if e.output != "" {
			outputs = append(outputs, e.output)
		}
	}
	return append(items, outputs...)
}

// endTurn marks that the model's turn is over, which an output shows.
func (t *transcript) endTurn() { t.shown = append(t.shown, &entry{}) }

func fromModel(item model.JSON) bool {
	if item.Type() == "message" {
		return item.Str("role") == "assistant"
	}
	return !isOutput(item)
}
