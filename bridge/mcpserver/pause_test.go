package mcpserver

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

// A severable store fails every request once it is cut, which to the others is the death of its gateway.
type severable struct {
	runtime.Store
	cut atomic.Bool
}

func (s *severable) now() runtime.Store {
	if s.cut.Load() {
		return downStore{}
	}
	return s.Store
}

func (s *severable) Get(ctx context.Context, key runtime.Key) ([]byte, error) {
	return s.now().Get(ctx, key)
}

func (s *severable) Put(ctx context.Context, key runtime.Key, value []byte, ttl time.Duration) error {
	return s.now().Put(ctx, key, value, ttl)
}

func (s *severable) Swap(ctx context.Context, key runtime.Key, old, value []byte, ttl time.Duration) (bool, error) {
	return s.now().Swap(ctx, key, old, value, ttl)
}

// A fleet is three gateways on one store, of which the first can be cut off.
type fleet struct {
	first, second, third *rig
	link                 *severable
}

func newFleet(t *testing.T, w way, handOff time.Duration) fleet {
	store := runtime.NewMemoryStore(1 << 20)
	f := fleet{link: &severable{Store: store}}
	f.first = newRigOnStore(t, w, &Options{HandOff: handOff}, 0, f.link)
	f.second, f.third = newRigOnStore(t, w, nil, 0, store), newRigOnStore(t, w, nil, 0, store)
	for _, r := range []*rig{f.first, f.second, f.third} {
		r.addVault()
	}
	return f
}

// cutOffFirst also ends the lease of its one job, which saves the wait.
func (f fleet) cutOffFirst(t *testing.T) (j *job) {
	f.first.gateway.jobs.mu.Lock()
	for _, jobs := range f.first.gateway.jobs.byCaller {
		j = jobs[0]
	}
	f.first.gateway.jobs.mu.Unlock()
	j.saving.Lock()
	defer j.saving.Unlock()
	f.link.cut.Store(true)
	expect.Must(f.second.gateway.recordOf(j).Update(t.Context(), func(r *record) bool { r.Lease = shared.Lease{}; return true }))
	return j
}

func (f fleet) payments() int32 {
	return f.first.payments.Load() + f.second.payments.Load() + f.third.payments.Load()
}

// byHand is a client that gets questions as results, and so can take the answer to any gateway.
func byHand(r *rig) client {
	return r.connect(&mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
}

func (c client) answer(asked reply, action string) reply {
	params := &mcp.CallToolParams{Name: "execute", Arguments: args{"code": "unread"}, RequestState: asked.RequestState, InputResponses: mcp.InputResponseMap{}}
	for key := range asked.InputRequests {
		params.InputResponses[key] = &mcp.ElicitResult{Action: action}
	}
	return c.send(params)
}

const payAndWipeTwice = `const {receiptNumber} = await tools.pay()
return [receiptNumber, await tools.vault.wipe({id: 1}), await tools.vault.wipe({id: 2}).catch(e => e.message)]`

func TestAnApprovalOutlivesItsGateway(t *testing.T) {
	for name, end := range map[string]func(fleet, *testing.T){
		"alive":   func(fleet, *testing.T) {},
		"cut off": func(f fleet, t *testing.T) { f.cutOffFirst(t) },
		"stopped": func(f fleet, t *testing.T) { expect.NoError(t, f.first.gateway.Close()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFleet(t, way{true, sessionlessProtocol}, 0)
			asked := byHand(f.first).execute(payAndWipeTwice)
			end(f, t)

			var twice [2]reply // A load balancer may send the answer again.
			var both sync.WaitGroup
			for i, r := range []*rig{f.second, f.third} {
				c := byHand(r)
				both.Go(func() { twice[i] = c.answer(asked, "accept") })
			}
			both.Wait()
			expect.Equal(t, encode(twice[0].InputRequests), encode(twice[1].InputRequests))
			expect.Equal(t, f.payments(), 2)

			f.link.cut.Store(false) // The first one finds that the run is no longer its own.
			byHand(f.third).answer(twice[0], "cancel").gives(`^\[7,"wiped",".*the user closed the question`)
			eventually(t, "the first gateway lets go", func() bool { return f.first.gateway.jobs.size() == 0 })
			expect.Equal(t, f.payments(), 2)
		})
	}
}

func TestATakeOverWithoutTheJournalDoesNotSayThatNothingWasDone(t *testing.T) {
	f := newFleet(t, way{true, sessionlessProtocol}, 0)
	asked := byHand(f.first).execute(payAndWipeTwice)
	j := f.cutOffFirst(t)
	expect.Must(f.second.gateway.recordOf(j).Update(t.Context(), func(r *record) bool {
		r.Stop, r.Questions = &stop{ID: "expired-1", Answers: []runtime.Answer{{Decision: runtime.Allow}}}, nil
		return true
	}))
	if got := byHand(f.second).answer(asked, "accept").text; !strings.Contains(got, "more writes may have happened") {
		t.Error(got)
	}
}

func TestAWaitTakesOverASessionsApproval(t *testing.T) {
	f := newFleet(t, way{true, olderProtocol}, time.Millisecond)
	asked := make(chan struct{}, 1)
	absent := f.first.connect(&mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		asked <- struct{}{}
		<-t.Context().Done()
		return nil, t.Context().Err()
	}})
	wait := args{"wait": absent.execute(payAndWipeTwice).id()}
	eventually(t, "the user is asked", func() bool { absent.call("execute", wait); return len(asked) > 0 })
	absent.call("execute", wait) // By its end the question is in the store.
	f.cutOffFirst(t)

	willing, questions := f.second.user(mcp.ElicitResult{Action: "accept"})
	willing.call("execute", wait).gives(`^\[7,"wiped","wiped"\]$`)
	expect.Equal(t, len(questions), 2)
	expect.Equal(t, f.payments(), 3)
}

func TestCancellingAPausedRunLeavesANote(t *testing.T) {
	r := newRig(t, way{true, olderProtocol}, nil)
	r.addVault()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := r.connect(&mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		cancel()
		select {
		case <-ctx.Done():
		case <-t.Context().Done():
		}
		return nil, context.Canceled
	}})
	_, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "execute", Arguments: args{"code": payAndWipeTwice}})
	eventually(t, "a note comes", func() bool { return c.execute("return 1").text != "1" })
	r.expectPayments(1)
}
