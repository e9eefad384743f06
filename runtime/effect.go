package runtime

import (
	"context"
	"sync"

	"github.com/codemode/codemode/runtime/internal/realm"
	"github.com/codemode/codemode/runtime/internal/wire"
)

// effect is a sort of request that the host carries out, other than a call or a timer.
type effect struct {
	// write describes a request that changes something outside the run, for
	// the list that a failure gives. It returns "" for any other, and may be nil.
	write func(*run, realm.Request) string
	// run must not trust the request.
	run performer
}

type performer = func(context.Context, *run, realm.Request) realm.Answer

// effects holds the effects by their Op.
var effects = sync.OnceValue(func() map[string]effect {
	return withShimEffects(map[string]effect{
		wire.OpCheck:    {run: unlessCancelled(withArgs((*run).check))},
		wire.OpLookup:   {run: unlessCancelled(withArgs((*run).lookup))},
		wire.OpMembers:  {run: unlessCancelled(withArgs((*run).members))},
		wire.OpSearch:   {run: unlessCancelled(withArgs((*run).search))},
		wire.OpDescribe: {run: unlessCancelled(withArgs((*run).describe))},
		wire.OpStore:    {run: withArgs((*run).storeValue)},
		wire.OpLoad:     {run: withArgs((*run).loadValue)},
	})
})

// withArgs adapts an effect that takes its arguments decoded, and the bulk bytes.
func withArgs[Args any](perform func(*run, context.Context, Args, []byte) realm.Answer) performer {
	return func(ctx context.Context, r *run, request realm.Request) realm.Answer {
		var args Args
		if err := wire.Unmarshal(request.Args, &args); err != nil {
			return refusal(KindException, "wrong arguments for %s: %v", request.Op, err)
		}
		return perform(r, ctx, args, request.Data)
	}
}

// unlessCancelled discards the answer of an effect that gave up waiting for a server, so that no journal keeps it.
func unlessCancelled(perform performer) performer {
	return func(ctx context.Context, r *run, request realm.Request) realm.Answer {
		answer := perform(ctx, r, request)
		if err := ctx.Err(); err != nil {
			return refusal(KindException, "%v", err)
		}
		return answer
	}
}

func answerWith(message any) realm.Answer { return realm.Answer{Value: wire.Marshal(message)} }

func (r *run) planEffect(req *request, blocking bool) *RunError {
	effect, known := effects()[req.Op]
	if !known {
		return workerDied(errProtocol)
	}
	if effect.write != nil {
		if description := effect.write(r, req.Request); description != "" {
			req.label, req.write = description, true
		}
	}
	if req.lane = &r.effectLane; blocking {
		req.lane = &r.blockingLane
	}
	req.perform = func(ctx context.Context, req *request) (answer realm.Answer) {
		defer func() { // A user's fs.FS or Store may panic.
			if cause := recover(); cause != nil {
				answer = refusal(KindException, "%s panicked: %v", req.Op, cause)
			}
		}()
		if req.write {
			ended := r.logEffect(req)
			if ended == nil {
				return tooLate()
			}
			defer func() { ended(answer.Failure, ctx.Err() != nil || answer.Failure != nil && answer.Failure.Unknown) }()
		}
		return effect.run(ctx, r, req.Request)
	}
	return nil
}
