package mcpserver

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/runtime"
)

func newReplicas(t *testing.T, w way, options Options) (one, other *rig) {
	store := runtime.NewMemoryStore(1 << 20)
	return newRigOnStore(t, w, new(options), 0, store), newRigOnStore(t, w, new(options), 0, store)
}

func TestAnyReplicaServesAWait(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		one, other := newReplicas(t, w, Options{HandOff: time.Millisecond})
		wait := args{"wait": one.connect(nil).execute("await tools.pay(); return await tools.hold()").id()}
		c := other.connect(nil)
		c.call("execute", wait).gives("still running")
		close(one.release)
		c.finish(c.call("execute", wait)).gives("^released$")
		eventually(t, "the result leaves memory", func() bool { return one.gateway.jobs.size() == 0 })
		one.connect(nil).call("execute", wait).gives("^released$")
		if w.overHTTP {
			other.connectAs("second", nil).call("execute", wait).fails("no run has the id")
		}
		one.expectPayments(1)
		other.expectPayments(0)
	})
}

func TestAnyReplicaAsksAndTakesTheAnswer(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		store := runtime.NewMemoryStore(1 << 20)
		one, other := newRigOnStore(t, w, &Options{HandOff: time.Millisecond}, 0, store), newRigOnStore(t, w, nil, 0, store)
		one.addAsker()
		canAsk := &mcp.ClientOptions{ElicitationHandler: parrot}
		id := one.connect(canAsk).execute(`await tools.hold(); return [await tools.desk.ask({about: "a"}), await tools.desk.ask({about: "b"})]`).id()
		close(one.release)
		other.connect(canAsk).call("execute", args{"wait": id}).gives(`accept a.*accept b`)
	})
}

type watchedStore struct {
	runtime.Store
	hasNotes atomic.Bool
}

func (s *watchedStore) Swap(ctx context.Context, key runtime.Key, old, value []byte, ttl time.Duration) (bool, error) {
	defer s.hasNotes.CompareAndSwap(false, key.Name == "mcp/notes")
	return s.Store.Swap(ctx, key, old, value, ttl)
}

func TestAnyReplicaGivesANoteOnce(t *testing.T) {
	const code = "await tools.pay({invoice: 41}); await tools.hold()"
	w, store := way{true, sessionlessProtocol}, &watchedStore{Store: runtime.NewMemoryStore(1 << 20)}
	one, other := newRigOnStore(t, w, nil, 0, store), newRigOnStore(t, w, nil, 0, store)
	one.cancelWhenHeld(one.connect(nil), code)
	eventually(t, "the note is shared", store.hasNotes.Load)
	other.connectAs("second", nil).execute("return 1").gives("^1$")
	other.connect(nil).execute(code).fails(`not run.*cancelled.*pay.*41`)
	one.connect(nil).execute("return 1").gives("^1$")
	other.expectPayments(0)
}

func TestANoteStaysInItsConversation(t *testing.T) {
	one, other := newReplicas(t, way{false, sessionlessProtocol}, Options{})
	c := one.connect(nil)
	one.cancelWhenHeld(c, "await tools.pay({invoice: 41}); await tools.hold()")
	other.connect(nil).execute("return 1").gives("^1$")
	c.execute("return 1").gives("cancelled.*41")
}

func TestCancellingAWaitStopsTheRunOnItsReplica(t *testing.T) {
	w, store := way{true, sessionlessProtocol}, runtime.NewMemoryStore(1<<20)
	one, other := newRigOnStore(t, w, &Options{HandOff: time.Millisecond}, 0, store), newRigOnStore(t, w, &Options{Heartbeat: time.Millisecond}, 0, store)
	params := &mcp.CallToolParams{Name: "execute", Arguments: args{"wait": one.connect(nil).execute("await tools.pay({invoice: 41}); await tools.hold()").id()}}
	params.SetProgressToken("token")
	<-one.held
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := other.connect(&mcp.ClientOptions{ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() }})
	_, _ = c.CallTool(ctx, params)
	<-one.dropped
	c.execute("return 1").gives("cancelled.*41")
}

func TestASilentReplicasRunIsUnknown(t *testing.T) {
	r := newRig(t, way{false, olderProtocol}, nil)
	silent := record{Tool: executeName, Lease: shared.Lease{Time: time.Now().Add(2 * storePoll)}, Writes: "- pay(41)"}
	expect.NoError(t, r.gateway.recordOf(&job{id: "gone"}).Put(t.Context(), silent))
	r.connect(nil).call("execute", args{"wait": "gone"}).fails(`outcome is unknown.*pay\(41\)`)
}

// A downStore fails every request.
type downStore struct{}

var errDown = errors.New("the store is down")

func (downStore) Get(context.Context, runtime.Key) ([]byte, error)              { return nil, errDown }
func (downStore) Put(context.Context, runtime.Key, []byte, time.Duration) error { return errDown }
func (downStore) Sync(context.Context) error                                    { return errDown }
func (downStore) Swap(context.Context, runtime.Key, []byte, []byte, time.Duration) (bool, error) {
	return false, errDown
}

func TestAGatewayKeepsItsOwnRunsWhileTheStoreIsDown(t *testing.T) {
	r := newRigOnStore(t, way{true, sessionlessProtocol}, nil, 0, downStore{})
	c := r.connect(nil)
	r.cancelWhenHeld(c, "await tools.pay({invoice: 41}); await tools.hold()")
	c.execute("return 1").gives("cancelled.*41")
	c.call("execute", args{"wait": "elsewhere"}).fails("the store is down.*Do not send the program again")

	r = newRigOnStore(t, r.way, &Options{HandOff: time.Millisecond}, 0, downStore{})
	c = r.connect(nil)
	running := c.execute("return await tools.hold()")
	close(r.release)
	c.finish(running).gives("^released$")
}
