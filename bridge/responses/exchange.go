package responses

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// leastOutputTokens is the smallest max_output_tokens that OpenAI takes.
const leastOutputTokens = 16

// An exchange is one request on its way to a response.
type exchange struct {
	*Loop
	progress
	request *request
	offer   *offer
	past    *transcript
	sealer  func() (*sealer, error)
	// envelope is the model's last response object, if its API has one.
	envelope model.JSON
	writes   []runtime.Call
	// claim is set when the request may come again, and must then repeat nothing.
	claim    *claim
	observed sync.Mutex
}

// begin checks a request. It has no effect, so a refused request can be mended and sent again.
func (l *Loop) begin(ctx context.Context, request *request) (x *exchange, err error) {
	x = &exchange{Loop: l, request: request}
	x.sealer = sync.OnceValues(func() (*sealer, error) {
		return loadSealer(context.WithoutCancel(ctx), l.engine.Store(), request.caller)
	})
	if x.offer, err = x.makeOffer(ctx); err != nil {
		return nil, err
	}
	if x.past, err = x.readInput(ctx); err != nil {
		return nil, err
	}
	if len(x.past.resumes) > 0 { // It may be many pauses until the model is asked.
		err = l.client.Check(&model.Request{Tools: x.offer.tools, ToolChoice: x.offer.choice, Fields: request.Fields})
	}
	return x, err
}

func (x *exchange) run(ctx context.Context) error {
	for {
		for _, p := range x.past.due() {
			if err := x.advance(ctx, p); err != nil {
				return err
			}
		}
		limit := x.request.Fields["max_output_tokens"]
		switch {
		case len(waiting(x.Output)) > 0:
			return nil
		case x.Turns >= x.options.MaxTurns:
			x.incomplete = "max_messages"
			return nil
		case x.Turns > 0 && limit.Get("") != "" && limit.Int("")-x.Usage.Output < leastOutputTokens:
			x.incomplete = "max_output_tokens"
			return nil
		}
		if again, err := x.turn(ctx); err != nil || !again {
			return err
		}
	}
}

// turn asks the model once, and reports whether it made calls that are ours to answer.
func (x *exchange) turn(ctx context.Context) (again bool, err error) {
	stream := relay{exchange: x, first: len(x.Output)}
	var emit func(model.JSON)
	if x.request.onEvent != nil {
		emit = stream.pass
	}
	reply, err := x.client.Send(ctx, x.modelRequest(), emit)
	if err != nil {
		return false, err
	}
	x.Turns++
	x.Usage.Add(reply.Usage)
	x.incomplete, x.envelope = reply.Incomplete, reply.Envelope
	if slices.ContainsFunc(reply.Output, func(item model.JSON) bool { return x.offer.answers(item) && item.Str("status") == "incomplete" }) && x.incomplete == "" {
		x.incomplete = "max_output_tokens"
	}

	var direct []model.JSON
	for i, item := range reply.Output {
		switch {
		case i < stream.passed:
			err = x.keep(ctx, item)
		case !x.offer.answers(item):
			err = x.add(ctx, item)
		case x.incomplete != "": // What was cut off may still parse, and must not run.
		case x.request.direct:
			direct, again = append(direct, item), true
			err = x.add(ctx, item)
		default:
			again = true
			err = x.addProgram(ctx, item)
		}
		if err != nil {
			return false, err
		}
	}
	return again, x.callDirectly(ctx, direct)
}

func (x *exchange) modelRequest() *model.Request {
	request := x.request.Request
	request.Input, request.Tools, request.ToolChoice = x.past.forModel(), x.offer.tools, x.offer.choice
	if len(x.Output) > 0 && request.ToolChoice != `"none"` {
		request.ToolChoice = "" // A forced call has been made. Forcing the next one too would never end.
	}
	if limit := request.Fields["max_output_tokens"]; x.Turns > 0 && limit.Get("") != "" {
		request.Fields = maps.Clone(request.Fields)
		request.Fields["max_output_tokens"] = model.Encode(limit.Int("") - x.Usage.Output)
	}
	return &request
}

// add puts an item in the response, and tells the stream.
func (x *exchange) add(ctx context.Context, item model.JSON) error {
	if x.request.onEvent != nil {
		model.Announce(item, len(x.Output), x.request.onEvent)
	}
	return x.keep(ctx, item)
}

// keep puts an item in the response.
func (x *exchange) keep(ctx context.Context, item model.JSON) error {
	x.Output = append(x.Output, item)
	return x.past.take(ctx, item, fmt.Sprintf("output[%d]", len(x.Output)-1))
}

func (x *exchange) runOptions() []runtime.RunOption {
	options := []runtime.RunOption{runtime.WithCaller(x.request.caller), runtime.WithCatalog(x.offer.catalog)}
	if x.request.served {
		options = append(options, runtime.WithApprover(nil))
	}
	if observe := x.request.onCall; observe != nil {
		options = append(options, runtime.WithObserver(func(call runtime.Call) {
			x.observed.Lock()
			defer x.observed.Unlock()
			observe(call)
		}))
	}
	return options
}

// A relay passes a turn's events on as they come, up to the first call that is ours to answer.
// From there on the items wait for the end of the turn, which alone says whether that call is whole.
type relay struct {
	*exchange
	first, passed int
	holding       bool
}

func (r *relay) pass(event model.JSON) {
	index := event.Int("output_index")
	if event.Type() == "response.output_item.added" && !r.holding {
		if r.holding = index != r.passed || r.offer.answers(event.Get("item")); !r.holding {
			r.passed++
		}
	}
	if index < r.passed {
		r.request.onEvent(event.With(model.Fields{"output_index": r.first + index, "sequence_number": nil}))
	}
}
