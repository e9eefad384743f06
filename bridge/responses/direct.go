package responses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// wholeResult is an output limit that cuts nothing: without programs, the model could not get at the rest.
const wholeResult = 128 << 20

// offerPlainly gives the model each of the engine's tools as a function.
func (o *offer) offerPlainly() {
	o.plain = map[string]runtime.Tool{}
	for _, tool := range o.catalog.Tools() {
		name := o.freeName(tool.Label())
		o.plain[name] = tool
		o.tools = append(o.tools, function(name, tool.Description, cmp.Or(model.JSON(tool.InputSchema), `{"type":"object","properties":{}}`)))
	}
}

// callDirectly answers a turn's calls of the engine's tools. They overlap unless one of them writes or asks for approval.
func (x *exchange) callDirectly(ctx context.Context, calls []model.JSON) error {
	var group errgroup.Group
	group.SetLimit(runtime.DefaultLimits().Concurrency)
	if slices.ContainsFunc(calls, func(call model.JSON) bool {
		tool := x.offer.plain[calledLabel(call)]
		return !tool.ReadOnly || tool.NeedsApproval
	}) {
		group.SetLimit(1)
	}
	outputs := make([]model.JSON, len(calls))
	for i, call := range calls {
		group.Go(func() error {
			outputs[i] = x.callOnce(ctx, call)
			return nil
		})
	}
	_ = group.Wait()
	for i, call := range calls {
		if err := x.add(ctx, outputItem(call.Str("call_id"), outputs[i]).With(model.Fields{"id": model.NewID("fco")})); err != nil {
			return err
		}
	}
	return nil
}

// callOnce makes a call as a program of one line, so that validation, approval and limits are those of any other.
func (x *exchange) callOnce(ctx context.Context, call model.JSON) model.JSON {
	tool, known := x.offer.plain[calledLabel(call)]
	args := arguments(call)
	switch {
	case !known:
		return model.Encode(fmt.Sprintf("Failed: there is no function named %.100q.", calledLabel(call)))
	case !args.IsObject():
		return model.Encode("Failed: the arguments are not a valid JSON object.")
	}
	path := "tools"
	if tool.Server != "" {
		path += fmt.Sprintf("[%s]", model.Encode(tool.Server))
	}
	source := fmt.Sprintf("return await %s[%s](JSON.parse(%s))", path, model.Encode(tool.Name), model.Encode(string(args)))
	result, err := x.engine.Run(ctx, source, append(x.runOptions(), runtime.WithLimits(runtime.Limits{MaxOutput: wholeResult}))...)
	if failure, failed := errors.AsType[*runtime.RunError](err); failed {
		return model.Encode("Failed: " + failure.Message)
	} else if err != nil {
		return model.Encode("Failed: " + err.Error())
	}
	return functionOutput(result.Text, imageParts(result.Images))
}
