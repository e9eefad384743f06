package responses

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// addProgram turns a call of the model's into a program item. So it does with a call that is wrong: the model must
// hear why, and a client takes a program that failed, but no call of a function that it has not allowed.
func (x *exchange) addProgram(ctx context.Context, call model.JSON) error {
	sealer, err := x.sealer()
	if err != nil {
		return err
	}
	id := model.NewID("call")
	return x.add(ctx, model.Encode(model.Fields{
		"type": "program", "id": model.NewID("prog"), "call_id": id,
		"code": arguments(call).Str("code"), "fingerprint": sealer.fingerprint(id, withoutCaller(call)),
	}))
}

// fault says what is wrong with the call behind a program, if anything.
func (o *offer) fault(call model.JSON) string {
	const nothingRan = "Failed (nothing ran): "
	switch called := calledLabel(call); {
	case called != o.execute:
		return fmt.Sprintf(nothingRan+"%.100q cannot be called directly. Give %s a program; its description lists what programs can call.", called, o.execute)
	case strings.TrimSpace(arguments(call).Str("code")) == "":
		return nothingRan + o.execute + ` takes valid JSON of the form {"code": "a JavaScript program"}.`
	}
	return ""
}

// advance takes a program to its end or to its next pause.
func (x *exchange) advance(ctx context.Context, p *program) error {
	if fault := x.offer.fault(p.item); fault != "" {
		return x.addOutput(ctx, p, &runtime.Result{Text: fault}, false)
	}
	if x.claim != nil {
		ctx = context.WithoutCancel(ctx) // A client that has gone will send the request again, and should find the run whole.
	}
	options := x.runOptions()
	if !x.request.served {
		options = append(options, runtime.WithJournal())
	}
	if p.pause != "" {
		result, err := x.engine.Resume(ctx, p.pause, p.answers, options...)
		return x.settle(ctx, p, result, err)
	}

	// The engine makes a resume safe to repeat. For a first run that is up to the claim.
	if err := x.claim.save(ctx, x.progress, true); err != nil {
		return err
	}
	args := arguments(p.item)
	result, err := x.engine.Run(ctx, args.Str("code"), append(options, runtime.WithRetry(args.Str("retry")))...)
	err = x.settle(ctx, p, result, err)
	if saveErr := x.claim.save(ctx, x.progress, false); err == nil {
		return saveErr
	}
	return err
}

// settle adds the items that tell how a run stopped.
func (x *exchange) settle(ctx context.Context, p *program, result *runtime.Result, err error) error {
	if result != nil {
		x.writes = append(x.writes, result.Writes...)
	}
	pause, paused := errors.AsType[*runtime.Pause](err)
	switch {
	case paused:
		return x.addWaiting(ctx, p, pause)
	case errors.Is(err, runtime.ErrNoJournal) && result == nil:
		expired := model.Invalid(p.param+".fingerprint", "the program %q has expired, and cannot go on. Leave it and its calls out, or give it a program_output", p.id)
		expired.Code = "program_expired"
		return expired
	case result == nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case result == nil:
		return storeFailed(err)
	}

	var stopped error
	switch {
	case err == nil:
	case ctx.Err() != nil:
		stopped = context.Cause(ctx)
	case errors.Is(err, runtime.ErrClosed):
		stopped = errStopping()
	case errors.Is(err, runtime.ErrBusy):
		return &model.Error{Status: http.StatusServiceUnavailable, Type: "server_error", Temporary: true, Message: "every worker is busy, so the program was not run"}
	}
	if stopped != nil && p.pause != "" {
		return stopped // The next resume takes the run over.
	}
	ctx = context.WithoutCancel(ctx)
	if failed := x.addCalls(ctx, p, result.Journal); failed != nil {
		return failed
	}
	if failed := x.addOutput(ctx, p, result, err == nil); failed != nil {
		return failed
	}
	return stopped
}

func (p *program) caller() model.Fields { return model.Fields{"type": "program", "caller_id": p.id} }

func (p *program) callItem(callID, namespace, name string, args []byte) model.JSON {
	call := model.Fields{
		"type": "function_call", "id": "fc" + strings.TrimPrefix(callID, "call"), "call_id": callID,
		"name": name, "arguments": string(args), "status": "completed", "caller": p.caller(),
	}
	if namespace != "" {
		call["namespace"] = namespace
	}
	return model.Encode(call)
}

// addWaiting hands the caller the calls at which a program has paused.
func (x *exchange) addWaiting(ctx context.Context, p *program, pause *runtime.Pause) error {
	sealer, err := x.sealer()
	if err != nil {
		return err
	}
	ids := make([]uint32, len(pause.Calls))
	for i, call := range pause.Calls {
		if _, callers := x.offer.forPrograms[call.Tool]; !callers {
			return model.Invalid("tools", "%s is a deferred tool of the engine's, which a loop cannot answer: list it in the request's tools instead", call.Tool)
		}
		ids[i] = call.ID
	}
	signature := sealer.sign(p.id, pause.ID, ids)
	for _, call := range pause.Calls {
		tool := x.offer.forPrograms[call.Tool]
		if err := x.add(ctx, p.callItem(ticket{pause.ID, call.ID, signature}.String(), tool.Server, tool.Name, call.Args)); err != nil {
			return err
		}
	}
	return nil
}

// addCalls adds a program's calls of the engine's tools, with their results. journal may be nil.
func (x *exchange) addCalls(ctx context.Context, p *program, journal *runtime.Journal) error {
	if journal == nil {
		return nil
	}
	for _, step := range journal.Steps {
		if _, callers := x.offer.forPrograms[step.Label]; callers || !step.IsCall() || !step.Reached {
			continue
		}
		output := "The call was cut off."
		switch answer := step.Answer; {
		case step.Error != "":
			output = step.Error
		case answer != nil:
			output = string(slices.Concat(answer.Value, answer.Data))
		}
		id, path := model.NewID("call"), model.JSON(step.Args)
		for _, item := range []model.JSON{
			p.callItem(id, path.Str("0"), path.Str("1"), step.Data),
			outputItem(id, model.Encode(output)).With(model.Fields{"id": model.NewID("fco"), "caller": p.caller()}),
		} {
			if err := x.add(ctx, item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *exchange) addOutput(ctx context.Context, p *program, result *runtime.Result, completed bool) error {
	// The same end of the same program gives the same item.
	item := model.Fields{"type": "program_output", "id": "prog_out" + strings.TrimPrefix(p.id, "call"), "call_id": p.id, "result": result.Text, "status": "incomplete"}
	if completed {
		item["status"] = "completed"
	}
	if len(result.Images) > 0 {
		if err := x.putForGood(ctx, x.imagesKey(p.id), []byte(model.Encode(imageParts(result.Images)))); err != nil {
			item["result"] = fmt.Sprintf("%s\n[The images were lost: %v]", result.Text, err)
		} else {
			item["id"] = withImagesPrefix + strings.TrimPrefix(p.id, "call")
		}
	}
	return x.add(ctx, model.Encode(item))
}

// withImagesPrefix begins the id of a program_output whose images are in the store: its result can only be a string.
const withImagesPrefix = "prog_img"

func (x *exchange) imagesKey(programID string) runtime.Key {
	return storeKey(x.request.caller, "images", programID)
}

// withImages gives a program_output's result as a function's output, with its images for as long as they are kept.
func (x *exchange) withImages(ctx context.Context, item model.JSON) (model.JSON, error) {
	var images []byte
	if strings.HasPrefix(item.Str("id"), withImagesPrefix) {
		var err error
		if images, err = x.engine.Store().Get(ctx, x.imagesKey(item.Str("call_id"))); err != nil {
			return "", storeFailed(err)
		}
	}
	return functionOutput(item.Str("result"), model.JSON(images).List("")), nil
}
